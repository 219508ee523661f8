//! An estimate with its test, and the one way to pool those of repeated trainings.

use super::{Estimate, Mean, Pairs, Z95, normal, sample};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tested {
    pub estimate: Estimate,
    /// Not corrected for any number of tests.
    pub p_value: f64,
}

impl Tested {
    /// A win rate, tested against 50%.
    pub fn of_pairs(pairs: Pairs) -> Self {
        Self {
            estimate: Estimate::within(pairs.win_rate(), pairs.interval()),
            p_value: pairs.p_value(),
        }
    }

    /// A mean, tested against `expected`.
    pub fn of_mean(mean: Mean, expected: f64, possible: [f64; 2]) -> Self {
        Self {
            estimate: Estimate::within(mean.value, mean.interval(possible)),
            p_value: mean.p_value(expected),
        }
    }

    /// The mean of repeats, which each have deals of their own, tested against `expected`. `self`
    /// is the result of all those deals together.
    ///
    /// The spread between the repeats shows the luck of training. But a few repeats can agree by
    /// chance, so the result is never taken as surer than all their deals make it.
    fn over_repeats(self, values: &[f64], expected: f64) -> Self {
        if values.len() < 2 {
            return self;
        }
        let estimate = Estimate::of_repeats(values).at_least_as_wide_as(self.estimate.ends());
        Self { estimate, p_value: self.p_value.max(Mean::of(values, 0.0).p_value(expected)) }
    }

    /// The win rate over some repeats.
    pub fn pooled_wins(repeats: &[Pairs]) -> Self {
        let all = Pairs([0, 1, 2].map(|wins| repeats.iter().map(|pairs| pairs.0[wins]).sum()));
        let rates: Vec<f64> = repeats.iter().map(|pairs| pairs.win_rate()).collect();
        Self::of_pairs(all).over_repeats(&rates, 0.5).cut_to(0.0, 1.0)
    }

    /// The mean of each repeat's scores, tested against 0. `step` is that of [`Mean`].
    pub fn pooled_scores(repeats: &[Vec<f64>], step: f64) -> Self {
        let means: Vec<f64> = repeats.iter().map(|scores| sample::mean(scores)).collect();
        Self::of_mean(Mean::of(&repeats.concat(), step), 0.0, [-1e100, 1e100])
            .over_repeats(&means, 0.0)
    }

    /// The same where only each repeat's interval is known.
    pub fn pooled_estimates(repeats: &[Estimate]) -> Self {
        let values: Vec<f64> = repeats.iter().map(|repeat| repeat.value).collect();
        let mean = sample::mean(&values);
        let margin = Estimate::sampling_margin(repeats);
        let estimate = match repeats {
            [only] => *only,
            _ => Estimate::within(mean, [mean - margin, mean + margin]),
        };
        Self { estimate, p_value: normal::two_sided_p(Z95 * mean / margin) }
            .over_repeats(&values, 0.0)
    }

    #[must_use]
    pub fn cut_to(self, lowest: f64, highest: f64) -> Self {
        Self { estimate: self.estimate.cut_to(lowest, highest), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::GameRng;
    use crate::stats::assert_covers;

    #[test]
    fn the_interval_of_a_lead_covers_the_luck_of_training() {
        let mut rng = GameRng::new(1);
        let mut lead = || {
            let rates = [(); 2].map(|()| 0.2 + 0.6 * rng.fraction());
            let mut game = |rate: f64| f64::from(rng.fraction() < rate);
            (0..200).map(|_| game(rates[0]) - game(rates[1])).collect()
        };
        assert_covers(0.0, || {
            Tested::pooled_scores(&[(); 5].map(|()| lead()), 0.5).estimate.ends()
        });
    }

    #[test]
    fn repeats_that_agree_by_chance_are_no_surer_than_their_deals() {
        let pooled = Tested::pooled_wins(&[Pairs([2, 5, 3]); 3]);
        assert_eq!(pooled.estimate.ends(), Pairs([6, 15, 9]).interval());
        assert_eq!(pooled.p_value, Pairs([6, 15, 9]).p_value());
    }

    #[test]
    fn the_same_holds_where_only_their_intervals_are_known() {
        let pooled = Tested::pooled_estimates(&[Estimate::within(0.01, [-0.03, 0.05]); 4]);
        let [low, high] = pooled.estimate.ends();
        assert!((low + 0.01).abs() < 1e-12 && (high - 0.03).abs() < 1e-12);
        assert!(pooled.p_value > 0.3);
    }
}
