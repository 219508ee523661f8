//! `rand`: any legal move.

use super::bot::factory;
use super::options::{BotType, CLOSE};
use super::{Bot, Forfeit};
use crate::game::{Move, MoveSet, Turn};
use crate::random::GameRng;
use crate::simd::dispatched;

pub const RAND: BotType = BotType {
    name: "rand",
    meaning: "plays each legal move with the same chance",
    options: &[CLOSE],
    build: |options, _| {
        let closes = options.flag("close")?;
        Ok(factory(move || Rand { closes }))
    },
};

struct Rand {
    closes: bool,
}

/// The legal moves, less closing for a bot that must not close.
#[inline]
pub fn allowed(turn: &Turn, closes: bool) -> MoveSet {
    if closes { turn.legal_moves() } else { turn.legal_moves().without_closing() }
}

dispatched! {
    fn any(moves: MoveSet, rng: &mut GameRng) -> Move {
        moves.choose(rng)
    }
}

impl Bot for Rand {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        Ok(any(allowed(turn, self.closes), rng))
    }
}
