//! A bridge deal, its two codings, and its double-dummy value at no trump with West on lead.

use contract_bridge::{FullDeal, Seat, Strain};
use pons_dds::{Board, CurrentTrick, Objective, Solver, Target};
use rand::seq::SliceRandom;

use crate::error::{Result, bad_input, failed, require};
use crate::input::names::echo;
use crate::random::{Purpose, stream};

pub const RANKS: &str = "23456789TJQKA";
pub const SUITS: [&str; 4] = ["spades", "hearts", "diamonds", "clubs"];
const SEATS: &str = "NESW";

/// The seat (N, E, S, W) of each card, by suit (S, H, D, C) and then by rank (2 to A).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Deal([u8; 52]);

impl Deal {
    pub fn numbered(seed: u64, number: u64) -> Self {
        let mut seats = std::array::from_fn(|card| card as u8 % 4);
        seats.shuffle(&mut stream(seed, Purpose::Dataset, number));
        Self(seats)
    }

    /// Reads four hands such as `AK2.QJ..T98`, clockwise from the seat `first`.
    pub fn of_hands(first: char, hands: &str) -> Result<Self> {
        let first = SEATS
            .find(first.to_ascii_uppercase())
            .ok_or_else(|| bad_input!("a deal starts with a seat and a colon, as in N:"))?;
        let (hands, mut seats) = (hands.to_uppercase().replace("10", "T"), [None; 52]);
        require!(
            hands.split_whitespace().count() == 4,
            "the deal has {} hands; write four, with spaces between them",
            hands.split_whitespace().count()
        );
        for (seat, hand) in (first..).map(|seat| seat % 4).zip(hands.split_whitespace()) {
            require!(
                hand.split('.').count() == 4,
                "the hand `{}` does not have four suits; write spades.hearts.diamonds.clubs",
                echo(hand)
            );
            for (suit, symbol) in hand.split('.').enumerate().flat_map(|(suit, ranks)| {
                ranks.chars().filter(|&c| c != '-').map(move |symbol| (suit, symbol))
            }) {
                let rank = RANKS.find(symbol).ok_or_else(|| {
                    bad_input!("`{}` is not a rank; use {RANKS}", echo(&symbol.to_string()))
                })?;
                require!(
                    seats[13 * suit + rank].replace(seat as u8).is_none(),
                    "the {symbol} of {} is dealt twice; correct one",
                    SUITS[suit]
                );
            }
            let count = seats.iter().filter(|&&holder| holder == Some(seat as u8)).count();
            require!(count == 13, "the hand `{}` has {count} cards; give it 13", echo(hand));
        }
        Ok(Self(seats.map(|seat| seat.unwrap_or(0))))
    }

    /// Reads PBN's `N:hand hand hand hand`.
    pub fn of_pbn(text: &str) -> Result<Self> {
        let (first, hands) = text.trim().split_once(':').unwrap_or(("?", text));
        Self::of_hands(first.parse().unwrap_or('?'), hands)
    }

    /// A seat's cards by suit, each suit's highest first.
    fn hand(&self, seat: u8) -> impl Iterator<Item = (usize, usize)> + '_ {
        (0..4)
            .flat_map(|suit| (0..13).rev().map(move |rank| (suit, rank)))
            .filter(move |(suit, rank)| self.0[13 * suit + rank] == seat)
    }

    fn pbn(&self) -> String {
        let holding = |seat, wanted| {
            self.hand(seat)
                .filter(|card| card.0 == wanted)
                .map(|(_, rank)| &RANKS[rank..=rank])
                .collect::<String>()
        };
        format!(
            "N:{}",
            [0, 1, 2, 3]
                .map(|seat| [0, 1, 2, 3].map(|suit| holding(seat, suit)).join("."))
                .join(" ")
        )
    }

    /// The tricks that North and South take.
    pub fn solve(&self, solver: &mut Solver) -> Result<u8> {
        let deal: FullDeal = self
            .pbn()
            .parse()
            .map_err(|cause| failed!("the solver refused {}: {cause}", self.pbn()))?;
        let board = Board::try_new(deal.into(), CurrentTrick::new(Strain::Notrump, Seat::West))
            .map_err(|cause| failed!("the solver refused {}: {cause}", self.pbn()))?;
        let found = solver.solve_board(&Objective { board, target: Target::Any(None) });
        Ok(13 - found.plays.first().map_or(0, |play| u8::from(play.score)))
    }

    /// The 52 inputs: a number for who holds each card.
    pub fn by_card(&self) -> Vec<f64> {
        self.0.iter().map(|&seat| [1.0, -0.8, 0.8, -1.0][usize::from(seat)]).collect()
    }

    /// The 26 × 4 inputs: the rank and the suit of each card of each hand, from 0.1 to 0.9.
    pub fn by_hand(&self) -> Vec<f64> {
        (0..4)
            .flat_map(|seat| self.hand(seat))
            .flat_map(|(suit, rank)| {
                [0.1 + 0.8 * rank as f64 / 12.0, 0.1 + 0.8 * suit as f64 / 3.0]
            })
            .collect()
    }

    /// North and South's points in the 4-3-2-1 count.
    pub fn points(&self) -> f64 {
        self.hand(0).chain(self.hand(2)).map(|(_, rank)| rank.saturating_sub(8) as f64).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_side_with_the_solid_suit_on_lead_takes_everything() {
        let mut solver = Solver::with_memory(Strain::Notrump, 8, 16);
        let solid = "AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432";
        assert_eq!(Deal::of_hands('N', solid).unwrap().solve(&mut solver).unwrap(), 0);
        let tops =
            Deal::of_pbn("N:AKQJ.AKQ.AKQ.AKQ T98.JT98.JT9.JT9 765.765.8765.876 432.432.432.5432")
                .unwrap();
        assert_eq!(
            (tops.solve(&mut solver).unwrap(), tops.points(), Deal::of_pbn(&tops.pbn()).unwrap()),
            (13, 37.0, tops)
        );
    }
}
