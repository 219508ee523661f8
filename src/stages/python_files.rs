//! The Python feature files that the user has named, and the models that need them.

use std::path::Path;
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use super::Context;
use crate::error::{Error, Result, bad_input};
use crate::features::{Model, PythonFile, is_python};
use crate::input::echo;
use crate::store::digest;

/// Runs a file that the user named, unless this command has done so.
pub fn load(context: &Context, path: &Path) -> Result<PythonFile> {
    let path = context.locate(path);
    let mut loaded = context.outside.python_files.lock();
    if let Some(file) = loaded.get(&path) {
        return Ok(file.clone());
    }
    let file = PythonFile::load(&path, digest::of_bytes, |warning| context.console.warn(warning))?;
    loaded.insert(path, file.clone());
    Ok(file)
}

/// The Python files among some feature files, as one.
pub fn load_all(context: &Context, paths: &[PathBuf]) -> Result<Option<PythonFile>> {
    let files = paths.iter().filter(|path| is_python(path)).map(|path| load(context, path));
    Ok(PythonFile::joined(files.collect::<Result<_>>()?))
}

fn mismatch(named: &Path, wanted: &PythonFile) -> Error {
    bad_input!(
        "{} differs from the {} that the model was trained with, or a module that it imports \
         does. Train the model again, or name a copy of the file as it was",
        named.display(),
        echo(&wanted.file)
    )
}

/// Gives a model the functions in the file at `path`, if it was trained with just these.
pub fn supply_from(context: &Context, model: &mut Model, path: &Path) -> Result<()> {
    let Some(wanted) = model.python_file() else { return Ok(()) };
    if !is_python(path) {
        return Err(mismatch(path, wanted));
    }
    let file = load(context, path)?;
    if file != *wanted {
        return Err(mismatch(path, wanted));
    }
    model.extras.python = Some(file);
    Ok(())
}

/// Gives a model its functions from whichever file the user has named, if it needs any.
pub fn supply(context: &Context, model: &mut Model) -> Result<()> {
    let Some(wanted) = model.python_file() else { return Ok(()) };
    if load_all(context, &context.outside.feature_files)?.is_some() {
        context.outside.flags_used.feature_file.store(true, Ordering::Relaxed);
    }

    let named = context.outside.python_files.lock().clone();
    if let Some(file) = wanted.found_among(named.values()) {
        model.extras.python = Some(file);
        return Ok(());
    }
    let namesake = named.iter().find(|(_, file)| file.file == wanted.file).map(|(path, _)| path);
    let lacks_one = |name: &str| named.values().all(|file| file.file != name);
    if wanted.file.contains(" and ") && wanted.file.split(" and ").any(lacks_one) {
        return wanted.require_loaded();
    }
    match namesake.or(context.outside.feature_files.last()) {
        Some(path) => Err(mismatch(path, wanted)),
        None => wanted.require_loaded(),
    }
}
