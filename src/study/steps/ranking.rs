//! `[ranking.NAME]`

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::input::unknown;
use crate::results::{Approach, Artifact, Figure, Made, Ranking};
use crate::stages::{RankingSettings, Stage};
use crate::stats::Estimate;
use crate::stats::sample::{correlation, ranks};
use crate::store::Product;
use crate::study::stage_step::StageStep;
use crate::study::step::Makes;
use crate::study::{Findings, Job, Outline, Step};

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

    /// Our rank and the paper's, for each feature that has both.
    fn compare(
        &self,
        job: &Job,
        ranking: &Ranking,
        findings: &mut Findings,
    ) -> Vec<(String, [f64; 2])> {
        let mut both = Vec::new();
        for place in &ranking.features {
            if let Some(&published) = self.paper.get(&place.name.to_lowercase()) {
                both.push((place.name.clone(), [place.rank, published]));
            }
        }
        if both.len() < 2 {
            job.warn_of_unused("paper", "a comparison needs two features that both rankings have");
            return Vec::new();
        }
        let [ours, theirs] =
            [0, 1].map(|side| ranks(&Vec::from_iter(both.iter().map(|(_, ranks)| ranks[side]))));
        findings.add(
            "correlation",
            Figure::number(Estimate::of_correlation(correlation(&ours, &theirs), both.len())),
        );
        both
    }
}

impl Step for StageStep<RankingSettings, Comparison> {
    fn makes(&self, _: &Job) -> Result<Makes> {
        Ok(Makes { product: Some(Product::Ranking), ..Makes::default() })
    }

    fn outline(&self, job: &Job) -> Result<Outline> {
        let settings = self.settings();
        let subject = match &settings.data[..] {
            [] => format!("{} datasets of {} games", settings.repeats, settings.recipe.games),
            tables => crate::render::words::list(tables.iter().map(|table| table.display())),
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
        for place in &ranking.features {
            findings
                .add(format!("{}/rank", place.name), Figure::number(ranking.estimate(place)))
                .repeats = ranking.repeats;
        }
        if let Some(with_all) = &ranking.with_all {
            findings.add("win_rate", Figure::rate(with_all.estimate()));
            findings.forfeits += ranking.forfeits;
            for place in &ranking.features {
                if let Some(loss) = place.importance {
                    findings
                        .add(format!("{}/loss", place.name), Figure::rate(loss).in_points())
                        .repeats = ranking.repeats;
                }
            }
        }
        let mut published = Vec::new();
        if !self.own.paper.is_empty() {
            self.own.warn_of_strangers(job, &ranking);
            published = self.own.compare(job, &ranking, findings);
        }
        let name = ranked.path.file_stem().unwrap_or_default().to_string_lossy();
        findings.made = Made::Ranking {
            ranking: Artifact::new(&name, &ranked.path)?,
            with_columns: self.settings().columns,
            published,
        };
        findings.file = Some(ranked.path);
        Ok(())
    }
}
