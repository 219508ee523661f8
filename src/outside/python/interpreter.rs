//! Which Python runs a `py:` bot.

use std::path::Path;
use std::sync::OnceLock;

use crate::outside::Host;
use crate::platform::programs::{self, PYTHON_IN_ENVIRONMENT};

/// The Python that has imported us, if one has.
static OWN_PYTHON: OnceLock<String> = OnceLock::new();

#[cfg(feature = "python")]
pub fn set_usual(python: String) {
    OWN_PYTHON.get_or_init(|| python);
}

/// The Python of a virtual or conda environment, if this folder is one.
fn python_in(environment: &Path) -> Option<String> {
    let mut places = PYTHON_IN_ENVIRONMENT.iter().map(|place| environment.join(place));
    Some(places.find(|python| python.is_file())?.to_string_lossy().into())
}

/// The Python that the user chose. Else the one that we run in, else that of the active virtual
/// environment, else of one in the working folder, else the one on the path.
pub fn python(resources: &dyn Host) -> String {
    chosen(resources.python())
        .or_else(|| [".venv", "venv"].into_iter().find_map(|home| python_in(Path::new(home))))
        .unwrap_or_else(programs::default_python)
}

/// The same for a command that only reads. An environment that merely lies in the folder came
/// with the project, so its `python` could be any program.
pub fn trusted_python(given: Option<String>) -> String {
    chosen(given).unwrap_or_else(programs::default_python)
}

/// The Python that the user has named, is running, or has activated.
fn chosen(given: Option<String>) -> Option<String> {
    if let Some(given) = given {
        let folder = Path::new(&given);
        if !folder.is_dir() {
            return Some(programs::resolve(&given));
        }
        // If there is none, the error at the start will name the usual place.
        let usual = folder.join(PYTHON_IN_ENVIRONMENT[0]);
        return python_in(folder).or_else(|| Some(usual.to_string_lossy().into()));
    }

    if let Some(python) = OWN_PYTHON.get() {
        return Some(python.clone());
    }
    let mut active = ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(std::env::var_os);
    active.find_map(|home| python_in(Path::new(&home)))
}
