//! `[imitate.NAME]`

use crate::error::Result;
use crate::stages::Stage;
use crate::stages::imitate::{self, Imitated, ImitationSettings};
use crate::stats::estimate::Estimate;
use crate::study::stage_step::StageStep;
use crate::study::step::Makes;
use crate::study::{Figure, Findings, Job, Outline, Step};

const MEASURES: [&str; 3] = ["agreement", "forced", "unforced"];

impl Step for StageStep<ImitationSettings> {
    fn makes(&self, _: &Job) -> Result<Makes> {
        Ok(Makes::models(self.settings().model_names()))
    }

    fn outline(&self, job: &Job) -> Result<Outline> {
        let work = format!("{} games of {}", self.settings().games, self.settings().teacher);
        self.check(job, Outline::new(work).measuring(job.own_models(), &MEASURES))
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let imitators = self.settings().run(&job.context)?;
        imitate::show(&imitators, &mut findings.section);
        for Imitated { name, agreement } in imitators {
            let [forced_hits, forced] = agreement.forced;
            let [unforced_hits, unforced] = agreement.unforced;
            let shares = [
                Estimate::of_hits(forced_hits + unforced_hits, forced + unforced),
                Estimate::of_hits(forced_hits, forced),
                Estimate::of_hits(unforced_hits, unforced),
            ];
            for (measure, share) in MEASURES.iter().zip(shares) {
                let figure = Figure::rate(share.value).with_sampling_error(share.ci95);
                findings.add(format!("{name}/{measure}"), figure);
            }
        }
        Ok(())
    }
}
