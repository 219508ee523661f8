//! `schnap bots`

use serde_json::json;

use super::global::GlobalFlag;
use super::output::Printer;
use crate::bots::Forfeit;
use crate::bots::registry::BOTS;
use crate::bots::spec::Spec;
use crate::error::{Result, failed};
use crate::report::sheet::{Sheet, row};
use crate::stages::context::Context;
use crate::stages::trial::{Fault, Trial, trial};

const SYNTAX: &str = "\
Write a bot as name[:value][:key=value…], such as rdeep:samples=8:depth=4 or ml:top11; \
a bare value sets the first option.
A+B lets A play phase one and B phase two. Any bot takes name=. \
A value in double quotes may hold , : + and spaces.
";

const EXAMPLES: &str = "\
Examples:
  schnap bots
  schnap bots --check py:bots/mine.py:class=MyBot
  schnap bots --check 'exec:python3 lowest.py'";

const MOST_FAULTS_SHOWN: usize = 3;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Play test games with this bot, and report what is wrong with it
    #[arg(long, value_name = "BOT")]
    check: Option<String>,
    /// The number of test games
    #[arg(long, value_name = "N", default_value_t = 40, requires = "check")]
    games: u64,
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        let Some(spec) = &self.check else {
            for flag in GlobalFlag::ALL {
                flag.warn_if_given(context, "without --check, no games are played");
            }
            return output.result(&json!({ "bots": BOTS }), list);
        };
        GlobalFlag::Fresh.warn_if_given(context, "test games are never reused");

        let found = trial(context, Spec::parse(spec)?, self.games)?;
        output.result(&found, || trial_text(&found))?;
        if !found.forfeits.is_empty() {
            let forfeits = found.forfeits.len();
            return Err(failed!("the bot forfeited {forfeits} of {} games", found.games));
        }
        Ok(())
    }
}

fn fault_text(fault: &Fault) -> String {
    let forfeit = Forfeit { reason: fault.reason.clone(), stderr: fault.stderr.clone() };
    format!("Deal {}, after {} moves: {forfeit}\n", fault.deal, fault.moves.len())
}

fn trial_text(found: &Trial) -> String {
    let finding = if !found.forfeits.is_empty() {
        found.forfeits.iter().take(MOST_FAULTS_SHOWN).map(fault_text).collect()
    } else if found.repeats {
        "No fault, and the same seed gives the same games.\n".to_owned()
    } else {
        "No fault, but the same seed gives other games: \
         it keeps state between games, or has randomness of its own.\n"
            .to_owned()
    };

    let Trial { wins, games, rules, .. } = found;
    let milliseconds = 1e3 * found.seconds_per_move;
    format!(
        "It won {wins} of {games} games against rand under {rules} rules, \
         at {milliseconds:.3} ms a move.\n{finding}"
    )
}

fn list() -> String {
    let mut rows = Vec::new();
    for bot in BOTS.iter() {
        rows.push(row![bot.name, bot.meaning]);
        for option in bot.options {
            let setting = format!("  {}={}", option.key, option.default);
            rows.push(row![setting, format!("  {}", option.meaning)]);
        }
    }
    format!("{}\n{SYNTAX}", Sheet::new(["bot and options", "meaning"], rows))
}
