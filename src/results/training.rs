//! What trainings found beyond their models: times, test games, and the best of several.

use super::Effect;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Fit, ModelFile, ModelRecord, Training, model};
use crate::error::{Result, bad_input};
use crate::features::Model;
use crate::stats::{Estimate, Tested};
use crate::store::{Document, Folder, Provenance, STRENGTH, TIMING, digest};

/// What a training tells beyond its model. It is kept apart, because times never repeat.
#[derive(Serialize, Deserialize)]
pub struct FitNotes {
    /// The time of the fit alone, without making or reading the table.
    pub seconds: f64,
    /// Whether only the limit on its epochs ended the training.
    #[serde(default)]
    pub was_still_gaining: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guessing: Option<Guessing>,
}

/// What always guessing the commonest class of the training rows scores on the held-out ones.
#[derive(Clone, Serialize, Deserialize)]
pub struct Guessing {
    pub class: String,
    pub accuracy: f64,
}

impl FitNotes {
    pub fn read(folder: &Folder, name: &str, model: &Provenance) -> Option<Self> {
        Document::reusable(&folder.timing("models", name), TIMING, &model.for_format(TIMING))
    }
}

/// How a model did in a test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strength {
    pub against: String,
    pub games: u64,
    pub win_rate: f64,
    pub ci95: [f64; 2],
    /// The games that the opponent forfeited.
    #[serde(default, skip_serializing_if = "super::is_zero")]
    pub forfeits: u64,
    /// Its parts, if it is against several opponents together.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub by_opponent: Vec<Strength>,
}

impl Strength {
    /// A row for each opponent, and if there are several, a last one for all together.
    pub fn after_its_parts(self) -> Vec<Self> {
        [self.by_opponent.clone(), vec![self]].concat()
    }

    /// The strength against each opponent alone.
    pub fn parts(&self) -> &[Self] {
        if self.by_opponent.is_empty() { std::slice::from_ref(self) } else { &self.by_opponent }
    }

    pub fn estimate(&self) -> Estimate {
        Estimate::within(self.win_rate, self.ci95)
    }
}

/// What stands for a verdict on a setting while the luck of training is unknown.
pub const ONE_TRAINING: &str = "no verdict from one dataset";

/// What is left to say of a training once its model is stored.
#[derive(Clone)]
pub struct ModelFigures {
    pub fit: Fit,
    pub columns: usize,
    pub predicts_number: bool,
    pub seconds: Option<f64>,
}

impl ModelFigures {
    pub fn new(model: &Model, fit: Fit, seconds: Option<f64>) -> Self {
        Self {
            columns: model.columns.len(),
            predicts_number: model.label.is_numeric(),
            fit,
            seconds,
        }
    }
}

/// One model's trainings: one or more.
pub struct Trainings {
    pub name: String,
    pub repeats: Vec<ModelFigures>,
    /// Whether there are several, and each had a table of its own.
    pub are_fresh: bool,
}

impl Trainings {
    pub fn predicts_number(&self) -> bool {
        self.repeats[0].predicts_number
    }

    /// The mean of a figure that is never negative, if every repeat has it.
    pub fn mean(&self, figure: impl Fn(&ModelFigures) -> Option<f64>) -> Option<Estimate> {
        let values: Vec<f64> = self.repeats.iter().map(figure).collect::<Option<_>>()?;
        Some(Estimate::of_repeats(&values).cut_to(0.0, f64::INFINITY))
    }

    pub fn epochs(&self) -> Option<Estimate> {
        self.mean(|training| Some(training.fit.epochs as f64))
    }

    pub fn seconds(&self) -> Option<Estimate> {
        self.mean(|training| training.seconds)
    }

    /// The mean validation figure.
    pub fn score(&self) -> Estimate {
        let scores: Vec<Estimate> = self.repeats.iter().map(|one| one.fit.validation()).collect();
        let mut score = Tested::pooled_estimates(&scores).estimate;
        if !self.are_fresh && scores.len() > 1 {
            // More splits of one table bring no new rows, so the mean is no surer than each.
            let margin = Estimate::sampling_margin(&scores) * (scores.len() as f64).sqrt();
            score = score.at_least_as_wide_as([score.value - margin, score.value + margin]);
        }
        score.cut_to(if self.predicts_number() { f64::MIN } else { 0.0 }, 1.0)
    }
}

/// One combination of a tuning's values, over all of its trainings.
#[derive(Clone, Serialize, Deserialize)]
pub struct TunedVariant {
    pub name: String,
    pub values: Map<String, Value>,
    pub validation_accuracy: f64,
    pub validation_ci95: Option<[f64; 2]>,
    /// The fields from here on are absent if the models did not play.
    pub strength: Option<Strength>,
    /// How far it lies behind the best, which itself has none.
    pub behind: Option<Estimate>,
    /// The test of that gap. It needs repeated trainings, as the gap's interval does.
    pub p_value: Option<f64>,
    /// Corrected for all pairs of variants, since any two could have come out as the best and
    /// another.
    pub p_bonferroni: Option<f64>,
    pub verdict: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Tuning {
    pub repeats: usize,
    /// Whether each repeat had games of its own.
    pub has_fresh_repeats: bool,
    pub predicts_number: bool,
    pub variants: Vec<TunedVariant>,
    /// Whether each varied key matters for the win rate, or without games for the validation figure.
    /// That takes fresh repeats.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<Effect>,
    /// The stored name of the best of the best variant's trainings.
    pub best: String,
    /// How that model did on fresh deals, if games picked it from several.
    pub retest: Option<Strength>,
    /// If no games picked it: its score on rows that did not pick it either.
    pub test_score: Option<Estimate>,
}

/// A model's test games, and the tuning that picked it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ModelTests {
    /// Against each opponent, on deals that did not pick it.
    pub strengths: Vec<Strength>,
    pub tuning: Option<Tuning>,
}

impl ModelTests {
    /// Tests belong to one very file of a model, which has this digest.
    pub fn provenance(model: &Provenance, digest: &str) -> Provenance {
        let mut provenance = model.for_format(STRENGTH);
        provenance.inputs.insert("tested model".into(), digest.into());
        provenance
    }
}

/// All that is stored of a model, but for its trees and networks.
pub struct StoredModel {
    pub record: ModelRecord,
    pub training: Training,
    /// Only a model that was fitted to a table has these.
    pub figures: Option<ModelFigures>,
    /// Only an evolved one has these.
    pub weights: Vec<(String, f64)>,
    pub tests: ModelTests,
}

/// The name and the weight of each column of an evolved model.
fn weights(model: &Model) -> Vec<(String, f64)> {
    let Some(network) = model.skill.network() else { return Vec::new() };
    let weights = network.layers()[0].weights();
    model
        .columns
        .iter()
        .zip(weights.column(0))
        .map(|(column, &weight)| (column.name.clone(), weight.into()))
        .collect()
}

impl StoredModel {
    pub fn read(folder: &Folder, name: &str) -> Result<Self> {
        let path = folder.model(name);
        let file = model::read(&path)
            .map_err(|error| bad_input!("{error}. Or move it out of that folder"))?;
        let record = ModelRecord::new(name, digest::of_file(&path)?, &file);
        let Document { provenance, body: ModelFile { training, model } } = file;
        let tests = Document::reusable(
            &folder.strength(name),
            STRENGTH,
            &ModelTests::provenance(&provenance, &record.digest),
        );
        let mut stored = Self {
            record,
            training,
            figures: None,
            weights: Vec::new(),
            tests: tests.unwrap_or_default(),
        };
        match &stored.training {
            Training::Fitted(fit) => {
                let seconds = FitNotes::read(folder, name, &provenance).map(|notes| notes.seconds);
                stored.figures = Some(ModelFigures::new(&model, fit.clone(), seconds));
            }
            Training::Evolved(_) => stored.weights = weights(&model),
            _ => {}
        }
        Ok(stored)
    }
}
