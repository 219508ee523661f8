//! `A+B`: one bot for phase one, another for phase two.

use std::sync::Arc;

use super::{Bot, Factory, Forfeit};
use crate::game::{History, Move, Turn};
use crate::random::GameRng;

struct Phases {
    first: Box<dyn Bot>,
    second: Box<dyn Bot>,
}

pub fn join(first: Factory, second: Factory) -> Factory {
    Factory {
        outside: [first.outside, second.outside].concat(),
        make: Arc::new(move || {
            Ok(Box::new(Phases { first: (first.make)()?, second: (second.make)()? }))
        }),
    }
}

impl Bot for Phases {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        if turn.view().is_stock_open() {
            self.first.choose(turn, rng)
        } else {
            self.second.choose(turn, rng)
        }
    }

    fn finish(&mut self, history: &History) -> Result<(), Forfeit> {
        // The second bot hears of the end even if the first breaks down.
        let first = self.first.finish(history);
        let second = self.second.finish(history);
        first.and(second)
    }

    fn leave_deal(&mut self) {
        self.first.leave_deal();
        self.second.leave_deal();
    }

    fn take_output(&mut self) -> Vec<u8> {
        [self.first.take_output(), self.second.take_output()].concat()
    }

    fn take_why(&mut self) -> Option<String> {
        self.first.take_why().or(self.second.take_why())
    }
}
