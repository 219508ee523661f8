//! A named number that a stage found, for claims and for `schnap check`.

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
}

impl std::fmt::Display for Figure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Estimate { value, ci95 } = self.estimate;
        let decimals = if value.abs() >= 100.0 || value.fract() == 0.0 && ci95.is_none() {
            0
        } else if value.abs() >= 1.0 {
            2
        } else {
            3
        };
        match value {
            _ if self.is_rate => write!(formatter, "{}", Cell::Rate(value))?,
            _ if value != 0.0 && value.abs() < 1e-3 && ci95.is_none() => {
                write!(formatter, "{value:.1e}")?
            }
            _ => write!(formatter, "{value:.decimals$}")?,
        }
        ci95.map_or(Ok(()), |ends| {
            write!(
                formatter,
                " ({})",
                if self.is_rate { Cell::RateRange(ends) } else { Cell::Range(ends, decimals) }
            )
        })
    }
}
