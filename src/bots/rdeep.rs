//! `rdeep`: random rollouts in sampled worlds, as in either course framework.

use super::bot::factory;
use super::heuristic::{HEURISTIC, Heuristic};
use super::options::{BotType, CLOSE, NUMBER, STYLE, Style};
use super::rand::allowed;
use super::{Bot, Forfeit};
use crate::game::{Ending, Move, MoveSet, Seat, State, Turn, View, WINNING_POINTS};
use crate::input::limits;
use crate::random::GameRng;
use crate::search::rollout::play_moves;
use crate::search::{Worlds, play_tricks};
use crate::simd::dispatched;

pub const RDEEP: BotType = BotType {
    name: "rdeep",
    meaning: "scores each move by random rollouts in sampled worlds",
    options: &[
        NUMBER.option("samples", "4", "worlds for each move (2019: also rollouts in each world)"),
        NUMBER.option("depth", "8", "length of a rollout: moves (2019) or tricks (2023)"),
        HEURISTIC,
        STYLE,
        CLOSE,
    ],
    build: |options, resources| {
        let style = options.style(resources.rules())?;
        // The 2019 style plays samples × samples rollouts, and may stop right after its own move.
        let most_samples = if style == Style::Of2019 { 1_000 } else { limits::SAMPLES };
        let least_depth = if style == Style::Of2019 { 0 } else { 1 };
        let samples = options.number("samples", 1, most_samples)?;
        let bot = Rdeep {
            samples,
            depth: options.number("depth", least_depth, 1_000)?,
            style,
            closes: options.flag("close")?,
            heuristic: Heuristic::new(options, resources)?,
        };
        Ok(factory(move || bot.clone()))
    },
};

#[derive(Clone)]
struct Rdeep {
    heuristic: Heuristic,
    samples: u32,
    depth: u32,
    style: Style,
    closes: bool,
}

/// The 2019 framework raises the winner of the last trick to 66 points.
#[inline(always)]
fn credit_last_trick(end: &mut State) {
    if let Some(outcome) = end.outcome().filter(|outcome| outcome.ending == Ending::LastTrick) {
        end.board.points[outcome.winner] = WINNING_POINTS;
    }
}

impl Rdeep {
    /// The 2023 style adds up one rollout in each world. The 2019 style adds up several rollouts
    /// in each world, and keeps the best world.
    #[inline(always)]
    fn score(&mut self, worlds: &Worlds, seat: Seat, action: Move, rng: &mut GameRng) -> f64 {
        let mut score = 0.0;
        for _ in 0..self.samples {
            let mut world = worlds.sample(rng);
            if self.style == Style::Of2023 {
                play_tricks(&mut world, action, self.depth, rng);
                score += self.heuristic.standing(&world, seat);
                continue;
            }
            world.play_unchecked(action);
            let mut sum = 0.0;
            for _ in 0..self.samples {
                let mut end = world;
                play_moves(&mut end, self.depth, rng);
                credit_last_trick(&mut end);
                sum += self.heuristic.standing(&end, seat);
            }
            score = sum.max(score);
        }
        score
    }
}

dispatched! {
    fn best_moves(bot: &mut Rdeep, view: &View, moves: MoveSet, rng: &mut GameRng) -> MoveSet {
        let worlds = Worlds::new(view);
        let mut best = MoveSet::EMPTY;
        let mut best_score = f64::NEG_INFINITY;
        for action in moves.iter() {
            let score = bot.score(&worlds, view.seat(), action, rng);
            if score > best_score {
                best = MoveSet::EMPTY;
                best_score = score;
            }
            if score == best_score {
                best |= MoveSet::only(action);
            }
        }
        best
    }
}

impl Bot for Rdeep {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let mut moves = allowed(turn, self.closes);
        if moves.len() > 1 {
            moves = best_moves(self, &turn.view(), moves, rng);
        }
        Ok(moves.choose(rng))
    }
}
