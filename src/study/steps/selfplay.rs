//! `[selfplay.NAME]`

use crate::bots::spec::Spec;
use crate::error::Result;
use crate::stages::selfplay::{self, SelfPlay};
use crate::stats::estimate::Estimate;
use crate::study::{Figure, Findings, Job, Outline, Step};

impl Step for SelfPlay {
    fn models(&self, job: &Job) -> Result<(Vec<String>, usize)> {
        Ok((vec![job.name.into()], 1))
    }

    fn outline(&self, job: &Job) -> Result<Outline> {
        self.validate()?;
        let mut outline =
            Outline::new(format!("{} games", self.games)).measuring([""], &["win_rate"]);
        job.needs_bots("against", &[job.at("against", Spec::parse(&self.against))?], &mut outline)?;
        if let Some(model) = &self.from {
            job.needs_bots("from", &[Spec::parse(&format!("ml:\"{model}\""))?], &mut outline)?;
        }
        Ok(outline)
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let curve = self.train(&job.repeat(0, 1), job.name)?.curve;
        selfplay::show(&curve, &mut findings.section);
        curve.last().into_iter().for_each(|last| {
            findings.add("win_rate", Figure::rate(Estimate::within(last.win_rate, last.ci95)))
        });
        Ok(())
    }
}
