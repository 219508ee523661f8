//! `schnap bots`

use serde_json::json;

use super::output::Output;
use crate::bots::Forfeit;
use crate::bots::registry::BOTS;
use crate::bots::spec::Spec;
use crate::error::{Result, failed};
use crate::report::sheet::{Sheet, row};
use crate::stages::context::Context;
use crate::stages::trial::{Fault, trial};

const SYNTAX: &str = "\
Write a bot as name[:value][:key=value…], such as rdeep:samples=8:depth=4 or ml:top11; a bare value sets the first option.
A+B lets A play phase one and B phase two. Any bot takes name=. A value in double quotes may hold , : + and spaces.
";

const EXAMPLES: &str = "\
Examples:
  schnap bots
  schnap bots --check py:bots/mine.py:class=MyBot
  schnap bots --check 'exec:python3 lowest.py'";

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
    pub fn run(self, context: &Context, output: &Output) -> Result<()> {
        let Some(spec) = &self.check else { return list(output) };
        let found = trial(context, Spec::parse(spec)?, self.games)?;
        output.result(&found, || {
            let shown = |Fault { deal, moves, reason, stderr }: &Fault| {
                format!("Deal {deal}, after {} moves: {}\n", moves.len(), Forfeit { reason: reason.clone(), stderr: stderr.clone() })
            };
            let finding = match (found.forfeits.is_empty(), found.repeats) {
                (false, _) => found.forfeits.iter().take(3).map(shown).collect(),
                (true, true) => "No fault, and the same seed gives the same games.\n".to_owned(),
                (true, false) => "No fault, but the same seed gives other games: it keeps state between games, or has randomness of its own.\n".into(),
            };
            let time = 1e3 * found.seconds_per_move;
            format!("It won {} of {} games against rand under {} rules, at {time:.3} ms a move.\n{finding}", found.wins, found.games, found.rules)
        })?;
        if found.forfeits.is_empty() {
            Ok(())
        } else {
            Err(failed!("the bot forfeited {} of {} games", found.forfeits.len(), found.games))
        }
    }
}

fn list(output: &Output) -> Result<()> {
    output.result(&json!({ "bots": BOTS }), || {
        let rows = BOTS.iter().flat_map(|bot| {
            let options = bot.options.iter().map(|option| {
                row![
                    format!("  {}={}", option.key, option.default),
                    format!("  {}", option.meaning)
                ]
            });
            [row![bot.name, bot.meaning]].into_iter().chain(options)
        });
        format!("{}\n{SYNTAX}", Sheet::new(["bot and options", "meaning"], rows))
    })
}
