//! Runs a study's stages, and writes its summary and its report.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::claims::{self, Judgement};
pub use super::schedule::Schedule;
use super::{Figure, Findings};
use crate::error::Result;
use crate::report::page::{Page, Section};
use crate::stages::context::Context;
use crate::store::document::{Document, Inputs, Provenance, STUDY, TIMING};
use crate::store::staged::Staged;

pub const SUMMARY: &str = "summary.json";

#[derive(Default, Serialize, Deserialize)]
pub struct Summary {
    pub name: String,
    pub claims: Vec<Judgement>,
    pub figures: BTreeMap<String, Figure>,
}

pub struct Finished {
    pub summary: Document<Summary>,
    /// The claims and figures that depend on a clock.
    pub timings: Document<Summary>,
    pub page: Page,
}

impl Schedule<'_> {
    pub fn run(mut self) -> Result<Finished> {
        let study = self.study();
        self.context.folder.require_writable()?;
        let _claim = self.context.folder.claim("study", &study.name)?;
        let (mut sections, mut figures) = (BTreeMap::new(), BTreeMap::new());
        for (done, index) in self.order.clone().into_iter().enumerate() {
            let entry = &study.entries[index];
            self.context.console.note(format_args!(
                "[{}/{}] {} {}: {}",
                done + 1,
                self.order.len(),
                entry.kind,
                entry.name,
                self.outlines[index].work
            ));
            let mut section = Section::new(
                &entry.name,
                entry
                    .common
                    .title
                    .clone()
                    .unwrap_or_else(|| format!("{} {}", entry.kind, entry.name)),
            );
            entry.common.about.iter().for_each(|about| section.text(about));
            let (mut findings, mut job) =
                (Findings { section, figures: Vec::new(), file: None }, self.job(entry));
            job.context.console = job.context.console.without_notes();
            self.placed(entry, entry.stage.run(&job, &mut findings))?;
            figures.extend(
                findings
                    .figures
                    .into_iter()
                    .map(|(name, figure)| (format!("{}/{name}", entry.name), figure)),
            );
            sections.insert(index, findings.section);
            self.cast
                .entry(entry.name.clone())
                .and_modify(|member| (member.file, member.is_done) = (findings.file, true));
        }

        let judged = |(index, claim): (usize, &claims::Claim)| {
            claim
                .judge(&figures)
                .map_err(|error| error.at(study.source.place(&format!("claim.{index}"))))
        };
        let judgements = study.claims.iter().enumerate().map(judged).collect::<Result<Vec<_>>>()?;
        let mut verdicts = Section::new("study", "Claims");
        verdicts.table(
            "claims",
            "A claim is undecided while the 95% interval lies on both sides of it.",
            claims::sheet(&judgements),
        );
        let size =
            if study.quick { " This is the quick form, too small to decide much." } else { "" };
        let page = Page {
            title: study.header.title.clone().unwrap_or_else(|| study.name.clone()),
            about: format!("{} Seed {}.{size}", study.header.about.trim(), self.context.seed()),
            sections: (!judgements.is_empty())
                .then_some(verdicts)
                .into_iter()
                .chain(sections.into_values())
                .collect(),
        };

        let settings = json!({ "quick": study.quick, "rules": self.context.chosen_rules });
        let provenance = Provenance::new(
            STUDY,
            self.context.seed(),
            settings,
            Inputs::from([("study".into(), study.digest.clone())]),
        );
        let part = |timed: bool| Summary {
            name: study.name.clone(),
            claims: judgements.iter().filter(|one| one.is_timed == timed).cloned().collect(),
            figures: figures
                .iter()
                .filter(|(_, one)| one.is_timed == timed)
                .map(|(name, one)| (name.clone(), *one))
                .collect(),
        };
        let timings = Document { provenance: provenance.for_format(TIMING), body: part(true) };
        Ok(Finished { summary: Document { provenance, body: part(false) }, timings, page })
    }
}

impl Finished {
    /// Writes the summary and the report, and returns the report's place.
    pub fn store(&self, context: &Context) -> Result<PathBuf> {
        let folder = context.folder.study(&self.summary.body.name);
        let report = folder.join("report.html");
        let mut files = self.page.files(&report);
        let documents = [(SUMMARY, &self.summary), ("timings.json", &self.timings)];
        let documents = documents
            .map(|(name, document)| Staged::holding(folder.join(name), &document.pretty()));
        context.store(documents.into_iter().chain(files.next()).collect::<Result<_>>()?)?;
        context.store_each(files).map(|()| report)
    }

    /// The claims for a terminal, or the stages' tables if there is no claim.
    pub fn plain(&self) -> String {
        let claims: Vec<&Judgement> =
            self.summary.body.claims.iter().chain(&self.timings.body.claims).collect();
        let shown = |one: &&Judgement| {
            let paper = if one.paper.is_empty() {
                String::new()
            } else {
                format!("paper: {}; ", one.paper)
            };
            format!("{:<13}  {}\n{:13}    {paper}ours: {}\n", one.verdict, one.claim, "", one.ours)
        };
        let tables = self
            .page
            .sections
            .iter()
            .filter(|_| claims.is_empty())
            .map(|section| format!("{}\n\n{}\n", section.title, section.plain()));
        let forfeits = self.summary.body.figures.iter().filter_map(|(name, count)| {
            Some(format!(
                "WARNING: {count} deals were forfeited in the tournament `{}`; the report says by whom.\n\n",
                name.strip_suffix("/forfeits")?
            ))
        });
        format!(
            "{}\n\n{}",
            self.page.title,
            forfeits.chain(claims.iter().map(shown)).chain(tables).collect::<String>()
        )
    }
}
