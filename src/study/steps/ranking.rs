//! `[ranking.NAME]`

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::input::limits::{self, within};
use crate::report::sheet::{Cell, Sheet, row};
use crate::stages::dataset::Recipe;
use crate::stages::ranking::{self, DEFAULT_REPEATS, Method, Ranking, Subject};
use crate::stats::sample::{correlation, ranks};
use crate::study::{Figure, Findings, Job, Outline, Step};
use crate::tables::Roles;

#[derive(Default, Serialize, Deserialize)]
pub struct RankingStage {
    repeats: Option<usize>,
    data: Option<PathBuf>,
    /// Published ranks to compare with, by feature.
    paper: BTreeMap<String, f64>,
    #[serde(flatten)]
    method: Method,
    #[serde(flatten)]
    recipe: Recipe,
    #[serde(flatten)]
    roles: Roles,
}

impl RankingStage {
    fn repeats(&self) -> usize {
        self.repeats.unwrap_or(DEFAULT_REPEATS)
    }

    fn compare(&self, ranking: &Ranking, findings: &mut Findings) {
        let both: Vec<_> = ranking
            .features
            .iter()
            .filter_map(|place| Some((place, *self.paper.get(&place.name)?)))
            .collect();
        let (ours, theirs): (Vec<f64>, Vec<f64>) =
            both.iter().map(|(place, theirs)| (place.rank, *theirs)).unzip();
        if both.len() > 1 {
            let spearman = correlation(&ranks(&ours), &ranks(&theirs));
            let rows = both.iter().map(|(place, theirs)| {
                row![&place.name, Cell::Number(place.rank, 1), Cell::Number(*theirs, 1)]
            });
            let caption =
                format!("Our ranks beside the paper's. Spearman's correlation is {spearman:.2}.");
            findings.section.table(
                "paper",
                caption,
                Sheet::new(["feature", "our rank", "the paper's"], rows),
            );
            findings.add("correlation", Figure::number(spearman));
        }
    }
}

impl Step for RankingStage {
    fn outline(&self, job: &Job) -> Result<Outline> {
        job.at("keep", self.method.settled())?;
        job.at("repeats", within("repeats", self.repeats(), 1, limits::REPEATS))?;
        let subject = self.data.as_ref().map_or(
            format!("{} datasets of {} games", self.repeats(), self.recipe.games),
            |data| data.display().to_string(),
        );
        let mut outline = Outline::new(format!("{} over {subject}", self.method.method))
            .measuring(["*"], &["rank"]);
        outline.figures.extend((!self.paper.is_empty()).then(|| "correlation".into()));
        job.needs_file("data", "dataset", self.data.as_deref(), &mut outline)?;
        job.needs_games(&self.recipe, &mut outline).map(|()| outline)
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let (data, recipe) =
            (self.data.as_deref().map(|named| job.file(named)), job.recipe(&self.recipe));
        let subject = data.as_ref().map_or(Subject::Games(&recipe, self.repeats()), |path| {
            Subject::File(path, &self.roles)
        });
        let (path, document) = ranking::make(&job.repeat(0, 1), &subject, &self.method, || ())?;
        let ranking = document.body;
        ranking.show(&mut findings.section);
        ranking.features.iter().for_each(|place| {
            findings.add(format!("{}/rank", place.name), Figure::number(ranking.estimate(place)))
        });
        self.compare(&ranking, findings);
        findings.file = Some(path);
        Ok(())
    }
}
