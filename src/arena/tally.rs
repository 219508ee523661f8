//! The running totals of a pairing. Their size does not depend on the number of games.

use super::round::Round;
use crate::stats::paired::Pairs;
use crate::stats::rating::Batches;

/// The totals of two players' games, with the first player's figures first.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Tally {
    pub(crate) pairs: Pairs,
    pub(crate) batches: Batches,
    pub(crate) game_points: [u64; 2],
    pub(crate) marriages: [u64; 2],
    pub(crate) exchanges: [u64; 2],
    pub(crate) closings: [u64; 2],
    pub(crate) forfeits: [u64; 2],
}

impl Tally {
    #[inline]
    pub(crate) fn add(&mut self, Round { number, games, .. }: &Round) {
        let wins = 2 - games[0].winner() - games[1].winner();
        self.batches.add(*number, wins as u64);
        self.pairs.0[wins] += 1;
        for (index, side) in games.iter().flat_map(|game| game.sides.iter().enumerate()) {
            self.game_points[index] += u64::from(side.game_points);
            self.marriages[index] += u64::from(side.marriages);
            self.exchanges[index] += u64::from(side.exchanges);
            self.closings[index] += u64::from(side.closings);
            self.forfeits[index] += u64::from(side.forfeits);
        }
    }

    /// Adds the totals of other rounds of the same pairing.
    pub(crate) fn absorb(&mut self, other: &Self) {
        let add = |sums: &mut [u64], parts: &[u64]| {
            sums.iter_mut().zip(parts).for_each(|(sum, part)| *sum += part)
        };
        add(&mut self.pairs.0, &other.pairs.0);
        add(self.batches.0.as_flattened_mut(), other.batches.0.as_flattened());
        add(&mut self.game_points, &other.game_points);
        add(&mut self.marriages, &other.marriages);
        add(&mut self.exchanges, &other.exchanges);
        add(&mut self.closings, &other.closings);
        add(&mut self.forfeits, &other.forfeits);
    }

    /// The games played.
    pub fn games(&self) -> u64 {
        2 * self.pairs.deals()
    }

    /// The games that each player won.
    pub fn wins(&self) -> [u64; 2] {
        [self.pairs.wins(), self.games() - self.pairs.wins()]
    }

    /// The game points that each player earned.
    pub fn game_points(&self) -> [u64; 2] {
        self.game_points
    }

    /// The deals that each player forfeited.
    pub fn forfeits(&self) -> [u64; 2] {
        self.forfeits
    }

    /// The share of the games that the first player won.
    pub fn win_rate(&self) -> f64 {
        self.pairs.win_rate()
    }

    /// The 95% interval of the win rate, allowing for each deal being played twice.
    pub fn ci95(&self) -> [f64; 2] {
        self.pairs.interval()
    }

    /// The two-sided p-value for equally strong players.
    pub fn p_value(&self) -> f64 {
        self.pairs.p_value()
    }
}
