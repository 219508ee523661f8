//! `schnap init`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::output::Printer;
use super::run::shipped;
use crate::error::{Result, require};
use crate::store::staged::Staged;

const EXAMPLES: &str = "\
Examples:
  schnap init                          Writes starter.toml, a small study to start from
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
    pub fn run(self, output: &Printer) -> Result<()> {
        let is_file_name = self.out.is_none() && Path::new(&self.study).extension().is_some();
        let (name, text) = shipped(if is_file_name { "starter" } else { &self.study })?;
        let path = match self.out {
            Some(out) => out,
            None if is_file_name => self.study.into(),
            None => format!("{name}.toml").into(),
        };
        require!(!path.exists(), "{} exists already; name another file with --out", path.display());
        Staged::holding(&path, text.as_bytes())?.commit()?;

        let path = path.to_string_lossy();
        output.result(&json!({ "path": path }), || {
            format!("Wrote {path}. Edit it, then: schnap run {path}\n")
        })
    }
}
