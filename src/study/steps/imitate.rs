//! `[imitate.NAME]`

use crate::error::Result;
use crate::results::{Figure, Made};
use crate::stages::{Imitated, ImitationSettings, Stage};
use crate::stats::Estimate;
use crate::study::stage_step::StageStep;
use crate::study::step::Makes;
use crate::study::{Findings, Job, Outline, Step};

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
        findings.made = Made::models(&job.context.folder, &self.settings().model_names(), &[])?;
        for Imitated { name, agreement } in imitators {
            let [_, forced] = agreement.forced;
            let [_, unforced] = agreement.unforced;
            let moves = [forced + unforced, forced, unforced];
            for ((measure, share), moves) in MEASURES.iter().zip(agreement.shares()).zip(moves) {
                // The moves of one game are alike, so together they count as one trial.
                let trials = moves.min(self.settings().held_out_games());
                let figure = Figure::rate(Estimate::of_share(share, trials as f64));
                findings.add(format!("{name}/{measure}"), figure).set_single_training(&name);
            }
        }
        Ok(())
    }
}
