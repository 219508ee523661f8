//! `[evolve.NAME]`

use crate::error::Result;
use crate::results::{Figure, Made};
use crate::stages::{EvolutionSettings, Stage};
use crate::study::stage_step::StageStep;
use crate::study::step::Makes;
use crate::study::{Findings, Job, Outline, Step};

impl Step for StageStep<EvolutionSettings> {
    fn makes(&self, _: &Job) -> Result<Makes> {
        Ok(Makes::models(vec![self.settings().name.clone()]))
    }

    fn outline(&self, job: &Job) -> Result<Outline> {
        let evolution = &self.settings().breeding.evolution;
        let work = format!("{} generations of {}", evolution.generations, evolution.population);
        let mut outline = Outline::new(work).measuring(["*"], &["weight"]);
        if self.settings().test_games > 0 {
            outline = outline.with_figures(&["win_rate"]);
        }
        self.check(job, outline)
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let evolved = self.settings().run(&job.context)?;
        findings.made = Made::models(
            &job.context.folder,
            &[self.settings().name.clone()],
            evolved.test.as_slice(),
        )?;
        for (name, weight) in evolved.model.weights {
            findings.add(format!("{name}/weight"), Figure::number(weight));
        }
        if let Some(test) = &evolved.test {
            findings
                .add("win_rate", Figure::rate(test.summary.body.pairings[0].estimate()))
                .set_single_training(&self.settings().name);
        }
        Ok(())
    }
}
