//! Temporary files, and getting rid of them however a run ends.
//!
//! A run removes its own when it fails or is interrupted. A killed run cannot, so later runs do it.
//! To tell the two apart, a run marks each of its files as used, which ends when the run dies.

use parking_lot::{Mutex, MutexGuard};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::walk;
use crate::platform::files;

const PREFIX: &str = ".staged-";
const RANDOM_CHARACTERS: usize = 6;

/// What this process knows of temporary files.
struct Register {
    /// Its own files that exist now.
    open: Vec<PathBuf>,
    /// The folders that it has cleared of the files of dead runs.
    swept: BTreeSet<PathBuf>,
}

fn register() -> MutexGuard<'static, Register> {
    static REGISTER: Mutex<Register> =
        Mutex::new(Register { open: Vec::new(), swept: BTreeSet::new() });
    REGISTER.lock()
}

/// Removes this process's temporary files and ends it. This is for an interrupt, after which
/// nothing is dropped.
pub fn abandon_all(exit_code: i32) -> ! {
    // The register stays locked, so that no other thread can start a new file.
    let register = register();
    for path in &register.open {
        fs::remove_file(path).ok();
    }
    std::process::exit(exit_code)
}

/// A path's place in the register, which it leaves when this is dropped.
struct Registration(PathBuf);

impl Drop for Registration {
    fn drop(&mut self) {
        register().open.retain(|path| *path != self.0);
    }
}

/// A hidden file that is removed when it is dropped.
pub struct Temporary {
    file: NamedTempFile,
    _registration: Registration,
}

impl Temporary {
    /// Makes a file in `folder`. The first call for a folder removes what killed runs left in it.
    pub fn create_in(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let is_first = register().swept.insert(folder.to_owned());
        if is_first {
            remove_abandoned(walk::files_in(folder));
        }

        let mut register = register();
        let file = create_marked(folder)?;
        let path = file.path().to_owned();
        register.open.push(path.clone());
        Ok(Self { file, _registration: Registration(path) })
    }

    pub fn as_file(&self) -> &File {
        self.file.as_file()
    }

    /// Keeps the file, under a new name.
    pub fn rename(mut self, destination: &Path) -> io::Result<()> {
        files::rename(self.file.path(), destination)?;
        self.file.disable_cleanup(true);
        Ok(())
    }
}

impl Write for Temporary {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

fn create_marked(folder: &Path) -> io::Result<NamedTempFile> {
    loop {
        let file = tempfile::Builder::new()
            .prefix(PREFIX)
            .rand_bytes(RANDOM_CHARACTERS)
            // Results are for sharing, so they get the permissions of any other new file.
            .make_in(folder, |path| File::create_new(path))?;
        files::mark_as_used(file.as_file());
        // Another run may have removed the file in the moment before it was marked.
        if file.path().try_exists()? {
            return Ok(file);
        }
    }
}

/// Whether a file has the name of one of our temporary files.
pub fn is_temporary(path: &Path) -> bool {
    walk::name_of(path).strip_prefix(PREFIX).is_some_and(|rest| {
        rest.len() == RANDOM_CHARACTERS && rest.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

/// Locks a temporary file if the run that made it is dead. Keep the lock while removing the file.
pub fn lock_if_abandoned(path: &Path) -> Option<File> {
    // On some network file systems, a process is not kept out by its own locks.
    if register().open.iter().any(|own| own.file_name() == path.file_name()) {
        return None;
    }
    files::open_if_unused(path)
}

/// Removes those of the files that are temporary files of dead runs.
pub fn remove_abandoned(paths: Vec<PathBuf>) {
    for path in paths {
        if is_temporary(&path)
            && let Some(_lock) = lock_if_abandoned(&path)
        {
            // A file that cannot be removed is no reason to stop this run.
            fs::remove_file(&path).ok();
        }
    }
}

/// Does work that Ctrl-C must not cut off halfway. It must make no temporary file.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _register = register();
    work()
}
