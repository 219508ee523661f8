//! Fits one model to a table in memory, and stores it with its time and its learning curve.

use std::path::PathBuf;
use std::time::Instant;

use crate::error::{Result, failed};
use crate::features::Model;
use crate::learn::predictor::likeliest;
use crate::learn::{Epoch, Learner, Predictor, Shuffle, Skill, Unit, cross_validate};
use crate::results::{
    Fit, FitNotes, Guessing, ModelFigures, ModelFile, SplitMade, SplitUnit, Training,
};
use crate::stages::games::Origin;
use crate::stages::memory::{self, TableSize};
use crate::stages::{Context, model_files};
use crate::stats::Estimate;
use crate::store::{CURVE, Document, Provenance, Staged, TIMING};
use crate::tables::Table;

impl Guessing {
    /// A label that is a number has no classes.
    fn of(table: &Table, learner: &Learner, seed: u64) -> Result<Option<Self>> {
        if table.label.is_numeric() {
            return Ok(None);
        }
        let split = Shuffle::new(table, learner.split, seed)?.hold_out(learner.validation);
        let mut counts = vec![0.0; table.label.levels.len()];
        for &row in &split.training {
            counts[table.labels[row] as usize] += 1.0;
        }

        let class = likeliest(&counts);
        let right = split.held_out.iter().filter(|&&row| table.labels[row] == class as f64).count();
        let accuracy = right as f64 / split.held_out.len() as f64;
        Ok(Some(Self { class: table.label.levels[class].clone(), accuracy }))
    }
}

pub struct Trained {
    pub name: String,
    pub path: PathBuf,
    pub provenance: Provenance,
    pub model: Model,
    pub fit: Fit,
    pub notes: FitNotes,
}

impl Trained {
    fn new(
        context: &Context,
        name: &str,
        model: Model,
        fit: Fit,
        notes: FitNotes,
        provenance: &Provenance,
    ) -> Self {
        let path = context.folder.model(name);
        Self { name: name.into(), path, provenance: provenance.clone(), model, fit, notes }
    }

    pub fn figures(&self) -> ModelFigures {
        ModelFigures::new(&self.model, self.fit.clone(), Some(self.notes.seconds))
    }
}

/// Stores a model that was trained a moment ago under a second name, with its `test` score.
pub(super) fn store_again(
    context: &Context,
    stored: &str,
    name: &str,
    test: Option<Estimate>,
) -> Result<Trained> {
    let Document { provenance, body: mut file } = model_files::read(context, stored)?;
    let (Some(notes), Training::Fitted(fit)) =
        (FitNotes::read(&context.folder, stored, &provenance), &mut file.training)
    else {
        return Err(failed!("the model `{stored}` was replaced meanwhile; train again"));
    };
    fit.test = test;
    let fit = fit.clone();
    store(context, name, &file, &fit.curve, &notes, &provenance)?;
    Ok(Trained::new(context, name, file.model, fit, notes, &provenance))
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
    /// The stored model, if it was made in exactly this way.
    pub fn finished(&self, provenance: &Provenance) -> Option<Trained> {
        let notes = FitNotes::read(&self.context.folder, self.name, provenance)?;
        let stored = model_files::reusable(self.context, self.name, provenance)?;
        let Training::Fitted(fit) = stored.training else { return None };
        self.context.console.reused("model");
        Some(Trained::new(self.context, self.name, stored.model, fit, notes, provenance))
    }

    pub fn train(&self, table: &Table, origin: Origin, provenance: &Provenance) -> Result<Trained> {
        let Self { context, name, learner } = *self;
        let bytes = TableSize::of(table).to_train_by(learner);
        memory::require(bytes)?;

        let most_epochs = learner.schedule.most_epochs() as u64;
        let bar = context.console.bar(format!("training {name}"), most_epochs, "epochs");
        let started = Instant::now();
        let fitted = learner.fit(table, context.seed(), |_| bar.inc(1))?;
        crate::interrupt::check()?;
        let seconds = started.elapsed().as_secs_f64();
        drop(bar);

        let split = SplitMade {
            unit: if learner.split == Unit::Row { SplitUnit::Rows } else { origin.groups },
            stopped_by_other_rows: fitted.stopped_by_other_rows,
            grown_again: matches!(fitted.predictor, Predictor::Trees(_)),
            kept_back: origin.is_partial,
        };
        let mut fit = Fit {
            rows: table.len(),
            epochs: fitted.curve.len(),
            training_accuracy: fitted.training_accuracy,
            validation_accuracy: fitted.validation_accuracy,
            validation_ci95: fitted.validation_ci95,
            test: None,
            split: Some(split),
            curve: fitted.curve,
            cv: None,
        };
        if let Some(folds) = learner.cv {
            let threads = memory::side_by_side(bytes, context.threads);
            fit.cv = Some(cross_validate(learner, table, folds, context.seed(), threads)?);
        }
        let model = Model {
            rules: origin.rules,
            extras: origin.extras,
            has_unproven_columns: origin.has_unproven_columns,
            columns: table.columns.clone(),
            label: table.label.clone(),
            skill: Skill::Predicts(fitted.predictor),
        };

        let file = ModelFile { training: Training::Fitted(fit.clone()), model };
        let was_still_gaining =
            learner.schedule.epochs.is_none() && fit.epochs == learner.schedule.max_epochs;
        let notes = FitNotes {
            seconds,
            was_still_gaining,
            guessing: Guessing::of(table, learner, context.seed())?,
        };
        store(context, name, &file, &fit.curve, &notes, provenance)?;
        Ok(Trained::new(context, name, file.model, fit, notes, provenance))
    }
}

fn store(
    context: &Context,
    name: &str,
    file: &ModelFile,
    curve: &[Epoch],
    notes: &FitNotes,
    provenance: &Provenance,
) -> Result<()> {
    let folder = &context.folder;
    let notes = Document { provenance: provenance.for_format(TIMING), body: notes };
    let mut files = vec![
        model_files::staged(context, name, provenance, file)?,
        Staged::holding(folder.timing("models", name), &notes.pretty())?,
    ];

    // A model without epochs must not keep the curve of the one that it replaces.
    let curve_path = folder.curve(name);
    if !curve.is_empty() || curve_path.exists() {
        files.extend(provenance.for_format(CURVE).with_table(&curve_path, &curve_csv(curve))?);
    }
    context.store(files)
}
