//! `schnap init`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::output::Printer;
use crate::error::{Result, require};
use crate::replications::shipped::shipped;
use crate::store::Staged;

const EXAMPLES: &str = "\
Examples:
  schnap init                          Writes starter.toml, a small study to start from
  schnap init features --out mine.toml
  schnap init mine.toml                The starter under another name
  schnap init mine.toml --github       And a workflow in which GitHub checks its figures";

const WORKFLOW: &str = include_str!("init_workflow.yml");
const WORKFLOW_PATH: &str = ".github/workflows/schnap.yml";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A study that `schnap run` knows by name
    #[arg(default_value = "starter")]
    study: String,
    /// The file to write [default: STUDY.toml]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also write a GitHub workflow that runs `schnap check`; a study that exists is kept
    #[arg(long)]
    github: bool,
}

/// The workflow that checks the study in this file.
fn workflow_for(study: &Path) -> Result<String> {
    // GitHub runs it on Linux, where only one kind of slash counts.
    let name = study.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    require!(
        !study.has_root() && !name.starts_with("../"),
        "GitHub will not find {name}; run this at the top of your repository, and name the study \
         from there"
    );
    require!(!name.contains("${{"), "GitHub would read {name} as a formula; rename the study");
    // A text in JSON is one in YAML too.
    Ok(WORKFLOW.replace("@STUDY@", &json!(name).to_string()))
}

fn write_with_workflow(study: &Path, text: &str, output: &Printer) -> Result<()> {
    require!(
        !Path::new(WORKFLOW_PATH).exists(),
        "{WORKFLOW_PATH} exists already; edit it, or delete it to get a new one"
    );
    let workflow = Staged::holding(Path::new(WORKFLOW_PATH), workflow_for(study)?.as_bytes())?;
    let is_new = !study.exists();
    if is_new {
        Staged::holding(study, text.as_bytes())?.commit()?;
    }
    workflow.commit()?;

    let study = study.to_string_lossy();
    output.result(&json!({ "path": study, "workflow": WORKFLOW_PATH }), || {
        let verb = if is_new { "Wrote" } else { "Kept" };
        format!(
            "{verb} {study}, and wrote {WORKFLOW_PATH}. Next:\n\
             1. Accept the figures: schnap check {study} --update\n\
             2. Set SCHNAP_SOURCE, as the workflow explains.\n\
             3. Commit both files and the accepted summary.json.\n"
        )
    })
}

impl Args {
    pub fn run(self, output: &Printer) -> Result<()> {
        let is_file_name = self.out.is_none() && Path::new(&self.study).extension().is_some();
        let (name, text) = shipped(if is_file_name { "starter" } else { &self.study })?;
        let path = match self.out {
            Some(out) => out,
            None if is_file_name => self.study.into(),
            None => format!("{name}.toml").into(),
        };
        if self.github {
            return write_with_workflow(&path, text, output);
        }
        require!(!path.exists(), "{} exists already; name another file with --out", path.display());
        Staged::holding(&path, text.as_bytes())?.commit()?;

        let path = path.to_string_lossy();
        output.result(&json!({ "path": path }), || {
            format!("Wrote {path}. Edit it, then: schnap run {path}\n")
        })
    }
}
