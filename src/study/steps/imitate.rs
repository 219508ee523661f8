//! `[imitate.NAME]`

use crate::bots::spec::Spec;
use crate::error::Result;
use crate::stages::imitate::{self, Imitation};
use crate::study::{Figure, Findings, Job, Outline, Step};

const MEASURES: [&str; 3] = ["agreement", "forced", "unforced"];

impl Step for Imitation {
    fn models(&self, job: &Job) -> Result<(Vec<String>, usize)> {
        Ok((self.model_names(job.name), 1))
    }

    fn outline(&self, job: &Job) -> Result<Outline> {
        self.validate(&job.context)?;
        let mut outline = Outline::new(format!("{} games of {}", self.games, self.teacher))
            .measuring(job.family(job.name), &MEASURES);
        job.needs_bots("teacher", &[job.at("teacher", Spec::parse(&self.teacher))?], &mut outline)
            .map(|()| outline)
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let agreements = self.train(&job.repeat(0, 1), job.name)?;
        imitate::show(&agreements, &mut findings.section);
        for (name, agreement) in agreements {
            MEASURES.iter().zip(agreement.shares()).for_each(|(measure, share)| {
                findings.add(format!("{name}/{measure}"), Figure::rate(share))
            });
        }
        Ok(())
    }
}
