//! `[euchre.NAME]`: Holmes's four ways to learn a Euchre player's choice of card.

mod experiment;
mod game;
mod show;
mod teachers;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::Result;
use crate::input::{limits, within};
use crate::learn::Method;
use crate::parallel;
use crate::random::repeat_seed;
use crate::study::{Findings, Job, Outline, Step};

#[derive(Serialize, Deserialize)]
pub struct Euchre {
    /// For training, and as many for the test.
    cases: usize,
    /// For each pair of learners, each played from both sides.
    hands: usize,
    repeats: usize,
}

impl Default for Euchre {
    fn default() -> Self {
        Self { cases: 30, hands: 15, repeats: 1 }
    }
}

impl Step for Euchre {
    fn outline(&self, job: &Job) -> Result<Outline> {
        job.at("cases", within("the number of cases", self.cases, 2, 1_000_000))?;
        job.at("hands", within("the number of hands", self.hands, 1, 1_000_000))?;
        job.at("repeats", within("repeats", self.repeats, 1, limits::REPEATS))?;
        let outline = Outline::new(format!(
            "{} × {} cases and {} hands",
            self.repeats, self.cases, self.hands
        ));
        Ok(outline
            .measuring(
                Method::ALL.iter().map(|method| method.name()),
                &["agreement", "unforced", "wins", "refereed"],
            )
            .measuring(["wins", "refereed"], &["spread"]))
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        super::warn_of_unused_rules(job, "Euchre");
        let bar = job.context.console.bar(job.name, self.repeats as u64, "repeats");
        let repeats = parallel::map(job.context.threads, self.repeats, |repeat| {
            let settings = json!({ "cases": self.cases, "hands": self.hands, "repeat": repeat });
            let seed = repeat_seed(job.context.seed(), repeat);
            let scores =
                job.kept("euchre", settings, || experiment::run(self.cases, self.hands, seed))?;
            bar.inc(1);
            Ok(scores)
        })?;

        show::all(&repeats, findings);
        Ok(())
    }
}
