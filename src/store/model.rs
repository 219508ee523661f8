//! Model files: a model, and how its training went.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::document::{Document, MODEL};
use crate::error::{Result, bad_input};
use crate::features::Model;
use crate::learn::evolution::Fitness;
use crate::learn::folds::CrossValidation;
use crate::learn::imitation::Agreement;
use crate::learn::network::Epoch;
use crate::stats::estimate::Estimate;
use crate::stats::exploitation::Exploitation;

/// The body of a model file.
#[derive(Serialize, Deserialize)]
pub struct ModelFile {
    #[serde(deserialize_with = "training_of_any_version")]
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
    pub curve: Vec<Epoch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cv: Option<CrossValidation>,
}

impl Fit {
    pub fn validation(&self) -> Estimate {
        Estimate { value: self.validation_accuracy, ci95: self.validation_ci95 }
    }
}

/// The strength after so many games of self-play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Milestone {
    pub games: u64,
    pub win_rate: f64,
    pub ci95: [f64; 2],
}

/// [`Training`] as versions 1 and 2 of the file have it: the fields of every kind side by side, with
/// zeros for a fit that did not happen.
#[derive(Deserialize)]
struct FlatTraining {
    #[serde(flatten)]
    fit: Fit,
    strength: Option<Vec<Milestone>>,
    agreement: Option<Agreement>,
    fitness: Option<Vec<Fitness>>,
    exploitation: Option<Box<Exploitation>>,
}

impl From<FlatTraining> for Training {
    fn from(stored: FlatTraining) -> Self {
        if let Some(strength) = stored.strength {
            Self::SelfPlay(strength)
        } else if let Some(agreement) = stored.agreement {
            Self::Imitated(agreement)
        } else if let Some(fitness) = stored.fitness {
            Self::Evolved(fitness)
        } else if let Some(found) = stored.exploitation {
            Self::Response(found)
        } else {
            Self::Fitted(stored.fit)
        }
    }
}

fn training_of_any_version<'de, D: Deserializer<'de>>(from: D) -> Result<Training, D::Error> {
    let fields = Value::deserialize(from)?;
    let training = if fields.get("rows").is_some() {
        FlatTraining::deserialize(fields).map(Training::from)
    } else {
        Training::deserialize(fields)
    };
    training.map_err(serde::de::Error::custom)
}

/// What a Python library saved in a file, going by its first bytes and its extension.
fn python_format(start: &[u8], extension: &str) -> Option<&'static str> {
    let holds = |word: &[u8]| start.windows(word.len()).any(|window| window == word);
    let is_zip = start.starts_with(b"PK\x03\x04");
    if start.trim_ascii_start().starts_with(b"{") {
        return None;
    }

    if matches!(extension, "pt" | "pth") || (is_zip && holds(b"data.pkl")) {
        Some("a PyTorch file")
    } else if extension == "keras" || (is_zip && holds(b"metadata.json")) {
        Some("a Keras model")
    } else if start.starts_with(b"\x89HDF") {
        Some("an HDF5 file, such as Keras saves")
    } else if start.starts_with(b"\x93NUMPY") || extension == "npz" {
        Some("a NumPy file")
    } else if extension == "joblib" || holds(b"joblib") {
        Some("a Python pickle that joblib saved")
    } else if matches!(start, [0x80, 2..=5, ..]) || matches!(extension, "pkl" | "pickle") {
        Some("a Python pickle")
    } else if matches!(start, [0x78, 0x01 | 0x5e | 0x9c | 0xda, ..]) {
        Some("compressed, like a Python pickle that joblib saved")
    } else {
        None
    }
}

/// Refuses a model that was saved from Python, and says how it can play.
pub fn refuse_python_model(path: &Path) -> Result<()> {
    // Looking into a pipe would take its first bytes away.
    if !path.is_file() {
        return Ok(());
    }
    let mut start = Vec::new();
    if File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start)).is_err() {
        return Ok(());
    }

    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match python_format(&start, &extension) {
        Some(format) => Err(bad_input!(
            "{} is {format}, not a model of schnap's. It plays through the Python bot that \
             loads it: write py:FILE with that bot's .py file. `schnap bots --find` lists your \
             bots and the arguments that they take. A scikit-learn model that was fitted on a \
             `schnap dataset` table plays as sklearn:FILE",
            path.display()
        )),
        None => Ok(()),
    }
}

/// Reads a model file, and refuses one whose parts do not fit together.
pub fn read(path: &Path) -> Result<Document<ModelFile>> {
    refuse_python_model(path)?;
    let document = Document::<ModelFile>::read(path, MODEL)?;
    document.body.model.validate().map_err(|error| error.at(path.display()))?;
    Ok(document)
}
