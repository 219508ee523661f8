//! `schnap critic`

use serde_json::json;

use super::output::Printer;
use super::stage_flags::StageFlags;
use crate::error::Result;
use crate::report::sheet::{Cell, Sheet, row};
use crate::stages::context::Context;
use crate::stages::critic::{CriticSettings, TrainedCritic};

const EXAMPLES: &str = "\
`schnap tournament --luck` has a critic built in, which this command makes with its defaults.

Examples:
  schnap critic
  schnap critic --teachers rule,bully --rules vu2023 --games 200000 --out weak.net
  schnap tournament --bots rule,bully --rules vu2023 --luck --critic weak.net";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    flags: StageFlags<CriticSettings>,
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        let TrainedCritic { path, curve } = self.flags.run(context)?;
        let games = self.flags.settings().games;
        let result = json!({ "path": path.to_string_lossy(), "games": games, "curve": curve });
        output.result(&result, || {
            let rows =
                curve.iter().map(|at| row![at.games, Cell::Number(at.mean_squared_error, 4)]);
            format!(
                "{}\nAlways saying 50% would give 0.25.\n\
                 Stored in {}; a tournament takes it with --luck --critic\n",
                Sheet::new(["games", "mean squared error"], rows),
                path.display()
            )
        })
    }
}
