//! `[evolve.NAME]`

use crate::error::Result;
use crate::stages::evolve::{self, Breeding};
use crate::study::{Figure, Findings, Job, Outline, Step};

impl Step for Breeding {
    fn models(&self, job: &Job) -> Result<(Vec<String>, usize)> {
        Ok((vec![job.name.into()], 1))
    }

    fn outline(&self, job: &Job) -> Result<Outline> {
        // A ranked set would make its ranking here, before the rest of the study is checked.
        let unranked = Self {
            features: self
                .features
                .clone()
                .filter(|_| self.feature_file.is_some())
                .map(|_| "own".into()),
            ..self.clone()
        };
        let (encoder, spec) = unranked.validate(&job.repeat(0, 1))?;
        job.at(
            "features",
            self.features
                .as_deref()
                .map_or(Ok(()), |list| crate::features::sets::check(list, encoder.extras())),
        )?;
        let mut outline = Outline::new(format!(
            "{} generations of {}",
            self.evolution.generations, self.evolution.population
        ))
        .measuring(["*"], &["weight"]);
        job.needs_bots("bot", &[spec], &mut outline).map(|()| outline)
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let (_, stored) = self.breed(&job.repeat(0, 1), job.name)?;
        evolve::show(&stored, &mut findings.section);
        evolve::weights(&stored.model).into_iter().for_each(|(name, weight)| {
            findings.add(format!("{name}/weight"), Figure::number(weight))
        });
        Ok(())
    }
}
