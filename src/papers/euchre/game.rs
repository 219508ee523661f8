//! Euchre's card play: four players in two teams, five tricks, 24 cards.
//!
//! The jack of trumps is the highest card. The other jack of that colour is the next, and counts as a trump.
//! Players must follow suit if they can. There is no bidding here: trumps are given.

use rand::seq::SliceRandom;

use crate::random::GameRng;

/// Suits are C, D, H, S, so those of one colour add up to 3. Ranks are 9, T, J, Q, K, A.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Card {
    pub suit: u8,
    pub rank: u8,
}

pub const JACK: u8 = 2;
pub const ACE: u8 = 5;

#[derive(Clone)]
pub struct Hand {
    pub trump: u8,
    /// Each player's cards, the weakest first.
    pub cards: [Vec<Card>; 4],
    pub leader: usize,
    pub trick: Vec<Card>,
    pub tricks: [u8; 4],
}

impl Hand {
    pub fn new(trump: u8, cards: [Vec<Card>; 4], leader: usize) -> Self {
        let mut hand =
            Self { trump, cards: Default::default(), leader, trick: Vec::new(), tricks: [0; 4] };
        hand.cards = cards.map(|mut cards| {
            cards.sort_by_key(|&card| (hand.strength(card), card.suit));
            cards
        });
        hand
    }

    pub fn shuffled(rng: &mut GameRng) -> Self {
        let mut deck: Vec<Card> =
            (0..24).map(|index| Card { suit: index / 6, rank: index % 6 }).collect();
        deck.shuffle(rng);
        Self::new(
            deck[20].suit,
            std::array::from_fn(|seat| deck[5 * seat..][..5].to_vec()),
            rng.below(4) as usize,
        )
    }

    /// The suit that the card belongs to in play.
    pub fn suit(&self, card: Card) -> u8 {
        if card.rank == JACK && card.suit + self.trump == 3 { self.trump } else { card.suit }
    }

    pub fn is_trump(&self, card: Card) -> bool {
        self.suit(card) == self.trump
    }

    pub fn strength(&self, card: Card) -> u8 {
        match (self.is_trump(card), card.rank) {
            (false, rank) => rank,
            (true, JACK) => 12 + u8::from(card.suit == self.trump),
            (true, rank) => 6 + rank,
        }
    }

    pub fn follows(&self, card: Card) -> bool {
        self.trick.first().is_some_and(|&lead| self.suit(lead) == self.suit(card))
    }

    fn power(&self, card: Card) -> Option<u8> {
        (self.follows(card) || self.is_trump(card)).then(|| self.strength(card))
    }

    /// The place in the trick of the card that is winning it.
    pub fn best_place(&self) -> Option<usize> {
        (0..self.trick.len()).max_by_key(|&place| self.power(self.trick[place]))
    }

    pub fn would_win(&self, card: Card) -> bool {
        self.best_place().is_some_and(|best| self.power(card) > self.power(self.trick[best]))
    }

    pub fn seat(&self) -> usize {
        (self.leader + self.trick.len()) % 4
    }

    /// The cards of the player to move; none once the hand is over.
    pub fn held(&self) -> &[Card] {
        &self.cards[self.seat()]
    }

    pub fn is_legal(&self, card: Card) -> bool {
        self.follows(card) || !self.held().iter().any(|&other| self.follows(other))
    }

    /// Plays the card at a place among those held.
    pub fn play(&mut self, place: usize) {
        let card = self.cards[self.seat()].remove(place);
        self.trick.push(card);
        if let Some(best) = self.best_place().filter(|_| self.trick.len() == 4) {
            self.leader = (self.leader + best) % 4;
            self.tricks[self.leader] += 1;
            self.trick.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn card(text: &Value) -> Card {
        let place = |symbols: &str, nth| {
            symbols.find(text.as_str().unwrap().chars().nth(nth).unwrap()).unwrap() as u8
        };
        Card { rank: place("9TJQKA", 0), suit: place("CDHS", 1) }
    }

    #[test]
    fn reference_hands_have_the_same_legal_cards_and_tricks() {
        for record in crate::papers::reference("euchre-play.jsonl")
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap())
        {
            let cards =
                |list: &Value| list.as_array().unwrap().iter().map(card).collect::<Vec<_>>();
            let (trump, leader) = (
                "CDHS".find(record["trump"].as_str().unwrap()).unwrap() as u8,
                record["leader"].as_u64().unwrap() as usize,
            );
            let mut hand =
                Hand::new(trump, std::array::from_fn(|seat| cards(&record["hands"][seat])), leader);
            for step in record["steps"].as_array().unwrap() {
                assert_eq!(step["seat"], hand.seat());
                assert!(
                    hand.held()
                        .iter()
                        .all(|held| hand.is_legal(*held) == cards(&step["legal"]).contains(held))
                );
                hand.play(
                    hand.held().iter().position(|&held| held == card(&step["move"])).unwrap(),
                );
            }
            assert_eq!(json!(hand.tricks), record["tricks"]);
        }
    }
}
