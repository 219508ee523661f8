//! `schnap dataset`

use serde_json::json;

use super::output::Printer;
use super::stage_flags::StageFlags;
use crate::error::Result;
use crate::stages::context::Context;
use crate::stages::dataset::{Dataset, DatasetSettings};

const EXAMPLES: &str = "\
Examples:
  schnap dataset --features all --teacher rdeep --games 2000
  schnap dataset --features all --games 5000
  schnap dataset --features p1_near66,perspective --teacher bully --games 500 --out mine.csv
  schnap dataset --features state-action --rules vu2023 --format memory --out replay_memory.txt";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    pub(super) flags: StageFlags<DatasetSettings>,
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        print(&self.flags.run(context)?, output)
    }
}

pub fn print(Dataset { path, meta, format, .. }: &Dataset, output: &Printer) -> Result<()> {
    let result = json!({
        "path": path.to_string_lossy(),
        "rows": meta.rows,
        "columns": meta.columns,
        "format": format,
        "side": meta.extras.side,
    });
    output.result(&result, || {
        format!("{} rows of {} columns: {}\n", meta.rows, meta.columns, path.display())
    })
}
