//! Checks a whole study, finds the order of its steps, and runs them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::config::NamedStep;
use super::job::Maker;
use super::step::Need;
use super::toml_file::joined;
use super::{Findings, Finished, Job, Outline, Study};
use crate::error::{Result, bad_input, require};
use crate::game::Rules;
use crate::input::unknown;
use crate::stages::{Console, Context};
use crate::store::{Folder, StudyNames, check_name};

pub struct Agenda<'a> {
    study: &'a Study,
    /// With the study's own folder and seed.
    context: Context,
    /// The rules on the command line, which override the file's.
    forced_rules: Option<Rules>,
    makers: BTreeMap<String, Maker>,
    /// One for each of the study's steps, as are the outlines.
    consoles: Vec<Console>,
    outlines: Vec<Outline>,
    /// Places in the study's steps.
    order: Vec<usize>,
}

/// One line of `--dry-run`.
#[derive(Serialize)]
pub struct PlannedStep<'a> {
    pub kind: &'a str,
    pub name: &'a str,
    pub work: &'a str,
}

/// Whether a figure's name fits one that a step promised, in which `*` stands for any text.
fn fits(promised: &str, name: &str) -> bool {
    let promised = promised.to_lowercase();
    let name = name.to_lowercase();
    match promised.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => promised == name,
    }
}

impl<'a> Agenda<'a> {
    /// Finds every fault that can be found before any work.
    pub fn new(study: &'a Study, outer: &Context) -> Result<Self> {
        let names = StudyNames {
            models: BTreeMap::new(),
            products: BTreeMap::new(),
            outer: outer.folder.clone(),
        };
        let context = Context {
            folder: outer.folder.of_study(&study.name, study.quick),
            chosen_seed: outer.chosen_seed.or(study.header.seed),
            study: Some(names),
            ..outer.preferring(study.header.rules)
        };
        let mut agenda = Self {
            study,
            context,
            forced_rules: outer.chosen_rules,
            makers: BTreeMap::new(),
            consoles: study
                .steps
                .iter()
                .map(|step| outer.console.for_stage(step.label()))
                .collect(),
            outlines: Vec::new(),
            order: Vec::new(),
        };

        agenda.find_makers()?;
        let mut written = BTreeSet::new();
        for index in 0..study.steps.len() {
            let outline = agenda.with_job(index, |named, job| {
                for (key, reason) in &named.retired {
                    job.warn_of_unused(key, reason);
                }
                let outline = named.step.outline(job)?;
                for output in &outline.writes {
                    let is_free = written.insert(output.to_lowercase());
                    require!(is_free, "another stage writes {output} too; rename one");
                }
                Ok(outline)
            })?;
            agenda.outlines.push(outline);
        }
        for index in 0..study.steps.len() {
            agenda.put_in_order(index, &mut Vec::new())?;
        }
        agenda.check_claims()?;
        Ok(agenda)
    }

    /// Makes the run reuse nothing, and leave the study's own folder alone.
    pub fn work_afresh_in(&mut self, scratch: Folder) {
        self.context.folder = scratch;
        self.context.reuse = false;
    }

    /// Does something with one step, and gives any error its line in the file.
    fn with_job<T>(
        &self,
        index: usize,
        work: impl FnOnce(&NamedStep, &Job) -> Result<T>,
    ) -> Result<T> {
        let named = &self.study.steps[index];
        let context = Context {
            chosen_rules: self.forced_rules.or(named.common.rules).or(self.context.chosen_rules),
            console: self.consoles[index].clone(),
            ..self.context.clone()
        };
        let job = Job::new(&named.name, named.path(), context, self.study, &self.makers);
        work(named, &job).map_err(|error| job.placed(error))
    }

    fn find_makers(&mut self) -> Result<()> {
        let mut taken = BTreeSet::new();
        for (index, named) in self.study.steps.iter().enumerate() {
            let makes = self.with_job(index, |named, job| {
                let makes = named.step.makes(job)?;
                for model in &makes.models {
                    let name = check_name(&model.name)?;
                    let is_free = taken.insert(name.to_lowercase());
                    require!(is_free, "another stage trains a model `{name}`; rename one");
                }
                Ok(makes)
            })?;
            self.makers.insert(named.name.clone(), Maker { makes, is_done: false, file: None });
        }
        Ok(())
    }

    /// Adds a step to the order after all that it needs. `waiting` holds those that wait for it.
    fn put_in_order(&mut self, index: usize, waiting: &mut Vec<usize>) -> Result<()> {
        if self.order.contains(&index) {
            return Ok(());
        }
        let steps = &self.study.steps;
        waiting.push(index);
        for Need { key, step } in self.outlines[index].after.clone() {
            let needed = steps.iter().position(|other| other.name == step);
            let needed = needed.expect("a need names a step of the study");
            if let Some(start) = waiting.iter().position(|&other| other == needed) {
                let mut cycle: Vec<&str> =
                    waiting[start..].iter().map(|&other| steps[other].name.as_str()).collect();
                cycle.push(&step);
                return Err(bad_input!(
                    "{}: the stages form a cycle: {}. Give `{key}` something that comes earlier",
                    self.study.file.place(&joined(&steps[index].path(), key)),
                    cycle.join(" needs ")
                ));
            }
            self.put_in_order(needed, waiting)?;
        }
        waiting.pop();
        self.order.push(index);
        Ok(())
    }

    fn check_claims(&self) -> Result<()> {
        let mut promised = Vec::new();
        for (named, outline) in self.study.steps.iter().zip(&self.outlines) {
            for figure in &outline.figures {
                promised.push(format!("{}/{figure}", named.name));
            }
        }

        for (index, claim) in self.study.claims.iter().enumerate() {
            let place = |key: &str| self.study.file.place(&format!("claim.{index}.{key}"));
            claim.validate().map_err(|error| error.at(place("")))?;
            if claim.has_idle_margin() {
                self.context.console.warn(format_args!(
                    "`within` ({}) has no effect: it goes with `near`",
                    place("within")
                ));
            }
            for (key, name) in claim.figures() {
                if !promised.iter().any(|promised| fits(promised, name)) {
                    return Err(unknown("figure", name, &promised).at(place(key)));
                }
            }
        }
        Ok(())
    }

    /// The steps in the order of running.
    pub fn plan(&self) -> Vec<PlannedStep<'_>> {
        let mut plan = Vec::new();
        for &index in &self.order {
            let named = &self.study.steps[index];
            let work = &self.outlines[index].work;
            plan.push(PlannedStep { kind: named.kind, name: &named.name, work });
        }
        plan
    }

    fn run_step(&self, index: usize) -> Result<Findings> {
        let named = &self.study.steps[index];
        let mut findings = Findings::default();
        self.with_job(index, |named, job| named.step.run(job, &mut findings))?;

        // Whoever reads only the report must hear what the console was told.
        let log = self.consoles[index].log();
        for warning in &log.warnings {
            findings.section.text(format!("Warning: {warning}"));
        }
        for note in &log.notes {
            findings.section.text(format!("Note: {note}"));
        }

        let mut reused = Vec::new();
        for (kind, &count) in &log.reused {
            reused.push(format!("{count} {kind}{}", if count == 1 { "" } else { "s" }));
        }
        if !reused.is_empty() {
            self.context.console.progress(format_args!(
                "{}: reused {} from an earlier run",
                named.label(),
                reused.join(" and ")
            ));
        }
        Ok(findings)
    }

    pub fn run(mut self) -> Result<Finished> {
        let study = self.study;
        self.context.folder.require_writable()?;
        let _claim = self.context.folder.claim("study", &study.name)?;

        let mut by_place_in_file = BTreeMap::new();
        for (done, &index) in self.order.iter().enumerate() {
            let named = &study.steps[index];
            self.context.console.progress(format_args!(
                "[{}/{}] {}: {}",
                done + 1,
                self.order.len(),
                named.label(),
                self.outlines[index].work
            ));
            let findings = self.run_step(index)?;
            if let Some(maker) = self.makers.get_mut(&named.name) {
                maker.is_done = true;
                maker.file.clone_from(&findings.file);
            }
            by_place_in_file.insert(index, findings);
        }
        Finished::new(study, &self.context, by_place_in_file.into_values().collect())
    }
}
