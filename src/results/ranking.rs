//! A ranking's outcome: each feature's and column's place over the repeats.

use serde::{Deserialize, Serialize};

use super::{SplitUnit, Strength, Watched};
use crate::features::FeatureSide;
use crate::input::names::named;
use crate::learn::LearnerKind;
use crate::stats::{ALPHA, Estimate, Mean};
use crate::tables::csv_out;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Approach {
    #[default]
    Rfe,
    Grouped,
    Permutation,
    Ablation,
    Play,
}

named!(Approach, "method", {
    Rfe => "rfe",
    Grouped => "grouped",
    Permutation => "permutation",
    Ablation => "ablation",
    Play => "play",
});

impl Approach {
    /// Whether it drops the weakest again and again, rather than measuring each feature once.
    pub fn eliminates(self) -> bool {
        matches!(self, Self::Rfe | Self::Grouped)
    }
}

/// The settings of a ranking that its methods name.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RankingOrigin {
    pub method: MethodSettings,
    pub dataset: Option<Watched>,
}

#[derive(Default, Deserialize)]
pub struct MethodSettings {
    pub keep: Option<usize>,
    pub learner: Option<LearnerKind>,
}

/// The mean rank of a column or a feature over the repeats, and its spread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub name: String,
    pub rank: f64,
    pub sd: f64,
    pub best: f64,
    pub worst: f64,
    /// What is lost without the feature: in log loss, or for a ranking by play in win rate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub importance: Option<Estimate>,
    /// For a ranking by play, the test of that loss, with Holm's correction over the features.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p_holm: Option<f64>,
}

/// Both lists have the best first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    pub method: Approach,

    pub side: FeatureSide,
    pub repeats: usize,
    /// What was kept together in the held-out rows, if the method has any and that was recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_out: Option<SplitUnit>,
    /// For a ranking by play, how the model with all features did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub with_all: Option<Strength>,
    /// The test games of all its models that the opponent forfeited.
    #[serde(default, skip_serializing_if = "super::is_zero")]
    pub forfeits: u64,
    pub features: Vec<Place>,
    pub columns: Vec<Place>,
}

impl Place {
    fn csv_line(&self, kind: &str) -> Vec<u8> {
        csv_out::line([
            kind.to_owned(),
            csv_out::inert(&self.name).into_owned(),
            self.rank.to_string(),
            self.sd.to_string(),
            self.best.to_string(),
            self.worst.to_string(),
            self.importance.map(|rise| rise.value.to_string()).unwrap_or_default(),
        ])
    }
}

impl Ranking {
    /// For each of the places, the others that lie too near for their order to be trusted.
    pub fn near_ties(&self, places: &[Place]) -> Vec<Vec<usize>> {
        let is_near = |a: &Place, b: &Place| match (a.importance, b.importance) {
            // Two features' models differ by as much luck as one of them and the full model do.
            (Some(a), Some(b)) if self.method == Approach::Play => {
                let [a_margin, b_margin] = [a, b].map(|loss| loss.ends()[1] - loss.value);
                (a.value - b.value).abs() <= (a_margin + b_margin) / 2.0
            }
            _ if self.repeats <= 1 => a.rank == b.rank,
            // One gains the place that the other loses, so their errors may add up in full.
            _ => self.mean_over_datasets(a.rank - b.rank, a.sd + b.sd).p_value(0.0) >= ALPHA,
        };

        let mut ties = Vec::new();
        for (index, place) in places.iter().enumerate() {
            let others = (0..places.len()).filter(|&other| other != index);
            ties.push(others.filter(|&other| is_near(place, &places[other])).collect());
        }
        ties
    }

    /// A few datasets may all give the same rank by chance, which the step of one rank allows for.
    fn mean_over_datasets(&self, value: f64, sd: f64) -> Mean {
        let count = self.repeats as u64;
        Mean { value, count, squares: sd * sd * (count - 1) as f64, step: 1.0 }
    }

    /// A feature's mean rank with its interval, cut to the ranks that are possible.
    pub fn estimate(&self, place: &Place) -> Estimate {
        if self.repeats <= 1 {
            return place.rank.into();
        }
        let mean = self.mean_over_datasets(place.rank, place.sd);
        let ranked = if self.method == Approach::Rfe { &self.columns } else { &self.features };
        Estimate::within(place.rank, mean.interval([1.0, ranked.len() as f64]))
    }

    pub fn csv(&self) -> Vec<u8> {
        let mut text = csv_out::line(["kind", "name", "rank", "sd", "best", "worst", "importance"]);
        for place in &self.features {
            text.extend(place.csv_line("feature"));
        }
        for place in &self.columns {
            text.extend(place.csv_line("column"));
        }
        text
    }
}
