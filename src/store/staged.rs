//! Files that appear whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use super::digest;
use super::temporary::Temporary;
use crate::error::{Error, Result, bad_input, failed, require};
use crate::platform::files;

/// The error for a place that is found unwritable before the work starts.
pub fn unwritable(path: &Path, cause: &io::Error) -> Error {
    bad_input!(
        "cannot write to {}: {cause}. Choose another place with --dir or --out",
        path.display()
    )
}

/// The error for a write that fails along the way.
pub fn write_failed(path: &Path, cause: &io::Error) -> Error {
    let remedy = if files::is_held_open(cause) {
        "Close any program that has it or the old one open, such as Excel, or choose another --dir"
    } else {
        "Free some space or choose another --dir"
    };
    failed!("writing {} failed: {cause}. {remedy}; earlier results are untouched", path.display())
}

/// Refuses a path with a name in it that this system does not allow.
fn check_path(path: &Path) -> Result<()> {
    for part in path.components() {
        if let Component::Normal(name) = part
            && let Some(fault) = files::fault_of_name(&name.to_string_lossy())
        {
            return Err(bad_input!("cannot write {}: {fault}; choose another", path.display()));
        }
    }
    Ok(())
}

/// The folder that holds `path`, which is `.` for a bare file name.
pub fn parent_of(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    }
}

/// Waits until a file's data is on the disk.
///
/// Some network and virtual file systems refuse to do this. They still store the data, so a refusal
/// is no error. A full or broken disk is one.
pub fn sync(file: &File) -> io::Result<()> {
    match file.sync_data() {
        Err(cause) if cause.kind() == ErrorKind::Unsupported => Ok(()),
        Err(cause) if files::is_refusal_to_sync(&cause) => Ok(()),
        outcome => outcome,
    }
}

/// A file being written under a temporary name beside its destination. Dropping it removes it.
pub struct Staged {
    file: BufWriter<Temporary>,
    destination: PathBuf,
    hasher: Xxh3,
}

impl Staged {
    /// Starts an empty file. Fails at once if the destination cannot be written.
    pub fn new(destination: impl Into<PathBuf>) -> Result<Self> {
        let mut destination: PathBuf = destination.into();
        check_path(&destination)?;

        // Renaming over a link would replace the link, not the file that it points to.
        if destination.is_symlink()
            && let Ok(target) = files::real_path(&destination)
        {
            destination = target;
        }

        let is_new = !destination.exists() && destination.file_name().is_some();
        require!(
            is_new || destination.is_file(),
            "{} is not a regular file; name one to write to",
            destination.display()
        );

        let folder = parent_of(&destination);
        let file = Temporary::create_in(folder).map_err(|cause| unwritable(folder, &cause))?;
        Ok(Self { file: BufWriter::with_capacity(1 << 16, file), destination, hasher: Xxh3::new() })
    }

    /// Starts a file with these bytes.
    pub fn holding(destination: impl Into<PathBuf>, bytes: &[u8]) -> Result<Self> {
        let mut staged = Self::new(destination)?;
        staged.write(bytes)?;
        Ok(staged)
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.hasher.update(bytes);
        self.file.write_all(bytes).map_err(|cause| write_failed(&self.destination, &cause))
    }

    pub fn destination(&self) -> &Path {
        &self.destination
    }

    /// The digest of what has been written.
    pub fn digest(&self) -> String {
        digest::finish(&self.hasher)
    }

    /// Gets everything onto the disk, so that only a rename is left to go wrong.
    pub fn settle(&mut self) -> Result<()> {
        let failure = |cause| write_failed(&self.destination, &cause);
        self.file.flush().map_err(failure)?;
        sync(self.file.get_ref().as_file()).map_err(failure)
    }

    /// Puts the file in place of whatever was there.
    pub fn commit(mut self) -> Result<()> {
        self.settle()?;
        let (file, _empty_buffer) = self.file.into_parts();
        file.rename(&self.destination).map_err(|cause| write_failed(&self.destination, &cause))
    }
}
