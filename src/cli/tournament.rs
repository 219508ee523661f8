//! `schnap tournament`

use serde_json::{Value, json};

use super::output::Printer;
use super::stage_flags::StageFlags;
use crate::error::Result;
use crate::report::page::Section;
use crate::stages::context::Context;
use crate::stages::tournament::Played;
use crate::stages::tournament::settings::{TournamentOutcome, TournamentSettings};

const EXAMPLES: &str = "\
Examples:
  schnap tournament --games 1000
  schnap tournament --bots rand,bully,rdeep:samples=8 --against rdeep --rules vu2023
  schnap tournament --bots rdeep --against rdeep --sweep samples=1,2,4 --sweep depth=2..8:2
  schnap tournament --bots rdeep+alphabeta,rdeep --games 20000 --sprt
  schnap tournament --bots kb --against rand --min-win-rate 0.6";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    pub(super) flags: StageFlags<TournamentSettings>,
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        match self.flags.run(context)? {
            TournamentOutcome::Shard { shard, path } => {
                super::merge::print_shard(shard, &path, output)
            }
            TournamentOutcome::Whole { played, shortfall } => {
                if output.json {
                    warn_of_forfeits(context, &played);
                }
                print(&played, self.flags.settings().timing, output)?;
                shortfall.map_or(Ok(()), Err)
            }
        }
    }
}

/// The table shows forfeits by itself, but in JSON they are easy to miss.
fn warn_of_forfeits(context: &Context, played: &Played) {
    for bot in &played.summary.body.bots {
        if bot.forfeits > 0 {
            context.console.warn(format_args!(
                "{} FORFEITED {} deals; see forfeits.jsonl in {}",
                bot.name,
                bot.forfeits,
                played.folder.display()
            ));
        }
    }
}

fn as_json(played: &Played, with_timing: bool) -> Value {
    let mut result = json!(played.summary);
    if with_timing {
        for (index, bot) in played.summary.body.bots.iter().enumerate() {
            let seconds = played.timing.microseconds(&bot.name).map(|time| time / 1e6);
            result["bots"][index]["seconds_per_move"] = json!(seconds);
            result["bots"][index]["cpu_seconds_per_move"] = json!(seconds);
        }
    }
    result
}

fn as_text(played: &Played) -> String {
    let settings = &played.summary.provenance.settings;
    let at_most = if settings["sprt"].is_null() { "" } else { "At most " };
    let unit = if settings["matches"] == true { "matches" } else { "games" };
    let mut section = Section::new("", "");
    section.text(format!(
        "{at_most}{} {unit} a pairing under {} rules, each deal played from both seats",
        settings["games"], played.summary.body.rules
    ));
    played.summary.body.show(&played.timing, &mut section, false);
    format!("{}\nStored in {}\n", section.plain(), played.folder.display())
}

pub fn print(played: &Played, with_timing: bool, output: &Printer) -> Result<()> {
    output.result(&as_json(played, with_timing), || as_text(played))
}
