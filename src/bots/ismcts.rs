//! `ismcts`: tree search over what the player knows.

use super::bot::factory;
use super::options::{BotType, CLOSES, NUMBER};
use super::rand::allowed;
use super::{Bot, Forfeit};
use crate::game::{Move, Turn};
use crate::input::limits;
use crate::random::GameRng;
use crate::search::ismcts::Ismcts;

pub const ISMCTS: BotType = BotType {
    name: "ismcts",
    meaning: "information set Monte Carlo tree search, with solved endings",
    options: &[
        NUMBER.option(
            "iterations",
            "1000",
            "sampled worlds to walk down the tree for each decision",
        ),
        NUMBER.option("exploration", "4", "the weight of the exploration bonus, in game points"),
        CLOSES,
    ],
    build: |options, _| {
        let iterations = options.number("iterations", 1, limits::ITERATIONS)?;
        let exploration = options.number("exploration", 0.0, 100.0)?;
        let closes = options.flag("close")?;
        Ok(factory(move || Ismcts::new(iterations, exploration, closes)))
    },
};

impl Bot for Ismcts {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let mut moves = allowed(turn, self.closes);
        if moves.len() > 1 {
            moves = self.visits(&turn.view(), rng).best(moves);
        }
        Ok(moves.choose(rng))
    }
}
