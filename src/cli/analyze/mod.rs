//! `schnap analyze`

mod flags;

use std::path::PathBuf;

use serde_json::{Value, json};

use self::flags::Flags;
use super::output::Output;
use crate::analysis::records;
use crate::analysis::values::{Analyst, Reviewed};
use crate::bots::spec::Spec;
use crate::error::{Result, failed, require};
use crate::game::position::Position;
use crate::game::record::Record;
use crate::game::{Game, Move, Seat, Turn, View};
use crate::input::json::from_loose_value;
use crate::input::limits::{self, within};
use crate::random::GameRng;
use crate::report::sheet::{Cell, Sheet, row};
use crate::stages::context::Context;
use crate::stages::players;

const EXAMPLES: &str = "\
A move's value is its game points with all cards open, averaged over the worlds that fit what the mover knows.

Examples:
  schnap analyze --hand 'AH TH KC QC JD' --trump-card JH --bot expert
  schnap analyze position.json
  schnap analyze results/local/games/1.jsonl --game 1";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A position, or recorded games
    #[arg(required_unless_present = "hand", conflicts_with = "Flags")]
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
    flags: Flags,
}

fn listed(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

fn choice(
    context: &Context,
    spec: &str,
    position: &Position,
    view: &View,
    game: Option<&Game>,
) -> Result<Move> {
    let (context, spec) =
        (&Context { chosen_rules: Some(view.rules()), ..context.clone() }, Spec::parse(spec)?);
    let is_framework = players::implied_rules(std::slice::from_ref(&spec)).is_some();
    require!(
        game.is_some() || !is_framework,
        "a py: bot needs the moves so far; give the position as a file with `history`"
    );
    for path in spec
        .models()
        .filter(|_| position.won.is_none() && game.is_none() && view.stock_size() < 10)
        .flat_map(|name| players::model_path(context, name))
    {
        let needs_tricks = crate::store::model::read(&path)?
            .body
            .model
            .encoder()
            .is_ok_and(|encoder| encoder.needs_tricks());
        require!(
            !needs_tricks,
            "the model {} needs to know who won which cards; add `won` to the position",
            path.display()
        );
    }
    let mut bot = players::lineup(context, &[spec])?.players[0].bot()?;
    let turn = game.map_or(Turn::at(view), |game| Turn::in_game(game, [0; 2]));
    let action = bot
        .choose(&turn, &mut GameRng::new(context.seed()))
        .map_err(|forfeit| failed!("the bot did not move: {}", forfeit.reason))?;
    if view.legal_moves().contains(action) {
        Ok(action)
    } else {
        Err(failed!("the bot chose {action}, which is not legal"))
    }
}

impl Args {
    fn position(&self, context: &Context, position: &Position, output: &Output) -> Result<()> {
        let (view, game) = position.resolve(context.rules())?;
        context.note_other_rules("the position", view.rules());
        let choice = self
            .bot
            .as_deref()
            .map(|spec| choice(context, spec, position, &view, game.as_ref()))
            .transpose()?;
        let analysis = Analyst::new(context.threads, context.seed(), self.worlds.unwrap_or(400))
            .position(&view)?;
        let mut result = json!(analysis);
        choice.into_iter().for_each(|choice| result["choice"] = json!(choice));
        output.item(&result, || {
            let rows = analysis.moves.iter().map(|one| {
                let margin = (!analysis.exact).then_some(Cell::Number(one.loss_margin, 2));
                row![
                    one.action.to_string(),
                    Cell::Number(one.value, 2),
                    Cell::Rate(one.win_chance),
                    Cell::Number(one.loss, 2),
                    margin
                ]
            });
            let sheet = Sheet::new(["move", "game points", "wins", "loss", "±"], rows)
                .without_empty_columns();
            let over = match analysis.worlds {
                1 => "with every card known".to_owned(),
                worlds => format!(
                    "over {} {worlds} worlds",
                    if analysis.exact { "all" } else { "a sample of" }
                ),
            };
            let choice = choice
                .zip(self.bot.as_ref())
                .map_or(String::new(), |(choice, bot)| format!(" {bot} plays {choice}."));
            format!(
                "{sheet}\nBest under {} rules, {over}: {}.{choice}\n",
                view.rules(),
                listed(&analysis.best)
            )
        })
    }

    fn record(
        &self,
        context: &Context,
        number: usize,
        record: &Record,
        output: &Output,
    ) -> Result<()> {
        require!(self.bot.is_none(), "--bot works on a position, and this is a game; leave it out");
        let (game, illegal) = record.legal_part()?;
        illegal.map_or(Ok(()), Err)?;
        let bar = context.console.bar(format!("game {number}"), game.moves().len() as u64, "moves");
        let (reviews, names) = (
            Analyst::new(context.threads, context.seed(), self.worlds.unwrap_or(100))
                .game(&game, || bar.inc(1))?,
            record.names(),
        );
        drop(bar);
        let lost = Seat::BOTH.map(|seat| {
            reviews
                .iter()
                .filter(|one| one.seat == seat)
                .fold(0.0, |sum, one| sum + one.played.loss)
        });
        let blunders: Vec<usize> =
            reviews.iter().filter(|one| one.blunder).map(|one| one.step).collect();
        output.item(&json!({ "game": number, "steps": reviews, "loss": lost, "blunders": blunders }), || {
            let rows = reviews.iter().map(|Reviewed { step, seat, played, best, blunder, .. }| {
                let (better, margin) = (
                    (played.loss > 0.0).then(|| listed(best)),
                    (played.loss_margin > 0.0).then_some(Cell::Number(played.loss_margin, 2)),
                );
                row![
                    *step,
                    &names[*seat],
                    played.action.to_string(),
                    Cell::Number(played.value, 2),
                    Cell::Number(played.loss, 2),
                    margin,
                    better,
                    blunder.then_some("blunder")
                ]
            });
            let sheet = Sheet::new(["step", "player", "move", "game points", "loss", "±", "better", ""], rows);
            let [first, second] = &names.0;
            format!(
                "Game {number}\n{sheet}\nGame points given away: {first} {:.2}, {second} {:.2}. Blunders: {}.\n\n",
                lost[0],
                lost[1],
                blunders.len()
            )
        })
    }

    pub fn run(self, context: &Context, output: &Output) -> Result<()> {
        self.worlds.map(|worlds| within("--worlds", worlds, 2, limits::SAMPLES)).transpose()?;
        let Some(file) = &self.file else {
            return self.position(context, &self.flags.position()?, output);
        };
        let count = records::for_each_value(file, |number, value| {
            let value: Value = from_loose_value(value)?;
            match value.get("position") {
                _ if self.game.is_some_and(|wanted| wanted != number) => Ok(()),
                None if value.get("steps").is_some() => {
                    self.record(context, number, &from_loose_value(value)?, output)
                }
                inner => self.position(
                    context,
                    &from_loose_value(inner.unwrap_or(&value).clone())?,
                    output,
                ),
            }
        })?;
        self.game.map_or(Ok(()), |wanted| within("--game", wanted, 1, count).map(drop))
    }
}
