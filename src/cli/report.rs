//! `schnap report`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::output::Printer;
use crate::error::{Result, require};
use crate::render::{Layout, PaperFiles, SAMPLE, Section, Sheet, WORD_PAGE, row};
use crate::stages::Context;
use crate::store::bundle::is_web_page;
use crate::store::parent_of;
use crate::views::collection::Selection;

const EXAMPLES: &str = "\
Beside the page go plots/ (SVG) and tables/ (CSV, Markdown and LaTeX).

With --paper it writes a folder instead: the methods and results in sentences, tables that fit the
page, plots as PDF and PNG, the references, a sample paper that has them all, and a page for Word.

Examples:
  schnap report
  schnap report endgames top11 --out paper/report.html
  schnap report --paper lncs
  schnap report duel --paper two-column --columns wins,win-rate,interval --label rdeep=RDeep
  schnap report --paper article --overlay shallow,deep";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The tournaments, rankings, models and studies to show [default: all in DIR, but studies
    /// only with --paper]
    names: Vec<String>,
    /// The page to write, or with --paper the folder [default: DIR/report.html, or DIR/paper]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Write the parts of a paper, sized for a layout: lncs, article or two-column
    #[arg(long, value_name = "LAYOUT", help_heading = "For a paper")]
    paper: Option<Layout>,
    /// Show just these columns, comma-separated, in each table that has them all; give it again
    /// for other tables
    #[arg(long, value_name = "NAMES", requires = "paper", help_heading = "For a paper")]
    columns: Vec<String>,
    /// Draw these sweeps over the same option, comma-separated, in one plot
    #[arg(long, value_name = "NAMES", requires = "paper", help_heading = "For a paper")]
    overlay: Vec<String>,
    /// What the paper calls a bot [default: its name, or a short label if that is long]
    #[arg(long, value_name = "BOT=LABEL", requires = "paper", help_heading = "For a paper")]
    label: Vec<String>,
}

fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|one| own.eq_ignore_ascii_case(one)))
}

/// Where a paper goes.
struct Destination {
    folder: PathBuf,
    /// The name of the page for Word in it.
    page: String,
}

impl Destination {
    /// An `--out` that names a web page, as it does without `--paper`, gets the rest beside it.
    fn of(out: PathBuf) -> Result<Self> {
        if is_web_page(&out) && !out.is_dir() {
            let page = out.file_name().unwrap_or_default().to_string_lossy().into_owned();
            return Ok(Self { folder: parent_of(&out).into(), page });
        }
        require!(
            out.is_dir() || !out.exists() && !ends_in(&out, &["tex", "pdf", "docx"]),
            "a paper is many files, so --out must name a folder, not {}",
            out.display()
        );
        Ok(Self { folder: out, page: WORD_PAGE.into() })
    }
}

fn warn_of_unprintable(context: &Context, files: &PaperFiles) {
    const MOST_LISTED: usize = 10;
    if !files.unprintable.is_empty() {
        let characters: String = files.unprintable.iter().take(MOST_LISTED).collect();
        context.console.warn(format_args!(
            "pdflatex cannot show characters such as `{characters}`, so the paper gives their \
             codes, as in [U+6F22]. Use other names, or --label for a bot"
        ));
    }
}

/// `choices` has the columns that each table could show.
fn describe(destination: &Destination, files: &PaperFiles, choices: &[Vec<String>]) -> String {
    let count =
        |ending: &str| files.bundle.files.keys().filter(|name| name.ends_with(ending)).count();
    let parts = [
        row![SAMPLE, "a paper that has all the rest; compile it with pdflatex and bibtex"],
        row!["text/", "the methods, and the results in sentences"],
        row!["tables/", "a LaTeX file for each table"],
        row!["plots/", format!("each plot as PDF, PNG and LaTeX ({} in all)", count(".pdf"))],
        row!["schnap.bib", "the references"],
        row![&destination.page, "the same for Word"],
    ];
    let mut text = format!(
        "Wrote a paper into {}\n\n{}",
        destination.folder.display(),
        Sheet::new(["file", "what it holds"], parts)
    );
    if !choices.is_empty() {
        let rows = files.tables.iter().zip(choices).map(|(file, all)| row![file, all.join(",")]);
        text += &format!("\n{}", Sheet::new(["table", "what --columns can choose"], rows));
    }
    text
}

impl Args {
    fn write_paper(self, layout: Layout, context: &Context, output: &Printer) -> Result<()> {
        let out = self.out.unwrap_or_else(|| context.folder.0.join("paper"));
        let destination = Destination::of(out)?;
        let selection = Selection { names: self.names, labels: self.label, overlays: self.overlay };
        let mut paper = selection.paper(context, layout)?;
        let tables = paper.sections.iter_mut().flat_map(Section::tables);
        let choices: Vec<_> =
            tables.map(|table| table.column_names().split_off(table.naming_columns())).collect();
        paper.choose_columns(&self.columns)?;

        let files = paper.files(&destination.page);
        warn_of_unprintable(context, &files);
        let titles: Vec<&String> = paper.sections.iter().map(|section| &section.title).collect();
        let result = json!({
            "report": destination.folder.join(&destination.page).to_string_lossy(),
            "sections": titles,
            "paper": destination.folder.join(SAMPLE).to_string_lossy(),
            "layout": layout,
            "files": files.bundle.files.keys().collect::<Vec<_>>(),
        });
        let text = describe(&destination, &files, &choices);
        context.tell_of_backups(files.bundle.store(
            &context.folder,
            &destination.folder,
            "paper",
        )?);
        output.result(&result, || text)
    }

    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        if let Some(layout) = self.paper {
            return self.write_paper(layout, context, output);
        }

        let page = Selection { names: self.names, ..Selection::default() }.page(context)?;
        let path = self.out.unwrap_or_else(|| context.folder.0.join("report.html"));
        if let Some(ending) = path.extension()
            && !is_web_page(&path)
        {
            let ending = ending.display();
            context.console.warn(format_args!("the page is HTML, though --out ends in .{ending}"));
        }

        context.tell_of_backups(page.store(&context.folder, &path)?);

        let titles: Vec<&String> = page.sections.iter().map(|section| &section.title).collect();
        output.result(&json!({ "report": path.to_string_lossy(), "sections": titles }), || {
            format!("Wrote {}, with plots/ and tables/ beside it\n", path.display())
        })
    }
}
