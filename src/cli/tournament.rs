//! `schnap tournament`

use serde_json::json;

use super::output::Output;
use crate::error::{Result, failed};
use crate::input::limits::within;
use crate::report::page::Section;
use crate::report::sheet::Cell;
use crate::stages::context::Context;
use crate::stages::tournament::summary::Summary;
use crate::stages::tournament::{self, Played, Start, plan::Settings};
use crate::store::shard::Shard;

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
    settings: Settings,
    /// The tournament's folder in DIR/tournaments [default: named after the settings]
    #[arg(long)]
    name: Option<String>,
    /// Exit with 1 if the first bot (with --against: any other bot) wins less than this share of a pairing
    #[arg(long, value_name = "SHARE")]
    min_win_rate: Option<f64>,
    /// Add each bot's time for a move to the JSON, which then differs from run to run
    #[arg(long)]
    timing: bool,
    /// Go on with the same tournament where it was cut off
    #[arg(long, conflicts_with = "fresh")]
    resume: bool,
    /// Play only the Ith of N parts, counted from 1; `schnap merge` joins them
    #[arg(long, value_name = "I/N", conflicts_with = "min_win_rate")]
    shard: Option<Shard>,
}

pub fn print(played: &Played, with_timing: bool, output: &Output) -> Result<()> {
    let Played { folder, summary, timing } = played;
    let mut result = json!(summary);
    for bot in result["bots"].as_array_mut().into_iter().flatten().filter(|_| with_timing) {
        bot["seconds_per_move"] = json!(
            bot["name"].as_str().and_then(|name| timing.microseconds(name)).map(|time| time / 1e6)
        );
    }
    output.result(&result, || {
        let (settings, mut section) = (&summary.provenance.settings, Section::new("", ""));
        let most = if settings["sprt"].is_null() { "" } else { "At most " };
        let unit = if settings["matches"] == true { "matches" } else { "games" };
        section.text(format!(
            "{most}{} {unit} a pairing under {} rules, each deal played from both seats",
            settings["games"], summary.body.rules
        ));
        summary.body.show(timing, &mut section, false);
        format!("{}\nStored in {}\n", section.plain(), folder.display())
    })
}

impl Args {
    fn gate(&self, context: &Context, summary: &Summary, least: f64) -> Result<()> {
        let is_gated = |name: &String| {
            self.settings.against.is_some()
                || !summary.sweep.is_empty()
                || *name == summary.pairings[0].a
        };
        for pairing in summary.pairings.iter().filter(|pairing| is_gated(&pairing.a)) {
            let (found, interval, least_shown) =
                (Cell::Rate(pairing.win_rate), Cell::RateRange(pairing.ci95), Cell::Rate(least));
            let finding = format!("{} won {found} ({interval}) against {}", pairing.a, pairing.b);
            if (pairing.ci95[0]..=pairing.ci95[1]).contains(&least) {
                context.console.note(format_args!(
                    "{finding}: another seed could fall on the other side of {least_shown}; play more games"
                ));
            }
            if pairing.win_rate < least {
                return Err(failed!("{finding}, below the --min-win-rate of {least_shown}"));
            }
        }
        Ok(())
    }

    pub fn run(self, context: &Context, output: &Output) -> Result<()> {
        self.min_win_rate.map(|least| within("--min-win-rate", least, 0.0, 1.0)).transpose()?;
        let plan = self.settings.plan(context, self.name.as_deref())?;
        if self.settings.deal.is_some() {
            context.console.note(
                "every game has the same deal, so the intervals say nothing about other deals",
            );
        }
        let start = if self.resume { Start::Resume } else { Start::Anew };
        if let Some(shard) = self.shard {
            return super::merge::print_shard(
                shard,
                &tournament::play_shard(context, &plan, shard, start)?,
                output,
            );
        }
        let played = tournament::play(context, &plan, start)?;
        for bot in played.summary.body.bots.iter().filter(|bot| output.json && bot.forfeits > 0) {
            context.console.note(format_args!(
                "{} FORFEITED {} deals; see forfeits.jsonl in {}",
                bot.name,
                bot.forfeits,
                played.folder.display()
            ));
        }
        print(&played, self.timing, output)?;
        self.min_win_rate.map_or(Ok(()), |least| self.gate(context, &played.summary.body, least))
    }
}
