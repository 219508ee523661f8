//! A bridge deal, its two codings, and its double-dummy value at no trump with West on lead.

use contract_bridge::{FullDeal, Seat, Strain};
use pons_dds::{Board, CurrentTrick, Objective, Solver, Target};
use rand::seq::SliceRandom;

use crate::error::{Result, bad_input, failed, require};
use crate::input::echo;
use crate::random::{Purpose, stream};

pub const RANKS: &str = "23456789TJQKA";
pub const SUITS: [&str; 4] = ["spades", "hearts", "diamonds", "clubs"];
const SEATS: &str = "NESW";
const NORTH: u8 = 0;
const SOUTH: u8 = 2;

/// A card by its places in [`SUITS`] and [`RANKS`].
struct BridgeCard {
    suit: usize,
    rank: usize,
}

/// A rank's points in the 4-3-2-1 count, from the ace down to the jack.
pub fn rank_points(rank: usize) -> f64 {
    rank.saturating_sub(8) as f64
}

/// The orders of the four suits: the usual one, and with `all` the 23 others after it.
pub fn suit_orders(all: bool) -> Vec<[usize; 4]> {
    let mut orders = Vec::new();
    for number in 0..256 {
        let order = [number / 64, number / 16 % 4, number / 4 % 4, number % 4];
        if (0..4).all(|suit| order.contains(&suit)) && (all || order.is_sorted()) {
            orders.push(order);
        }
    }
    orders
}

/// The seat (N, E, S, W) of each card, by suit (S, H, D, C) and then by rank (2 to A).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BridgeDeal([u8; 52]);

impl BridgeDeal {
    /// The random deal with this number.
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
        let hands = hands.to_uppercase().replace("10", "T");
        let hands: Vec<&str> = hands.split_whitespace().collect();
        require!(
            hands.len() == 4,
            "the deal has {} hands; write four, with spaces between them",
            hands.len()
        );

        let mut holders = [None; 52];
        for (nth, hand) in hands.iter().enumerate() {
            let seat = ((first + nth) % 4) as u8;
            let cards = parse_hand(hand)?;
            for &BridgeCard { suit, rank } in &cards {
                let earlier_holder = holders[13 * suit + rank].replace(seat);
                require!(
                    earlier_holder.is_none(),
                    "the {} of {} is dealt twice; correct one",
                    &RANKS[rank..=rank],
                    SUITS[suit]
                );
            }
            let count = cards.len();
            require!(count == 13, "the hand `{}` has {count} cards; give it 13", echo(hand));
        }
        Ok(Self(holders.map(|seat| seat.expect("four hands of 13 hold every card"))))
    }

    /// Reads PBN's `N:hand hand hand hand`.
    pub fn of_pbn(text: &str) -> Result<Self> {
        let (first, hands) = text.trim().split_once(':').unwrap_or(("?", text));
        Self::of_hands(first.parse().unwrap_or('?'), hands)
    }

    /// The deal whose nth suit lies as suit `order[nth]` does here. At no trump no suit is
    /// special, so both deals give the same tricks.
    pub fn with_suits(&self, order: [usize; 4]) -> Self {
        Self(std::array::from_fn(|card| self.0[13 * order[card / 13] + card % 13]))
    }

    /// A seat's cards by suit, each suit's highest first.
    fn hand(&self, seat: u8) -> impl Iterator<Item = BridgeCard> + '_ {
        (0..4)
            .flat_map(|suit| (0..13).rev().map(move |rank| BridgeCard { suit, rank }))
            .filter(move |card| self.0[13 * card.suit + card.rank] == seat)
    }

    fn pbn(&self) -> String {
        let mut hands = Vec::new();
        for seat in 0..4 {
            let mut suits: [String; 4] = Default::default();
            for BridgeCard { suit, rank } in self.hand(seat) {
                suits[suit] += &RANKS[rank..=rank];
            }
            hands.push(suits.join("."));
        }
        format!("N:{}", hands.join(" "))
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

        // The solver counts the tricks of the side on lead, which is East and West.
        Ok(13 - found.plays.first().map_or(0, |play| u8::from(play.score)))
    }

    /// The 52 inputs: a number for who holds each card.
    pub fn by_card(&self) -> Vec<f64> {
        self.0.iter().map(|&seat| [1.0, -0.8, 0.8, -1.0][usize::from(seat)]).collect()
    }

    /// The 26 × 4 inputs: the rank and the suit of each card of each hand, from 0.1 to 0.9.
    pub fn by_hand(&self) -> Vec<f64> {
        let mut inputs = vec![0.0; 104];
        let mut next_places = [0, 26, 52, 78];
        for suit in 0..4 {
            for rank in (0..13).rev() {
                let place = &mut next_places[usize::from(self.0[13 * suit + rank])];
                inputs[*place] = 0.1 + 0.8 * rank as f64 / 12.0;
                inputs[*place + 1] = 0.1 + 0.8 * suit as f64 / 3.0;
                *place += 2;
            }
        }
        inputs
    }

    /// North and South's points in the 4-3-2-1 count.
    pub fn points(&self) -> f64 {
        self.hand(NORTH).chain(self.hand(SOUTH)).map(|card| rank_points(card.rank)).sum()
    }
}

fn parse_hand(hand: &str) -> Result<Vec<BridgeCard>> {
    require!(
        hand.split('.').count() == 4,
        "the hand `{}` does not have four suits; write spades.hearts.diamonds.clubs",
        echo(hand)
    );

    let mut cards = Vec::new();
    for (suit, symbols) in hand.split('.').enumerate() {
        // A dash stands for a suit without cards.
        for symbol in symbols.chars().filter(|&symbol| symbol != '-') {
            let Some(rank) = RANKS.find(symbol) else {
                let symbol = echo(&symbol.to_string());
                return Err(bad_input!("`{symbol}` is not a rank; use {RANKS}"));
            };
            cards.push(BridgeCard { suit, rank });
        }
    }
    Ok(cards)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_24_orders_of_the_suits_give_24_deals_with_the_same_tricks() {
        let mut solver = Solver::with_memory(Strain::Notrump, 8, 16);
        // West cashes four clubs, and North has the rest.
        let deal = "N:AKQJ.AKQ.AKQ.432 T98.JT98.JT9.T98 765.765.8765.765 432.432.432.AKQJ";
        let deal = BridgeDeal::of_pbn(deal).unwrap();
        assert_eq!(suit_orders(false), [[0, 1, 2, 3]]);

        let mut copies = std::collections::HashSet::new();
        for order in suit_orders(true) {
            let copy = deal.with_suits(order);
            assert_eq!(copy.solve(&mut solver).unwrap(), 9);
            copies.insert(copy);
        }
        assert_eq!(copies.len(), 24);
    }

    #[test]
    fn the_side_with_the_solid_suit_on_lead_takes_everything() {
        let mut solver = Solver::with_memory(Strain::Notrump, 8, 16);
        let solid = "AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432";
        assert_eq!(BridgeDeal::of_hands('N', solid).unwrap().solve(&mut solver).unwrap(), 0);

        let tops = "N:AKQJ.AKQ.AKQ.AKQ T98.JT98.JT9.JT9 765.765.8765.876 432.432.432.5432";
        let tops = BridgeDeal::of_pbn(tops).unwrap();
        assert_eq!(tops.solve(&mut solver).unwrap(), 13);
        assert_eq!(tops.points(), 37.0);
        assert_eq!(BridgeDeal::of_pbn(&tops.pbn()).unwrap(), tops);
    }
}
