//! Model files.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::document::{Document, MODEL};
use crate::error::Result;
use crate::features::Model;
use crate::learn::evolution::Fitness;
use crate::learn::folds::CrossValidation;
use crate::learn::imitation::Agreement;
use crate::learn::network::Epoch;

/// The strength after so many games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Milestone {
    pub games: u64,
    pub win_rate: f64,
    pub ci95: [f64; 2],
}

/// How a training went.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Training {
    pub rows: usize,
    pub epochs: usize,
    pub training_accuracy: f64,
    pub validation_accuracy: f64,
    pub curve: Vec<Epoch>,
    /// Only for a model from self-play, which has none of the figures above.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub strength: Vec<Milestone>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cv: Option<CrossValidation>,
    /// Only for an imitator, on held-out games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agreement: Option<Agreement>,
    /// Only for an evolved evaluation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fitness: Vec<Fitness>,
}

/// The body of a model file.
#[derive(Serialize, Deserialize)]
pub struct Stored {
    pub training: Training,
    pub model: Model,
}

pub fn read(path: &Path) -> Result<Document<Stored>> {
    let document = Document::<Stored>::read(path, MODEL)?;
    document.body.model.validate().map_err(|error| error.at(path.display()))?;
    Ok(document)
}
