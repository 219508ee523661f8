//! From the text of an `exec:` command to a program, and the files that it names.

use std::path::{Path, PathBuf};

use super::code::BotFiles;
use super::imports;
use super::process::Program;
use crate::bots::Resources;
use crate::error::{Result, require};

/// Programs that run the first file that they are given. A version may follow the name.
const INTERPRETERS: [&str; 8] = ["python", "pypy", "sh", "bash", "node", "ruby", "perl", "lua"];

/// The file that the system runs for a program's bare name.
fn on_the_path(program: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders).map(|folder| folder.join(program)).find(|file| file.is_file())
}

/// The files that a command names, be it as a word, as `-m MODULE`, or inside `sh -c '…'`.
pub fn files_of(program: &Program) -> BotFiles {
    let mut files = BotFiles::new();
    if program.path.contains('/') {
        files.add_code(program.path.as_ref());
    } else if let Some(installed) = on_the_path(&program.path) {
        files.add_program(installed);
    }

    let name = program.path.rsplit('/').next().unwrap_or_default();
    let mut awaits_script =
        INTERPRETERS.contains(&name.trim_end_matches(|c: char| !c.is_alphabetic()));
    let mut previous = "";
    for word in &program.arguments {
        let file = Path::new(word);
        let mut named = Vec::new();
        if previous == "-m" {
            named = imports::python_files(&format!("{word}.__main__"), Path::new("."));
        } else if previous == "-c" {
            named = imports::named_in(word, Path::new("."));
        } else if awaits_script && file.is_file() {
            named.push(file.to_owned());
        } else {
            files.add(file);
        }
        for file in &named {
            files.add_code(file);
        }
        awaits_script &= word.starts_with('-');
        previous = word;
    }
    files
}

pub fn program(command: &str, resources: &dyn Resources) -> Result<Program> {
    let mut words = if resources.locate(command).is_file() {
        vec![command.into()]
    } else {
        shlex::split(command).unwrap_or_default()
    };
    require!(!words.is_empty(), "the command is empty or has an unclosed quote; correct it");

    for word in &mut words {
        let file = resources.locate(word);
        if file.is_file() {
            resources.depends_on(&file);
            // Without a slash, the system would look for a program on the PATH instead.
            if file != Path::new(word) || !word.contains('/') {
                *word = Path::new(".").join(file).to_string_lossy().into();
            }
        }
    }

    Ok(Program { path: words.remove(0), arguments: words })
}
