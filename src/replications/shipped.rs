//! The studies that come with the program, and running a study by its name or its file.

use std::path::Path;

use serde::Deserialize;
use serde_json::json;

use crate::error::{Result, require};
use crate::input::{limits, text, unknown};
use crate::render::{Sheet, row};
use crate::stages::Context;
use crate::study::{Agenda, Study};
use crate::views::{self, Shown};

/// Each study's name and file.
pub const SHIPPED: &[(&str, &str)] = &[
    ("starter", include_str!("../../configs/starter.toml")),
    ("features", include_str!("../../configs/features.toml")),
    ("generations", include_str!("../../configs/generations.toml")),
    ("worksheets", include_str!("../../configs/worksheets.toml")),
    ("ladder", include_str!("../../configs/ladder.toml")),
    ("methods", include_str!("../../configs/methods.toml")),
    ("euchre", include_str!("../../configs/euchre.toml")),
    ("bridge", include_str!("../../configs/bridge.toml")),
    ("draughts", include_str!("../../configs/draughts.toml")),
    ("regression", include_str!("../../configs/regression.toml")),
];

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
        let study = Study::parse(text, name, name, &super::kinds(), quick)?;
        return Ok((study, context.clone()));
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let text = text::read(path, limits::SOURCE_BYTES)?;
    let study = Study::parse(&text, given, &name, &super::kinds(), quick)?;
    let home = path.parent().unwrap_or(path).into();
    Ok((study, Context { home, ..context.clone() }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StudyRun {
    pub study: String,
    #[serde(default)]
    pub quick: bool,
    #[serde(default)]
    pub dry_run: bool,
    #[serde(default)]
    pub require_claims: bool,
}

impl StudyRun {
    pub fn run(&self, context: &Context) -> Result<Shown> {
        let (study, context) = load(context, &self.study, self.quick)?;
        require!(
            study.has_claims() || !self.require_claims,
            "{} has no claim to require; add a [[claim]], or drop --require-claims",
            self.study
        );
        let agenda = Agenda::new(&study, &context)?;
        if self.dry_run {
            let plan = agenda.plan();
            let rows = plan.iter().map(|stage| row![stage.kind, stage.name, stage.work]);
            return Ok(Shown::new(
                json!({ "name": study.name, "stages": plan }),
                Sheet::new(["stage", "name", "work"], rows).to_string(),
            ));
        }

        let finished = agenda.run()?;
        finished.store(&context)?;
        let mut failure = finished.require_win_rates().err();
        if self.require_claims {
            failure = failure.or(finished.require_claims().err());
        }
        Ok(Shown { failure, ..views::study::show(finished, &context)? })
    }
}
