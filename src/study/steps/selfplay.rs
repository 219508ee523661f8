//! `[selfplay.NAME]`

use crate::error::Result;
use crate::results::{Figure, Made};
use crate::stages::{SelfPlaySettings, Stage};
use crate::stats::Estimate;
use crate::study::stage_step::StageStep;
use crate::study::step::Makes;
use crate::study::{Findings, Job, Outline, Step};

impl Step for StageStep<SelfPlaySettings> {
    fn makes(&self, _: &Job) -> Result<Makes> {
        Ok(Makes::models(vec![self.settings().name.clone()]))
    }

    fn outline(&self, job: &Job) -> Result<Outline> {
        let work = format!("{} games", self.settings().course.games);
        self.check(job, Outline::new(work).with_figures(&["win_rate"]))
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let curve = self.settings().run(&job.context)?;
        findings.made = Made::models(&job.context.folder, &[self.settings().name.clone()], &[])?;
        if let Some(last) = curve.last() {
            findings
                .add("win_rate", Figure::rate(Estimate::within(last.win_rate, last.ci95)))
                .set_single_training(&self.settings().name);
        }
        Ok(())
    }
}
