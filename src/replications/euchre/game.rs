//! Euchre's card play: four players in two teams, five tricks, 24 cards.
//!
//! The jack of trumps is the highest card. The other jack of that colour is the next, and counts as
//! a trump. Players must follow suit if they can. There is no bidding here: trumps are given.

use rand::seq::SliceRandom;

use crate::random::GameRng;

/// Suits are C, D, H, S, so those of one colour add up to 3. Ranks are 9, T, J, Q, K, A.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EuchreCard {
    pub suit: u8,
    pub rank: u8,
}

pub const JACK: u8 = 2;
pub const ACE: u8 = 5;

/// The play of one deal.
#[derive(Clone)]
pub struct EuchreHand {
    pub trump: u8,
    /// Each player's cards, the weakest first.
    pub cards: [Vec<EuchreCard>; 4],
    pub leader: usize,
    pub trick: Vec<EuchreCard>,
    /// How many tricks each player has won.
    pub tricks: [u8; 4],
}

impl EuchreHand {
    pub fn new(trump: u8, cards: [Vec<EuchreCard>; 4], leader: usize) -> Self {
        let mut hand =
            Self { trump, cards: Default::default(), leader, trick: Vec::new(), tricks: [0; 4] };
        hand.cards = cards.map(|mut cards| {
            cards.sort_by_key(|&card| (hand.strength(card), card.suit));
            cards
        });
        hand
    }

    pub fn shuffled(rng: &mut GameRng) -> Self {
        let mut deck: Vec<EuchreCard> =
            (0..24).map(|index| EuchreCard { suit: index / 6, rank: index % 6 }).collect();
        deck.shuffle(rng);

        // The first card that is not dealt shows the trumps.
        let trump = deck[20].suit;
        let cards = std::array::from_fn(|seat| deck[5 * seat..][..5].to_vec());
        let leader = rng.below(4) as usize;
        Self::new(trump, cards, leader)
    }

    /// Whether the card's printed suit is the other one of the trumps' colour.
    pub fn has_trump_colour(&self, card: EuchreCard) -> bool {
        card.suit + self.trump == 3
    }

    /// The suit that the card belongs to in play.
    pub fn suit(&self, card: EuchreCard) -> u8 {
        if card.rank == JACK && self.has_trump_colour(card) { self.trump } else { card.suit }
    }

    pub fn is_trump(&self, card: EuchreCard) -> bool {
        self.suit(card) == self.trump
    }

    /// Orders the cards: side suits by rank, then trumps, then the two jacks that are trumps.
    pub fn strength(&self, card: EuchreCard) -> u8 {
        match (self.is_trump(card), card.rank) {
            (false, rank) => rank,
            (true, JACK) => 12 + u8::from(card.suit == self.trump),
            (true, rank) => 6 + rank,
        }
    }

    pub fn follows(&self, card: EuchreCard) -> bool {
        self.trick.first().is_some_and(|&lead| self.suit(lead) == self.suit(card))
    }

    /// The strength in this trick; `None` for a card that cannot win it.
    fn power(&self, card: EuchreCard) -> Option<u8> {
        (self.follows(card) || self.is_trump(card)).then(|| self.strength(card))
    }

    /// The place in the trick of the card that is winning it.
    pub fn best_place(&self) -> Option<usize> {
        (0..self.trick.len()).max_by_key(|&place| self.power(self.trick[place]))
    }

    pub fn would_win(&self, card: EuchreCard) -> bool {
        self.best_place().is_some_and(|best| self.power(card) > self.power(self.trick[best]))
    }

    /// The player to move.
    pub fn seat(&self) -> usize {
        (self.leader + self.trick.len()) % 4
    }

    /// The cards of the player to move; none once the hand is over.
    pub fn held(&self) -> &[EuchreCard] {
        &self.cards[self.seat()]
    }

    pub fn is_legal(&self, card: EuchreCard) -> bool {
        self.follows(card) || !self.held().iter().any(|&other| self.follows(other))
    }

    /// Plays the card at a place among those held.
    pub fn play(&mut self, place: usize) {
        let card = self.cards[self.seat()].remove(place);
        self.trick.push(card);
        if self.trick.len() == 4
            && let Some(best) = self.best_place()
        {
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

    fn card(text: &Value) -> EuchreCard {
        let (rank, suit) = text.as_str().unwrap().split_at(1);
        EuchreCard {
            rank: "9TJQKA".find(rank).unwrap() as u8,
            suit: "CDHS".find(suit).unwrap() as u8,
        }
    }

    fn cards(list: &Value) -> Vec<EuchreCard> {
        list.as_array().unwrap().iter().map(card).collect()
    }

    #[test]
    fn reference_hands_have_the_same_legal_cards_and_tricks() {
        for line in crate::replications::reference("euchre-play.jsonl").lines() {
            let record: Value = serde_json::from_str(line).unwrap();
            let trump = "CDHS".find(record["trump"].as_str().unwrap()).unwrap() as u8;
            let leader = record["leader"].as_u64().unwrap() as usize;
            let dealt = std::array::from_fn(|seat| cards(&record["hands"][seat]));
            let mut hand = EuchreHand::new(trump, dealt, leader);

            for step in record["steps"].as_array().unwrap() {
                assert_eq!(step["seat"], hand.seat());
                let legal = cards(&step["legal"]);
                for &held in hand.held() {
                    assert_eq!(hand.is_legal(held), legal.contains(&held));
                }
                let played = card(&step["move"]);
                hand.play(hand.held().iter().position(|&held| held == played).unwrap());
            }
            assert_eq!(json!(hand.tricks), record["tricks"]);
        }
    }
}
