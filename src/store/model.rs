//! Model files: a model, and how its training went.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::document::{Document, MODEL};
use crate::error::Result;
use crate::features::Model;
use crate::learn::evolution::Fitness;
use crate::learn::folds::CrossValidation;
use crate::learn::imitation::Agreement;
use crate::learn::network::Epoch;

/// The body of a model file.
#[derive(Serialize, Deserialize)]
pub struct ModelFile {
    pub training: Training,
    pub model: Model,
}

/// How a model was made, with the figures that belong to that way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredTraining", into = "StoredTraining")]
pub enum Training {
    /// From the rows of a table.
    Fitted(Fit),
    /// From games against itself, with its strength along the way.
    SelfPlay(Vec<Milestone>),
    /// From a teacher's choices, with its agreement on held-out games.
    Imitated(Agreement),
    /// By evolution, with the fitness of each generation.
    Evolved(Vec<Fitness>),
}

/// How well a model fits its table. For a label that is a number, the accuracies are R².
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    pub rows: usize,
    pub epochs: usize,
    pub training_accuracy: f64,
    pub validation_accuracy: f64,
    pub curve: Vec<Epoch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cv: Option<CrossValidation>,
}

/// The strength after so many games of self-play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Milestone {
    pub games: u64,
    pub win_rate: f64,
    pub ci95: [f64; 2],
}

/// [`Training`] as version 1 of the file has it: the fields of every kind side by side, with
/// zeros for a fit that did not happen.
#[derive(Default, Serialize, Deserialize)]
struct StoredTraining {
    #[serde(flatten)]
    fit: Fit,
    #[serde(skip_serializing_if = "Option::is_none")]
    strength: Option<Vec<Milestone>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    agreement: Option<Agreement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fitness: Option<Vec<Fitness>>,
}

impl From<StoredTraining> for Training {
    fn from(stored: StoredTraining) -> Self {
        if let Some(strength) = stored.strength {
            Self::SelfPlay(strength)
        } else if let Some(agreement) = stored.agreement {
            Self::Imitated(agreement)
        } else if let Some(fitness) = stored.fitness {
            Self::Evolved(fitness)
        } else {
            Self::Fitted(stored.fit)
        }
    }
}

impl From<Training> for StoredTraining {
    fn from(training: Training) -> Self {
        let mut stored = Self::default();
        match training {
            Training::Fitted(fit) => stored.fit = fit,
            Training::SelfPlay(strength) => stored.strength = Some(strength),
            Training::Imitated(agreement) => stored.agreement = Some(agreement),
            Training::Evolved(fitness) => stored.fitness = Some(fitness),
        }
        stored
    }
}

/// Reads a model file, and refuses one whose parts do not fit together.
pub fn read(path: &Path) -> Result<Document<ModelFile>> {
    let document = Document::<ModelFile>::read(path, MODEL)?;
    document.body.model.validate().map_err(|error| error.at(path.display()))?;
    Ok(document)
}
