//! Model files: a model, and how its training went.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Exploitation;
use crate::error::Result;
use crate::features::Model;
use crate::learn::{Agreement, CrossValidation, Epoch, Fitness};
use crate::stats::Estimate;
use crate::store::python_model::refuse_python_model;
use crate::store::{Document, MODEL};

/// The body of a model file.
#[derive(Serialize, Deserialize)]
pub struct ModelFile {
    pub training: Training,
    pub model: Model,
}

/// How a model was made, with the figures that belong to that way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Training {
    /// From the rows of a table.
    Fitted(Fit),
    /// From games against itself, with its strength along the way.
    SelfPlay(Vec<Milestone>),
    /// From games against one bot, with its test against that bot.
    Response(Box<Exploitation>),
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
    /// Its 95% interval, over the held-out games. Files of versions 1 and 2 have none.
    pub validation_ci95: Option<[f64; 2]>,
    /// For the best of a tuning without games: its score on rows that did not pick it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<Estimate>,
    /// Absent if an earlier release did not record it.
    pub split: Option<SplitMade>,
    pub curve: Vec<Epoch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cv: Option<CrossValidation>,
}

impl Fit {
    pub fn validation(&self) -> Estimate {
        Estimate { value: self.validation_accuracy, ci95: self.validation_ci95 }
    }
}

/// What was kept together when rows were held out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SplitUnit {
    Games,
    /// The rows with the same value in a column of the user's.
    Groups,
    /// Neighbouring rows, in a table without such a column.
    Runs,
    Rows,
}

/// How a table was really divided.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SplitMade {
    pub unit: SplitUnit,
    /// Whether a network stopped early by a second part, as large as that for validation.
    #[serde(default)]
    pub stopped_by_other_rows: bool,
    /// Whether trees were grown again on all rows, once they had been validated.
    #[serde(default)]
    pub grown_again: bool,
    /// Whether a quarter was first kept back, to test the best model of a tuning.
    #[serde(default)]
    pub kept_back: bool,
}

/// The strength after so many games of self-play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Milestone {
    pub games: u64,
    pub win_rate: f64,
    pub ci95: [f64; 2],
    /// The test games that the opponent forfeited.
    #[serde(default, skip_serializing_if = "super::is_zero")]
    pub forfeits: u64,
}

/// Reads a model file, and refuses one whose parts do not fit together.
pub fn read(path: &Path) -> Result<Document<ModelFile>> {
    refuse_python_model(path)?;
    let document = Document::<ModelFile>::read(path, MODEL)?;
    document.body.model.validate().map_err(|error| error.at(path.display()))?;
    Ok(document)
}
