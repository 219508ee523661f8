//! `pimc`: perfect information Monte Carlo. It solves worlds with open cards and takes the best move on average.

use super::bot::{Bot, Forfeit, factory};
use super::options::{BotOption, BotType, CLOSES, NUMBER, idle_if_all_cards_are_known};
use super::rand::allowed;
use crate::game::{Move, Turn};
use crate::input::limits;
use crate::random::GameRng;
use crate::search::averages::solved;
use crate::search::solver::Solver;
use crate::search::worlds::Worlds;

pub const PIMC: BotType = BotType {
    name: "pimc",
    meaning: "solves sampled worlds with open cards, or all of them when they are few",
    options: &[
        BotOption {
            key: "worlds",
            default: "16",
            meaning: "worlds to sample for each decision",
            why_idle: idle_if_all_cards_are_known,
            ..NUMBER
        },
        CLOSES,
    ],
    build: |options, _| {
        let (worlds, closes) =
            (options.number("worlds", 1, limits::SAMPLES)?, options.flag("close")?);
        Ok(factory(move || Pimc { worlds, closes, solver: Solver::new() }))
    },
};

/// So many worlds arise only late in a deal, where each is solved in microseconds.
pub const FEW_WORLDS: u64 = 130;

struct Pimc {
    worlds: u32,
    closes: bool,
    solver: Solver,
}

impl Bot for Pimc {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let mut moves = allowed(turn, self.closes);
        if moves.len() > 1 {
            let worlds = Worlds::new(&turn.view()).all_or_sample(FEW_WORLDS, self.worlds, rng);
            moves =
                solved(&mut self.solver, worlds.iter().map(|world| (world, 1.0)), moves, f64::from)
                    .best(moves);
        }
        // With open cards a declaration can always wait, but in the real game a later chance may not come.
        // Closing, which cannot be undone, must be better than every other move.
        let open = moves.without_closing();
        Ok(open.declarations().or(open).or(moves).choose(rng))
    }
}
