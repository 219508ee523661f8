//! `[model.NAME]`: one model, or one for each combination of varied values, each trained once or
//! several times.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::{Result, bad_input};
use crate::stages::checks::Unused;
use crate::stages::training::{
    self, Grid, TrainingOutcome, TrainingSettings, Trainings, Tuning, VariedKey, as_label,
};
use crate::stages::{Stage, strength};
use crate::study::evidence::{Evidence, Sample};
use crate::study::stage_step::StageStep;
use crate::study::step::{Makes, PlannedModel};
use crate::study::{Figure, Findings, Job, Outline, Step};

#[derive(Default, Serialize, Deserialize)]
pub struct Variation {
    /// Keys in the file's order, each with the list of values that it takes.
    vary: Map<String, Value>,
}

/// Adds a figure of one model.
fn add<'a>(
    findings: &'a mut Findings,
    model: &Trainings,
    measure: &str,
    figure: Figure,
) -> &'a mut Evidence {
    let evidence = findings.add(format!("{}/{measure}", model.name), figure);
    evidence.repeats = model.repeats.len();
    evidence.models.insert(model.name.to_lowercase(), model.are_fresh);
    evidence
}

fn add_figures(job: &Job, model: &Trainings, findings: &mut Findings) {
    let evidence = add(findings, model, "validation_accuracy", Figure::rate(model.score()));
    if model.are_fresh {
        let scores = model.repeats.iter().map(|one| one.fit.validation_accuracy).collect();
        let units = format!("the trainings of seed {}", job.context.seed());
        evidence.sample = Some(Sample { units, scores: vec![scores], step: 0.0 });
    }
    if let Some(epochs) = model.epochs() {
        // A few trainings may all take as many epochs by chance.
        let least = [epochs.value - 1.0, epochs.value + 1.0];
        add(findings, model, "epochs", Figure::number(epochs)).bounds =
            epochs.ci95.and(Some(least));
    }
    if let Some(seconds) = model.seconds() {
        add(findings, model, "seconds", Figure::timed(seconds));
    }
}

fn add_win_rates(job: &Job, tuning: &Tuning, findings: &mut Findings) {
    let Some(contest) = &tuning.contest else { return };
    for (model, standing) in tuning.models.iter().zip(&contest.standings) {
        let units = format!("the test deals of seed {}", job.context.seed());
        add(findings, model, "win_rate", Figure::rate(standing.strength.estimate())).sample =
            Some(Sample { units, scores: standing.wins.shares(), step: 0.5 });
    }
    if let Some(retest) = &contest.retest {
        findings
            .add("best_win_rate", Figure::rate(retest.estimate()))
            .set_single_training(&tuning.best_model);
    }
}

/// One model is trained and tested just as its command does it.
fn run_one(job: &Job, settings: &TrainingSettings, findings: &mut Findings) -> Result<()> {
    let TrainingOutcome { trained, strengths, .. } = settings.run(&job.context)?;
    let model = Trainings {
        name: trained.name.clone(),
        repeats: vec![trained.figures()],
        are_fresh: false,
    };
    add_figures(job, &model, findings);
    if let Some(last) = strengths.last() {
        add(findings, &model, "win_rate", Figure::rate(last.estimate()));
    }
    training::show(&[model], &mut findings.section);
    if !strengths.is_empty() {
        findings.section.table("strength", "How the model plays.", strength::sheet(&strengths));
    }
    Ok(())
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

        let has_fresh_repeats = grid.has_fresh_repeats();
        let mut models = Vec::new();
        for variant in grid.variants {
            let labels: Vec<String> = variant.values.iter().map(as_label).collect();
            let varied = if labels.is_empty() { None } else { Some(labels.join(" / ")) };
            models.push(PlannedModel { name: variant.name, varied });
        }
        Ok(Makes::Models { models, repeats: grid.repeats, has_fresh_repeats })
    }

    fn outline(&self, job: &Job) -> Result<Outline> {
        let grid = self.grid()?;
        let names = job.own_models();
        let work = format!("{} × {}", grid.repeats, names.join(", "));
        let mut outline =
            Outline::new(work).measuring(&names, &["validation_accuracy", "epochs", "seconds"]);
        let test_games = self.settings().tuning_games();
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
        let grid = self.grid()?;
        if grid.varied.is_empty() && grid.repeats == 1 {
            return run_one(job, self.settings(), findings);
        }
        let repeats = grid.repeats;
        let contexts = |repeat| job.repeat(repeat, repeats);
        let tuning = self.settings().tune(&job.context, grid, &contexts)?;

        for trainings in &tuning.models {
            add_figures(job, trainings, findings);
        }
        add_win_rates(job, &tuning, findings);
        training::show(&tuning.models, &mut findings.section);
        tuning.show(&mut findings.section);
        Ok(())
    }
}
