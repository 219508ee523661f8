//! `[ranking.NAME]`

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::input::names::unknown;
use crate::report::sheet::{Cell, Sheet, row};
use crate::stages::Stage;
use crate::stages::ranking::{Approach, Ranking, RankingSettings};
use crate::stats::estimate::Estimate;
use crate::stats::sample::{correlation, ranks};
use crate::study::stage_step::StageStep;
use crate::study::step::Makes;
use crate::study::{Figure, Findings, Job, Outline, Step};

#[derive(Default, Serialize, Deserialize)]
pub struct Comparison {
    /// Published ranks to compare with, by feature. The names are in lower case, as all keys are.
    paper: BTreeMap<String, f64>,
}

impl Comparison {
    fn warn_of_strangers(&self, job: &Job, ranking: &Ranking) {
        let ranked: Vec<String> =
            ranking.features.iter().map(|place| place.name.to_lowercase()).collect();
        for name in self.paper.keys() {
            if !ranked.contains(name) {
                let reason = unknown("feature", name, &ranked).to_string();
                job.warn_of_unused(&format!("paper.{name}"), &reason);
            }
        }
    }

    fn show(&self, job: &Job, ranking: &Ranking, findings: &mut Findings) {
        let mut ours = Vec::new();
        let mut theirs = Vec::new();
        let mut rows = Vec::new();
        for place in &ranking.features {
            if let Some(&published) = self.paper.get(&place.name.to_lowercase()) {
                ours.push(place.rank);
                theirs.push(published);
                rows.push(row![
                    &place.name,
                    Cell::Number(place.rank, 1),
                    Cell::Number(published, 1)
                ]);
            }
        }
        if rows.len() < 2 {
            job.warn_of_unused("paper", "a comparison needs two features that both rankings have");
            return;
        }

        let spearman = correlation(&ranks(&ours), &ranks(&theirs));
        let caption =
            format!("Our ranks beside the paper's. Spearman's correlation is {spearman:.2}.");
        let sheet = Sheet::new(["feature", "our rank", "the paper's"], rows);
        findings.section.table("paper", caption, sheet);
        findings.add("correlation", Figure::number(Estimate::of_correlation(spearman, ours.len())));
    }
}

impl Step for StageStep<RankingSettings, Comparison> {
    fn makes(&self, _: &Job) -> Result<Makes> {
        Ok(Makes::Ranking)
    }

    fn outline(&self, job: &Job) -> Result<Outline> {
        let settings = self.settings();
        let subject = match &settings.data {
            Some(data) => data.display().to_string(),
            None => format!("{} datasets of {} games", settings.repeats, settings.recipe.games),
        };
        let work = format!("{} over {subject}", settings.approach()?);
        let mut outline = Outline::new(work).measuring(["*"], &["rank"]);
        if settings.approach()? == Approach::Play {
            outline = outline.measuring(["*"], &["loss"]).with_figures(&["win_rate"]);
        }
        if !self.own.paper.is_empty() {
            outline = outline.with_figures(&["correlation"]);
        }
        self.check(job, outline)
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let ranked = self.settings().run(&job.context)?;
        let ranking = ranked.document.body;
        ranking.show(&mut findings.section);
        if self.settings().columns {
            let sheet = ranking.sheet(&ranking.columns, "column");
            findings.section.table("columns", "The columns, the best first.", sheet);
        }
        for place in &ranking.features {
            findings
                .add(format!("{}/rank", place.name), Figure::number(ranking.estimate(place)))
                .repeats = ranking.repeats;
        }
        if let Some(with_all) = &ranking.with_all {
            findings.add("win_rate", Figure::rate(with_all.estimate()));
            for place in &ranking.features {
                if let Some(loss) = place.importance {
                    findings.add(format!("{}/loss", place.name), Figure::rate(loss)).repeats =
                        ranking.repeats;
                }
            }
        }
        if !self.own.paper.is_empty() {
            self.own.warn_of_strangers(job, &ranking);
            self.own.show(job, &ranking, findings);
        }
        findings.file = Some(ranked.path);
        Ok(())
    }
}
