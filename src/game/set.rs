//! Sets of cards and of moves as bit masks.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

use super::{Card, Move, Rank, Suit};
use crate::random::GameRng;

/// The place of the `nth` lowest one bit.
#[inline]
fn nth_bit(mut bits: u32, nth: u32) -> u32 {
    // `bits & (bits - 1)` clears the lowest one bit. Four steps without a branch are enough for a
    // hand of five, and faster than a loop whose length the processor cannot guess.
    for step in 0..4 {
        bits &= bits.wrapping_sub(u32::from(step < nth));
    }
    for _ in 4..nth {
        bits &= bits - 1;
    }
    bits.trailing_zeros()
}

/// Defines a set that has one bit for each possible item.
macro_rules! bit_set {
    ($(#[$about:meta])* $set:ident of $item:ident) => {
        $(#[$about])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "python", derive(serde::Serialize, serde::Deserialize))]
        pub struct $set(pub(crate) u32);

        impl $set {
            /// The set with nothing in it.
            pub const EMPTY: Self = Self(0);

            /// The set of one.
            #[inline]
            pub const fn only(item: $item) -> Self {
                Self(1 << item.index())
            }

            /// Whether the set has the item.
            #[inline]
            pub const fn contains(self, item: $item) -> bool {
                self.0 >> item.index() & 1 != 0
            }

            /// How many items the set has.
            #[inline]
            pub const fn len(self) -> usize {
                self.0.count_ones() as usize
            }

            /// Whether the set has no item.
            #[inline]
            pub const fn is_empty(self) -> bool {
                self.0 == 0
            }

            /// This set, or the other if this one is empty.
            #[inline]
            #[must_use]
            pub fn or(self, other: Self) -> Self {
                std::hint::select_unpredictable(self.is_empty(), other, self)
            }

            /// One item, each with the same chance.
            ///
            /// # Panics
            /// If the set is empty.
            #[inline(always)]
            pub fn choose(self, rng: &mut GameRng) -> $item {
                assert!(!self.is_empty(), "nothing to choose from");
                $item::from_index(nth_bit(self.0, rng.below(self.0.count_ones())))
            }

            /// The items, in their order.
            #[inline]
            pub fn iter(self) -> impl Iterator<Item = $item> + Clone {
                let mut bits = self.0;
                std::iter::from_fn(move || {
                    let lowest = (bits != 0).then(|| $item::from_index(bits.trailing_zeros()));
                    bits &= bits.wrapping_sub(1);
                    lowest
                })
            }

            /// The first item in their order.
            #[inline]
            pub fn first(self) -> Option<$item> {
                self.iter().next()
            }
        }

        impl FromIterator<$item> for $set {
            #[inline]
            fn from_iter<I: IntoIterator<Item = $item>>(items: I) -> Self {
                items.into_iter().fold(Self::EMPTY, |set, item| set | Self::only(item))
            }
        }

        impl BitOr for $set {
            type Output = Self;
            #[inline]
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl BitAnd for $set {
            type Output = Self;
            #[inline]
            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }

        impl Sub for $set {
            type Output = Self;
            #[inline]
            fn sub(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }
        }

        impl BitOrAssign for $set {
            #[inline]
            fn bitor_assign(&mut self, other: Self) {
                *self = *self | other;
            }
        }

        impl SubAssign for $set {
            #[inline]
            fn sub_assign(&mut self, other: Self) {
                *self = *self - other;
            }
        }

        impl fmt::Display for $set {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                let names: Vec<String> = self.iter().map(|item| item.to_string()).collect();
                formatter.write_str(&names.join(" "))
            }
        }

        impl fmt::Debug for $set {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.debug_set().entries(self.iter()).finish()
            }
        }
    };
}

bit_set! {
    /// A set of [`Card`]s. `|` joins two sets, `&` keeps what both have, and `-` takes cards away.
    ///
    /// ```
    /// use schnap::game::{CardSet, Rank, Suit};
    ///
    /// let hearts = CardSet::of_suit(Suit::Hearts);
    /// let aces = CardSet::of_rank(Rank::Ace);
    /// assert_eq!((hearts - aces).to_string(), "TH KH QH JH");
    /// assert_eq!((hearts & aces).points(), 11);
    /// assert_eq!((hearts | aces).len(), 8);
    /// ```
    CardSet of Card
}

bit_set! {
    /// A set of [`Move`]s.
    ///
    /// ```
    /// use schnap::GameRng;
    /// use schnap::game::{CardSet, Move, MoveSet, Rank};
    ///
    /// let jacks = CardSet::of_rank(Rank::Jack);
    /// let moves = MoveSet::playing(jacks) | MoveSet::only(Move::CLOSE);
    /// assert_eq!(moves.plain_cards(), jacks);
    /// assert!(moves.contains(moves.choose(&mut GameRng::new(1))));
    /// ```
    MoveSet of Move
}

impl CardSet {
    /// All twenty cards.
    pub const DECK: Self = Self((1 << 20) - 1);

    /// The five cards of a suit.
    #[inline]
    pub const fn of_suit(suit: Suit) -> Self {
        Self(0b11111 << (5 * suit as u32))
    }

    /// The four cards of a rank.
    #[inline]
    pub const fn of_rank(rank: Rank) -> Self {
        Self(0b00001_00001_00001_00001 << rank as u32)
    }

    /// The king and queen of a suit.
    #[inline]
    pub(crate) const fn couple(suit: Suit) -> Self {
        Self(0b01100 << (5 * suit as u32))
    }

    /// The higher cards of a card's suit.
    #[inline]
    pub(crate) const fn above(card: Card) -> Self {
        Self(Self::of_suit(card.suit()).0 & (Self::only(card).0 - 1))
    }

    /// The cards that take a trick from the lead.
    #[inline]
    pub(crate) fn beating(lead: Card, trump: Suit) -> Self {
        Self::above(lead) | (Self::of_suit(trump) - Self::of_suit(lead.suit()))
    }

    /// The kings whose queen is in the set too.
    #[inline]
    pub(crate) const fn married_kings(self) -> Self {
        Self(self.0 & self.0 >> 1 & Self::of_rank(Rank::King).0)
    }

    /// The sum of the cards' points.
    pub fn points(self) -> u8 {
        self.iter().map(Card::points).sum()
    }
}

impl MoveSet {
    /// Five cards, two marriages with two leads each, the exchange and closing.
    pub(crate) const MOST_LEGAL: usize = 11;

    /// How many of these moves come before this one.
    #[inline]
    pub(crate) const fn place_of(self, action: Move) -> usize {
        Self(self.0 & (Self::only(action).0 - 1)).len()
    }

    /// Playing each of the cards, with no declaration.
    #[inline]
    pub const fn playing(cards: CardSet) -> Self {
        Self(cards.0)
    }

    /// The marriages in a hand, each with the king led.
    #[inline]
    pub(crate) const fn king_marriages(hand: CardSet) -> Self {
        let kings = hand.married_kings().0 >> Rank::King as u32;
        // The kings lie five bits apart and their marriages two, so each suit moves three more.
        let packed = (kings | kings >> 3 | kings >> 6 | kings >> 9) & 0b0101_0101;
        Self(packed << Move::FIRST_MARRIAGE)
    }

    /// The cards that can be played with no declaration.
    #[inline]
    pub const fn plain_cards(self) -> CardSet {
        CardSet(self.0 & CardSet::DECK.0)
    }

    /// The marriages, the exchange and closing.
    #[inline]
    pub(crate) const fn declarations(self) -> Self {
        Self(self.0 & !CardSet::DECK.0)
    }

    /// The set without [`Move::CLOSE`].
    #[inline]
    #[must_use]
    pub const fn without_closing(self) -> Self {
        Self(self.0 & !Self::only(Move::CLOSE).0)
    }

    /// The set with one lead for each marriage: the king, where there is a choice.
    pub(crate) const fn with_one_lead_a_marriage(self) -> Self {
        let king_leads = self.0 & (0b0101_0101 << Move::FIRST_MARRIAGE);
        Self(self.0 & !(king_leads << 1))
    }

    /// The moves in the order of their text, as records list them.
    pub(crate) fn sorted_as_text(self) -> Vec<Move> {
        let mut moves: Vec<Move> = self.iter().collect();
        moves.sort_by_cached_key(Move::to_string);
        moves
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nth_bit_agrees_with_counting() {
        let set = CardSet(0b1011_0110_1101_0011_1010);
        for (nth, card) in set.iter().enumerate() {
            assert_eq!(nth_bit(set.0, nth as u32) as usize, card.index());
        }
    }

    #[test]
    fn marriages_are_found_in_every_combination_of_suits() {
        for chosen in 0..16 {
            let suits = Suit::ALL.iter().copied().filter(|&suit| chosen >> suit as u8 & 1 == 1);
            let hand = suits
                .clone()
                .fold(CardSet::of_rank(Rank::Queen), |hand, suit| hand | CardSet::couple(suit));
            let expected =
                suits.filter_map(|suit| Move::marry(Card::new(Rank::King, suit))).collect();
            assert_eq!(MoveSet::king_marriages(hand), expected);
        }
    }
}
