//! The cards as they were dealt.

use rand::RngCore;

use super::{BySeat, Card, CardSet, Seat};
use crate::error::{Error, Result, bad_input, require};
use crate::input::names::serde_as_text;
use crate::random::below;

/// Both hands and the stock in the order of dealing, and who leads first.
///
/// ```
/// use schnap::GameRng;
/// use schnap::game::{Deal, Seat};
///
/// let deal = Deal::shuffled(&mut GameRng::new(1), Seat::P1);
/// // As text, it is the leader's hand / the follower's hand / the stock.
/// assert_eq!(deal.to_string().parse::<Deal>()?, deal);
/// # Ok::<(), schnap::Error>(())
/// ```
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
        let mut absent = CardSet::DECK;
        let mut doubled = CardSet::EMPTY;
        for &card in hands.as_flattened().iter().chain(&stock) {
            if !absent.contains(card) {
                doubled |= CardSet::only(card);
            }
            absent -= CardSet::only(card);
        }
        require!(
            absent.is_empty(),
            "the deal has {doubled} more than once and lacks {absent}; deal each card once"
        );
        Ok(Self { hands: BySeat(hands), stock, leader })
    }

    /// A deal of a shuffled deck.
    pub fn shuffled(rng: &mut impl RngCore, leader: Seat) -> Self {
        let mut deck: [Card; 20] = std::array::from_fn(|index| Card::from_index(index as u32));
        for last in 1..20 {
            deck.swap(last, below(rng, last as u32 + 1) as usize);
        }
        Self::of_deck(deck, leader)
    }

    /// From all twenty cards: the hand of seat 0, that of seat 1, and the stock.
    #[inline]
    pub(crate) fn of_deck(deck: [Card; 20], leader: Seat) -> Self {
        let hand = |first: usize| std::array::from_fn(|nth| deck[first + nth]);
        Self {
            hands: BySeat([hand(0), hand(5)]),
            stock: std::array::from_fn(|nth| deck[10 + nth]),
            leader,
        }
    }

    /// The same places with other cards.
    #[cfg(feature = "python")]
    pub(crate) fn with_cards(&self, other: impl Fn(Card) -> Card) -> Self {
        Self {
            hands: BySeat(self.hands.0.map(|hand| hand.map(&other))),
            stock: self.stock.map(&other),
            ..*self
        }
    }

    /// The leader's hand, the follower's, and the stock.
    pub(crate) fn deck(&self) -> [Card; 20] {
        let cards =
            [&self.hands[self.leader][..], &self.hands[self.leader.other()], &self.stock].concat();
        std::array::from_fn(|index| cards[index])
    }
}

/// The leader's hand, the follower's and the stock, with slashes between them.
impl std::fmt::Display for Deal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let spelled =
            |cards: &[Card]| cards.iter().map(Card::to_string).collect::<Vec<_>>().join(" ");
        let leader = spelled(&self.hands[self.leader]);
        let follower = spelled(&self.hands[self.leader.other()]);
        write!(formatter, "{leader} / {follower} / {}", spelled(&self.stock))
    }
}

/// Reads what `Display` writes. The leader gets seat 0.
impl std::str::FromStr for Deal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.split('/').map(Card::parse_list).collect::<Result<Vec<_>>>()?;
        if let [leader, follower, stock] = &parts[..]
            && let Ok(leader) = leader[..].try_into()
            && let Ok(follower) = follower[..].try_into()
            && let Ok(stock) = stock[..].try_into()
        {
            return Self::new([leader, follower], stock, Seat::P1);
        }
        Err(bad_input!(
            "a deal is the leader's 5 cards / the follower's 5 / the stock's 10, \
             with the face-up card last"
        ))
    }
}

serde_as_text!(Deal);
