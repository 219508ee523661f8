//! `schnap tournament`

use super::output::Output;
use crate::error::Result;
use crate::experiment::context::Context;
use crate::experiment::tournament::{self, Played, plan::Settings};

const EXAMPLES: &str = "\
Examples:
  schnap tournament --games 1000
  schnap tournament --bots rand,bully,rdeep:samples=8 --against rdeep --rules vu2023
  schnap tournament --bots rdeep+alphabeta,rdeep --games 200 --record --name endgames";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    settings: Settings,
    /// The tournament's folder in DIR/tournaments [default: named after the settings]
    #[arg(long)]
    name: Option<String>,
}

impl Args {
    pub fn run(self, context: &Context, output: &Output) -> Result<()> {
        let plan = self.settings.plan(context, self.name.as_deref())?;
        let Played { folder, summary, timing } = tournament::play(context, &plan)?;
        output.result(&summary, || {
            let unit = if self.settings.matches { "matches" } else { "games" };
            format!(
                "{} {unit} a pairing under {} rules, each deal played from both seats\n\n{}\n{}\nStored in {}\n",
                self.settings.games,
                summary.body.rules,
                summary.body.pairings_sheet(),
                summary.body.standings_sheet(&timing),
                folder.display()
            )
        })
    }
}
