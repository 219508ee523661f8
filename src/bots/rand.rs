//! `rand`: any legal move.

use super::bot::{Bot, Forfeit, factory};
use super::options::{CLOSE, Entry};
use crate::game::{Move, MoveSet, Turn};
use crate::random::GameRng;

pub const ENTRY: Entry = Entry {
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

impl Bot for Rand {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        Ok(allowed(turn, self.closes).choose(rng))
    }
}
