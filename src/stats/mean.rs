//! The mean of one score for each deal, with its interval and test.
//!
//! To compare two bots on the same deals, take the difference of their scores in each deal. That
//! is Student's paired t-test.

use super::normal::quantile;
use super::sample::{t_two_sided_p, t95};
use super::{ALPHA, portable};

/// The chance of finding a true difference with the deals that [`Mean::count_needed`] asks for.
pub const POWER: f64 = 0.8;
/// Beyond this, Student's t no longer changes, but computing it gets less exact.
pub const MOST_FREEDOM: f64 = 20_000.0;

/// What a test needs to know of some scores.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mean {
    pub value: f64,
    pub count: u64,
    /// The sum of the squared distances from the mean.
    pub squares: f64,
    /// The smallest amount by which two scores can differ, or 0 if there is none.
    ///
    /// Two similar bots differ in only a few deals, and by chance in none. The usual interval is
    /// then far too narrow. So the spread counts two more deals, a step above the mean and a step
    /// below it. With many deals that changes nothing.
    pub step: f64,
}

impl Mean {
    pub fn of(scores: &[f64], step: f64) -> Self {
        let value = super::sample::mean(scores);
        let squares = scores.iter().map(|score| (score - value) * (score - value)).sum();
        Self { value, count: scores.len() as u64, squares, step }
    }

    /// From the sum of the scores and the sum of their squares.
    pub fn of_sums(count: u64, sum: f64, sum_of_squares: f64, step: f64) -> Self {
        let value = sum / count as f64;
        Self { value, count, squares: (sum_of_squares - sum * value).max(0.0), step }
    }

    fn freedom(self) -> f64 {
        (self.count as f64 - 1.0).min(MOST_FREEDOM)
    }

    /// The variance of one score.
    pub fn variance(self) -> f64 {
        (self.squares + 2.0 * self.step * self.step) / (self.count as f64 - 1.0).max(1.0)
    }

    fn standard_error(self) -> f64 {
        (self.variance() / self.count as f64).sqrt()
    }

    /// The 95% interval, without its part outside the `possible` values.
    pub fn interval(self, possible: [f64; 2]) -> [f64; 2] {
        if self.count < 2 {
            return possible;
        }
        let [lowest, highest] = possible;
        let margin = portable(t95(self.freedom())) * self.standard_error();
        [self.value - margin, self.value + margin].map(|end| end.clamp(lowest, highest))
    }

    /// The two-sided p-value for a true mean of `expected`.
    pub fn p_value(self, expected: f64) -> f64 {
        if self.value == expected {
            return 1.0;
        }
        let t = (self.value - expected) / self.standard_error();
        portable(t_two_sided_p(t, self.freedom())).min(1.0)
    }

    /// How many scores in all would tell the mean from `expected` with the chance [`POWER`], if the
    /// true mean is the measured one and the p-value is corrected for so many `tests`.
    pub fn count_needed(self, expected: f64, tests: usize) -> Option<u64> {
        let distance = (self.value - expected).abs();
        if distance < 1e-9 {
            return None;
        }
        let reach = quantile(1.0 - ALPHA / (2 * tests) as f64) + quantile(POWER);
        Some((self.variance() * (reach / distance).powi(2)).ceil() as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::GameRng;
    use crate::stats::{assert_close, assert_covers};

    const ANY: [f64; 2] = [-3.0, 3.0];

    /// Scores, each with its chance.
    type Chances = [(f64, f64)];

    fn draw(chances: &Chances, rng: &mut GameRng) -> f64 {
        let mut left = rng.fraction();
        for &(score, chance) in chances {
            left -= chance;
            if left < 0.0 {
                return score;
            }
        }
        0.0
    }

    fn simulate(chances: &Chances, deals: u64, rng: &mut GameRng) -> Mean {
        let scores: Vec<f64> = (0..deals).map(|_| draw(chances, rng)).collect();
        Mean::of(&scores, 0.5)
    }

    #[test]
    fn without_a_step_it_is_scipys_t_test() {
        let mean = Mean::of(&[0.547, 0.498, 0.54, 0.526], 0.0);
        let [low, high] = mean.interval(ANY);
        assert_close(low, 0.4932683987);
        assert_close(high, 0.5622316013);
        assert_close(mean.p_value(0.5), 0.08313012351);
        assert_eq!(Mean::of_sums(3, 6.0, 14.0, 0.5), Mean::of(&[1.0, 2.0, 3.0], 0.5));
    }

    #[test]
    fn a_few_differing_deals_are_judged_as_a_coin_would_be() {
        let with_wins = |wins: usize| {
            let mut scores = vec![0.0; 500];
            scores[..wins].fill(0.5);
            Mean::of(&scores, 0.5)
        };
        // Six heads in a row are the fewest with p < 5%.
        assert!(with_wins(5).p_value(0.0) > ALPHA && with_wins(6).p_value(0.0) < ALPHA);
        assert_eq!(with_wins(0).p_value(0.0), 1.0);
        assert!(with_wins(0).interval(ANY)[1] > 0.0);
    }

    #[test]
    fn one_deal_says_nothing_and_billions_say_much() {
        let one = Mean::of(&[1.0], 0.5);
        assert_eq!(one.interval(ANY), ANY);
        assert_eq!(one.p_value(0.0), 1.0);
        let [_, high] = Mean::of_sums(4_000_000_000, 0.0, 4e9, 0.5).interval(ANY);
        assert!((high * 4e9_f64.sqrt() - 1.96).abs() < 1e-3);
    }

    #[test]
    fn intervals_cover_93_to_97_percent() {
        let unlike_bots = [(-1.0, 0.04), (-0.5, 0.2), (0.5, 0.26), (1.0, 0.06)];
        let similar_bots = [(-0.5, 0.01), (0.5, 0.04)];
        let game_points = [(-2.0, 0.05), (-0.5, 0.2), (0.5, 0.2), (1.5, 0.3), (3.0, 0.1)];
        let mut rng = GameRng::new(1);
        for (chances, deals) in [
            (&unlike_bots[..], 30),
            (&unlike_bots, 300),
            (&similar_bots, 400),
            (&game_points, 30),
            (&game_points, 300),
        ] {
            let truth = chances.iter().map(|(score, chance)| score * chance).sum();
            assert_covers(truth, || simulate(chances, deals, &mut rng).interval(ANY));
        }
    }

    #[test]
    fn the_deals_needed_find_the_difference_as_often_as_promised() {
        let chances = [(-0.5, 0.2), (0.5, 0.3)];
        let exact = Mean::of_sums(100_000, 5_000.0, 12_500.0, 0.5);
        let deals = exact.count_needed(0.0, 1).unwrap();
        let mut rng = GameRng::new(1);
        let found = (0..2000).filter(|_| simulate(&chances, deals, &mut rng).p_value(0.0) < ALPHA);
        assert!((1540..=1660).contains(&found.count()));
        assert!(exact.count_needed(0.0, 3).unwrap() > deals);
        assert_eq!(exact.count_needed(0.05, 1), None);
    }
}
