//! Moves: playing a card, declaring a marriage, exchanging the trump jack and closing the stock.

use std::fmt;
use std::str::FromStr;

use super::{Card, Rank, Suit};
use crate::error::{Error, bad_input};
use crate::input::echo;
use crate::input::names::serde_as_text;

/// A move, written `KH`, `marry:KH`, `exchange` or `close`.
///
/// Moves are ordered: the twenty cards, the marriages (king lead, then queen lead), the exchange,
/// closing.
///
/// ```
/// use schnap::game::{Card, Move, MoveKind};
///
/// let king: Card = "KH".parse()?;
/// let marriage: Move = "marry:KH".parse()?;
/// assert_eq!(marriage.kind(), MoveKind::Marry(king));
/// assert_eq!(marriage.card(), Move::play(king).card());
/// assert_eq!(Move::EXCHANGE.card(), None);
/// # Ok::<(), schnap::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(u8);

/// What a [`Move`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    /// Plays the card.
    Play(Card),
    /// Declares the marriage of the card's suit and leads the card.
    Marry(Card),
    /// Swaps the trump jack for the face-up card.
    Exchange,
    /// Closes the stock.
    Close,
}

impl Move {
    pub(crate) const FIRST_MARRIAGE: u8 = 20;
    /// Swaps the trump jack for the face-up card.
    pub const EXCHANGE: Self = Self(28);
    /// Closes the stock.
    pub const CLOSE: Self = Self(29);

    /// Plays a card.
    #[inline]
    pub const fn play(card: Card) -> Self {
        Self(card.index() as u8)
    }

    /// Declares a marriage and leads its king or queen. `None` for other cards.
    pub const fn marry(card: Card) -> Option<Self> {
        let king_lead = Self::FIRST_MARRIAGE + 2 * card.suit() as u8;
        match card.rank() {
            Rank::King => Some(Self(king_lead)),
            Rank::Queen => Some(Self(king_lead + 1)),
            _ => None,
        }
    }

    #[inline]
    pub(crate) const fn from_index(index: u32) -> Self {
        debug_assert!(index < 30);
        Self(index as u8)
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize & 31
    }

    /// What the move does.
    #[inline]
    pub const fn kind(self) -> MoveKind {
        match self.0 {
            0..Self::FIRST_MARRIAGE => MoveKind::Play(Card::from_index(self.0 as u32)),
            Self::FIRST_MARRIAGE..28 => {
                let nth = (self.0 - Self::FIRST_MARRIAGE) as usize;
                let rank = Rank::ALL[Rank::King as usize + nth % 2];
                MoveKind::Marry(Card::new(rank, Suit::ALL[nth / 2]))
            }
            28 => MoveKind::Exchange,
            _ => MoveKind::Close,
        }
    }

    /// The card that the move puts on the table.
    #[inline]
    pub const fn card(self) -> Option<Card> {
        match self.kind() {
            MoveKind::Play(card) | MoveKind::Marry(card) => Some(card),
            MoveKind::Exchange | MoveKind::Close => None,
        }
    }

    /// Whether the move declares a marriage.
    #[inline]
    pub const fn is_marriage(self) -> bool {
        matches!(self.kind(), MoveKind::Marry(_))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            MoveKind::Play(card) => write!(formatter, "{card}"),
            MoveKind::Marry(card) => write!(formatter, "marry:{card}"),
            MoveKind::Exchange => formatter.write_str("exchange"),
            MoveKind::Close => formatter.write_str("close"),
        }
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let plain = text.trim().to_lowercase();
        let parsed = match plain.split_once(':') {
            Some((verb, card)) if verb.trim() == "marry" => card.parse().ok().and_then(Self::marry),
            None if plain == "exchange" => Some(Self::EXCHANGE),
            None if plain == "close" => Some(Self::CLOSE),
            _ => plain.parse().ok().map(Self::play),
        };
        parsed.ok_or_else(|| {
            bad_input!(
                "`{}` is not a move. Write a card (TH), marry:KH, marry:QH, exchange or close",
                echo(text)
            )
        })
    }
}

serde_as_text!(Move);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_move_reads_back_from_its_text_in_any_case() {
        for action in (0..30).map(Move::from_index) {
            assert_eq!(action.to_string().parse::<Move>().unwrap(), action);
            assert_eq!(format!(" {action} ").to_uppercase().parse::<Move>().unwrap(), action);
        }
        for wrong in ["", "9H", "marry:AH", "KHH", "é", "marry:"] {
            assert!(wrong.parse::<Move>().is_err(), "{wrong}");
        }
    }
}
