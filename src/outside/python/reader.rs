//! Asks Python what a project's files hold. It reads them, but runs none of them.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{adapter, interpreter};
use crate::error::{Result, bad_input, require};
use crate::outside::protocol;

/// What a folder holds.
#[derive(Serialize, Deserialize)]
pub struct Findings {
    pub bots: Vec<FoundBot>,
    /// On files that may hold a bot but could not be read.
    pub notes: Vec<String>,
}

/// A bot's class, or a function that returns a bot.
#[derive(Serialize, Deserialize)]
pub struct FoundBot {
    /// With `VALUE` for each argument that the user must give.
    pub spec: String,
    pub file: String,
    pub name: String,
    pub required: Vec<Argument>,
    pub optional: Vec<Argument>,
    /// Whether it needs an object that a spec cannot give, such as another bot.
    pub needs_factory: bool,
}

/// A parameter, with its type and its default as they are written in the file.
#[derive(Serialize, Deserialize)]
pub struct Argument {
    pub name: String,
    #[serde(rename = "type")]
    pub annotation: Option<String>,
    pub default: Option<String>,
}

/// What one of the adapter's modules prints, or the cause if that fails.
fn ask<T: DeserializeOwned>(python: &str, module: &str, argument: Value) -> Result<T, String> {
    // With -I and -S, Python imports nothing from the current folder or from installed packages.
    let mut child = Command::new(python)
        .args(["-I", "-S", "-B", "-c", adapter::COMMAND])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|cause| {
            format!("{cause}. Name a Python of version 3.10 or later with --python")
        })?;
    if let Some(mut stdin) = child.stdin.take() {
        // If Python has already ended, its own message below says why.
        stdin.write_all(adapter::first_line(module, argument).as_bytes()).ok();
    }

    let output = child.wait_with_output().map_err(|cause| cause.to_string())?;
    // A `python.bat` may echo its commands first.
    let printed = String::from_utf8_lossy(&output.stdout);
    let Some(answer) = printed.lines().rfind(|line| line.starts_with('{')) else {
        let printed = String::from_utf8_lossy(&output.stderr);
        return Err(printed.lines().last().unwrap_or("it gave no answer").into());
    };
    let fields = protocol::read_reply(answer.as_bytes())?;
    serde_json::from_value(fields.into()).map_err(|cause| cause.to_string())
}

/// The bots in a folder and its subfolders, or in one file.
pub fn bots_in(folder: &Path, chosen_python: Option<String>) -> Result<Findings> {
    require!(folder.exists(), "there is no folder {}; check the path", folder.display());
    let python = interpreter::trusted_python(chosen_python);
    ask(&python, "schnap_find", json!(folder.to_string_lossy()))
        .map_err(|cause| bad_input!("{python} could not list the bots: {cause}"))
}

/// The files of some scripts and modules, with the user's files that they import.
pub fn with_helpers(
    python: &str,
    scripts: &[&PathBuf],
    modules: &[&str],
) -> Result<Vec<PathBuf>, String> {
    #[derive(Deserialize)]
    struct Helpers {
        files: Vec<PathBuf>,
    }
    let scripts: Vec<_> = scripts.iter().map(|script| script.to_string_lossy()).collect();
    let named = json!({ "scripts": scripts, "modules": modules });
    Ok(ask::<Helpers>(python, "schnap_helpers", named)?.files)
}
