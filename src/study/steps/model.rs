//! `[model.NAME]`: one model, or one for each value of a varied key, each trained once or several times.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Result, require};
use crate::input::limits::{self, within};
use crate::learn::learner::Learner;
use crate::parallel;
use crate::stages::context::Context;
use crate::stages::dataset::{Recipe, Source};
use crate::stages::training::{self, Outcome, over_repeats};
use crate::store::folder::slug;
use crate::study::source::Fields;
use crate::study::{Figure, Findings, Job, Outline, Step};
use crate::tables::Roles;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Settings {
    data: Option<PathBuf>,
    #[serde(flatten)]
    recipe: Recipe,
    #[serde(flatten)]
    roles: Roles,
    #[serde(flatten)]
    learner: Learner,
}

#[derive(Default, Serialize, Deserialize)]
pub struct ModelStage {
    repeats: Option<usize>,
    /// One key, with the values that it takes.
    vary: BTreeMap<String, Vec<Value>>,
    #[serde(flatten)]
    settings: Settings,
}

impl ModelStage {
    fn repeats(&self) -> usize {
        self.repeats.unwrap_or(1)
    }

    fn variants(&self, job: &Job) -> Result<Vec<(String, Settings)>> {
        require!(
            self.vary.len() <= 1,
            "`vary` takes one key; write a stage for each value of the other"
        );
        let Some((key, values)) = self.vary.first_key_value() else {
            return Ok(vec![(job.name.into(), self.settings.clone())]);
        };
        within("the number of values in `vary`", values.len(), 1, limits::BOTS)?;
        let mut variants: Vec<(String, Settings)> = Vec::new();
        for value in values {
            let name = format!("{}-{}", job.name, slug(&value.to_string().to_lowercase()));
            require!(
                variants.iter().all(|(other, _)| *other != name),
                "two values in `vary` give the name `{name}`; list each once"
            );
            let change = Fields::from_iter([(key.clone(), value.clone())]);
            variants.push((
                name,
                job.source.overlay(
                    self.settings.clone(),
                    &change,
                    &format!("{}.vary", job.path),
                    &[],
                )?,
            ));
        }
        Ok(variants)
    }
}

impl Step for ModelStage {
    fn models(&self, job: &Job) -> Result<(Vec<String>, usize)> {
        let repeats = job.at("repeats", within("repeats", self.repeats(), 1, limits::REPEATS))?;
        Ok((self.variants(job)?.into_iter().map(|(name, _)| name).collect(), repeats))
    }

    fn outline(&self, job: &Job) -> Result<Outline> {
        let names = job.family(job.name);
        let work = format!("{} × {}", self.repeats(), names.join(", "));
        let mut outline =
            Outline::new(work).measuring(names, &["validation_accuracy", "epochs", "seconds"]);
        for (_, settings) in self.variants(job)? {
            settings.learner.validate()?;
            job.needs_file("data", "dataset", settings.data.as_deref(), &mut outline)?;
            job.needs_games(&settings.recipe, &mut outline)?;
        }
        Ok(outline)
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let (variants, repeats) = (self.variants(job)?, self.repeats());
        let count = variants.len() * repeats;
        // A default ranking is made here, once, rather than by each training.
        variants.iter().try_for_each(|(_, settings)| {
            job.recipe(&settings.recipe).encoder(&job.context).map(drop)
        })?;
        let bar = job.context.console.bar(job.name, count as u64, "trainings");
        let outcomes = parallel::map(job.context.threads, count, |index| {
            let ((name, settings), repeat) = (&variants[index / repeats], index % repeats);
            let mut context = job.repeat(repeat, repeats);
            context.threads = (context.threads / count).max(1);
            let training = training::Job {
                context: &context,
                name: &Job::repeat_name(name, repeat, repeats),
                learner: &settings.learner,
            };
            let trained = match &settings.data {
                Some(data) => training.on_file(&job.file(data), &settings.roles)?,
                None => {
                    // A default ranking goes by the study's seed, not the repeat's.
                    let ranked =
                        Context { chosen_seed: job.context.chosen_seed, ..context.clone() };
                    training.on_games(&Source::new(&ranked, &job.recipe(&settings.recipe))?)?
                }
            };
            bar.inc(1);
            Ok(trained.outcome())
        })?;
        let models: Vec<(String, Vec<Outcome>)> = variants
            .into_iter()
            .zip(outcomes.chunks(repeats))
            .map(|((name, _), some)| (name, some.to_vec()))
            .collect();
        training::show(&models, &mut findings.section);
        for (name, repeats) in &models {
            for (measure, figure) in [
                ("validation_accuracy", Some(Figure::rate(training::accuracy(repeats)))),
                (
                    "epochs",
                    over_repeats(repeats, |one| Some(one.training.epochs as f64))
                        .map(Figure::number),
                ),
                ("seconds", over_repeats(repeats, |one| one.seconds).map(Figure::timed)),
            ] {
                findings.figures.extend(figure.map(|figure| (format!("{name}/{measure}"), figure)));
            }
        }
        Ok(())
    }
}
