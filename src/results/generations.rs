//! A series of models, and who learned from whom.

use serde::{Deserialize, Serialize};

use crate::learn::Learner;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Generation {
    pub model: String,
    pub parents: [String; 2],
    pub rows: usize,
    pub epochs: usize,
    pub validation_accuracy: f64,
    pub validation_ci95: Option<[f64; 2]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lineage {
    pub generations: Vec<Generation>,
}

/// The settings of a series that its methods name.
#[derive(Deserialize)]
pub struct SeriesSettings {
    pub games: u64,
    pub teacher: String,
    #[serde(flatten)]
    pub learner: Learner,
}
