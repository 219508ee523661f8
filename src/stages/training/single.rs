//! One training: from its settings to its table, and from there to the stored model.

use std::path::Path;

use serde_json::json;

use super::{Trained, Trainer, TrainingSettings};
use crate::error::Result;
use crate::features::FeatureSide;
use crate::stages::context::Context;
use crate::stages::dataset::Destination;
use crate::stages::games::{Origin, Recipe};
use crate::stages::learner_keys::on_side;
use crate::stages::{memory, model_files, ranking, table_input};
use crate::store::digest;
use crate::store::document::{Inputs, MODEL, Provenance, meta_path};
use crate::store::finder::Product;
use crate::tables::Roles;

/// The rows of one game share their label, so this many are only some thirty games.
const FEW_ROWS: usize = 500;

/// Whether the table of the watched games is written to a file too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TableFate {
    Kept,
    /// Hundreds of trainings would fill the disk with their tables.
    Dropped,
}

impl TrainingSettings {
    /// Trains the model of this name and stores it, unless it is stored already.
    pub(super) fn train(&self, context: &Context, name: &str, fate: TableFate) -> Result<Trained> {
        model_files::reserve(context, name)?;
        let trained = match &self.data {
            Some(data) => {
                self.on_file(context, name, &context.finder().product(Product::Dataset, data))?
            }
            None => self.on_games(context, name, fate)?,
        };
        self.advise(context, &trained);
        Ok(trained)
    }

    fn on_file(&self, context: &Context, name: &str, data: &Path) -> Result<Trained> {
        let mut inputs = Inputs::from([("data".into(), table_input::table_digest(data)?)]);
        let is_described = meta_path(data).exists();
        if is_described {
            inputs.insert("meta".into(), table_input::table_digest(&meta_path(data))?);
        }

        // It is read even for a stored model, so that the notes on its columns show each time.
        let (table, meta) = table_input::load(context, data, &self.roles)?;
        let side = table_input::side_of(&table, meta.as_ref());
        let origin = meta.map(Origin::from);
        if let Some(origin) = &origin {
            context.note_other_rules("the table", origin.rules);
        }

        let learner = &on_side(&self.learner, side, &self.given);
        let trainer = Trainer { context, name, learner };
        let settings = json!({ "learner": learner, "roles": self.roles });
        let provenance = Provenance::new(MODEL, context.seed(), settings, inputs);
        match trainer.finished(&provenance) {
            Some(trained) => Ok(trained),
            None => trainer.train(&table, origin, &provenance),
        }
    }

    fn on_games(&self, context: &Context, name: &str, fate: TableFate) -> Result<Trained> {
        let observation = ranking::observe(context, &self.recipe)?;
        let context = &observation.lineup.context(context);
        let write_dataset = || {
            Destination::default().write(context, &observation, |path| {
                let path = path.display();
                context.console.progress(format_args!("making the dataset {path} first"));
            })
        };
        // Another label or group is picked from the table as from a user's own.
        if self.roles != Roles::default() {
            return self.on_file(context, name, &write_dataset()?.path);
        }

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
                let Recipe { games, teacher, .. } = &self.recipe;
                context.console.progress(format_args!("watching {games} games of {teacher}"));
            }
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
