//! How a model was made. A tournament keeps this too, since the model's file may be replaced.

use super::DealChoice;
use crate::arena::watch::Watch;
use crate::features::Target;
use serde::{Deserialize, Serialize};

use super::{ModelFile, SplitMade, Training};
use crate::features::Extras;
use crate::game::Rules;
use crate::learn::Learner;
use crate::store::{Document, Provenance};

/// The games that a table was made from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Watched {
    pub rules: Rules,
    pub features: Vec<String>,
    #[serde(default)]
    pub extras: Extras,
    pub teacher: String,
    pub opponent: Option<String>,
    pub games: u64,
    #[serde(default, skip_serializing_if = "Watch::is_usual")]
    pub watch: Watch,
    #[serde(default, skip_serializing_if = "Target::is_usual")]
    pub target: Target,
    #[serde(default, skip_serializing_if = "DealChoice::is_usual")]
    pub dealing: DealChoice,
}

/// The part of a model's settings that says how it learned, by the key that it is stored under.
#[derive(Deserialize)]
struct Settings {
    learner: Option<Learner>,
    dataset: Option<Box<Watched>>,
    #[serde(default)]
    tables: Vec<Watched>,
    selfplay: Option<SelfPlay>,
    evolve: Option<Evolving>,
    #[serde(flatten)]
    imitation: Option<Imitation>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SelfPlay {
    pub games: u64,
    pub from: Option<String>,
    pub against: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Imitation {
    pub imitate: String,
    pub teacher: String,
    pub games: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evolving {
    pub bot: String,
    pub generations: u64,
    pub population: u64,
    pub games: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Making {
    Fitted {
        /// Absent for a table from a file, or of several generations.
        games: Option<Box<Watched>>,
        /// The games behind its files, as far as those told.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        tables: Vec<Watched>,
        rows: u64,
        learner: Box<Learner>,
        split: Option<SplitMade>,
    },
    SelfPlay(SelfPlay),
    Response {
        bot: String,
        games: u64,
    },
    Imitated(Imitation),
    Evolved(Evolving),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelRecord {
    pub name: String,
    /// That of its file.
    pub digest: String,
    #[serde(default)]
    pub build: String,
    #[serde(default)]
    pub seed: u64,
    pub rules: Option<Rules>,
    /// Absent if an earlier release did not record it.
    pub training: Option<Making>,
}

impl Making {
    fn of(Document { provenance, body }: &Document<ModelFile>) -> Option<Self> {
        let settings = Settings::deserialize(&provenance.settings).ok()?;
        Some(match &body.training {
            Training::Fitted(fit) => Self::Fitted {
                games: settings.dataset,
                tables: settings.tables,
                rows: fit.rows as u64,
                learner: Box::new(settings.learner?),
                split: fit.split,
            },
            Training::SelfPlay(_) => Self::SelfPlay(settings.selfplay?),
            Training::Response(found) => {
                Self::Response { bot: found.bot.clone(), games: found.games }
            }
            Training::Imitated(_) => Self::Imitated(settings.imitation?),
            Training::Evolved(_) => Self::Evolved(settings.evolve?),
        })
    }
}

impl ModelRecord {
    pub fn new(name: &str, digest: String, file: &Document<ModelFile>) -> Self {
        let Provenance { build, seed, .. } = &file.provenance;
        Self {
            name: name.into(),
            digest,
            build: build.clone(),
            seed: *seed,
            rules: file.body.model.rules,
            training: Making::of(file),
        }
    }
}
