//! The cards as they were dealt.

use rand::RngCore;

use super::{BySeat, Card, CardSet, Seat};
use crate::error::{Result, require};
use crate::random::below;

/// Both hands and the stock in the order of dealing, and who leads first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deal {
    pub(crate) hands: BySeat<[Card; 5]>,
    pub(crate) stock: [Card; 10],
    pub(crate) leader: Seat,
}

impl Deal {
    /// A deal of given cards. The stock lists the first card drawn first and the face-up card last.
    ///
    /// # Errors
    /// If a card appears twice.
    pub fn new(hands: [[Card; 5]; 2], stock: [Card; 10], leader: Seat) -> Result<Self> {
        let cards = || hands.as_flattened().iter().chain(&stock).copied();
        let absent = CardSet::DECK - cards().collect();
        let doubled: CardSet = cards().filter(|&card| cards().filter(|&other| other == card).count() > 1).collect();
        require!(absent.is_empty(), "the deal has {doubled} more than once and lacks {absent}; deal each card once");
        Ok(Self { hands: BySeat(hands), stock, leader })
    }

    /// A deal of a shuffled deck.
    pub fn shuffled(rng: &mut impl RngCore, leader: Seat) -> Self {
        let mut deck: [Card; 20] = std::array::from_fn(|index| Card::from_index(index as u32));
        for last in 1..20 {
            deck.swap(last, below(rng, last as u32 + 1) as usize);
        }
        let hand = |first: usize| std::array::from_fn(|nth| deck[first + nth]);
        Self { hands: BySeat([hand(0), hand(5)]), stock: std::array::from_fn(|nth| deck[10 + nth]), leader }
    }
}
