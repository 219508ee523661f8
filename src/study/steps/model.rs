//! `[model.NAME]`: one model, or one for each value of a varied key, each trained once or several
//! times.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Result, bad_input, require};
use crate::input::limits::{self, within};
use crate::input::names::unknown;
use crate::parallel;
use crate::stages::checks::Unused;
use crate::stages::keys::Key;
use crate::stages::training::{self, TrainingSettings, Trainings};
use crate::stages::{Request, Stage, memory};
use crate::store::folder::slug;
use crate::study::job::repeat_name;
use crate::study::stage_step::StageStep;
use crate::study::step::{Makes, PlannedModel};
use crate::study::{Figure, Findings, Job, Outline, Step};

#[derive(Serialize, Deserialize)]
pub struct Variation {
    repeats: usize,
    /// One key, with the values that it takes.
    vary: BTreeMap<String, Vec<Value>>,
}

impl Default for Variation {
    fn default() -> Self {
        Self { repeats: 1, vary: BTreeMap::new() }
    }
}

/// One of the step's models, with its own settings.
struct Variant {
    model: PlannedModel,
    request: Request<TrainingSettings>,
}

/// A value as a plot's axis shows it: `0.001`, `tanh` or `64,32`.
fn as_label(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_label).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

impl StageStep<TrainingSettings, Variation> {
    fn varied_key(&self) -> Result<Option<(&'static Key, &[Value])>> {
        require!(
            self.own.vary.len() <= 1,
            "`vary` takes one key; write a stage for each value of the other"
        );
        let Some((written, values)) = self.own.vary.first_key_value() else { return Ok(None) };
        within("the number of values in `vary`", values.len(), 1, limits::BOTS)?;
        let name = written.replace('-', "_");
        let keys = || TrainingSettings::keys().filter(|key| key.name != "name");
        match keys().find(|key| key.name == name) {
            Some(key) => Ok(Some((key, values))),
            None => Err(unknown("key", &name, keys().map(|key| key.name))),
        }
    }

    fn variants(&self) -> Result<Vec<Variant>> {
        let family = self.settings().model_name();
        let Some((key, values)) = self.varied_key()? else {
            let model = PlannedModel { name: family, varied: None };
            return Ok(vec![Variant { model, request: self.request.clone() }]);
        };

        let mut variants: Vec<Variant> = Vec::new();
        for value in values {
            let name = format!("{family}-{}", slug(&value.to_string().to_lowercase()));
            require!(
                variants.iter().all(|other| other.model.name != name),
                "two values in `vary` give the name `{name}`; list each once"
            );
            let mut request = self.request.clone();
            request.set(key, value).map_err(|error| error.at(format_args!("`{}`", key.name)))?;
            let model = PlannedModel { name, varied: Some(as_label(value)) };
            variants.push(Variant { model, request });
        }
        Ok(variants)
    }

    /// Warns of the keys that have no effect on any of the models. If that is the varied key, the
    /// models would be named after values that they were not trained with, so it is refused.
    fn tell_of_unused(&self, job: &Job, by_variant: &[Vec<Unused>]) -> Result<()> {
        let varied = self.varied_key()?.map(|(key, _)| key.name);
        if let Some(key) = varied
            && self.request.is_given(key)
        {
            job.warn_of_unused(key, "`vary` sets it for each model");
        }
        for unused in &by_variant[0] {
            let Unused { key, reason, .. } = unused;
            if !by_variant.iter().all(|all| all.iter().any(|other| other.key == *key)) {
                continue;
            }
            if varied == Some(key) {
                let fault = bad_input!(
                    "the models would be named after `{key}`, which has no effect: {reason}. Vary \
                     another key"
                );
                return job.at("vary", Err(fault));
            }
            job.warn_of_unused(key, reason);
        }
        Ok(())
    }

    fn add_figures(trainings: &Trainings, findings: &mut Findings) {
        let name = &trainings.name;
        let score = Figure::rate(trainings.score()).with_sampling_error(trainings.sampling_error());
        findings.add(format!("{name}/validation_accuracy"), score);
        if let Some(epochs) = trainings.epochs() {
            findings.add(format!("{name}/epochs"), Figure::number(epochs));
        }
        if let Some(seconds) = trainings.seconds() {
            findings.add(format!("{name}/seconds"), Figure::timed(seconds));
        }
    }
}

impl Step for StageStep<TrainingSettings, Variation> {
    fn makes(&self, job: &Job) -> Result<Makes> {
        let repeats = job.at("repeats", within("repeats", self.own.repeats, 1, limits::REPEATS))?;
        let variants = job.at("vary", self.variants())?;
        let trainings = repeats * variants.len();
        job.at("repeats", within("repeats × varied values", trainings, 1, limits::TRAININGS))?;
        let models = variants.into_iter().map(|variant| variant.model).collect();
        Ok(Makes::Models { models, repeats })
    }

    fn outline(&self, job: &Job) -> Result<Outline> {
        let names = job.own_models();
        let work = format!("{} × {}", self.own.repeats, names.join(", "));
        let mut outline =
            Outline::new(work).measuring(names, &["validation_accuracy", "epochs", "seconds"]);

        let mut unused = Vec::new();
        let mut all_games = 0;
        for variant in self.variants()? {
            unused.push(job.check_request(&variant.request, &mut outline)?);
            all_games += variant.request.settings.watched_games() * self.own.repeats as u64;
        }
        within("the games of all trainings", all_games, 0, limits::WATCHED_GAMES)?;
        self.tell_of_unused(job, &unused)?;
        Ok(outline)
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let variants = self.variants()?;
        let repeats = self.own.repeats;
        let count = variants.len() * repeats;

        // This also makes a default ranking, once, before the trainings could race to make it.
        let mut most_bytes: f64 = 0.0;
        for variant in &variants {
            most_bytes = most_bytes.max(variant.request.settings.memory_needed(&job.context)?);
        }
        let at_once = memory::side_by_side(most_bytes, job.context.threads).min(count);

        let bar = job.context.console.bar(job.name, count as u64, "trainings");
        let figures = parallel::map(at_once, count, |index| {
            let variant = &variants[index / repeats];
            let repeat = index % repeats;
            let mut settings = variant.request.settings.clone();
            settings.name = Some(repeat_name(&variant.model.name, repeat, repeats));
            let trained = settings.run(&job.repeat(repeat, repeats).shared_by(at_once))?;
            bar.inc(1);
            Ok(trained.figures(settings.learner.validation))
        })?;

        let mut models = Vec::new();
        for (variant, repeats) in variants.into_iter().zip(figures.chunks(repeats)) {
            let trainings = Trainings { name: variant.model.name, repeats: repeats.to_vec() };
            Self::add_figures(&trainings, findings);
            models.push(trainings);
        }
        training::show(&models, &mut findings.section);
        Ok(())
    }
}
