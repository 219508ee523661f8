//! `schnap init`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::output::Output;
use super::run::shipped;
use crate::error::{Result, require};
use crate::store::staged::Staged;

const EXAMPLES: &str = "\
Examples:
  schnap init                          Writes starter.toml, a small study that shows every kind of key
  schnap init features --out mine.toml
  schnap init mine.toml                The starter under another name";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A study that `schnap run` knows by name
    #[arg(default_value = "starter")]
    study: String,
    /// The file to write [default: STUDY.toml]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self, output: &Output) -> Result<()> {
        let given_file = Some(Path::new(&self.study))
            .filter(|path| self.out.is_none() && path.extension().is_some());
        let (name, text) = shipped(if given_file.is_some() { "starter" } else { &self.study })?;
        let path = self
            .out
            .clone()
            .or(given_file.map(Path::to_owned))
            .unwrap_or_else(|| format!("{name}.toml").into());
        require!(!path.exists(), "{} exists already; name another file with --out", path.display());
        Staged::holding(&path, text.as_bytes())?.commit()?;
        let path = path.to_string_lossy();
        output.result(&json!({ "path": path }), || {
            format!("Wrote {path}. Edit it, then: schnap run {path}\n")
        })
    }
}
