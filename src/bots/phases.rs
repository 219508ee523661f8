//! `A+B`: one bot for phase one, another for phase two.

use std::sync::Arc;

use super::bot::{Bot, Factory, Forfeit};
use crate::game::{History, Move, Turn};
use crate::random::GameRng;

struct Phases([Box<dyn Bot>; 2]);

pub fn join(first: Factory, second: Factory) -> Factory {
    Arc::new(move || Ok(Box::new(Phases([first()?, second()?]))))
}

impl Bot for Phases {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        self.0[usize::from(!turn.view().is_stock_open())].choose(turn, rng)
    }

    fn finish(&mut self, history: &History) -> Result<(), Forfeit> {
        let [first, second] = self.0.each_mut().map(|bot| bot.finish(history));
        first.and(second)
    }
}
