//! `[model.NAME]`: one model, or one for each combination of varied values, each trained once or
//! several times.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::{Result, bad_input};
use crate::results::{Artifact, Effect, Figure, Made, ModelTests, Trainings};
use crate::stages::training::tuning::Tuned;
use crate::stages::{Grid, Stage, TrainingOutcome, TrainingSettings, Unused, VariedKey, as_label};
use crate::study::evidence::{Evidence, Sample};
use crate::study::job::repeat_name;
use crate::study::stage_step::StageStep;
use crate::study::step::{Makes, PlannedModel};
use crate::study::{Findings, Job, Outline, Step};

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

fn add_win_rates(job: &Job, tuned: &Tuned, findings: &mut Findings) {
    for (model, games) in tuned.models.iter().zip(&tuned.games) {
        let units = format!("the test deals of seed {}", job.context.seed());
        add(findings, model, "win_rate", Figure::rate(games.strength().estimate())).sample =
            Some(Sample { units, scores: games.shares(), step: games.step() });
        findings.forfeits += games.strength().forfeits;
    }
    if let Some(retest) = &tuned.record.retest {
        findings
            .add("best_win_rate", Figure::rate(retest.estimate()))
            .set_single_training(&tuned.record.best);
    }
}

/// One model is trained and tested just as its command does it.
fn run_one(job: &Job, settings: &TrainingSettings, findings: &mut Findings) -> Result<()> {
    let TrainingOutcome { trained, tests: ModelTests { strengths, .. } } =
        settings.run(&job.context)?;
    let model = Trainings {
        name: trained.name.clone(),
        repeats: vec![trained.figures()],
        are_fresh: false,
    };
    add_figures(job, &model, findings);
    if let Some(last) = strengths.last() {
        add(findings, &model, "win_rate", Figure::rate(last.estimate()));
    }
    findings.forfeits += strengths
        .iter()
        .filter(|one| one.by_opponent.is_empty())
        .map(|one| one.forfeits)
        .sum::<u64>();
    findings.made = Made::models(&job.context.folder, &[model.name], &[])?;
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
        job.warn_of_all(job.at(self.varying_key(), grid.unused(by_variant))?);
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
        Ok(Makes { models, repeats: grid.repeats, has_fresh_repeats, ..Makes::default() })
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

        let tested =
            grid.varied.iter().filter(|varied| varied.values.len() > 1 && grid.has_fresh_repeats());
        outline = outline.measuring(tested.map(|varied| varied.key.name), &["effect_p"]);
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
        let tuned = self.settings().tune(&job.context, grid, &contexts)?;
        let mut models = Vec::new();
        for trainings in &tuned.models {
            add_figures(job, trainings, findings);
            let names = (0..repeats).map(|repeat| repeat_name(&trainings.name, repeat, repeats));
            let files = names.map(|name| Artifact::new(&name, &job.context.folder.model(&name)));
            models.push((trainings.name.clone(), files.collect::<Result<_>>()?));
        }
        add_win_rates(job, &tuned, findings);
        for Effect { option, plain, .. } in &tuned.record.effects {
            findings
                .add(format!("{option}/effect_p"), Figure::number(plain.p_holm))
                .set_p_value(plain.p_holm);
        }
        findings.made =
            Made::Models { models, tuning: Some(Box::new(tuned.record)), tournaments: Vec::new() };
        Ok(())
    }
}
