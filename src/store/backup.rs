//! Replacing an artifact without losing it: the old one goes to `backups/NUMBER/`.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{Folder, Staged, digest, parent_of, receipt, walk, write_failed};
use crate::error::Result;
use crate::platform::files;

/// Whether committing the file would replace one with other contents.
fn replaces_another(file: &Staged) -> bool {
    let old = file.destination();
    old.exists() && digest::of_file(old).ok() != Some(file.digest())
}

/// A rename that also takes a file to another disk.
pub(super) fn move_to(path: &Path, place: &Path) -> io::Result<()> {
    match files::rename(path, place) {
        Err(cause) if cause.kind() == ErrorKind::CrossesDevices && path.is_file() => {
            fs::copy(path, place)?;
            fs::remove_file(path)
        }
        outcome => outcome,
    }
}

impl Folder {
    pub fn backups(&self) -> PathBuf {
        self.0.join("backups")
    }

    /// Lets `schnap clean --backups` remove a file that is in the backups.
    pub(super) fn note_as_ours(&self, file: &Path) {
        if let Some(numbered) =
            file.ancestors().find(|above| above.parent() == Some(&self.backups()))
        {
            receipt::note(numbered, file);
        }
    }

    /// The same for the folder of a tournament or a shard, but not for what the user put into it.
    fn note_run_as_ours(&self, folder: &Path) {
        let mut files = receipt::proven_files(folder);
        // An unfinished run has no receipt yet, and is in a hidden folder.
        if walk::name_of(folder).ends_with(".partial") {
            files.extend(receipt::FILES_OF_A_RUN.map(|name| folder.join(name)));
        }
        for file in files {
            self.note_as_ours(&file);
        }
    }

    /// A free place in the backups for what is at `path`.
    fn backup_place(&self, path: &Path) -> Result<PathBuf> {
        let inside = parent_of(path).strip_prefix(&self.0).unwrap_or(Path::new("elsewhere"));
        let mut tail: PathBuf = inside.iter().filter(|part| *part != "..").collect();
        tail.push(path.file_name().unwrap_or_default());

        let mut places =
            (1_u64..).map(|number| self.backups().join(number.to_string()).join(&tail));
        let free = places.find(|place| !place.exists()).unwrap_or_default();
        fs::create_dir_all(parent_of(&free)).map_err(|cause| write_failed(&free, &cause))?;
        Ok(free)
    }

    pub(super) fn copy_to_backups(&self, file: &Path) -> Result<PathBuf> {
        let place = self.backup_place(file)?;
        // A second name for the file costs no time and no space, but not every disk allows one.
        if fs::hard_link(file, &place).is_err() {
            fs::copy(file, &place).map_err(|cause| write_failed(&place, &cause))?;
        }
        Ok(place)
    }

    fn move_to_backups(&self, path: &Path) -> Result<PathBuf> {
        let place = self.backup_place(path)?;
        move_to(path, &place).map_err(|cause| write_failed(path, &cause))?;
        Ok(place)
    }

    /// Puts an artifact (the first file) and its companions in place. If that replaces a different
    /// artifact, the old files are kept, and the place of the first is returned.
    pub fn replace(&self, mut files: Vec<Staged>) -> Result<Option<PathBuf>> {
        for file in &mut files {
            file.settle()?;
        }

        let _lock = self.exclusive()?;
        let mut backups = Vec::new();
        if files.first().is_some_and(replaces_another) {
            for file in &files {
                if file.destination().exists() {
                    let backup = self.copy_to_backups(file.destination())?;
                    if receipt::is_stamped(file.destination()) {
                        self.note_as_ours(&backup);
                    }
                    backups.push(backup);
                }
            }
        }

        // The artifact comes last, so that whoever finds it finds its companions too.
        for file in files.into_iter().rev() {
            file.commit()?;
        }
        Ok(backups.into_iter().next())
    }

    /// Moves the folder of a run to the backups, and returns its new place.
    pub fn set_aside(&self, path: &Path) -> Result<PathBuf> {
        let _lock = self.exclusive()?;
        let place = self.move_to_backups(path)?;
        self.note_run_as_ours(&place);
        Ok(place)
    }

    /// Moves a finished folder into place. An old one is kept, and its place returned, unless
    /// `is_redundant` says that the new one holds all of it.
    pub fn replace_folder(
        &self,
        finished: &Path,
        destination: &Path,
        is_redundant: bool,
    ) -> Result<Option<PathBuf>> {
        let _lock = self.exclusive()?;
        let mut backup = None;
        if destination.exists() {
            backup = Some(self.move_to_backups(destination)?);
        }
        if let Err(cause) = files::rename(finished, destination) {
            if let Some(backup) = &backup {
                files::rename(backup, destination).ok();
            }
            return Err(write_failed(destination, &cause));
        }

        if is_redundant && let Some(redundant) = backup.take() {
            fs::remove_dir_all(&redundant).ok();
            // These calls remove only the folders that are now empty.
            for above in redundant.ancestors().skip(1).take(3) {
                fs::remove_dir(above).ok();
            }
        }
        if let Some(backup) = &backup {
            self.note_run_as_ours(backup);
        }
        Ok(backup)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_different_version_of_a_file_is_kept() {
        let home = tempfile::tempdir().unwrap();
        let folder = Folder(home.path().into());
        let backup_after = |text: &str| {
            let file = Staged::holding(folder.model("m"), text.as_bytes()).unwrap();
            let backup = folder.replace(vec![file]).unwrap();
            backup.map(|place| fs::read_to_string(place).unwrap())
        };

        assert_eq!(backup_after("one"), None);
        assert_eq!(backup_after("one"), None);
        assert_eq!(backup_after("two").as_deref(), Some("one"));
        assert_eq!(backup_after("three").as_deref(), Some("two"));
        assert_eq!(folder.models(), ["m"]);
    }
}
