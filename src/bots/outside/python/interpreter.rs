//! Which Python runs a `py:` bot.

use std::path::{Path, PathBuf};

use crate::bots::Resources;

/// The Python that the user chose. Else that of the active virtual environment, else of one in the
/// working folder, else the one on the path.
pub fn python(resources: &dyn Resources) -> String {
    if let Some(given) = resources.python() {
        return if Path::new(&given).is_dir() { format!("{given}/bin/python") } else { given };
    }
    let active = ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(std::env::var_os);
    for home in active.map(PathBuf::from).chain([".venv", "venv"].map(PathBuf::from)) {
        let python = home.join("bin/python");
        if python.is_file() {
            return python.to_string_lossy().into();
        }
    }
    "python3".into()
}
