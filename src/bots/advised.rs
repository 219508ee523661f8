//! `advice=FILE`: any bot, overruled where one of the file's rules applies.

use std::sync::Arc;

use super::{Bot, Factory, Forfeit};
use crate::features::expression::advice::Advice;
use crate::game::{History, Move, Turn};
use crate::random::GameRng;

struct Advised {
    bot: Box<dyn Bot>,
    advice: Arc<Advice>,
    /// The rule that changed its last move.
    overruled_by: Option<usize>,
}

pub fn advised(factory: Factory, advice: Advice) -> Factory {
    let Factory { make, outside } = factory;
    let advice = Arc::new(advice);
    let make = move || -> crate::error::Result<Box<dyn Bot>> {
        Ok(Box::new(Advised { bot: make()?, advice: Arc::clone(&advice), overruled_by: None }))
    };
    Factory { make: Arc::new(make), outside }
}

impl Bot for Advised {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        // It is always asked, so that it follows the deal and draws the same numbers as without advice.
        let own = self.bot.choose(turn, rng)?;
        let is_legal = turn.legal_moves().contains(own);
        let choice =
            self.advice.choice(&turn.view(), own).filter(|&(_, action)| is_legal && action != own);
        self.overruled_by = choice.map(|(rule, _)| rule);
        Ok(choice.map_or(own, |(_, action)| action))
    }

    fn finish(&mut self, history: &History) -> Result<(), Forfeit> {
        self.bot.finish(history)
    }

    fn leave_deal(&mut self) {
        self.bot.leave_deal();
    }

    fn take_output(&mut self) -> Vec<u8> {
        self.bot.take_output()
    }

    fn take_why(&mut self) -> Option<String> {
        let why = self.bot.take_why()?;
        Some(match self.overruled_by {
            Some(rule) => format!("rule {} in place of {why}", rule + 1),
            None => why,
        })
    }
}
