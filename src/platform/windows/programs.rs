//! Naming and finding programs on Windows.

use std::path::{Path, PathBuf};
use std::process::Command;

/// Where Python is within a virtual environment: venv's place, conda's, and that of MSYS2.
pub const PYTHON_IN_ENVIRONMENT: &[&str] =
    &[r"Scripts\python.exe", "python.exe", r"bin\python.exe"];

const PROGRAM_ENDINGS: [&str; 4] = [".exe", ".com", ".bat", ".cmd"];

/// Every file on the PATH that a program's bare name could mean, the first choice first.
fn candidates(program: &str) -> Vec<PathBuf> {
    let has_ending = PROGRAM_ENDINGS.iter().any(|ending| program.to_lowercase().ends_with(ending));
    let endings: &[&str] = if has_ending { &[""] } else { &PROGRAM_ENDINGS };

    let mut files = Vec::new();
    for folder in std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()) {
        for ending in endings {
            files.push(folder.join(format!("{program}{ending}")));
        }
    }
    files.retain(|file| file.is_file());
    files
}

/// Windows comes with a `python.exe` that only advertises the Microsoft Store. The Store's real
/// Python takes the same place, so only running it tells them apart.
fn is_dummy(python: &Path) -> bool {
    python.parent().is_some_and(|folder| folder.ends_with("WindowsApps"))
        && !Command::new(python).arg("--version").output().is_ok_and(|run| run.status.success())
}

/// The Python to run when there is no virtual environment.
pub fn default_python() -> String {
    for name in ["python", "python3", "py"] {
        if let Some(python) = candidates(name).into_iter().find(|python| !is_dummy(python)) {
            return python.to_string_lossy().into();
        }
    }
    "python".into()
}

/// What to run for the first word of a command.
pub fn resolve(program: &str) -> String {
    // Few installations have a `python3`, and no virtual environment has one.
    if program == "python" || program == "python3" {
        return default_python();
    }
    // By itself the system would look only for an `.exe`.
    if !program.contains(['/', '\\'])
        && let Some(file) = on_the_path(program)
    {
        return file.to_string_lossy().into();
    }
    program.into()
}

/// The file that the system runs for a program's bare name.
pub fn on_the_path(program: &str) -> Option<PathBuf> {
    candidates(program).into_iter().next()
}

/// Whether a file without an extension can be run.
pub fn is_executable(_file: &Path) -> bool {
    false
}

/// The words of a command. Absent if a quote is left open.
///
/// Backslashes are kept. Single quotes hold a word together, but one inside a word, as in
/// `C:\Users\O'Neill`, is a letter.
pub fn split(command: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut is_quoted = false;
    for character in command.chars() {
        let may_open = word.as_ref().is_none_or(|word| word.ends_with('='));
        if character == '\'' && (is_quoted || may_open) {
            is_quoted = !is_quoted;
            word.get_or_insert_default();
        } else if character.is_whitespace() && !is_quoted {
            words.extend(word.take());
        } else {
            word.get_or_insert_default().push(character);
        }
    }
    words.extend(word);
    if is_quoted { None } else { Some(with_whole_paths(&words)) }
}

/// Joins words that together are the full path of a file, as in `C:\Program Files\bot.exe`. The
/// double quotes that people put around such a path seldom get past the shell.
fn with_whole_paths(mut words: &[String]) -> Vec<String> {
    let mut joined = Vec::new();
    while let Some(first) = words.first() {
        let mut count = 1;
        if Path::new(first).is_absolute() {
            let is_file = |count: &usize| Path::new(&words[..*count].join(" ")).is_file();
            count = (1..=words.len()).find(is_file).unwrap_or(1);
        }
        joined.push(words[..count].join(" "));
        words = &words[count..];
    }
    joined
}

/// The text as one word of a command that the user can paste into cmd or PowerShell.
pub fn quote(text: &str) -> Option<String> {
    let is_plain = |character: char| character.is_alphanumeric() || r"\/:._-+".contains(character);
    if text.contains(char::is_control) {
        None
    } else if !text.is_empty() && text.chars().all(is_plain) {
        Some(text.into())
    } else {
        Some(format!("\"{}\"", text.replace('"', "\"\"")))
    }
}
