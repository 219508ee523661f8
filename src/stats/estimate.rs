//! A measured value with its uncertainty.

use super::sample;

/// A measured value, with its 95% interval if it has one.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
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

    /// The same for shares, whose interval stays between 0 and 1.
    pub fn of_shares(values: &[f64]) -> Self {
        let Self { value, ci95 } = Self::of_repeats(values);
        Self { value, ci95: ci95.map(|ends| ends.map(|end| end.clamp(value.min(0.0), 1.0))) }
    }

    pub fn ends(self) -> [f64; 2] {
        self.ci95.unwrap_or([self.value; 2])
    }
}

impl From<f64> for Estimate {
    fn from(value: f64) -> Self {
        Self { value, ci95: None }
    }
}
