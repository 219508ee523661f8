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
    /// How far chance alone could have moved it, at the least. A claim goes by this too, so that
    /// it cannot hold on a handful of rows or games.
    #[serde(skip)]
    sampling_error: Option<[f64; 2]>,
}

impl Figure {
    pub fn number(estimate: impl Into<Estimate>) -> Self {
        Self { estimate: estimate.into(), is_rate: false, is_timed: false, sampling_error: None }
    }

    pub fn rate(estimate: impl Into<Estimate>) -> Self {
        Self { is_rate: true, ..Self::number(estimate) }
    }

    pub fn timed(estimate: impl Into<Estimate>) -> Self {
        Self { is_timed: true, ..Self::number(estimate) }
    }

    pub fn with_sampling_error(self, sampling_error: Option<[f64; 2]>) -> Self {
        Self { sampling_error, ..self }
    }

    /// The figure as a claim sees it.
    pub fn as_evidence(self) -> Self {
        match self.sampling_error {
            Some(least) => Self { estimate: self.estimate.at_least_as_wide_as(least), ..self },
            None => self,
        }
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
