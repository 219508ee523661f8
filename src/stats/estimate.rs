//! A measured value with its uncertainty.

use serde::{Deserialize, Serialize};

use super::paired::Pairs;
use super::sample;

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
        Self { value: sample::mean(values), ci95: sample::interval(values) }
    }

    /// The same for shares, whose interval stays between 0 and 1. An R² may lie below 0.
    pub fn of_shares(values: &[f64]) -> Self {
        let estimate = Self::of_repeats(values);
        estimate.cut_to(estimate.value.min(0.0), 1.0)
    }

    /// The share of independent trials that were hits, with Wilson's interval.
    pub fn of_hits(hits: u64, trials: u64) -> Self {
        if trials == 0 {
            return Self::within(0.0, [0.0, 1.0]);
        }
        // For pairs that never split, the paired interval is Wilson's.
        let pairs = Pairs([trials.saturating_sub(hits), 0, hits]);
        Self::within(pairs.win_rate(), pairs.interval())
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
