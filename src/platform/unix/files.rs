//! Files on Linux and macOS.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustix::io::Errno;

/// Why a file cannot have this name here, if it cannot.
pub fn fault_of_name(_name: &str) -> Option<&'static str> {
    None
}

/// The absolute path, with links followed.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

/// Renames a file or a folder. A file at the destination is replaced in one step.
pub fn rename(path: &Path, destination: &Path) -> io::Result<()> {
    fs::rename(path, destination)
}

/// Whether an error may mean that another program has the file open. Here that hinders nothing.
pub fn is_held_open(_cause: &io::Error) -> bool {
    false
}

/// Makes `open_if_unused` fail for as long as this file stays open.
pub fn mark_as_used(file: &File) {
    // Where the file system has no locks, `open_if_unused` always fails.
    file.lock().ok();
}

/// Opens a file unless a live process has marked it. It can be removed while it is open.
pub fn open_if_unused(path: &Path) -> Option<File> {
    let file = File::options().write(true).open(path).ok()?;
    file.try_lock().ok()?;
    Some(file)
}

/// When a file was last written, or put in its place by a move or a copy.
pub fn last_change(path: &Path) -> Option<SystemTime> {
    let about = path.metadata().ok()?;
    let age = Duration::new(about.ctime().max(0) as u64, about.ctime_nsec() as u32);
    SystemTime::UNIX_EPOCH.checked_add(age)
}

/// Whether an error of `File::sync_data` means "I do not do that" and not "the data is lost".
pub fn is_refusal_to_sync(cause: &io::Error) -> bool {
    const REFUSALS: [Errno; 7] = [
        Errno::INVAL,
        Errno::NOTSUP,
        Errno::OPNOTSUPP,
        Errno::NOSYS,
        Errno::NOTTY,
        Errno::PERM,
        Errno::ACCESS,
    ];
    Errno::from_io_error(cause).is_some_and(|errno| REFUSALS.contains(&errno))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_to_sync_is_told_from_lost_data() {
        for errno in [Errno::INVAL, Errno::NOTSUP, Errno::NOSYS] {
            assert!(is_refusal_to_sync(&errno.into()), "{errno}");
        }
        for errno in [Errno::NOSPC, Errno::IO, Errno::DQUOT, Errno::ROFS] {
            assert!(!is_refusal_to_sync(&errno.into()), "{errno}");
        }

        // A pipe refuses as some file systems do.
        let (_reader, writer) = io::pipe().unwrap();
        let pipe = File::from(std::os::fd::OwnedFd::from(writer));
        assert!(is_refusal_to_sync(&pipe.sync_data().unwrap_err()));
    }
}
