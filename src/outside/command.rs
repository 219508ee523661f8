//! From the text of an `exec:` command to a program, and the files that it names.

use std::path::PathBuf;
use std::path::{Path, is_separator};

use super::code::BotFiles;
use super::process::Program;
use super::python::reader;
use super::{Host, scripts};
use crate::error::{Result, require};
use crate::platform::programs;

/// Programs that run the first file that they are given.
const INTERPRETERS: [&str; 9] =
    ["python", "py", "pypy", "sh", "bash", "node", "ruby", "perl", "lua"];

/// A version may follow an interpreter's name, as in `python3.12`.
fn is_interpreter(program: &str) -> bool {
    let name = program.rsplit(is_separator).next().unwrap_or_default().to_lowercase();
    let name = name.trim_end_matches(".exe").trim_end_matches(|c: char| !c.is_alphabetic());
    INTERPRETERS.contains(&name)
}

/// The files that a command names, be it as a word, as `-m MODULE`, or inside `sh -c '…'`.
pub fn files_of(program: &Program, resources: &dyn Host) -> BotFiles {
    let mut files = BotFiles::new();
    let mut awaits_script = is_interpreter(&program.path);
    if !program.path.contains(is_separator) {
        if let Some(installed) = programs::on_the_path(&program.path) {
            files.add_program(installed);
        }
    } else if awaits_script && Path::new(&program.path).is_absolute() {
        files.add_program(program.path.clone().into());
    } else {
        files.add_code(program.path.as_ref());
    }

    let mut modules = Vec::new();
    let mut previous = "";
    for word in &program.arguments {
        let file = Path::new(word);
        let mut named = Vec::new();
        if previous == "-m" {
            modules.push(word.as_str());
        } else if previous == "-c" {
            named = scripts::named_in(word, Path::new("."));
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

    let scripts: Vec<&PathBuf> = files.python_files().collect();
    if !scripts.is_empty() || !modules.is_empty() {
        let name = Path::new(&program.path).file_name().unwrap_or_default().to_string_lossy();
        let python =
            if name.starts_with("py") { program.path.clone() } else { programs::default_python() };
        match reader::with_helpers(&python, &scripts, &modules) {
            Ok(helpers) => helpers.iter().for_each(|helper| files.add_code(helper)),
            Err(error) => resources
                .warn(format!("an edit of what the bot imports would go unnoticed: {error}")),
        }
    }
    files
}

pub fn program(command: &str, resources: &dyn Host) -> Result<Program> {
    let mut words = if resources.locate(command).is_file() {
        vec![command.into()]
    } else {
        programs::split(command).unwrap_or_default()
    };
    require!(!words.is_empty(), "the command is empty or has an unclosed quote; correct it");

    for word in &mut words {
        let file = resources.locate(word);
        if file.is_file() {
            resources.depends_on(&file);
            // Without a slash, the system would look for a program on the PATH instead.
            if file != Path::new(word) || !word.contains(is_separator) {
                *word = Path::new(".").join(file).to_string_lossy().into();
            }
        }
    }

    let path = programs::resolve(&words.remove(0));
    Ok(Program { path, arguments: words, ..Program::default() })
}
