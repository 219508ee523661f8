//! The settings that choose a table's columns.

use crate::input::json::comma_separated;
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use serde::{Deserialize, Serialize};

use super::checks::Checks;
use super::keys::keys;
use super::{Context, python_files};
use crate::error::{Result, bad_input};
use crate::features::{Definitions, Encoder, Extras, FeatureSide, is_python, sets};
use crate::input::json::one_or_more;
use crate::input::{limits, text};
use crate::store::Product;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FeatureChoice {
    #[serde(deserialize_with = "comma_separated")]
    pub features: String,
    #[serde(deserialize_with = "one_or_more")]
    pub feature_file: Vec<PathBuf>,
    pub sampled_world: bool,
    pub ranking: Option<PathBuf>,
    pub side: FeatureSide,
    /// Whether the list gets only those of the user's features that it names, as in a sweep.
    #[serde(skip)]
    pub is_exact: bool,
}

impl Default for FeatureChoice {
    fn default() -> Self {
        Self {
            features: "all".into(),
            feature_file: Vec::new(),
            is_exact: false,
            sampled_world: false,
            ranking: None,
            side: FeatureSide::default(),
        }
    }
}

keys! { pub FEATURE_KEYS, "Features":
    /// A set (all, control, top11, …) or a comma-separated list; `schnap features` shows them
    features: Text "SET",
    /// Whose side the features are taken from: mover, the player who has just moved, or paper,
    /// which repeats the feature paper and makes far weaker bots
    side: Text "SIDE",
    /// A file of your own features, as `name = expression` or as Python functions (.py); they join
    /// a list that names none of them, except in a sweep. Repeat it for several
    feature_file: Files "FILE",
    /// Take the features on a random world that fits the view
    sampled_world: Switch,
    /// The ranking file that topN, bottomN and mixed come from [default: that of `schnap rank
    /// --rfe` on the same side]
    ranking: FileOf(Product::Ranking) "FILE",
}

/// The expressions in some feature files. A file may use the names of those before it.
pub fn read_definitions(context: &Context, paths: &[PathBuf]) -> Result<Definitions> {
    let mut definitions = Definitions::default();
    let mut last = None;
    for path in paths.iter().filter(|path| !is_python(path)) {
        let text = text::read(&context.locate(path), limits::SOURCE_BYTES)?;
        definitions = definitions.and(&text, last.insert(path.display().to_string()))?;
    }
    match last {
        Some(origin) if definitions.features().count() == 0 => Err(bad_input!(
            "{origin} defines no number that is a column; add a line such as trumps_held = \
             count(hand & trumps)"
        )),
        _ => Ok(definitions),
    }
}

impl FeatureChoice {
    /// The user's own definitions, and how the features are taken.
    pub fn extras(&self, context: &Context) -> Result<Extras> {
        if self.feature_file == context.outside.feature_files {
            context.outside.flags_used.feature_file.store(true, Ordering::Relaxed);
        }
        let definitions = read_definitions(context, &self.feature_file)?;
        let python = python_files::load_all(context, &self.feature_file)?;
        if let Some(python) = &python {
            definitions
                .check_functions(&python.functions)
                .map_err(|error| error.at(&python.file))?;
        }
        let definitions = definitions.stored().to_vec();
        Ok(Extras { sampled_world: self.sampled_world, side: self.side, definitions, python })
    }

    /// The columns, of which `ranked` may have to choose some.
    pub fn encoder(&self, extras: &Extras, ranked: sets::BestFirst) -> Result<Encoder> {
        sets::encoder_with(&self.features, extras, ranked, !self.is_exact)
    }

    /// Returns the columns, unless a ranking must choose them first.
    pub fn check(&self, checks: &mut Checks) -> Result<Option<Encoder>> {
        let extras = checks.at("feature_file", self.extras(checks.context))?;
        if !sets::is_ranked(&self.features, &extras) {
            checks.unused("ranking", "only the sets topN, bottomN and mixed come from a ranking");
            let encoder = self.encoder(&extras, &|| Ok(Vec::new()));
            return Ok(Some(checks.at("features", encoder)?));
        }
        // A ranking file may hold any features, so the list is checked when that is read.
        if self.ranking.is_none() {
            checks.at("features", sets::check(&self.features, &extras))?;
        }
        Ok(None)
    }
}
