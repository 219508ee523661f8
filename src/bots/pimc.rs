//! `pimc`: perfect information Monte Carlo. It solves worlds with open cards, and takes the
//! move that is best on average.

use super::bot::factory;
use super::options::{BotType, CLOSES, NUMBER, idle_if_all_cards_are_known};
use super::rand::allowed;
use super::{Bot, Forfeit};
use crate::game::{Move, Turn};
use crate::input::limits;
use crate::random::GameRng;
use crate::search::averages::solved;
use crate::search::{Solver, Worlds};

pub const PIMC: BotType = BotType {
    name: "pimc",
    meaning: "solves sampled worlds with open cards, or all of them when they are few",
    options: &[
        NUMBER
            .option("worlds", "16", "worlds to sample for each decision")
            .idle(idle_if_all_cards_are_known),
        CLOSES,
    ],
    build: |options, _| {
        let worlds = options.number("worlds", 1, limits::SAMPLES)?;
        let closes = options.flag("close")?;
        Ok(factory(move || Pimc { worlds, closes, solver: Solver::new() }))
    },
};

/// Up to this many worlds are all solved. That happens only late in a deal, where each is quick.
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
            let equally_likely = worlds.iter().map(|world| (world, 1.0));
            moves = solved(&mut self.solver, equally_likely, moves, f64::from).best(moves);
        }

        // Among equal moves we declare at once: with open cards that can always wait, but in the
        // real game no later chance may come. We close only if no other move is as good.
        let open = moves.without_closing();
        Ok(open.declarations().or(open).or(moves).choose(rng))
    }
}
