//! `bully`: a trump, else the suit led, else the highest rank.

use super::bot::{factory, first_best};
use super::options::{BotType, STYLE, Style};
use super::{Bot, Forfeit};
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
        let view = turn.view();
        let cards = turn.legal_moves().plain_cards();
        let suit_led = view.led().map_or(CardSet::EMPTY, |lead| CardSet::of_suit(lead.suit()));
        let preferred = (cards & CardSet::of_suit(view.trump())).or(cards & suit_led);
        // The ranks come highest first, and `or` keeps the first set that is not empty.
        let mut highest = CardSet::EMPTY;
        for &rank in Rank::ALL.iter() {
            highest = highest.or(cards & CardSet::of_rank(rank));
        }

        if self.style == Style::Of2023 {
            return Ok(MoveSet::playing(preferred.or(highest)).choose(rng));
        }
        if let Some(card) = preferred.first() {
            return Ok(Move::play(card));
        }
        // The 2019 bot takes the last such move, which is a marriage if the card can lead one.
        let is_highest = |action: &Move| action.card().is_some_and(|card| highest.contains(card));
        first_best(turn.legal_moves().iter().filter(is_highest), |action| action.index() as f64)
    }
}
