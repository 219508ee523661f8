//! Suits, ranks and cards.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, bad_input};
use crate::input::echo;
use crate::input::names::{named, serde_as_text};

/// One of the four suits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Suit {
    Clubs,
    Diamonds,
    Hearts,
    Spades,
}

named!(Suit, "suit", { Clubs => "C", Diamonds => "D", Hearts => "H", Spades => "S" });

/// One of the five ranks, from the strongest to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Rank {
    Ace,
    Ten,
    King,
    Queen,
    Jack,
}

named!(Rank, "rank", { Ace => "A", Ten => "T", King => "K", Queen => "Q", Jack => "J" });

impl Rank {
    /// What a card of this rank is worth in a trick.
    pub const fn points(self) -> u8 {
        [11, 10, 4, 3, 2][self as usize]
    }
}

/// One of the twenty cards, written as rank then suit.
///
/// ```
/// use schnap::game::{Card, Rank, Suit};
///
/// let card: Card = "10h".parse()?;
/// assert_eq!(card, Card::new(Rank::Ten, Suit::Hearts));
/// assert_eq!(card.points(), 10);
/// assert_eq!(card.to_string(), "TH");
/// # Ok::<(), schnap::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u8);

/// What a card shows.
#[derive(Clone, Copy)]
struct Face {
    suit: Suit,
    points: u8,
}

/// Each card's face. An index is cut to five bits, so with 32 entries it needs no bounds check.
const FACES: [Face; 32] = {
    let mut faces = [Face { suit: Suit::Clubs, points: 0 }; 32];
    let mut index = 0;
    while index < 20 {
        faces[index] = Face { suit: Suit::ALL[index / 5], points: Rank::ALL[index % 5].points() };
        index += 1;
    }
    faces
};

impl Card {
    /// The card of this rank and suit.
    #[inline]
    pub const fn new(rank: Rank, suit: Suit) -> Self {
        Self(suit as u8 * 5 + rank as u8)
    }

    #[inline]
    pub(crate) const fn from_index(index: u32) -> Self {
        debug_assert!(index < 20);
        Self(index as u8)
    }

    /// The card's place, 0 to 19, among the suits C D H S and within them the ranks A T K Q J.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize & 31
    }

    /// The card's suit.
    #[inline]
    pub const fn suit(self) -> Suit {
        FACES[self.index()].suit
    }

    /// The card's rank.
    #[inline]
    pub const fn rank(self) -> Rank {
        Rank::ALL[self.index() % 5]
    }

    /// What the card is worth in a trick.
    #[inline]
    pub const fn points(self) -> u8 {
        FACES[self.index()].points
    }

    /// Reads cards with spaces, commas or semicolons between them.
    pub(crate) fn parse_list(text: &str) -> Result<Vec<Self>, Error> {
        text.split([',', ';']).flat_map(str::split_whitespace).map(str::parse).collect()
    }
}

impl fmt::Display for Card {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: &str = "ACTCKCQCJCADTDKDQDJDAHTHKHQHJHASTSKSQSJS";
        formatter.write_str(&NAMES[2 * self.index()..][..2])
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl FromStr for Card {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let plain = text.trim().replace("10", "T");
        if let Some((rank, suit)) = plain.split_at_checked(1)
            && let Ok(rank) = rank.parse()
            && let Ok(suit) = suit.parse()
        {
            return Ok(Self::new(rank, suit));
        }
        Err(bad_input!(
            "`{}` is not a card. Write a rank (A T K Q J), then a suit (C D H S), as in TH",
            echo(text)
        ))
    }
}

serde_as_text!(Card);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_copied_from_a_web_page_reads_like_a_typed_one() {
        let typed = Card::parse_list("AH TH KS QC").unwrap();
        assert_eq!(Card::parse_list("AH\u{a0}TH,\tKS; QC").unwrap(), typed);
        assert_eq!(typed.len(), 4);
    }
}
