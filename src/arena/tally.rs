//! The running totals of a pairing. Their size does not depend on the number of games.

use super::round::GameResult;
use crate::stats::paired::Pairs;
use crate::stats::rating::Batches;

/// The totals of two players' games, with the first player's figures first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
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
    pub(crate) fn add(&mut self, games: &[GameResult; 2]) {
        let wins = 2 - games[0].winner() - games[1].winner();
        self.batches.add(self.pairs.deals(), wins as u64);
        self.pairs.0[wins] += 1;
        for (index, side) in games.iter().flat_map(|game| game.sides.iter().enumerate()) {
            self.game_points[index] += u64::from(side.game_points);
            self.marriages[index] += u64::from(side.marriages);
            self.exchanges[index] += u64::from(side.exchanges);
            self.closings[index] += u64::from(side.closings);
            self.forfeits[index] += u64::from(side.forfeits);
        }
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
