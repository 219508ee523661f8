//! The training stage: a table in, a model file and its learning curve out.

mod show;

use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::{Deserialize, Serialize};
use serde_json::json;

pub use self::show::{Outcome, accuracy, confusion_sheet, over_repeats, show};
use super::context::Context;
use super::dataset::{self, Source};
use crate::error::{Result, bad_input};
use crate::features::{Extras, Model};
use crate::game::Rules;
use crate::learn::folds::cross_validate;
use crate::learn::learner::Learner;
use crate::learn::network::Epoch;
use crate::store::document::{CURVE, Document, Inputs, MODEL, Provenance, TIMING, meta_path};
use crate::store::folder::check_name;
pub use crate::store::model::{Stored, Training};
use crate::store::staged::Staged;
use crate::tables::Roles;
use crate::tables::table::Table;

#[derive(Serialize, Deserialize)]
struct Timing {
    seconds: f64,
}

pub struct Trained {
    pub path: PathBuf,
    pub stored: Stored,
    /// The time of the fit alone, without making or reading the table.
    pub seconds: Option<f64>,
    pub reused: bool,
}

impl Trained {
    pub fn outcome(self) -> Outcome {
        Outcome {
            training: self.stored.training,
            columns: self.stored.model.columns.len(),
            seconds: self.seconds,
        }
    }
}

/// A stored model, with its time if that is still there.
pub fn read_trained(context: &Context, name: &str) -> Result<Trained> {
    let path = context.folder.model(name);
    let Document { provenance, body: stored } = crate::store::model::read(&path)
        .map_err(|error| bad_input!("{error}. Or move it out of that folder"))?;
    let timing = Document::<Timing>::reusable(
        &context.folder.timing("models", name),
        TIMING,
        &provenance.for_format(TIMING),
    );
    Ok(Trained { path, stored, seconds: timing.map(|timing| timing.seconds), reused: true })
}

/// The model `name` if it is stored with this provenance, and else what `make` makes, which is then stored.
pub fn reuse_or_make(
    context: &Context,
    name: &str,
    provenance: Provenance,
    make: impl FnOnce() -> Result<Stored>,
) -> Result<(PathBuf, Stored)> {
    let path = context.folder.model(check_name(name)?);
    if let Some(stored) = context
        .reusable(&path, MODEL, &provenance)
        .filter(|stored: &Stored| stored.model.validate().is_ok())
    {
        context.console.note("this model is stored already, and is reused");
        return Ok((path, stored));
    }
    Staged::new(&path)?;
    let stored = make()?;
    let file = Staged::holding(&path, &Document { provenance, body: &stored }.compact())?;
    context.store(vec![file]).map(|()| (path, stored))
}

fn curve_csv(curve: &[Epoch]) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    curve.iter().for_each(|epoch| writer.serialize(epoch).expect("an epoch is one flat row"));
    writer.into_inner().expect("memory needs no flush")
}

/// One model to be trained.
pub struct Job<'a> {
    pub context: &'a Context,
    pub name: &'a str,
    pub learner: &'a Learner,
}

impl Job<'_> {
    /// Finds what would stop the job before any data is made for it.
    pub fn check(&self) -> Result<()> {
        self.learner.validate()?;
        Staged::new(self.context.folder.model(check_name(self.name)?)).map(drop)
    }

    pub fn on_file(&self, data: &Path, roles: &Roles) -> Result<Trained> {
        let mut inputs = Inputs::from([("data".into(), dataset::table_digest(data)?)]);
        if meta_path(data).exists() {
            inputs.insert("meta".into(), dataset::table_digest(&meta_path(data))?);
        }
        let provenance = Provenance::new(
            MODEL,
            self.context.seed(),
            json!({ "learner": self.learner, "roles": roles }),
            inputs,
        );
        if let Some(trained) = self.finished(&provenance) {
            return Ok(trained);
        }
        let (table, meta) = dataset::load(self.context, data, roles)?;
        self.train(&table, meta.map(|meta| (meta.rules, meta.extras)), provenance)
    }

    /// Trains on fresh games without storing them.
    pub fn on_games(&self, source: &Source) -> Result<Trained> {
        let Provenance { settings, inputs, seed, .. } = source.provenance(self.context.seed());
        let provenance = Provenance::new(
            MODEL,
            seed,
            json!({ "learner": self.learner, "dataset": settings }),
            inputs,
        );
        self.finished(&provenance).map_or_else(
            || self.train(&source.table(self.context)?, Some(source.origin()), provenance),
            Ok,
        )
    }

    /// The stored model, if it was made in exactly this way.
    pub fn finished(&self, provenance: &Provenance) -> Option<Trained> {
        let (context, path) = (self.context, self.context.folder.model(self.name));
        let timing: Timing = context.reusable(
            &context.folder.timing("models", self.name),
            TIMING,
            &provenance.for_format(TIMING),
        )?;
        let stored = context
            .reusable(&path, MODEL, provenance)
            .filter(|stored: &Stored| stored.model.validate().is_ok())?;
        Some(Trained { path, stored, seconds: Some(timing.seconds), reused: true })
    }

    pub fn train(
        &self,
        table: &Table,
        origin: Option<(Rules, Extras)>,
        provenance: Provenance,
    ) -> Result<Trained> {
        let Self { context, name, learner } = *self;
        let bar = context.console.bar(
            format!("training {name}"),
            learner.schedule.most_epochs() as u64,
            "epochs",
        );
        let started = Instant::now();
        let fitted = learner.fit(table, context.seed(), |_| bar.inc(1))?;
        let seconds = started.elapsed().as_secs_f64();
        drop(bar);

        let training = Training {
            rows: table.len(),
            epochs: fitted.curve.len(),
            training_accuracy: fitted.training_accuracy,
            validation_accuracy: fitted.validation_accuracy,
            curve: fitted.curve,
            cv: learner
                .cv
                .map(|folds| cross_validate(learner, table, folds, context.seed(), context.threads))
                .transpose()?,
            ..Training::default()
        };
        let (columns, label) = (table.columns.clone(), table.label.clone());
        let (rules, extras) = origin.unzip();
        let model = Model {
            rules,
            extras: extras.unwrap_or_default(),
            columns,
            label,
            skill: crate::learn::skill::Skill::Predicts(fitted.predictor),
        };
        let stored = Stored { training, model };

        let (path, curve) = (context.folder.model(name), context.folder.curve(name));
        let timing =
            Document { provenance: provenance.for_format(TIMING), body: Timing { seconds } };
        let curve_meta = Document { provenance: provenance.for_format(CURVE), body: () };
        let mut files = vec![
            Staged::holding(&path, &Document { provenance, body: &stored }.compact())?,
            Staged::holding(context.folder.timing("models", name), &timing.pretty())?,
        ];
        if stored.training.epochs > 0 || curve.exists() {
            files.push(Staged::holding(&curve, &curve_csv(&stored.training.curve))?);
            files.push(Staged::holding(meta_path(&curve), &curve_meta.pretty())?);
        }
        context.store(files)?;
        Ok(Trained { path, stored, seconds: Some(seconds), reused: false })
    }
}
