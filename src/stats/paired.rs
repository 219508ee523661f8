//! Win rates from deals that are played twice, once from each seat.
//!
//! The two games of a deal are not independent, so the deal is the unit. The interval is Tango's
//! score interval for paired proportions (Tango 1998), and the test is McNemar's.

use serde::{Deserialize, Serialize};

use super::normal::two_sided_p;
use super::{ALPHA, Z95, bisect};

/// With fewer decisive deals than this, McNemar's normal approximation errs too often, so the test
/// is exact. A deal is decisive if one player wins both of its games.
pub const EXACT_BELOW: u64 = 25;

/// How many deals a player won 0, 1 and 2 times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pairs(pub [u64; 3]);

impl Pairs {
    pub fn deals(self) -> u64 {
        self.0.iter().sum()
    }

    /// The games won.
    pub fn wins(self) -> u64 {
        let Self([_, split, won]) = self;
        split + 2 * won
    }

    pub fn win_rate(self) -> f64 {
        self.wins() as f64 / (2 * self.deals()) as f64
    }

    /// The likeliest chances of 0, 1 and 2 wins, given that the true win rate is `rate`.
    pub fn likeliest_chances(self, rate: f64) -> [f64; 3] {
        let [lost, _, won] = self.0.map(|count| count as f64);
        let deals = self.deals() as f64;
        // Winning both games is this much likelier than losing both.
        let edge = 2.0 * rate - 1.0;

        // The chance of losing both games is the root of a quadratic.
        let linear = (2.0 * deals - won + lost) * edge - won - lost;
        let discriminant = linear * linear + 8.0 * deals * lost * edge * (1.0 - edge);
        let lose_both = (discriminant.max(0.0).sqrt() - linear) / (4.0 * deals);
        [lose_both, 1.0 - 2.0 * lose_both - edge, lose_both + edge]
    }

    /// By how many standard errors the result is above a true win rate of `rate`.
    fn z(self, rate: f64) -> f64 {
        let [lost, _, won] = self.0.map(|count| count as f64);
        let deals = self.deals() as f64;
        let edge = 2.0 * rate - 1.0;
        let [lose_both, _, _] = self.likeliest_chances(rate);

        let variance = deals * (2.0 * lose_both + edge * (1.0 - edge));
        let excess = won - lost - deals * edge;
        if excess == 0.0 { 0.0 } else { excess / variance.max(0.0).sqrt() }
    }

    /// The 95% interval of the win rate. It holds 50% just if [`Self::p_value`] is 5% or more.
    pub fn interval(self) -> [f64; 2] {
        let rate = self.win_rate();
        let low = if rate == 0.0 { 0.0 } else { bisect(0.0, rate, |trial| self.z(trial) < Z95) };
        let high = if rate == 1.0 { 1.0 } else { bisect(rate, 1.0, |trial| self.z(trial) < -Z95) };
        // The exact test is more careful than the approximation behind these ends.
        if self.p_value() >= ALPHA { [low.min(0.5), high.max(0.5)] } else { [low, high] }
    }

    /// The two-sided p-value for a true win rate of 50%.
    pub fn p_value(self) -> f64 {
        let Self([lost, _, won]) = self;
        if lost + won < EXACT_BELOW { exact_p(lost, won) } else { two_sided_p(self.z(0.5)) }
    }
}

/// The chance that a fair coin gives a result at least as uneven as `lost` against `won`.
fn exact_p(lost: u64, won: u64) -> f64 {
    let tosses = lost + won;
    let mut ways_in_tail = 0;
    // The number of ways to get exactly `heads` heads.
    let mut ways = 1;
    for heads in 0..=lost.min(won) {
        ways_in_tail += ways;
        ways = ways * (tosses - heads) / (heads + 1);
    }
    let all_ways = 1_u64 << tosses;
    (2.0 * ways_in_tail as f64 / all_ways as f64).min(1.0)
}

/// Pairs drawn with the given chances of 0, 1 and 2 wins.
#[cfg(test)]
pub fn simulate(chances: [f64; 3], deals: u64, rng: &mut crate::random::GameRng) -> Pairs {
    let [lose_both, split, _] = chances;
    let mut pairs = Pairs::default();
    for _ in 0..deals {
        let draw = rng.fraction();
        let wins = usize::from(draw >= lose_both) + usize::from(draw >= lose_both + split);
        pairs.0[wins] += 1;
    }
    pairs
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Binomial, Discrete};

    use super::*;
    use crate::random::GameRng;
    use crate::stats::assert_close;

    #[test]
    fn p_value_agrees_with_statsmodels_mcnemar() {
        assert_close(Pairs([101, 270, 129]).p_value(), 0.06485368984);
    }

    #[test]
    fn with_few_decisive_deals_the_p_value_is_scipys_binomtest() {
        for (pairs, known) in [
            ([0, 96, 4], 0.125),
            ([6, 0, 0], 0.03125),
            ([2, 500, 10], 0.03857421875),
            ([7, 3, 17], 0.06391465664),
            ([5, 0, 5], 1.0),
            ([0, 0, 1], 1.0),
        ] {
            assert_close(Pairs(pairs).p_value(), known);
        }
        // From 25 on it is the approximation: here z = 11 / 5.
        assert_close(Pairs([7, 3, 18]).p_value(), 0.02780689503);
    }

    #[test]
    fn with_few_decisive_deals_equal_players_differ_in_at_most_five_percent_of_runs() {
        for decisive in 0..EXACT_BELOW {
            let coin = Binomial::new(0.5, decisive).unwrap();
            let error_rate: f64 = (0..=decisive)
                .filter(|&won| Pairs([decisive - won, 10, won]).p_value() < 0.05)
                .map(|won| coin.pmf(won))
                .sum();
            assert!(error_rate <= 0.05, "{error_rate} with {decisive} decisive deals");
        }
    }

    #[test]
    fn without_split_deals_the_interval_is_statsmodels_wilson() {
        let [low, high] = Pairs([19, 0, 31]).interval();
        assert_close(low, 0.4815044693);
        assert_close(high, 0.7413721069);
    }

    #[test]
    fn extremes_give_finite_intervals_with_width() {
        for pairs in
            [[50, 0, 0], [0, 0, 50], [0, 50, 0], [0, 0, 1], [0, 0, 5_000_000_000]].map(Pairs)
        {
            let [low, high] = pairs.interval();
            assert!(
                0.0 <= low
                    && low <= pairs.win_rate()
                    && pairs.win_rate() <= high
                    && high <= 1.0
                    && low < high
            );
            assert!(pairs.p_value() > 0.0 && pairs.p_value() <= 1.0);
        }
        assert_eq!(Pairs([0, 50, 0]).p_value(), 1.0);
    }

    #[test]
    fn intervals_cover_93_to_97_percent() {
        let mut rng = GameRng::new(1);
        for chances in [[0.25, 0.5, 0.25], [0.1, 0.75, 0.15], [0.02, 0.3, 0.68], [0.45, 0.1, 0.45]]
        {
            for deals in [50, 500] {
                let truth = chances[1] / 2.0 + chances[2];
                let intervals = (0..4000).map(|_| simulate(chances, deals, &mut rng).interval());
                let covered =
                    intervals.filter(|[low, high]| (*low..=*high).contains(&truth)).count();
                assert!(
                    (3720..=3880).contains(&covered),
                    "{covered} of 4000 for {chances:?} and {deals} deals"
                );
            }
        }
    }
}
