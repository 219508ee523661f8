//! Locks, by which runs that share a folder keep out of each other's way.
//!
//! Some network file systems have no locks. Runs go on without them there, since refusing to work
//! would be worse. On Windows a lock also keeps out readers, so only empty files are ever locked.

use std::collections::VecDeque;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::PathBuf;

use parking_lot::Mutex;

use super::Folder;
use super::staged::unwritable;
use crate::error::{Result, failed};

/// The lock that is held while an artifact is replaced.
const REPLACING: &str = "replacing";

/// A process holds only the datasets that it used last, since each takes an open file.
const MOST_HELD_DATASETS: usize = 32;

const MOST_SAVED_GAMES: u32 = 1_000_000;

/// Held while a name is in use. The system releases it when the process ends, however it ends.
pub struct Lock {
    _file: File,
}

impl Folder {
    fn lock_path(&self, name: &str) -> PathBuf {
        self.0.join(".locks").join(name)
    }

    fn lock_file(&self, name: &str) -> Result<File> {
        let failure = |cause| unwritable(&self.0, &cause);
        fs::create_dir_all(self.0.join(".locks")).map_err(failure)?;
        File::options()
            .create(true)
            .read(true)
            .append(true)
            .open(self.lock_path(name))
            .map_err(failure)
    }

    /// Claims a name, or gives `None` if another run has it.
    fn try_claim(&self, kind: &str, name: &str) -> Result<Option<Lock>> {
        let file = self.lock_file(&format!("{kind}-{name}"))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Ok(None),
            _ => Ok(Some(Lock { _file: file })),
        }
    }

    /// Claims a name for a whole run, or fails if another run has it.
    pub fn claim(&self, kind: &str, name: &str) -> Result<Lock> {
        self.try_claim(kind, name)?.ok_or_else(|| {
            failed!(
                "another run is writing {kind} `{name}` in {}; \
                 wait for it, or use another --name or --dir",
                self.0.display()
            )
        })
    }

    /// Claims a name in order to remove its files. Without locks, any name may be a live run's.
    pub(super) fn claim_if_surely_free(&self, kind: &str, name: &str) -> Result<Option<Lock>> {
        let file = self.lock_file(&format!("{kind}-{name}"))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Lock { _file: file })),
            Err(_) => Ok(None),
        }
    }

    /// Whether `claim_if_surely_free` would succeed. Asking writes nothing.
    pub(super) fn is_surely_free(&self, kind: &str, name: &str) -> bool {
        let path = self.lock_path(&format!("{kind}-{name}"));
        match File::options().read(true).append(true).open(path) {
            Ok(file) => file.try_lock().is_ok(),
            Err(cause) => cause.kind() == ErrorKind::NotFound,
        }
    }

    /// Keeps `schnap clean` away from a dataset while this process lives. Other runs may use it.
    pub(super) fn hold_dataset(&self, file_name: &str) {
        static HELD: Mutex<VecDeque<Lock>> = Mutex::new(VecDeque::new());

        // A folder that cannot be written cannot be cleaned either.
        let Ok(file) = self.lock_file(&format!("dataset-{file_name}")) else { return };
        file.lock_shared().ok();

        let mut held = HELD.lock();
        if held.len() == MOST_HELD_DATASETS {
            held.pop_front();
        }
        held.push_back(Lock { _file: file });
    }

    /// Keeps other runs out for the moment of a replacement.
    pub(super) fn exclusive(&self) -> Result<Lock> {
        let file = self.lock_file(REPLACING)?;
        file.lock().ok();
        Ok(Lock { _file: file })
    }

    /// A free file for a person's game, claimed while it is played.
    pub fn next_game(&self) -> Result<(PathBuf, Lock)> {
        for number in 1..MOST_SAVED_GAMES {
            let path = self.0.join("games").join(format!("{number}.jsonl"));
            if !path.exists()
                && let Some(claim) = self.try_claim("game", &number.to_string())?
            {
                return Ok((path, claim));
            }
        }
        Err(failed!("{} has no room for another game; use --out", self.0.display()))
    }
}
