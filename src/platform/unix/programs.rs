//! Naming and finding programs on Linux and macOS.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// Where Python is within a virtual environment.
pub const PYTHON_IN_ENVIRONMENT: &[&str] = &["bin/python"];

/// The Python to run when there is no virtual environment.
pub fn default_python() -> String {
    "python3".into()
}

/// What to run for the first word of a command. The system finds it by itself.
pub fn resolve(program: &str) -> String {
    program.into()
}

/// The file that the system runs for a program's bare name.
pub fn on_the_path(program: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders).map(|folder| folder.join(program)).find(|file| file.is_file())
}

/// Whether a file without an extension can be run.
pub fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|about| about.is_file() && about.permissions().mode() & 0o111 != 0)
}

/// The words of a command, as a shell would split it. Absent if a quote is left open.
pub fn split(command: &str) -> Option<Vec<String>> {
    shlex::split(command)
}

/// The text as one word of a command that the user can paste into a shell.
pub fn quote(text: &str) -> Option<String> {
    Some(shlex::try_quote(text).ok()?.into())
}
