//! `schnap run`

use std::path::Path;

use serde_json::json;

use super::output::Printer;
use crate::error::{Result, require};
use crate::input::names::unknown;
use crate::input::{limits, text};
use crate::papers::{self, SHIPPED};
use crate::report::sheet::{Sheet, row};
use crate::stages::context::Context;
use crate::study::{Agenda, Study};

const EXAMPLES: &str = "\
Finished stages are reused, so a study that was cut off goes on where it stopped.

Examples:
  schnap run features --quick
  schnap init mine.toml && schnap run mine.toml --dry-run";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = study_help())]
    pub(super) study: String,
    /// Run the study's small form
    #[arg(long)]
    pub(super) quick: bool,
    /// Check the study and print its plan, without running it
    #[arg(long)]
    pub(super) dry_run: bool,
    /// Exit with 1 unless every claim holds
    #[arg(long, conflicts_with = "dry_run")]
    pub(super) require_claims: bool,
}

fn study_help() -> String {
    let names: Vec<&str> = SHIPPED.iter().map(|(name, _)| *name).collect();
    format!("A TOML file, or one of: {}", names.join(", "))
}

/// A shipped study's name and text.
pub fn shipped(name: &str) -> Result<(&'static str, &'static str)> {
    match SHIPPED.iter().find(|(shipped, _)| shipped.eq_ignore_ascii_case(name)) {
        Some(&study) => Ok(study),
        None => Err(unknown("study", name, SHIPPED.iter().map(|(name, _)| name))),
    }
}

/// A study by its path or its name, with the context that finds the files beside it.
pub fn load(context: &Context, given: &str, quick: bool) -> Result<(Study, Context)> {
    let path = Path::new(given);
    if !path.is_file() && !given.contains(['.', '/', '\\']) {
        let (name, text) = shipped(given)?;
        let study = Study::parse(text, name, name, &papers::kinds(), quick)?;
        return Ok((study, context.clone()));
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let text = text::read(path, limits::SOURCE_BYTES)?;
    let study = Study::parse(&text, given, &name, &papers::kinds(), quick)?;
    let home = path.parent().unwrap_or(path).into();
    Ok((study, Context { home, ..context.clone() }))
}

fn print_plan(study: &Study, agenda: &Agenda, output: &Printer) -> Result<()> {
    let plan = agenda.plan();
    output.result(&json!({ "name": study.name, "stages": plan }), || {
        let rows = plan.iter().map(|stage| row![stage.kind, stage.name, stage.work]);
        Sheet::new(["stage", "name", "work"], rows).to_string()
    })
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        let (study, context) = load(context, &self.study, self.quick)?;
        require!(
            study.has_claims() || !self.require_claims,
            "{} has no claim to require; add a [[claim]], or drop --require-claims",
            self.study
        );
        let agenda = Agenda::new(&study, &context)?;
        if self.dry_run {
            return print_plan(&study, &agenda, output);
        }

        let finished = agenda.run()?;
        let report = finished.store(&context)?;
        output.result(&finished.summary, || {
            format!("{}\nReport: {}\n", finished.plain(), report.display())
        })?;
        finished.require_win_rates()?;
        if self.require_claims {
            finished.require_claims()?;
        }
        Ok(())
    }
}
