//! A study that has run: its claims judged, its summary and its report.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::claims::{self, Figures, Judgement, Verdict};
use super::evidence::Found;
use super::{Figure, Findings, Study};
use crate::error::{Error, Result, failed};
use crate::report::page::{Page, Section};
use crate::stages::context::Context;
use crate::store::document::{Document, Inputs, Provenance, STUDY, TIMING};
use crate::store::staged::Staged;

pub const SUMMARY: &str = "summary.json";

#[derive(Default, Serialize, Deserialize)]
pub struct StudySummary {
    pub name: String,
    pub claims: Vec<Judgement>,
    pub figures: BTreeMap<String, Figure>,
}

pub struct Finished {
    pub summary: Document<StudySummary>,
    /// The claims and figures that depend on a clock, and so differ from run to run.
    timings: Document<StudySummary>,
    page: Page,
    /// The steps' tables, for a terminal.
    tables: String,
    /// In the file's order.
    judgements: Vec<Judgement>,
    forfeit_warnings: Vec<String>,
    shortfall: Option<Error>,
}

fn judge(study: &Study, figures: &Figures) -> Result<Vec<Judgement>> {
    let mut judgements = Vec::new();
    for (index, claim) in study.claims.iter().enumerate() {
        let place = study.file.place(&format!("claim.{index}"));
        judgements.push(claim.judge(figures).map_err(|error| error.at(place))?);
    }
    Ok(judgements)
}

fn page(study: &Study, seed: u64, judgements: &[Judgement], mut sections: Vec<Section>) -> Page {
    if !judgements.is_empty() {
        let mut verdicts = Section::new("study", "Claims");
        let caption = "A claim is undecided while the 95% interval lies on both sides of it, or \
                       is too wide to have refuted it.";
        verdicts.table("claims", caption, claims::sheet(judgements));
        sections.insert(0, verdicts);
    }
    let mut about = format!("{} Seed {seed}.", study.header.about.trim());
    if study.quick {
        about += " This is the quick form, too small to decide much.";
    }
    let title = study.header.title.clone().unwrap_or_else(|| study.name.clone());
    Page { title, about, sections }
}

impl Finished {
    /// `found` has the findings of each of the study's steps, in the file's order.
    pub(super) fn new(study: &Study, context: &Context, found: Vec<Findings>) -> Result<Self> {
        let mut figures = BTreeMap::new();
        let mut sections = Vec::new();
        let mut tables = String::new();
        let mut forfeit_warnings = Vec::new();
        let mut shortfall = None;
        for (step, findings) in study.steps.iter().zip(found) {
            for (name, figure, evidence) in findings.figures {
                let found = Found { step: step.name.clone(), figure, evidence };
                figures.insert(format!("{}/{name}", step.name), found);
            }
            if findings.forfeits > 0 {
                forfeit_warnings.push(format!(
                    "WARNING: {} deals were forfeited in the tournament `{}`; the report says by \
                     whom.",
                    findings.forfeits, step.name
                ));
            }
            shortfall = shortfall.or(findings.shortfall.map(|error| error.at(step.label())));
            tables += &format!("{}\n\n{}\n", findings.section.title, findings.section.plain());
            sections.push(findings.section);
        }
        let judgements = judge(study, &figures)?;

        let only = |timed: bool| {
            let mut summary = StudySummary {
                name: study.name.clone(),
                claims: judgements.clone(),
                figures: figures.iter().map(|(name, found)| (name.clone(), found.figure)).collect(),
            };
            summary.claims.retain(|claim| claim.is_timed == timed);
            summary.figures.retain(|_, figure| figure.is_timed == timed);
            summary
        };
        let settings = json!({ "quick": study.quick, "rules": context.chosen_rules });
        let inputs = Inputs::from([("study".into(), study.digest.clone())]);
        let provenance = Provenance::new(STUDY, context.seed(), settings, inputs);
        Ok(Self {
            timings: Document { provenance: provenance.for_format(TIMING), body: only(true) },
            summary: Document { provenance, body: only(false) },
            page: page(study, context.seed(), &judgements, sections),
            tables,
            judgements,
            forfeit_warnings,
            shortfall,
        })
    }

    /// Writes the summary and the report, and returns the report's place.
    pub fn store(&self, context: &Context) -> Result<PathBuf> {
        let folder = context.folder.study(&self.summary.body.name);
        context.store(vec![
            Staged::holding(folder.join(SUMMARY), &self.summary.pretty())?,
            Staged::holding(folder.join("timings.json"), &self.timings.pretty())?,
        ])?;
        let report = folder.join("report.html");
        context.store_page(&self.page, &report)?;
        Ok(report)
    }

    /// For a terminal: the steps' tables, and then the claims, which so stay on the screen.
    pub fn plain(&self) -> String {
        let mut text = format!("{}\n\n{}", self.page.title, self.tables);
        if !self.judgements.is_empty() {
            text += "Claims\n\n";
        }
        for Judgement { claim, paper, ours, verdict, .. } in &self.judgements {
            text += &format!("{verdict:<13}  {claim}\n{:17}", "");
            if !paper.is_empty() {
                text += &format!("paper: {paper}; ");
            }
            text += &format!("ours: {ours}\n");
        }
        for warning in &self.forfeit_warnings {
            text += &format!("\n{warning}\n");
        }
        text
    }

    /// Fails if a bot forfeited most games of a tournament, or stayed below its `min_win_rate`.
    pub fn require_win_rates(&self) -> Result<()> {
        self.shortfall.clone().map_or(Ok(()), Err)
    }

    /// Fails unless every claim holds.
    pub fn require_claims(&self) -> Result<()> {
        let mut others = Vec::new();
        for judgement in &self.judgements {
            if judgement.verdict != Verdict::Holds {
                others.push(format!("\n  {}: {}", judgement.verdict, judgement.claim));
            }
        }
        if others.is_empty() {
            return Ok(());
        }
        Err(failed!(
            "{} of {} claims are not shown to hold:{}",
            others.len(),
            self.judgements.len(),
            others.concat()
        ))
    }
}
