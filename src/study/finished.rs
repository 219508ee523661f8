//! A study that has run: its claims judged, and its summary.

use std::collections::BTreeMap;

use serde_json::json;

use super::claims::Figures;
use super::evidence::Found;
use super::{Findings, Study};
use crate::error::{Error, Result, failed};
use crate::render::Section;
use crate::render::words::counted;
use crate::results::{
    Judgement, SUMMARY, StepRecord, StudySettings, StudySummary, TIMINGS, Verdict,
};
use crate::stages::Context;
use crate::store::{Document, Inputs, Provenance, STUDY, Staged, TIMING};

pub struct Finished {
    /// With the claims and figures that depend on a clock.
    pub whole: Document<StudySummary>,
    pub title: String,
    pub about: String,
    /// For each step, its [`Findings::section`].
    pub extras: Vec<Section>,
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

impl Finished {
    /// `found` has the findings of each of the study's steps, in the file's order.
    pub(super) fn new(study: &Study, context: &Context, found: Vec<Findings>) -> Result<Self> {
        let mut figures = BTreeMap::new();
        let mut steps = Vec::new();
        let mut extras = Vec::new();
        let mut shortfall = None;
        for (step, findings) in study.steps.iter().zip(found) {
            for (name, figure, mut evidence) in findings.figures {
                if findings.forfeits > 0 {
                    let deals = counted(findings.forfeits, "deal");
                    evidence.conditions.push(format!("with {deals} forfeited in {}", step.name));
                }
                let found = Found { step: step.name.clone(), figure, evidence };
                figures.insert(format!("{}/{name}", step.name), found);
            }
            steps.push(StepRecord {
                kind: step.kind.into(),
                name: step.name.clone(),
                title: step.common.title.clone(),
                about: step.common.about.clone(),
                forfeits: findings.forfeits,
                made: findings.made,
            });
            shortfall = shortfall.or(findings.shortfall.map(|error| error.at(step.label())));
            extras.push(findings.section);
        }

        let body = StudySummary {
            name: study.name.clone(),
            claims: judge(study, &figures)?,
            figures: figures.into_iter().map(|(name, found)| (name, found.figure)).collect(),
            steps,
        };
        let settings = json!(StudySettings { quick: study.quick, rules: context.chosen_rules });
        let inputs = Inputs::from([("study".into(), study.digest.clone())]);
        let provenance = Provenance::new(STUDY, context.seed(), settings, inputs);
        let title = study.header.title.clone().unwrap_or_else(|| study.name.clone());
        Ok(Self {
            whole: Document { provenance, body },
            title,
            about: study.header.about.trim().into(),
            extras,
            shortfall,
        })
    }

    fn only(&self, is_timed: bool) -> StudySummary {
        let mut summary = self.whole.body.clone();
        summary.claims.retain(|claim| claim.is_timed == is_timed);
        summary.figures.retain(|_, figure| figure.is_timed == is_timed);
        summary
    }

    /// All that is the same in every run.
    pub fn summary(&self) -> Document<StudySummary> {
        Document { provenance: self.whole.provenance.clone(), body: self.only(false) }
    }

    pub fn store(&self, context: &Context) -> Result<()> {
        let folder = context.folder.study(&self.whole.body.name);
        let body = StudySummary { steps: Vec::new(), ..self.only(true) };
        let timings = Document { provenance: self.whole.provenance.for_format(TIMING), body };
        context.store(vec![
            Staged::holding(folder.join(SUMMARY), &self.summary().pretty())?,
            Staged::holding(folder.join(TIMINGS), &timings.pretty())?,
        ])
    }

    /// Fails if a bot forfeited most games of a tournament, or stayed below its `min_win_rate`.
    pub fn require_win_rates(&self) -> Result<()> {
        self.shortfall.clone().map_or(Ok(()), Err)
    }

    /// Fails unless every claim holds.
    pub fn require_claims(&self) -> Result<()> {
        let mut others = Vec::new();
        for judgement in &self.whole.body.claims {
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
            self.whole.body.claims.len(),
            others.concat()
        ))
    }
}
