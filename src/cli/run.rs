//! `schnap run`

use super::output::Printer;
use crate::error::Result;
use crate::replications::shipped::{SHIPPED, StudyRun};
use crate::stages::Context;

const EXAMPLES: &str = "\
Finished stages are reused, so a study that was cut off goes on where it stopped.

Examples:
  schnap run features --quick
  schnap init mine.toml && schnap run mine.toml --dry-run";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = study_help())]
    study: String,
    /// Run the study's small form
    #[arg(long)]
    quick: bool,
    /// Check the study and print its plan, without running it
    #[arg(long)]
    dry_run: bool,
    /// Exit with 1 unless every claim holds
    #[arg(long, conflicts_with = "dry_run")]
    require_claims: bool,
}

fn study_help() -> String {
    let names: Vec<&str> = SHIPPED.iter().map(|(name, _)| *name).collect();
    format!("A TOML file, or one of: {}", names.join(", "))
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        let Self { study, quick, dry_run, require_claims } = self;
        output.show(StudyRun { study, quick, dry_run, require_claims }.run(context)?)
    }
}
