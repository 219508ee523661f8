//! `[model.NAME]`: one model, or one for each combination of varied values, each trained once or
//! several times.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::{Result, bad_input};
use crate::stages::checks::Unused;
use crate::stages::training::{
    self, Grid, TrainingSettings, Trainings, Tuning, VariedKey, as_label,
};
use crate::study::stage_step::StageStep;
use crate::study::step::{Makes, PlannedModel};
use crate::study::{Figure, Findings, Job, Outline, Step};

#[derive(Default, Serialize, Deserialize)]
pub struct Variation {
    /// Keys in the file's order, each with the list of values that it takes.
    vary: Map<String, Value>,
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

fn add_win_rates(tuning: &Tuning, findings: &mut Findings) {
    let Some(contest) = &tuning.contest else { return };
    for (model, standing) in tuning.models.iter().zip(&contest.standings) {
        findings
            .add(format!("{}/win_rate", model.name), Figure::rate(standing.strength.estimate()));
    }
    if let Some(retest) = &contest.retest {
        findings.add("best_win_rate", Figure::rate(retest.estimate()));
    }
}

impl StageStep<TrainingSettings, Variation> {
    /// The key that gets the blame for a fault in the grid.
    fn varying_key(&self) -> &'static str {
        if self.own.vary.is_empty() { "sweep" } else { "vary" }
    }

    fn grid(&self) -> Result<Grid> {
        let mut varied = Vec::new();
        for (key, values) in &self.own.vary {
            let Value::Array(values) = values else {
                return Err(bad_input!("`vary` needs a list for each key: {key} = [{values}]"));
            };
            varied.push(VariedKey::new(key, values.clone())?);
        }
        Grid::new(self.settings(), varied)
    }

    fn tell_of_unused(&self, job: &Job, grid: &Grid, by_variant: &[Vec<Unused>]) -> Result<()> {
        for varied in &grid.varied {
            if self.request.is_given(varied.key.name) {
                let reason = format!("`{}` sets it for each model", self.varying_key());
                job.warn_of_unused(varied.key.name, &reason);
            }
        }
        for unused in job.at(self.varying_key(), grid.unused(by_variant))? {
            job.warn_of_unused(unused.key, &unused.reason);
        }
        Ok(())
    }
}

impl Step for StageStep<TrainingSettings, Variation> {
    fn makes(&self, job: &Job) -> Result<Makes> {
        let grid = job.at(self.varying_key(), self.grid())?;
        job.at("repeats", grid.check_count())?;
        job.at("vary", grid.check_own_features(&job.context))?;

        let mut models = Vec::new();
        for variant in grid.variants {
            let labels: Vec<String> = variant.values.iter().map(as_label).collect();
            let varied = if labels.is_empty() { None } else { Some(labels.join(" / ")) };
            models.push(PlannedModel { name: variant.name, varied });
        }
        Ok(Makes::Models { models, repeats: grid.repeats })
    }

    fn outline(&self, job: &Job) -> Result<Outline> {
        let grid = self.grid()?;
        let names = job.own_models();
        let work = format!("{} × {}", grid.repeats, names.join(", "));
        let mut outline =
            Outline::new(work).measuring(&names, &["validation_accuracy", "epochs", "seconds"]);
        let test_games = self.settings().tuning_games(&job.context);
        if test_games > 0 {
            outline = outline.measuring(&names, &["win_rate"]);
            if grid.trainings() > 1 {
                outline = outline.with_figures(&["best_win_rate"]);
            }
        }

        let mut unused = Vec::new();
        for variant in &grid.variants {
            unused.push(job.check_request(&variant.request, &mut outline)?);
        }
        grid.check_games(test_games)?;
        self.tell_of_unused(job, &grid, &unused)?;
        Ok(outline)
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let repeats = self.settings().repeats;
        let contexts = |repeat| job.repeat(repeat, repeats);
        let tuning = self.settings().tune(&job.context, self.grid()?, &contexts)?;

        for trainings in &tuning.models {
            add_figures(trainings, findings);
        }
        add_win_rates(&tuning, findings);
        training::show(&tuning.models, &mut findings.section);
        tuning.show(&mut findings.section);
        Ok(())
    }
}
