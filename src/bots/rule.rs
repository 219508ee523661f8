//! `rule` and `nontrump`: the two bots of the course's first worksheet.

use super::bot::{factory, first_best};
use super::options::{BotType, NUMBER};
use super::{Bot, Forfeit};
use crate::game::{CardSet, Move, MoveSet, Turn};
use crate::random::GameRng;

pub const RULE: BotType = BotType {
    name: "rule",
    meaning: "leads its highest card; follows with its lowest of the suit led, else of trumps, \
              else of all",
    options: &[],
    build: |_, _| Ok(factory(|| Rule)),
};

pub const NONTRUMP: BotType = BotType {
    name: "nontrump",
    meaning: "plays its highest card outside trumps with the chance p, else as rand",
    options: &[NUMBER.option("p", "0.5", "that chance, from 0 to 1")],
    build: |options, _| {
        let chance = options.number("p", 0.0, 1.0)?;
        Ok(factory(move || NonTrump { chance }))
    },
};

fn points(action: Move) -> f64 {
    action.card().map_or(0.0, |card| f64::from(card.points()))
}

fn highest(cards: CardSet) -> Result<Move, Forfeit> {
    first_best(MoveSet::playing(cards).iter(), points)
}

fn lowest(cards: CardSet) -> Result<Move, Forfeit> {
    first_best(MoveSet::playing(cards).iter(), |action| -points(action))
}

struct Rule;

impl Bot for Rule {
    fn choose(&mut self, turn: &Turn, _: &mut GameRng) -> Result<Move, Forfeit> {
        let view = turn.view();
        let cards = turn.legal_moves().plain_cards();
        let Some(lead) = view.led() else { return highest(cards) };

        let suit_led = cards & CardSet::of_suit(lead.suit());
        let trumps = cards & CardSet::of_suit(view.trump());
        lowest(suit_led.or(trumps).or(cards))
    }
}

struct NonTrump {
    chance: f64,
}

impl Bot for NonTrump {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let plain = turn.legal_moves().plain_cards() - CardSet::of_suit(turn.view().trump());
        if rng.fraction() < self.chance && !plain.is_empty() {
            highest(plain)
        } else {
            Ok(turn.legal_moves().without_closing().choose(rng))
        }
    }
}
