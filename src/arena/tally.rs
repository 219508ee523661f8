//! The running totals of a pairing. Their size does not depend on the number of games.

use super::{Counts, Round};
use crate::stats::{Batches, Pairs};

/// The totals of two players' games, with the first player's figures first.
///
/// ```
/// use schnap::game::Rules;
/// use schnap::{Player, Tournament};
///
/// let rdeep = Player::from_spec("rdeep", Rules::Vu2019)?;
/// let rand = Player::from_spec("rand", Rules::Vu2019)?;
/// let tally = Tournament::new(Rules::Vu2019).play(&rdeep, &rand, 200)?;
///
/// // The whole interval lies above one half, so rdeep's lead is more than luck.
/// let [low, high] = tally.ci95();
/// assert!(0.5 < low && low < tally.win_rate() && tally.win_rate() < high);
/// assert!(tally.p_value() < 0.05);
/// # Ok::<(), schnap::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Tally {
    pub(crate) pairs: Pairs,
    pub(crate) batches: Batches,
    pub(crate) game_points: [u64; 2],
    #[serde(flatten)]
    pub(crate) counts: Counts<[u64; 2]>,
    pub(crate) forfeits: [u64; 2],
}

fn add_each(sums: &mut [u64], parts: &[u64]) {
    for (sum, part) in sums.iter_mut().zip(parts) {
        *sum += part;
    }
}

impl Tally {
    #[inline]
    pub(crate) fn add(&mut self, round: &Round) {
        let wins = usize::from(round.wins());
        self.batches.add(round.number, wins as u64);
        self.pairs.0[wins] += 1;

        for game in &round.games {
            for (player, side) in game.sides.iter().enumerate() {
                self.game_points[player] += u64::from(side.game_points);
                self.forfeits[player] += u64::from(side.forfeits);
                for (counter, sums) in self.counts.0.iter_mut().enumerate() {
                    sums[player] += u64::from(side.counts.0[counter]);
                }
            }
        }
    }

    /// Adds the totals of other rounds of the same pairing.
    pub(crate) fn absorb(&mut self, other: &Self) {
        add_each(&mut self.pairs.0, &other.pairs.0);
        add_each(self.batches.0.as_flattened_mut(), other.batches.0.as_flattened());
        add_each(&mut self.game_points, &other.game_points);
        add_each(self.counts.0.as_flattened_mut(), other.counts.0.as_flattened());
        add_each(&mut self.forfeits, &other.forfeits);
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
