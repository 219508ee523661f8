//! A study that has run, as chapters: one for its claims, and one for each of its steps.
//!
//! The study's summary says what it found. Its folder may also hold results of earlier runs with
//! other settings, so a stored result counts only if it gives the figures of the summary.

mod figures;
mod repeats;
mod sources;

use std::collections::BTreeMap;

use serde::Deserialize;

use self::figures::{Step, StoredFigure};
use self::sources::{Source, Sources};
use super::contest::{Contest, Stored};
use super::labels::Labels;
use super::learning;
use super::words::program;
use crate::error::Result;
use crate::report::paper::references::NEWCOMBE;
use crate::report::paper::{Chapter, PaperTable, Sentence};
use crate::report::sheet::{Sheet, row};
use crate::stages::context::Context;
use crate::store::document::{Document, Provenance, STUDY, TIMING};
use crate::store::folder::Folder;

const SUMMARY: &str = "summary.json";

#[derive(Clone, Copy, Deserialize)]
enum ClaimOutcome {
    #[serde(rename = "holds")]
    Holds,
    #[serde(rename = "does not hold")]
    Fails,
    #[serde(rename = "undecided")]
    Undecided,
}

#[derive(Deserialize)]
struct StoredClaim {
    claim: String,
    /// What the source of the claim reports.
    paper: String,
    ours: String,
    verdict: ClaimOutcome,
}

/// The body of a study's `summary.json`, and of its `timings.json`.
#[derive(Deserialize)]
struct Found {
    claims: Vec<StoredClaim>,
    figures: BTreeMap<String, StoredFigure>,
}

pub struct StoredStudy {
    name: String,
    provenance: Provenance,
    claims: Vec<StoredClaim>,
    steps: Vec<(Step, Source)>,
}

/// The studies in a folder that have run to their end.
pub fn names(folder: &Folder) -> Vec<String> {
    let mut names = folder.names("studies", "");
    names.retain(|name| folder.study(name).join(SUMMARY).exists());
    names
}

fn is_quick(provenance: &Provenance) -> bool {
    provenance.settings["quick"] == true
}

impl StoredClaim {
    fn verdict(&self) -> &'static str {
        match self.verdict {
            ClaimOutcome::Holds => "holds",
            ClaimOutcome::Fails => "does not hold",
            ClaimOutcome::Undecided => "is undecided",
        }
    }

    fn sentence(&self) -> Sentence {
        let claim = self.claim.trim_end_matches('.');
        format!("The claim “{claim}” {}: we found {}.", self.verdict(), self.ours).into()
    }
}

impl StoredStudy {
    pub fn read(context: &Context, name: &str) -> Result<Self> {
        let home = context.folder.study(name);
        let Document { provenance, body: mut found } =
            Document::<Found>::read(&home.join(SUMMARY), STUDY)?;
        let timings = home.join("timings.json");
        if let Some(timed) =
            Document::<Found>::reusable(&timings, TIMING, &provenance.for_format(TIMING))
        {
            found.claims.extend(timed.claims);
            found.figures.extend(timed.figures);
        }

        let folder = Folder(if is_quick(&provenance) { home.join("quick") } else { home });
        let inside = Context { folder, ..context.clone() };
        let sources = Sources { context: inside, study: name, seed: provenance.seed };
        let mut steps = Vec::new();
        for step in Step::all(found.figures) {
            let source = sources.of(&step)?;
            if matches!(source, Source::Unknown) && step.has_measure("opponent_points") {
                context.console.warn(format_args!(
                    "the games of `{}` in the study `{name}` are gone or were replaced, so the \
                     paper has only its figures; run the study again for the rest",
                    step.name
                ));
            }
            steps.push((step, source));
        }
        Ok(Self { name: name.into(), provenance, claims: found.claims, steps })
    }

    /// One tournament of each step that played some.
    pub fn tournaments(&self) -> impl Iterator<Item = &Stored> {
        self.steps.iter().filter_map(|(_, source)| match source {
            Source::Tournaments(repeats) => repeats.first(),
            _ => None,
        })
    }

    fn claims_chapter(&self) -> Chapter {
        let mut chapter = Chapter::new(&self.name, format!("Study {}", self.name));
        let form = if is_quick(&self.provenance) { ", in its quick form" } else { "" };
        chapter.setup.push(Sentence::from(format!(
            "We ran the study {}{form} ({}, seed {}).",
            self.name,
            program(&self.provenance.build),
            self.provenance.seed
        )));
        if is_quick(&self.provenance) {
            let warning =
                "These results are from the quick form, which is too small to decide much.";
            chapter.results.push(vec![warning.into()]);
        }
        if self.claims.is_empty() {
            return chapter;
        }

        let comparison = if self.provenance.is_older() {
            "two figures were compared with Newcombe's interval, and one without an interval was \
             taken as exact"
        } else {
            "two figures from the same deals were compared deal by deal, and independent ones with \
             Newcombe's interval"
        };
        chapter.statistics.push(Sentence::citing(
            format!(
                "A claim is undecided while the 95% interval lies on both sides of it, or is too \
                 wide to have refuted it; {comparison}."
            ),
            &[NEWCOMBE],
        ));
        let mut sentences: Vec<_> = self.claims.iter().map(StoredClaim::sentence).collect();
        let forfeits = self.steps.iter().map(|(step, _)| step.forfeits()).sum();
        sentences.extend(figures::about_forfeits(forfeits));
        chapter.results.push(sentences);

        let mut rows = Vec::new();
        for claim in &self.claims {
            let source = (!claim.paper.is_empty()).then_some(&claim.paper);
            let verdict = claim.verdict().trim_start_matches("is ");
            rows.push(row![&claim.claim, source, &claim.ours, verdict]);
        }
        let sheet = Sheet::new(["claim", "source", "ours", "verdict"], rows);
        let caption = format!("The claims of the study{form}, with 95% intervals in brackets.");
        chapter.tables.push(PaperTable::new("claims", caption, sheet));
        chapter
    }

    pub fn chapters(&self, labels: &Labels) -> Vec<Chapter> {
        let mut chapters = vec![self.claims_chapter()];
        for (step, source) in &self.steps {
            let name = step.name_in(&self.name);
            chapters.push(match source {
                Source::Tournaments(all) if all.len() == 1 => {
                    Contest::new(&all[0], labels).chapter()
                }
                Source::Tournaments(all) => repeats::chapter(step, all, labels),
                Source::Ranking(ranking) => {
                    let mut chapter = learning::ranking(&name, ranking);
                    chapter.results.push(step.about_whole());
                    chapter
                }
                Source::Models(setup) => Chapter { setup: setup.clone(), ..step.chapter(&name) },
                Source::Unknown => step.chapter(&name),
            });
        }
        chapters
    }
}
