//! `[iterate.NAME]`

use crate::error::Result;
use crate::stages::iteration::Iteration;
use crate::study::{Figure, Findings, Job, Outline, Step};

impl Step for Iteration {
    fn models(&self, job: &Job) -> Result<(Vec<String>, usize)> {
        Ok((job.at("generations", self.model_names(job.name))?, 1))
    }

    fn outline(&self, job: &Job) -> Result<Outline> {
        self.learner.validate()?;
        let work = format!("{} generations of {} games", self.generations, self.recipe.games);
        let mut outline =
            Outline::new(work).measuring(job.family(job.name), &["validation_accuracy", "epochs"]);
        job.needs_games(&self.recipe, &mut outline).map(|()| outline)
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let lineage = Self { recipe: job.recipe(&self.recipe), ..self.clone() }
            .train(&job.repeat(0, 1), job.name)?
            .body;
        lineage.show(&mut findings.section);
        for generation in lineage.generations {
            findings.add(
                format!("{}/validation_accuracy", generation.model),
                Figure::rate(generation.validation_accuracy),
            );
            findings.add(
                format!("{}/epochs", generation.model),
                Figure::number(generation.epochs as f64),
            );
        }
        Ok(())
    }
}
