//! Fits one model to a table in memory, and stores it with its time and its learning curve.

use std::path::PathBuf;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::show::ModelFigures;
use crate::error::Result;
use crate::features::Model;
use crate::learn::folds::cross_validate;
use crate::learn::learner::Learner;
use crate::learn::network::Epoch;
use crate::learn::skill::Skill;
use crate::stages::context::Context;
use crate::stages::games::Origin;
use crate::stages::memory::{self, TableSize};
use crate::stages::model_files;
use crate::store::document::{CURVE, Document, Provenance, TIMING, meta_path};
use crate::store::model::{Fit, ModelFile, Training};
use crate::store::staged::Staged;
use crate::tables::table::Table;

#[derive(Serialize, Deserialize)]
struct FitTime {
    seconds: f64,
}

pub struct Trained {
    pub name: String,
    pub path: PathBuf,
    pub model: Model,
    pub fit: Fit,
    /// The time of the fit alone, without making or reading the table.
    pub seconds: f64,
}

impl Trained {
    /// `validation` is the share of the rows that was held out.
    pub fn figures(&self, validation: f64) -> ModelFigures {
        ModelFigures::new(&self.model, self.fit.clone(), validation, Some(self.seconds))
    }
}

/// How long a stored model's fit took, if that is still on file.
pub fn stored_seconds(context: &Context, name: &str, model: &Provenance) -> Option<f64> {
    let path = context.folder.timing("models", name);
    let time: FitTime = Document::reusable(&path, TIMING, &model.for_format(TIMING))?;
    Some(time.seconds)
}

fn curve_csv(curve: &[Epoch]) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for epoch in curve {
        writer.serialize(epoch).expect("an epoch is one flat row");
    }
    writer.into_inner().expect("memory needs no flush")
}

/// One model to be trained.
pub struct Trainer<'a> {
    pub context: &'a Context,
    pub name: &'a str,
    pub learner: &'a Learner,
}

impl Trainer<'_> {
    fn trained(&self, model: Model, fit: Fit, seconds: f64) -> Trained {
        let path = self.context.folder.model(self.name);
        Trained { name: self.name.into(), path, model, fit, seconds }
    }

    /// The stored model, if it was made in exactly this way.
    pub fn finished(&self, provenance: &Provenance) -> Option<Trained> {
        let seconds = stored_seconds(self.context, self.name, provenance)?;
        let stored = model_files::reusable(self.context, self.name, provenance)?;
        let Training::Fitted(fit) = stored.training else { return None };
        self.context.console.reused("model");
        Some(self.trained(stored.model, fit, seconds))
    }

    /// `origin` is absent for a table that did not come from our games.
    pub fn train(
        &self,
        table: &Table,
        origin: Option<Origin>,
        provenance: &Provenance,
    ) -> Result<Trained> {
        let Self { context, name, learner } = *self;
        let bytes = TableSize::of(table).to_train(learner.kind);
        memory::require(bytes)?;

        let most_epochs = learner.schedule.most_epochs() as u64;
        let bar = context.console.bar(format!("training {name}"), most_epochs, "epochs");
        let started = Instant::now();
        let fitted = learner.fit(table, context.seed(), |_| bar.inc(1))?;
        let seconds = started.elapsed().as_secs_f64();
        drop(bar);

        let mut fit = Fit {
            rows: table.len(),
            epochs: fitted.curve.len(),
            training_accuracy: fitted.training_accuracy,
            validation_accuracy: fitted.validation_accuracy,
            curve: fitted.curve,
            cv: None,
        };
        if let Some(folds) = learner.cv {
            let threads = memory::side_by_side(bytes, context.threads);
            fit.cv = Some(cross_validate(learner, table, folds, context.seed(), threads)?);
        }
        let model = Model {
            rules: origin.as_ref().map(|origin| origin.rules),
            extras: origin.map(|origin| origin.extras).unwrap_or_default(),
            columns: table.columns.clone(),
            label: table.label.clone(),
            skill: Skill::Predicts(fitted.predictor),
        };

        let file = ModelFile { training: Training::Fitted(fit.clone()), model };
        self.store(&file, &fit.curve, seconds, provenance)?;
        Ok(self.trained(file.model, fit, seconds))
    }

    fn store(
        &self,
        file: &ModelFile,
        curve: &[Epoch],
        seconds: f64,
        provenance: &Provenance,
    ) -> Result<()> {
        let folder = &self.context.folder;
        let time =
            Document { provenance: provenance.for_format(TIMING), body: FitTime { seconds } };
        let mut files = vec![
            model_files::staged(self.context, self.name, provenance, file)?,
            Staged::holding(folder.timing("models", self.name), &time.pretty())?,
        ];

        // A model without epochs must not keep the curve of the one that it replaces.
        let curve_path = folder.curve(self.name);
        if !curve.is_empty() || curve_path.exists() {
            let meta = Document { provenance: provenance.for_format(CURVE), body: () };
            files.push(Staged::holding(&curve_path, &curve_csv(curve))?);
            files.push(Staged::holding(meta_path(&curve_path), &meta.pretty())?);
        }
        self.context.store(files)
    }
}
