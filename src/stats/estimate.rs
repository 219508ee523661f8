//! A measured value with its uncertainty.

use serde::{Deserialize, Serialize};

use super::{Mean, Z95};

/// A measured value, with its 95% interval if it has one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub value: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ci95: Option<[f64; 2]>,
}

impl Estimate {
    pub fn within(value: f64, ci95: [f64; 2]) -> Self {
        Self { value, ci95: Some(ci95) }
    }

    /// The mean of repeated measurements.
    pub fn of_repeats(values: &[f64]) -> Self {
        let mean = Mean::of(values, 0.0);
        Self {
            value: mean.value,
            ci95: (values.len() > 1).then(|| mean.interval([f64::MIN, f64::MAX])),
        }
    }

    /// The same for shares, whose interval stays between 0 and 1. An R² may lie below 0.
    pub fn of_shares(values: &[f64]) -> Self {
        let estimate = Self::of_repeats(values);
        estimate.cut_to(estimate.value.min(0.0), 1.0)
    }

    /// Half the width of the interval that the repeats' own intervals give their mean.
    pub fn sampling_margin(repeats: &[Self]) -> f64 {
        let mut squares = 0.0;
        for repeat in repeats {
            let [low, high] = repeat.ends();
            squares += ((high - low) / 2.0).powi(2);
        }
        squares.sqrt() / repeats.len() as f64
    }

    /// The share of independent trials that were hits.
    pub fn of_hits(hits: u64, trials: u64) -> Self {
        Self::of_share(hits as f64 / trials.max(1) as f64, trials as f64)
    }

    /// A share that is worth so many independent trials, with Wilson's interval.
    pub fn of_share(share: f64, trials: f64) -> Self {
        if trials <= 0.0 {
            return Self::within(share, [0.0, 1.0]);
        }
        let pull = Z95 * Z95 / trials;
        let centre = (share + pull / 2.0) / (1.0 + pull);
        let margin = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        let ends = [(centre - margin).clamp(0.0, share), (centre + margin).clamp(share, 1.0)];
        Self::within(share, ends)
    }

    /// The ratio of two sums, with a t-interval. Each independent group has a part of both.
    pub fn of_ratio(groups: &[[f64; 2]]) -> Self {
        let above: f64 = groups.iter().map(|[above, _]| above).sum();
        let below: f64 = groups.iter().map(|[_, below]| below).sum();
        let ratio = above / below;
        let mean_below = below / groups.len() as f64;
        let pulls: Vec<f64> = groups.iter().map(|[a, b]| (a - ratio * b) / mean_below).collect();
        let ends = Mean::of(&pulls, 0.0).interval([f64::MIN, f64::MAX]);
        Self { value: ratio, ci95: (groups.len() > 1).then(|| ends.map(|end| ratio + end)) }
    }

    /// The share of hits among trials that come in groups, such as the rows of a game. Each group
    /// has its hits and its trials. They count for as many independent trials as the spread between
    /// the groups shows (Korn and Graubard's effective size).
    pub fn of_grouped_hits(groups: &[[f64; 2]]) -> Self {
        let ratio = Self::of_ratio(groups);
        let share = ratio.value;
        let [_, high] = ratio.ends();
        let trials: f64 = groups.iter().map(|[_, trials]| trials).sum();
        let worth = if high - share > 1e-9 {
            share * (1.0 - share) * (Z95 / (high - share)).powi(2)
        } else {
            // Groups that all agree do not show how alike their trials are, so each counts once.
            groups.len() as f64
        };
        Self::of_share(share, worth.min(trials))
    }

    /// A correlation of so many pairs, with Fisher's interval, made a little wider to suit ranks
    /// too.
    pub fn of_correlation(correlation: f64, pairs: usize) -> Self {
        if pairs <= 3 {
            return Self::within(correlation, [-1.0, 1.0]);
        }
        // A few pairs may be in the very same order by chance, and must not give an empty interval.
        let most = 1.0 - 1.0 / (pairs * pairs) as f64;
        let centre = libm::atanh(correlation.clamp(-most, most));
        let margin = Z95 * (1.06 / (pairs - 3) as f64).sqrt();
        Self::from(correlation)
            .at_least_as_wide_as([centre - margin, centre + margin].map(libm::tanh))
    }

    /// Whether the whole interval lies on one side of a value.
    pub fn excludes(self, value: f64) -> bool {
        self.ci95.is_some_and(|[low, high]| value < low || high < value)
    }

    /// The same estimate without the part of its interval that is impossible.
    pub fn cut_to(self, lowest: f64, highest: f64) -> Self {
        Self { ci95: self.ci95.map(|[low, high]| [low.max(lowest), high.min(highest)]), ..self }
    }

    /// A few repeats can agree by chance, and their interval is then far too narrow. This widens
    /// it to hold the interval that the sampling error alone gives.
    pub fn at_least_as_wide_as(self, [least_low, least_high]: [f64; 2]) -> Self {
        let [low, high] = self.ends();
        Self::within(self.value, [low.min(least_low), high.max(least_high)])
    }

    /// The ends of the interval. Without one, both are the value.
    pub fn ends(self) -> [f64; 2] {
        self.ci95.unwrap_or([self.value; 2])
    }
}

impl From<f64> for Estimate {
    fn from(value: f64) -> Self {
        Self { value, ci95: None }
    }
}
