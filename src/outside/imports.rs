//! Finds the user's own files that a script imports or runs, by reading its text.
//!
//! This finds the usual helper module, which an `exec:` bot seldom declares. It cannot find a file
//! whose name the script works out while it runs.

use std::path::{Path, PathBuf};

use super::is_code;
use crate::input::{limits, text};

/// The runs of letters, digits and the `extra` characters in a line.
fn words<'a>(line: &'a str, extra: &'a str) -> impl Iterator<Item = &'a str> {
    line.split(move |c: char| !c.is_alphanumeric() && !extra.contains(c))
        .filter(|word| !word.is_empty())
}

/// The dotted names that a line of Python may import.
pub fn python_modules(line: &str) -> Vec<String> {
    let names = |text: &str| words(text, "_.").map(String::from).collect::<Vec<_>>();
    if let Some(rest) = line.strip_prefix("from ")
        && let Some((package, members)) = rest.split_once(" import ")
    {
        let package = package.trim();
        let dot = if package.ends_with('.') { "" } else { "." };
        let members = names(members).into_iter().map(|member| format!("{package}{dot}{member}"));
        return members.chain([package.to_owned()]).collect();
    }
    if let Some(rest) = line.strip_prefix("import ") {
        return rest.split(',').filter_map(|item| names(item).into_iter().next()).collect();
    }
    for call in ["import_module(", "__import__("] {
        if let Some((_, arguments)) = line.split_once(call) {
            return names(arguments).into_iter().take(1).collect();
        }
    }
    Vec::new()
}

/// The files that importing a module from this folder would run.
pub fn python_files(module: &str, folder: &Path) -> Vec<PathBuf> {
    // One dot in front means this folder, and each further dot goes one up.
    let name = module.trim_start_matches('.');
    let dots = module.len() - name.len();
    let mut path = folder.ancestors().nth(dots.saturating_sub(1)).unwrap_or(folder).to_owned();

    let mut files = Vec::new();
    for step in words(name, "_") {
        path.push(step);
        files.extend([path.with_extension("py"), path.join("__init__.py")]);
    }
    files.retain(|file| file.is_file());
    files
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

/// What a file imports or runs from its own folder, or from `home`, where the bot's main file is.
pub fn of_file(file: &Path, home: &Path) -> Vec<PathBuf> {
    let Ok(text) = text::read(file, limits::SOURCE_BYTES) else { return Vec::new() };
    let is_python = file.extension().is_some_and(|extension| extension == "py");
    let folder = file.parent().unwrap_or(home);

    let mut files = Vec::new();
    for line in text.lines() {
        let line = line.split(" #").next().unwrap_or(line).trim();
        if line.starts_with('#') || line.starts_with("//") {
            continue;
        }
        for module in line.split(';').flat_map(|statement| python_modules(statement.trim())) {
            files.extend(python_files(&module, folder));
            files.extend(python_files(&module, home));
        }
        if !is_python {
            files.extend(named_in(line, folder));
        }
    }
    files
}
