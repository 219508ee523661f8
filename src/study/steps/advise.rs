//! `[advise.NAME]`

use crate::error::Result;
use crate::results::{Figure, Made};
use crate::stages::{AdviceSettings, Stage};
use crate::stats::Estimate;
use crate::study::stage_step::StageStep;
use crate::study::{Findings, Job, Outline, Step};

impl Step for StageStep<AdviceSettings> {
    fn outline(&self, job: &Job) -> Result<Outline> {
        let mut outline = self.check(job, Outline::default().with_figures(&["gain", "rules"]))?;
        let specs = self.settings().specs(&job.context)?;
        job.needs_bots("against", &specs[1..], &mut outline)?;
        outline.work = format!("at most {} games", self.settings().budget(&specs));
        Ok(outline)
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let mut settings = self.settings().clone();
        settings.out.get_or_insert(job.context.folder.advice(job.name));
        let found = settings.run(&job.context)?.found;
        let gain = Estimate::within(found.gain.difference, found.gain.test.ci95);
        findings.add("gain", Figure::rate(gain).in_points());
        findings.add("rules", Figure::number(found.rules.len() as f64));
        findings.forfeits += found.forfeits;
        findings.made = Made::Advice(Box::new(found));
        Ok(())
    }
}
