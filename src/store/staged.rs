//! Files that appear whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::Xxh3;

use super::digest;
use crate::error::{Error, Result, bad_input, failed, require};

/// For a place found unwritable before the work starts.
pub fn unwritable(path: &Path, cause: &io::Error) -> Error {
    bad_input!(
        "cannot write to {}: {cause}. Choose another place with --dir or --out",
        path.display()
    )
}

/// For a write that fails along the way.
pub fn write_failed(path: &Path, cause: &io::Error) -> Error {
    failed!(
        "writing {} failed: {cause}. Free some space or choose another --dir; earlier results are untouched",
        path.display()
    )
}

pub fn parent_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The temporary files that exist now.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary files and ends the process, for an interrupt, after which no destructor runs.
pub fn abandon_all(exit_code: i32) -> ! {
    let files = unfinished();
    files.iter().for_each(|file| drop(fs::remove_file(file)));
    std::process::exit(exit_code)
}

struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        unfinished().retain(|path| *path != self.0);
    }
}

/// A file being written under a temporary name beside its destination. Dropping it removes it.
pub struct Staged {
    file: BufWriter<NamedTempFile>,
    destination: PathBuf,
    hasher: Xxh3,
    _listed: Listed,
}

impl Staged {
    /// Fails at once if the destination cannot be written.
    pub fn new(destination: impl Into<PathBuf>) -> Result<Self> {
        let destination = destination.into();
        // Renaming over a link or a device would replace that, not what it stands for.
        let destination = fs::canonicalize(&destination)
            .ok()
            .filter(|_| destination.is_symlink())
            .unwrap_or(destination);
        let is_free =
            destination.is_file() || !destination.exists() && destination.file_name().is_some();
        require!(is_free, "{} is not a regular file; name one to write to", destination.display());
        let folder = parent_of(&destination);
        let mut builder = tempfile::Builder::new();
        // Results are for sharing: let the umask decide, as for any other new file.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let file = fs::create_dir_all(folder)
            .and_then(|()| builder.prefix(".staged-").tempfile_in(folder));
        let file =
            BufWriter::with_capacity(1 << 16, file.map_err(|cause| unwritable(folder, &cause))?);
        let path = file.get_ref().path().to_owned();
        unfinished().push(path.clone());
        Ok(Self { _listed: Listed(path), file, destination, hasher: Xxh3::new() })
    }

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
        let settled = self.file.flush().and_then(|()| self.file.get_ref().as_file().sync_data());
        settled.map_err(|cause| write_failed(&self.destination, &cause))
    }

    /// Puts the file in place of whatever was there.
    pub fn commit(mut self) -> Result<()> {
        self.settle()?;
        let (file, _) = self.file.into_parts();
        file.persist(&self.destination)
            .map(drop)
            .map_err(|cause| write_failed(&self.destination, &cause.error))
    }
}
