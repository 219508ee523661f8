//! `schnap dataset`

use std::path::PathBuf;

use serde_json::json;

use super::output::Output;
use crate::error::Result;
use crate::experiment::context::Context;
use crate::experiment::dataset::{Dataset, Recipe, Source};
use crate::store::staged::Staged;

const EXAMPLES: &str = "\
Examples:
  schnap dataset --features all --teacher rdeep --games 2000
  schnap dataset --features p1_near66,perspective --teacher bully --games 500 --out mine.csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    recipe: Recipe,
    /// The file to write [default: in DIR/datasets, named after the settings]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &Context, output: &Output) -> Result<()> {
        self.out.as_ref().map(Staged::new).transpose()?;
        context.folder.require_writable()?;
        let Dataset { path, meta, reused } =
            Source::new(context, &self.recipe)?.write(context, self.out.as_deref(), |_| ())?;
        if reused {
            context.console.note("this dataset is stored already, and is reused");
        }
        let path = path.to_string_lossy();
        output.result(&json!({ "path": path, "rows": meta.rows, "columns": meta.columns }), || {
            format!("{} rows of {} columns from {} games: {path}\n", meta.rows, meta.columns, self.recipe.games)
        })
    }
}
