//! `schnap run`

use std::path::Path;

use serde_json::json;

use super::output::Output;
use crate::error::Result;
use crate::input::names::unknown;
use crate::input::{limits, text};
use crate::papers::{self, SHIPPED};
use crate::report::sheet::{Sheet, row};
use crate::stages::context::Context;
use crate::study::Study;
use crate::study::run::Schedule;

const EXAMPLES: &str = "\
Finished stages are reused, so a study that was cut off goes on where it stopped.

Examples:
  schnap run features --quick
  schnap init mine.toml && schnap run mine.toml --dry-run";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = format!("A TOML file, or one of: {}", SHIPPED.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")))]
    study: String,
    /// Run the study's small form
    #[arg(long)]
    quick: bool,
    /// Check the study and print its plan, without running it
    #[arg(long)]
    dry_run: bool,
    /// Go on where an earlier run stopped, as it does unless --fresh is given
    #[arg(long, conflicts_with = "fresh")]
    resume: bool,
}

/// A shipped study's name and text.
pub fn shipped(name: &str) -> Result<(&'static str, &'static str)> {
    let found = SHIPPED.iter().find(|(shipped, _)| shipped.eq_ignore_ascii_case(name));
    found.copied().ok_or_else(|| unknown("study", name, SHIPPED.iter().map(|(name, _)| name)))
}

/// A study by its path or its name, with the context that finds the files beside it.
pub fn load(context: &Context, given: &str, quick: bool) -> Result<(Study, Context)> {
    let path = Path::new(given);
    if !path.is_file() && !given.contains(['.', '/']) {
        let (name, text) = shipped(given)?;
        return Ok((Study::parse(text, name, name, &papers::kinds(), quick)?, context.clone()));
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let study = Study::parse(
        &text::read(path, limits::SOURCE_BYTES)?,
        given,
        &name,
        &papers::kinds(),
        quick,
    )?;
    Ok((study, Context { home: path.parent().unwrap_or(path).into(), ..context.clone() }))
}

impl Args {
    pub fn run(self, context: &Context, output: &Output) -> Result<()> {
        let (study, context) = load(context, &self.study, self.quick)?;
        let schedule = Schedule::new(&study, &context)?;
        if self.dry_run {
            let plan = schedule.plan();
            let stages: Vec<_> = plan
                .iter()
                .map(|[kind, name, work]| json!({ "kind": kind, "name": name, "work": work }))
                .collect();
            return output.result(&json!({ "name": study.name, "stages": stages }), || {
                Sheet::new(
                    ["stage", "name", "work"],
                    plan.iter().map(|&[kind, name, work]| row![kind, name, work]),
                )
                .to_string()
            });
        }
        let finished = schedule.run()?;
        let report = finished.store(&context)?;
        output.result(&finished.summary, || {
            format!("{}\nReport: {}\n", finished.plain(), report.display())
        })
    }
}
