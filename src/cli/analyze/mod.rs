//! `schnap analyze`

mod choice;
mod flags;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use self::flags::PositionFlags;
use super::global::{GlobalFlag, warn_of_no_effect};
use super::output::Printer;
use crate::analysis::{Analyst, records};
use crate::error::{Result, require};
use crate::game::Seat;
use crate::game::position::Position;
use crate::game::record::Record;
use crate::input::json::from_loose_value;
use crate::input::{limits, within};
use crate::stages::Context;
use crate::views::analysis::{game_text, position_text};

const WORLDS_FOR_A_POSITION: u32 = 400;
const WORLDS_FOR_EACH_MOVE: u32 = 100;

const EXAMPLES: &str = "\
A move's value is its game points with all cards open, averaged over the worlds that fit what
the mover knows.

Examples:
  schnap analyze --hand 'AH TH KC QC JD' --trump-card JH --bot expert
  schnap analyze position.json
  schnap analyze results/local/games/1.jsonl --game 1";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A position, or recorded games
    #[arg(required_unless_present = "hand", conflicts_with = "PositionFlags")]
    file: Option<PathBuf>,
    /// Also show this bot's choice in a position
    #[arg(long)]
    bot: Option<String>,
    /// Worlds to sample where there are over 5,000 [default: 400, or 100 for each move of a game]
    #[arg(long, value_name = "N")]
    worlds: Option<u32>,
    /// Only this game or position of the file, counted from 1
    #[arg(long, value_name = "N")]
    game: Option<usize>,
    #[command(flatten)]
    flags: PositionFlags,
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        if let Some(worlds) = self.worlds {
            within("--worlds", worlds, 2, limits::SAMPLES)?;
        }
        GlobalFlag::Fresh.warn_if_given(context, "an analysis is never reused");

        let mut sitting =
            Sitting { args: &self, context, output, are_rules_settled: false, has_sampled: false };
        if let Some(file) = &self.file {
            sitting.file(file)?;
        } else {
            if self.game.is_some() {
                warn_of_no_effect(context, "--game", "there is no file to choose from");
            }
            sitting.position(&self.flags.position()?)?;
        }
        sitting.warn_of_unused_flags();
        Ok(())
    }
}

/// One run of the command, which notes along the way which flags made a difference.
struct Sitting<'a> {
    args: &'a Args,
    context: &'a Context,
    output: &'a Printer,
    /// Whether `--rules` was used, or the user has heard that it was not.
    are_rules_settled: bool,
    has_sampled: bool,
}

impl Sitting<'_> {
    fn analyst(&self, usual_worlds: u32) -> Analyst {
        let worlds = self.args.worlds.unwrap_or(usual_worlds);
        Analyst::new(self.context.threads, self.context.seed(), worlds)
    }

    fn file(&mut self, file: &Path) -> Result<()> {
        let wanted = self.args.game;
        let count = records::for_each_value(file, |number, value| {
            let value: Value = from_loose_value(value)?;
            if wanted.is_some_and(|wanted| wanted != number) {
                Ok(())
            } else if let Some(position) = value.get("position") {
                self.position(&from_loose_value(position.clone())?)
            } else if value.get("steps").is_some() {
                self.record(number, &from_loose_value(value)?)
            } else {
                self.position(&from_loose_value(value)?)
            }
        })?;
        if let Some(wanted) = wanted {
            within("--game", wanted, 1, count)?;
        }
        Ok(())
    }

    fn position(&mut self, position: &Position) -> Result<()> {
        let (view, game) = position.resolve(self.context.rules())?;
        self.are_rules_settled |=
            self.context.note_other_rules("the position", view.rules()) || position.rules.is_none();

        let mut choice = None;
        if let Some(bot) = &self.args.bot {
            choice = Some((bot, choice::ask(self.context, bot, position, &view, game.as_ref())?));
        }
        let analysis = self.analyst(WORLDS_FOR_A_POSITION).position(&view)?;
        self.has_sampled |= !analysis.all_worlds;

        let mut result = json!(analysis);
        let mut text = position_text(&analysis, view.rules());
        if let Some((bot, action)) = choice {
            result["choice"] = json!(action);
            text += &format!(" {bot} plays {action}.");
        }
        self.output.item(&result, || text + "\n")
    }

    fn record(&mut self, number: usize, record: &Record) -> Result<()> {
        require!(
            self.args.bot.is_none(),
            "--bot works on a position, and this is a game; leave it out"
        );
        self.are_rules_settled |= self.context.note_other_rules("the record", record.rules);
        let (game, illegal) = record.legal_part()?;
        if let Some(error) = illegal {
            return Err(error);
        }

        let moves = game.moves().len() as u64;
        let bar = self.context.console.bar(format!("game {number}"), moves, "moves");
        let review = self.analyst(WORLDS_FOR_EACH_MOVE).game(&game, || bar.inc(1))?;
        drop(bar);
        self.has_sampled |= review.steps.iter().any(|step| !step.all_worlds);

        let result = json!({
            "game": number,
            "steps": review.steps,
            "loss": Seat::BOTH.map(|seat| review.loss(seat)),
            "blunders": review.blunders(),
        });
        let text = || format!("Game {number}\n{}\n", game_text(&review, &record.names()));
        self.output.item(&result, text)
    }

    fn warn_of_unused_flags(self) {
        if !self.are_rules_settled {
            GlobalFlag::Rules.warn_if_given(self.context, "the file states its rules");
        }
        if !self.has_sampled {
            let reason = "there are so few possible worlds that all of them were solved";
            if self.args.worlds.is_some() {
                warn_of_no_effect(self.context, "--worlds", reason);
            }
            if self.args.bot.is_none() {
                GlobalFlag::Seed.warn_if_given(self.context, reason);
            }
        }
    }
}
