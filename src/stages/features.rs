//! The settings that choose a table's columns.

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use serde::{Deserialize, Serialize};

use super::checks::Checks;
use super::keys::keys;
use super::{Context, python_files};
use crate::error::{Result, require};
use crate::features::{Definitions, Encoder, Extras, FeatureSide, is_python, sets};
use crate::input::{limits, text};
use crate::store::Product;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FeatureChoice {
    pub features: String,
    pub feature_file: Option<PathBuf>,
    pub sampled_world: bool,
    pub ranking: Option<PathBuf>,
    pub side: FeatureSide,
}

impl Default for FeatureChoice {
    fn default() -> Self {
        Self {
            features: "all".into(),
            feature_file: None,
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
    /// a list that names none of them
    feature_file: File "FILE",
    /// Take the features on a random world that fits the view
    sampled_world: Switch,
    /// The ranking file that topN, bottomN and mixed come from [default: that of `schnap rank
    /// --rfe` on the same side]
    ranking: FileOf(Product::Ranking) "FILE",
}

impl FeatureChoice {
    /// The user's own definitions, and how the features are taken.
    pub fn extras(&self, context: &Context) -> Result<Extras> {
        let mut extras =
            Extras { sampled_world: self.sampled_world, side: self.side, ..Extras::default() };
        let Some(path) = &self.feature_file else { return Ok(extras) };
        if self.feature_file == context.outside.feature_file {
            context.outside.flags_used.feature_file.store(true, Ordering::Relaxed);
        }

        if is_python(path) {
            extras.python = Some(python_files::load(context, path)?);
        } else {
            let origin = path.display().to_string();
            let text = text::read(&context.locate(path), limits::SOURCE_BYTES)?;
            let definitions = Definitions::parse(&text, &origin)?;
            require!(
                definitions.features().count() > 0,
                "{origin} defines no number that is a column; add a line such as trumps_held = \
                 count(hand & trumps)"
            );
            extras.definitions = definitions.stored().to_vec();
        }
        Ok(extras)
    }

    /// Returns the columns, unless a ranking must choose them first.
    pub fn check(&self, checks: &mut Checks) -> Result<Option<Encoder>> {
        let extras = checks.at("feature_file", self.extras(checks.context))?;
        if !sets::is_ranked(&self.features, &extras) {
            checks.unused("ranking", "only the sets topN, bottomN and mixed come from a ranking");
            let encoder = sets::encoder(&self.features, &extras, &|| Ok(Vec::new()));
            return Ok(Some(checks.at("features", encoder)?));
        }
        // A ranking file may hold any features, so the list is checked when that is read.
        if self.ranking.is_none() {
            checks.at("features", sets::check(&self.features, &extras))?;
        }
        Ok(None)
    }
}
