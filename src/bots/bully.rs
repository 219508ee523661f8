//! `bully`: a trump, else the suit led, else the highest rank.

use super::bot::{Bot, Forfeit, factory, first_best};
use super::options::{BotType, STYLE, Style};
use crate::game::{CardSet, Move, MoveSet, Rank, Turn};
use crate::random::GameRng;

pub const BULLY: BotType = BotType {
    name: "bully",
    meaning: "plays a trump, else the suit led, else its highest rank",
    options: &[STYLE],
    build: |options, resources| {
        let style = options.style(resources.rules())?;
        Ok(factory(move || Bully { style }))
    },
};

struct Bully {
    style: Style,
}

impl Bot for Bully {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let (view, cards) = (turn.view(), turn.legal_moves().plain_cards());
        let suit_led = view.led().map_or(CardSet::EMPTY, |lead| CardSet::of_suit(lead.suit()));
        let preferred = (cards & CardSet::of_suit(view.trump())).or(cards & suit_led);
        let highest = Rank::ALL
            .iter()
            .fold(CardSet::EMPTY, |found, &rank| found.or(cards & CardSet::of_rank(rank)));
        match (self.style, preferred.first()) {
            (Style::Of2023, _) => Ok(MoveSet::playing(preferred.or(highest)).choose(rng)),
            (Style::Of2019, Some(card)) => Ok(Move::play(card)),
            // The last such move: that is a marriage, if the highest card can lead one.
            (Style::Of2019, None) => {
                let moves = turn
                    .legal_moves()
                    .iter()
                    .filter(|action| action.card().is_some_and(|card| highest.contains(card)));
                first_best(moves, |action| action.index() as f64)
            }
        }
    }
}
