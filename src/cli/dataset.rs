//! `schnap dataset`

use std::path::PathBuf;

use serde_json::json;

use super::output::Output;
use crate::error::{Result, require};
use crate::stages::context::Context;
use crate::stages::dataset::{Dataset, Recipe, Source, Target};
use crate::store::shard::Shard;
use crate::store::staged::Staged;
use crate::tables::Format;

const EXAMPLES: &str = "\
Examples:
  schnap dataset --features all --teacher rdeep --games 2000
  schnap dataset --features p1_near66,perspective --teacher bully --games 500 --out mine.csv
  schnap dataset --features state-action --rules vu2023 --format memory --out replay_memory.txt";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    recipe: Recipe,
    /// The file to write [default: in DIR/datasets, named after the settings]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// csv, arff, or memory for the course framework's replay memory [default: by --out's ending, with .txt for memory]
    #[arg(long, value_name = "NAME")]
    format: Option<Format>,
    /// Watch only the Ith of N parts of the games, counted from 1; `schnap merge` joins them
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

pub fn print(Dataset { path, meta, .. }: &Dataset, output: &Output) -> Result<()> {
    output.result(
        &json!({ "path": path.to_string_lossy(), "rows": meta.rows, "columns": meta.columns }),
        || format!("{} rows of {} columns: {}\n", meta.rows, meta.columns, path.display()),
    )
}

impl Args {
    pub fn run(self, context: &Context, output: &Output) -> Result<()> {
        let ending = self
            .out
            .as_ref()
            .and_then(|out| out.extension())
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        require!(
            !["xlsx", "xls", "ods", "parquet", "json", "gz", "zip"].contains(&ending.as_str()),
            "a table cannot be written as .{ending}; name a .csv, which spreadsheets and pandas open"
        );
        self.out.as_ref().map(Staged::new).transpose()?;
        context.folder.require_writable()?;
        let format = self.format.or(self.out.as_deref().map(Format::of_name)).unwrap_or_default();
        let dataset = Source::new(context, &self.recipe)?.write(
            context,
            &Target { out: self.out, format, shard: self.shard },
            |_| (),
        )?;
        if dataset.reused {
            context.console.note("this dataset is stored already, and is reused");
        }
        print(&dataset, output)
    }
}
