//! Lists the bots of a project. Python reads the project's files, but runs none of them.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::interpreter;
use crate::error::{Result, bad_input, require};

/// The finder's modules, each of which may import those before it.
const MODULES: [(&str, &str); 5] = [
    ("schnap_loading", include_str!("../adapter/schnap_loading.py")),
    ("schnap_script", include_str!("../adapter/schnap_script.py")),
    ("schnap_arguments", include_str!("../adapter/schnap_arguments.py")),
    ("schnap_building", include_str!("../adapter/schnap_building.py")),
    ("schnap_find", include_str!("../adapter/schnap_find.py")),
];

/// Reads the modules from stdin, since they are too long for a command line on Windows.
const BOOTSTRAP: &str = "import json, sys, types
if sys.version_info < (3, 10): sys.exit('it is older than Python 3.10')
for name, source in json.loads(sys.stdin.buffer.read()):
    module = sys.modules[name] = types.ModuleType(name)
    exec(compile(source, name, 'exec'), vars(module))
module.main(sys.argv[1])";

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

/// The bots in a folder and its subfolders, or in one file.
pub fn bots_in(folder: &Path, chosen_python: Option<String>) -> Result<Findings> {
    require!(folder.exists(), "there is no folder {}; check the path", folder.display());

    let python = interpreter::trusted_python(chosen_python);
    let unusable = |cause: String| {
        bad_input!(
            "{python} could not list the bots: {cause}. Name a Python of version 3.10 or later \
             with --python"
        )
    };
    // With -I and -S, Python imports nothing from the current folder or from installed packages.
    let mut child = Command::new(&python)
        .args(["-I", "-S", "-B", "-c", BOOTSTRAP])
        .arg(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|cause| unusable(cause.to_string()))?;
    if let Some(mut stdin) = child.stdin.take() {
        // If Python has already ended, its own message below says why.
        stdin.write_all(json!(MODULES).to_string().as_bytes()).ok();
    }

    let output = child.wait_with_output().map_err(|cause| unusable(cause.to_string()))?;
    serde_json::from_slice(&output.stdout).map_err(|_| {
        let printed = String::from_utf8_lossy(&output.stderr);
        unusable(printed.lines().last().unwrap_or("it gave no list").into())
    })
}
