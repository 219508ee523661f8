//! `[iterate.NAME]`

use crate::error::Result;
use crate::results::{Artifact, Figure, Made};
use crate::stages::{IterationSettings, Stage};
use crate::stats::Estimate;
use crate::study::stage_step::StageStep;
use crate::study::step::Makes;
use crate::study::{Findings, Job, Outline, Step};

impl Step for StageStep<IterationSettings> {
    fn makes(&self, job: &Job) -> Result<Makes> {
        let mut makes = Makes::models(job.at("generations", self.settings().model_names())?);
        for (generation, model) in (1..).zip(&mut makes.models) {
            model.varied = Some(format!("{generation}"));
        }
        Ok(makes)
    }

    fn outline(&self, job: &Job) -> Result<Outline> {
        let learning = &self.settings().learning;
        let work =
            format!("{} generations of {} games", learning.generations, learning.recipe.games);
        let mut measures = vec!["validation_accuracy", "epochs"];
        if self.settings().test_games > 0 {
            measures.push("win_rate");
        }
        self.check(job, Outline::new(work).measuring(job.own_models(), &measures))
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let iterated = self.settings().run(&job.context)?;
        let name = &self.settings().name;
        let tournaments = iterated.tests.iter().map(|test| Artifact::of_tournament(&test.played));
        findings.made = Made::Generations {
            series: Artifact::new(name, &job.context.folder.iteration(name))?,
            tournaments: tournaments.collect::<Result<_>>()?,
        };

        for (index, generation) in iterated.lineage.body.generations.iter().enumerate() {
            let model = &generation.model;
            let accuracy = Estimate {
                value: generation.validation_accuracy,
                ci95: generation.validation_ci95,
            };
            findings
                .add(format!("{model}/validation_accuracy"), Figure::rate(accuracy))
                .set_single_training(model);
            findings.add(format!("{model}/epochs"), Figure::number(generation.epochs as f64));

            // The last test is the one against `against`. Its first pairing is the teacher's.
            if let Some(test) = iterated.tests.last() {
                let pairing = &test.played.summary.body.pairings[index + 1];
                findings
                    .add(format!("{model}/win_rate"), Figure::rate(pairing.estimate()))
                    .set_single_training(model);
            }
        }
        Ok(())
    }
}
