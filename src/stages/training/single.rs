//! One training: from its settings to its table, and from there to the stored model.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::Trainer;
use crate::error::Result;
use crate::features::{FeatureSide, Target, UNPROVEN_COLUMNS};
use crate::input::limits;
use crate::learn::{Shuffle, Unit};
use crate::stages::dataset::Destination;
use crate::stages::games::Observation;
use crate::stages::learner_keys::{for_table, on_side};
use crate::stages::table_input::{self, LoadedTable};
use crate::stages::{Context, Recipe, Trained, TrainingSettings, memory, model_files, ranking};
use crate::stats::Estimate;
use crate::store::{Inputs, MODEL, Provenance, digest, meta_path};
use crate::tables::Roles;

/// The share of a table that a tuning without games keeps back, to test its best model.
const TEST_SHARE: f64 = 0.25;
/// Where there is no table, that model is tested on so many fresh games.
const TEST_TABLE_GAMES: u64 = 1_000;

/// Whether the table of the watched games is written to a file too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TableFate {
    Kept,
    /// Hundreds of trainings would fill the disk with their tables.
    Dropped,
}

fn write_dataset(context: &Context, observation: &Observation) -> Result<PathBuf> {
    let announce = |path: &Path| {
        context.console.progress(format_args!("making the dataset {} first", path.display()));
    };
    Ok(Destination::default().write(context, observation, announce)?.path)
}

impl TrainingSettings {
    /// Trains the model of this name and stores it, unless it is stored already.
    pub(super) fn train(&self, context: &Context, name: &str, fate: TableFate) -> Result<Trained> {
        model_files::reserve(context, name)?;
        let trained = match self.table_files(context)? {
            Some(files) => self.on_files(context, name, &files)?,
            None => self.on_games(context, name, fate)?,
        };
        if trained.notes.was_still_gaining {
            context.console.note(
                "training was still gaining when it ended; raise --max-epochs or --learning-rate",
            );
        }
        Ok(trained)
    }

    /// The files that it learns from, unless it takes its rows straight from games.
    fn table_files(&self, context: &Context) -> Result<Option<Vec<PathBuf>>> {
        if !self.data.is_empty() {
            return table_input::located(context, &self.data).map(Some);
        }
        if self.roles == Roles::default() {
            return Ok(None);
        }
        // Another label or group is picked from the table as from a user's own.
        Ok(Some(vec![write_dataset(context, &ranking::observe(context, &self.recipe)?)?]))
    }

    /// Whether its model will be able to play.
    pub(super) fn can_play(&self, context: &Context) -> Result<bool> {
        let Some(files) = self.table_files(context)? else { return Ok(true) };
        let LoadedTable { table, origin, side } = table_input::load(context, &files, &self.roles)?;
        let has_its_functions =
            origin.extras.python.is_none() || !context.outside.feature_files.is_empty();
        let is_of_games = side.is_some() && !origin.has_unproven_columns && has_its_functions;
        Ok(is_of_games && Target::of_label(&table.label).is_some())
    }

    /// A stored model's score on rows that had no part in training it or in picking it.
    pub(super) fn test_score(&self, context: &Context, name: &str) -> Result<Estimate> {
        let model = model_files::read(context, name)?.body.model;
        let Some(files) = self.table_files(context)? else {
            let mut recipe = Recipe { games: TEST_TABLE_GAMES, ..self.recipe.clone() };
            // Saved deals would be those that it was trained on.
            recipe.dealing.deals = None;
            // No training has a repeat of this number.
            let unseen = context.for_repeat(limits::REPEATS);
            let table = ranking::observe(context, &recipe)?.table(&unseen)?;
            return Ok(model.predictor()?.score(&table, &Vec::from_iter(0..table.len())));
        };
        let table = table_input::load(context, &files, &self.roles)?.table;
        let split = Shuffle::new(&table, Unit::Game, context.seed())?.hold_out(TEST_SHARE);
        Ok(model.predictor()?.score(&table, &split.held_out))
    }

    fn on_files(&self, context: &Context, name: &str, data: &[PathBuf]) -> Result<Trained> {
        let mut inputs = Inputs::from([("data".into(), table_input::tables_digest(data.iter())?)]);
        let descriptions: Vec<_> =
            data.iter().map(|path| meta_path(path)).filter(|path| path.exists()).collect();
        if !descriptions.is_empty() {
            inputs.insert("meta".into(), table_input::tables_digest(descriptions.iter())?);
        }

        // It is read even for a stored model, so that the notes on its columns show each time.
        let LoadedTable { mut table, mut origin, side } =
            table_input::load(context, data, &self.roles)?;
        if let Some(seed) = self.test_seed {
            origin.is_partial = true;
            table = table
                .with_rows(&Shuffle::new(&table, Unit::Game, seed)?.hold_out(TEST_SHARE).training);
        }
        if origin.has_unproven_columns {
            context.console.note(format_args!("the model will not play: {UNPROVEN_COLUMNS}"));
        }

        let learner = &for_table(&self.learner, &table, side, &self.given);
        let trainer = Trainer { context, name, learner };
        let settings = json!({ "learner": learner, "roles": self.roles, "test_seed": self.test_seed, "tables": table_input::games_behind(data) });
        let provenance = Provenance::new(MODEL, context.seed(), settings, inputs);
        match trainer.finished(&provenance) {
            Some(trained) => Ok(trained),
            None => trainer.train(&table, origin, &provenance),
        }
    }

    fn on_games(&self, context: &Context, name: &str, fate: TableFate) -> Result<Trained> {
        let observation = ranking::observe(context, &self.recipe)?;
        let context = &observation.lineup.context(context);
        let side = observation.encoder.side();
        let learner = &on_side(&self.learner, side, &self.given);
        let trainer = Trainer { context, name, learner };

        // The games need not be played to name them: their settings and bots decide them.
        let games = observation.provenance(context.seed());
        let mut inputs = games.inputs.clone();
        inputs.insert("data".into(), digest::of_bytes(json!(games).to_string().as_bytes()));
        let settings = json!({
            "learner": learner,
            "roles": self.roles,
            "dataset": games.settings,
        });
        let provenance = Provenance::new(MODEL, context.seed(), settings, inputs);
        if let Some(trained) = trainer.finished(&provenance) {
            return Ok(trained);
        }

        memory::require(observation.expected_size()?.to_train_by(&self.learner))?;
        // The many games of the mover's side would make a file of over 100 MB.
        let table = if fate == TableFate::Dropped || side == FeatureSide::Mover {
            if fate == TableFate::Kept {
                let Recipe { games, teacher, .. } = &observation.recipe;
                context.console.progress(format_args!("watching {games} games of {teacher}"));
            }
            observation.table(context)?
        } else {
            table_input::load(context, &[write_dataset(context, &observation)?], &self.roles)?.table
        };
        trainer.train(&table, observation.origin(), &provenance)
    }
}
