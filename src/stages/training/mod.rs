//! The training stage: a table in, a model file and its learning curve out.

mod show;
mod trainer;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;

pub use self::show::{ModelFigures, Trainings, confusion_sheet, measure_name, show};
pub use self::trainer::{Trained, Trainer, stored_seconds};
use super::checks::Checks;
use super::context::Context;
use super::dataset::Destination;
use super::features::FEATURE_KEYS;
use super::games::{GAME_KEYS, Origin, Recipe, expected_size};
use super::keys::{Holds, Key, KeyGroup};
use super::learner_keys::{LEARNER_KEYS, NETWORK_KEYS, ROLE_KEYS, check_learner, rule_out_games};
use super::{Stage, memory, model_files, players, ranking, table_input};
use crate::error::Result;
use crate::learn::learner::Learner;
use crate::store::digest;
use crate::store::document::{Inputs, MODEL, Provenance, meta_path};
use crate::store::finder::Product;
use crate::store::folder::{check_name, slug};
use crate::tables::Roles;

/// The rows of one game share their label, so this many are only some thirty games.
const FEW_ROWS: usize = 500;
/// A generous guess at the memory that a training needs, from the size of its table's file.
const BYTES_PER_FILE_BYTE: f64 = 8.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TrainingSettings {
    pub name: Option<String>,
    pub data: Option<PathBuf>,
    #[serde(flatten)]
    pub recipe: Recipe,
    #[serde(flatten)]
    pub roles: Roles,
    #[serde(flatten)]
    pub learner: Learner,
}

const MODEL_KEYS: KeyGroup = KeyGroup {
    heading: "Model",
    keys: &[
        Key::word("name", "The model's name [default: that of the set or the table]"),
        Key::new(
            "data",
            Holds::FileOf(Product::Dataset),
            "FILE",
            "Train on this table instead of fresh games",
        ),
    ],
};

impl TrainingSettings {
    pub fn model_name(&self) -> String {
        match (&self.name, &self.data) {
            (Some(name), _) => name.clone(),
            (None, Some(data)) => slug(&data.file_stem().unwrap_or_default().to_string_lossy()),
            (None, None) => slug(&self.recipe.columns.features.to_lowercase()),
        }
    }

    /// The games that one training watches.
    pub fn watched_games(&self) -> u64 {
        if self.data.is_some() { 0 } else { self.recipe.games }
    }

    /// About how many bytes one training needs. For a ranked set, this makes the ranking.
    pub fn memory_needed(&self, context: &Context) -> Result<f64> {
        if let Some(data) = &self.data {
            let file = context.finder().product(Product::Dataset, data).metadata();
            return Ok(file.map_or(0.0, |file| file.len() as f64 * BYTES_PER_FILE_BYTE));
        }
        let context = context.preferring(players::implied_rules(context, &self.recipe.teachers()?));
        let encoder = ranking::encoder(&context, &self.recipe.columns)?;
        Ok(expected_size(&encoder, self.recipe.games)?.to_train(self.learner.kind))
    }

    fn on_file(&self, trainer: &Trainer, data: &Path) -> Result<Trained> {
        let context = trainer.context;
        let mut inputs = Inputs::from([("data".into(), table_input::table_digest(data)?)]);
        let is_described = meta_path(data).exists();
        if is_described {
            inputs.insert("meta".into(), table_input::table_digest(&meta_path(data))?);
        }
        let settings = json!({ "learner": self.learner, "roles": self.roles });
        let provenance = Provenance::new(MODEL, context.seed(), settings, inputs);

        // It is read even for a stored model, so that the notes on its columns show each time.
        let (table, meta) = table_input::load(context, data, &self.roles)?;
        let origin = meta.map(|meta| Origin { rules: meta.rules, extras: meta.extras });
        if let Some(origin) = &origin {
            context.note_other_rules("the table", origin.rules);
        }
        match trainer.finished(&provenance) {
            Some(trained) => Ok(trained),
            None => trainer.train(&table, origin, &provenance),
        }
    }

    fn on_games(&self, trainer: &Trainer) -> Result<Trained> {
        let observation = ranking::observe(trainer.context, &self.recipe)?;
        let context = &observation.lineup.context(trainer.context);
        let trainer = Trainer { context, ..*trainer };
        let write_dataset = || {
            Destination::default().write(context, &observation, |path| {
                let path = path.display();
                context.console.progress(format_args!("making the dataset {path} first"));
            })
        };
        // Another label or group is picked from the table as from a user's own.
        if self.roles != Roles::default() {
            return self.on_file(&trainer, &write_dataset()?.path);
        }

        // The games need not be played to name them: their settings and bots decide them.
        let games = observation.provenance(context.seed());
        let mut inputs = games.inputs.clone();
        inputs.insert("data".into(), digest::of_bytes(json!(games).to_string().as_bytes()));
        let settings = json!({
            "learner": self.learner,
            "roles": self.roles,
            "dataset": games.settings,
        });
        let provenance = Provenance::new(MODEL, context.seed(), settings, inputs);
        if let Some(trained) = trainer.finished(&provenance) {
            return Ok(trained);
        }

        memory::require(observation.expected_size()?.to_train(self.learner.kind))?;
        // A study may train hundreds of models, whose tables would fill the disk.
        let table = if context.study.is_some() {
            observation.table(context)?
        } else {
            table_input::load(context, &write_dataset()?.path, &self.roles)?.0
        };
        trainer.train(&table, Some(observation.origin()), &provenance)
    }

    /// Says what a reader of the figures should know.
    fn advise(&self, context: &Context, trained: &Trained) {
        let schedule = &self.learner.schedule;
        if schedule.epochs.is_none() && trained.fit.epochs == schedule.max_epochs {
            context.console.note(
                "training was still gaining when it ended; raise --max-epochs or --learning-rate",
            );
        }
        if trained.figures(self.learner.validation).held_out_rows < FEW_ROWS {
            context.console.note(format_args!(
                "fewer than {FEW_ROWS} rows are held out, so the validation figure is mostly \
                 chance; use more data, or --cv"
            ));
        }
    }
}

impl Stage for TrainingSettings {
    type Outcome = Trained;

    const KEYS: &[KeyGroup] =
        &[MODEL_KEYS, FEATURE_KEYS, GAME_KEYS, ROLE_KEYS, LEARNER_KEYS, NETWORK_KEYS];

    fn check(&self, checks: &mut Checks) -> Result<()> {
        checks.at("name", check_name(&self.model_name()))?;
        check_learner(&self.learner, checks)?;
        if self.roles.regression {
            checks.unused("monitor", "a regression has no accuracy, so its loss is watched");
        }
        if self.data.is_some() {
            rule_out_games(checks);
            return Ok(());
        }

        if let Some(size) = self.recipe.check(checks)? {
            checks.at("games", memory::require(size.to_train(self.learner.kind)))?;
        }
        Ok(())
    }

    fn run(&self, context: &Context) -> Result<Trained> {
        let name = self.model_name();
        model_files::reserve(context, &name)?;
        let trainer = Trainer { context, name: &name, learner: &self.learner };
        let trained = match &self.data {
            Some(data) => {
                self.on_file(&trainer, &context.finder().product(Product::Dataset, data))?
            }
            None => self.on_games(&trainer)?,
        };
        self.advise(context, &trained);
        Ok(trained)
    }
}
