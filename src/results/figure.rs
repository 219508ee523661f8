//! A named number that a stage found, for claims and for `schnap check`.

use serde::{Deserialize, Serialize};

use crate::stats::Estimate;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    #[serde(flatten)]
    pub estimate: Estimate,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_rate: bool,
    /// Whether it is a difference of rates, which is shown in percentage points.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_difference: bool,
    /// Whether it depends on a clock, and so differs from run to run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_timed: bool,
}

impl Figure {
    pub fn number(estimate: impl Into<Estimate>) -> Self {
        Self { estimate: estimate.into(), is_rate: false, is_difference: false, is_timed: false }
    }

    pub fn rate(estimate: impl Into<Estimate>) -> Self {
        Self { is_rate: true, ..Self::number(estimate) }
    }

    pub fn timed(estimate: impl Into<Estimate>) -> Self {
        Self { is_timed: true, ..Self::number(estimate) }
    }

    #[must_use]
    pub fn in_points(self) -> Self {
        Self { is_difference: true, ..self }
    }

    /// Another value of the same kind.
    #[must_use]
    pub fn like(self, estimate: impl Into<Estimate>) -> Self {
        Self { estimate: estimate.into(), ..self }
    }

    /// A difference between two figures of this kind.
    #[must_use]
    pub fn as_difference(self, difference: Estimate) -> Self {
        Self { is_difference: self.is_rate || self.is_difference, ..self.like(difference) }
    }
}
