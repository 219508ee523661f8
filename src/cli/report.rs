//! `schnap report`

use std::path::PathBuf;

use serde_json::json;

use super::output::Printer;
use crate::error::Result;
use crate::stages::context::Context;
use crate::stages::overview;

const EXAMPLES: &str = "\
Beside the page go plots/ (SVG) and tables/ (CSV, Markdown and LaTeX).

Examples:
  schnap report
  schnap report endgames top11 --out paper/report.html";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The tournaments, rankings and models to show [default: all in DIR]
    names: Vec<String>,
    /// The page to write [default: DIR/report.html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        let page = overview::page(context, &self.names)?;
        let path = self.out.unwrap_or_else(|| context.folder.0.join("report.html"));
        if let Some(ending) = path.extension()
            && !ending.eq_ignore_ascii_case("html")
            && !ending.eq_ignore_ascii_case("htm")
        {
            let ending = ending.display();
            context.console.warn(format_args!("the page is HTML, though --out ends in .{ending}"));
        }

        context.store_page(&page, &path)?;

        let titles: Vec<&String> = page.sections.iter().map(|section| &section.title).collect();
        output.result(&json!({ "report": path.to_string_lossy(), "sections": titles }), || {
            format!("Wrote {}, with plots/ and tables/ beside it\n", path.display())
        })
    }
}
