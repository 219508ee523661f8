//! What a study found: its claims, its figures, and the records that each of its steps made.

use super::advice::AdviceRecord;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Figure, Lineage, Played, Ranking, SUMMARY, Significance, StoredModel, Tuning};
use crate::error::{Result, require};
use crate::game::Rules;
use crate::input::names::named;
use crate::stats::Estimate;
use crate::store::{
    Document, Folder, ITERATION, Provenance, RANKING, STUDY, Shard, TIMING, check_name, digest,
};

/// Beside the summary, it has the claims and figures that depend on a clock.
pub const TIMINGS: &str = "timings.json";

/// From the worst to the best, so that the least of several is their joint verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Fails,
    Undecided,
    Holds,
}

named!(Verdict, "verdict", {
    Fails => "does not hold",
    Undecided => "undecided",
    Holds => "holds",
});

/// A figure by its whole name, such as `duel/rdeep/win_rate`.
#[derive(Clone, Serialize, Deserialize)]
pub struct NamedFigure {
    pub name: String,
    #[serde(flatten)]
    pub figure: Figure,
}

/// What a claim's figures are held against.
#[derive(Clone, Serialize, Deserialize)]
pub struct Threshold {
    /// `above`, `below` or `near`.
    pub relation: String,
    /// Its name is empty if it is a plain number.
    #[serde(flatten)]
    pub bound: NamedFigure,
    /// How far from it still counts as near.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Judgement {
    pub claim: String,
    pub paper: String,
    /// The figures and the remark in short. An earlier release recorded only this.
    pub ours: String,
    pub verdict: Verdict,
    #[serde(default)]
    pub figures: Vec<NamedFigure>,
    #[serde(default)]
    pub thresholds: Vec<Threshold>,
    /// What the verdict rests on beyond the figures, as the end of a sentence.
    #[serde(default)]
    pub remark: String,
    #[serde(skip)]
    pub is_timed: bool,
}

/// A stored result, as it was when a step used it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Artifact {
    pub name: String,
    pub digest: String,
}

/// One result over all trainings of a tournament's models: a win rate, or a difference of two.
#[derive(Clone, Serialize, Deserialize)]
pub struct PooledResult {
    pub a: String,
    pub b: String,
    pub value: f64,
    #[serde(flatten)]
    pub test: Significance,
}

impl PooledResult {
    pub fn estimate(&self) -> Estimate {
        Estimate::within(self.value, self.test.ci95)
    }
}

/// A tournament that was played once for each training of its models, taken as one.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pooled {
    pub pairings: Vec<PooledResult>,
    /// In each, `b` is the baseline.
    pub differences: Vec<PooledResult>,
    pub comparisons: Vec<NamedFigure>,
}

/// Win rates over what is varied between the bots.
#[derive(Clone, Serialize, Deserialize)]
pub struct Curves {
    pub title: String,
    /// Each has a name, and for each of its points a place and a win rate.
    pub curves: Vec<(String, Vec<(String, Estimate)>)>,
    /// The bots that have no place on the axis.
    pub left_out: Vec<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Made {
    /// Nothing but its figures.
    #[default]
    Figures,
    Dataset {
        rows: usize,
        columns: usize,
        games: u64,
        teacher: String,
        shard: Option<Shard>,
    },
    Ranking {
        ranking: Artifact,
        with_columns: bool,
        /// The features that a paper ranks too, with our rank and the paper's.
        published: Vec<(String, [f64; 2])>,
    },
    Models {
        /// Each with its name, and all of its trainings.
        models: Vec<(String, Vec<Artifact>)>,
        tuning: Option<Box<Tuning>>,
        tournaments: Vec<Artifact>,
    },
    Advice(Box<AdviceRecord>),
    Generations {
        series: Artifact,
        tournaments: Vec<Artifact>,
    },
    Tournaments {
        /// One for each training of its models.
        repeats: Vec<Artifact>,
        pooled: Option<Pooled>,
        curves: Option<Curves>,
        with_ladder: bool,
        has_single_trainings: bool,
    },
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StepRecord {
    pub kind: String,
    pub name: String,
    pub title: Option<String>,
    pub about: Option<String>,
    pub forfeits: u64,
    pub made: Made,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct StudySummary {
    pub name: String,
    pub claims: Vec<Judgement>,
    pub figures: BTreeMap<String, Figure>,
    /// In the order of the study's file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<StepRecord>,
}

/// The settings of a whole study.
#[derive(Default, Serialize, Deserialize)]
pub struct StudySettings {
    #[serde(default)]
    pub quick: bool,
    pub rules: Option<Rules>,
}

impl Artifact {
    pub fn new(name: &str, file: &Path) -> Result<Self> {
        Ok(Self { name: name.into(), digest: digest::of_file(file)? })
    }

    pub fn of_tournament(played: &Played) -> Result<Self> {
        Self::new(&played.summary.body.name, &played.folder.join(SUMMARY))
    }

    /// Its name, unless its file is gone or was replaced.
    fn unchanged(&self, file: impl Fn(&str) -> PathBuf) -> Result<&str> {
        let file = file(check_name(&self.name)?);
        require!(digest::of_file(&file)? == self.digest, "{} was replaced", file.display());
        Ok(&self.name)
    }
}

impl Made {
    /// Models that were each trained once.
    pub fn models(folder: &Folder, names: &[String], tournaments: &[Played]) -> Result<Self> {
        let mut models = Vec::new();
        for name in names {
            models.push((name.clone(), vec![Artifact::new(name, &folder.model(name))?]));
        }
        let tournaments = tournaments.iter().map(Artifact::of_tournament).collect::<Result<_>>()?;
        Ok(Self::Models { models, tuning: None, tournaments })
    }
}

/// The records that a step names.
#[derive(Default)]
pub struct StepResults {
    pub tournaments: Vec<Played>,
    /// The trainings of each model.
    pub models: Vec<Vec<StoredModel>>,
    pub ranking: Option<Document<Ranking>>,
    pub series: Option<Document<Lineage>>,
}

impl StepResults {
    pub fn read(folder: &Folder, made: &Made) -> Result<Self> {
        let mut results = Self::default();
        let tournaments = match made {
            Made::Figures | Made::Dataset { .. } | Made::Advice(_) => &[][..],
            Made::Ranking { ranking, .. } => {
                let name = ranking.unchanged(|name| folder.ranking(name))?;
                results.ranking = Some(Document::read(&folder.ranking(name), RANKING)?);
                &[]
            }
            Made::Models { models, tournaments, .. } => {
                let read = |one: &Artifact| {
                    StoredModel::read(folder, one.unchanged(|name| folder.model(name))?)
                };
                for (_, trainings) in models {
                    require!(!trainings.is_empty(), "a model has no training");
                    results.models.push(trainings.iter().map(read).collect::<Result<_>>()?);
                }
                tournaments
            }
            Made::Generations { series, tournaments } => {
                let name = series.unchanged(|name| folder.iteration(name))?;
                results.series = Some(Document::read(&folder.iteration(name), ITERATION)?);
                tournaments
            }
            Made::Tournaments { repeats, .. } => repeats,
        };
        for one in tournaments {
            let name = one.unchanged(|name| folder.tournament(name).join(SUMMARY))?;
            results.tournaments.push(Played::read(folder, name)?);
        }
        Ok(results)
    }
}

/// A study that has run, with the records of its steps.
pub struct StoredStudy {
    pub provenance: Provenance,
    /// With the claims and figures that depend on a clock.
    pub summary: StudySummary,
    pub is_quick: bool,
    /// One for each step.
    pub results: Vec<StepResults>,
    /// The steps whose records are gone or were replaced. Only their figures are left.
    pub lost: Vec<String>,
}

impl StoredStudy {
    /// `folder` is the user's, which has the study's own in it.
    pub fn new(
        folder: &Folder,
        Document { provenance, body: mut summary }: Document<StudySummary>,
        name: &str,
    ) -> Self {
        let is_quick = StudySettings::deserialize(&provenance.settings).unwrap_or_default().quick;
        let home = folder.of_study(name, is_quick);
        let mut results = Vec::new();
        let mut lost = Vec::new();
        for step in &mut summary.steps {
            let mut found = StepResults::read(&home, &step.made).unwrap_or_else(|_| {
                lost.push(step.name.clone());
                step.made = Made::Figures;
                StepResults::default()
            });
            // A step's repeats are one experiment, which goes by the step's name and the user's
            // seed.
            if let Made::Tournaments { .. } = step.made {
                for played in &mut found.tournaments {
                    played.summary.body.name = format!("{name}/{}", step.name);
                    played.summary.provenance.seed = provenance.seed;
                }
            }
            results.push(found);
        }
        Self { provenance, summary, is_quick, results, lost }
    }

    pub fn read(folder: &Folder, name: &str) -> Result<Self> {
        let home = folder.study(name);
        let mut stored = Document::<StudySummary>::read(&home.join(SUMMARY), STUDY)?;
        if let Some(timed) = Document::<StudySummary>::reusable(
            &home.join(TIMINGS),
            TIMING,
            &stored.provenance.for_format(TIMING),
        ) {
            stored.body.claims.extend(timed.claims);
            stored.body.figures.extend(timed.figures);
        }
        Ok(Self::new(folder, stored, name))
    }
}
