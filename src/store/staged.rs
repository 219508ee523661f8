//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use rustix::io::Errno;
use xxhash_rust::xxh3::Xxh3;

use super::digest;
use super::temporary::Temporary;
use crate::error::{Error, Result, bad_input, failed, require};

/// The error for a place that is found unwritable before the work starts.
pub fn unwritable(path: &Path, cause: &io::Error) -> Error {
    bad_input!(
        "cannot write to {}: {cause}. Choose another place with --dir or --out",
        path.display()
    )
}

/// The error for a write that fails along the way.
pub fn write_failed(path: &Path, cause: &io::Error) -> Error {
    failed!(
        "writing {} failed: {cause}. Free some space or choose another --dir; \
         earlier results are untouched",
        path.display()
    )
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
        Err(cause) if is_refusal(&cause) => Ok(()),
        outcome => outcome,
    }
}

/// Whether an error of `sync` means "I do not do that" and not "the data is lost".
fn is_refusal(cause: &io::Error) -> bool {
    const REFUSALS: [Errno; 7] = [
        Errno::INVAL,
        Errno::NOTSUP,
        Errno::OPNOTSUPP,
        Errno::NOSYS,
        Errno::NOTTY,
        Errno::PERM,
        Errno::ACCESS,
    ];
    cause.kind() == ErrorKind::Unsupported
        || Errno::from_io_error(cause).is_some_and(|errno| REFUSALS.contains(&errno))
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
        // Renaming over a link would replace the link, not the file that it points to.
        if destination.is_symlink()
            && let Ok(target) = fs::canonicalize(&destination)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_to_sync_is_no_error_but_lost_data_is() {
        for errno in [Errno::INVAL, Errno::NOTSUP, Errno::NOSYS] {
            assert!(is_refusal(&errno.into()), "{errno}");
        }
        for errno in [Errno::NOSPC, Errno::IO, Errno::DQUOT, Errno::ROFS] {
            assert!(!is_refusal(&errno.into()), "{errno}");
        }

        // A pipe refuses as such a file system does.
        let (_reader, writer) = io::pipe().unwrap();
        let pipe = File::from(std::os::fd::OwnedFd::from(writer));
        assert!(pipe.sync_data().is_err());
        assert!(sync(&pipe).is_ok());
    }
}
