//! Finds the user's own files that a script in another language than Python runs, by its text.
//!
//! This finds the usual helper, which an `exec:` bot seldom declares. It cannot find a file whose
//! name the script works out while it runs.

use std::path::{Path, PathBuf};

use super::is_code;
use crate::input::{limits, text};

/// The runs of letters, digits and the `extra` characters in a line.
fn words<'a>(line: &'a str, extra: &'a str) -> impl Iterator<Item = &'a str> {
    line.split(move |c: char| !c.is_alphanumeric() && !extra.contains(c))
        .filter(|word| !word.is_empty())
}

/// The code files that a line of a script in any language names, such as `python3 bot.py`.
pub fn named_in(line: &str, folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    // A script for Windows writes its paths with backslashes.
    let as_paths = line.replace("%~dp0", "./").replace('\\', "/");
    for word in words(line, "_./-").chain(words(&as_paths, "_./-")) {
        // In "$HERE/bot.py" and the like, only the end of the path is written out.
        let end = word.rsplit('/').next().unwrap_or(word);
        if word.starts_with("./") {
            files.push(folder.join(format!("{word}.js")));
        }
        if !word.starts_with('/') && word.contains(['.', '/']) {
            files.push(folder.join(word));
        }
        if end.contains('.') {
            files.push(folder.join(end));
        }
    }
    files.retain(|file| file.is_file() && is_code(file));
    files
}

pub fn is_python(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "py")
}

/// What a file runs from its own folder.
pub fn run_by(file: &Path) -> Vec<PathBuf> {
    let Some(folder) = file.parent().filter(|_| !is_python(file)) else { return Vec::new() };
    let Ok(text) = text::read(file, limits::SOURCE_BYTES) else { return Vec::new() };

    let mut files = Vec::new();
    for line in text.lines() {
        let line = line.split(" #").next().unwrap_or(line).trim();
        if !line.starts_with('#') && !line.starts_with("//") {
            files.extend(named_in(line, folder));
        }
    }
    files
}
