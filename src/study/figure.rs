//! A named number that a stage found, for claims and for `schnap check`.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::report::sheet::Cell;
use crate::stats::estimate::Estimate;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    #[serde(flatten)]
    pub estimate: Estimate,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_rate: bool,
    /// Whether it depends on a clock, and so differs from run to run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_timed: bool,
}

impl Figure {
    pub fn number(estimate: impl Into<Estimate>) -> Self {
        Self { estimate: estimate.into(), is_rate: false, is_timed: false }
    }

    pub fn rate(estimate: impl Into<Estimate>) -> Self {
        Self { is_rate: true, ..Self::number(estimate) }
    }

    pub fn timed(estimate: impl Into<Estimate>) -> Self {
        Self { is_timed: true, ..Self::number(estimate) }
    }

    /// A difference between two figures of this kind, in words. That of two rates is in points.
    pub fn as_difference(self, difference: Estimate) -> String {
        if !self.is_rate {
            return Self::number(difference).to_string();
        }
        let points = Cell::Number(100.0 * difference.value, 1);
        format!("{points} points ({})", Cell::Range(difference.ends().map(|end| 100.0 * end), 1))
    }

    pub fn without_interval(self) -> Self {
        Self { estimate: self.estimate.value.into(), ..self }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Estimate { value, ci95 } = self.estimate;
        let is_count = value.fract() == 0.0 && ci95.is_none();
        let decimals = match value.abs() {
            _ if is_count => 0,
            100.0.. => 0,
            1.0.. => 2,
            _ => 3,
        };

        if self.is_rate {
            write!(formatter, "{}", Cell::Rate(value))?;
        } else if value != 0.0 && value.abs() < 1e-3 && ci95.is_none() {
            write!(formatter, "{value:.1e}")?;
        } else {
            write!(formatter, "{value:.decimals$}")?;
        }
        match ci95 {
            Some(ends) if self.is_rate => write!(formatter, " ({})", Cell::RateRange(ends)),
            Some(ends) => write!(formatter, " ({})", Cell::Range(ends, decimals)),
            None => Ok(()),
        }
    }
}
