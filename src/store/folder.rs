//! The working folder: where each kind of artifact lives, and replacing one without losing it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::digest;
use super::staged::{Staged, parent_of, unwritable, write_failed};
use crate::error::{Result, failed, require};
use crate::input::limits;
use crate::input::names::echo;

/// Refuses a name that could not be a file's, or would lead out of the folder.
pub fn check_name(name: &str) -> Result<&str> {
    let is_safe = !name.starts_with('.')
        && !name.contains(['/', '\\', '"'])
        && !name.contains(char::is_control);
    require!(
        is_safe && (1..=limits::NAME_BYTES).contains(&name.len()) && name.trim() == name,
        "`{}` cannot be a name. Use 1 to {} characters, without slashes, quotes or a dot in front",
        echo(name),
        limits::NAME_BYTES
    );
    Ok(name)
}

/// A short, plain name for any text.
pub fn slug(text: &str) -> String {
    let words: Vec<&str> = text
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    let joined = words.join("-");
    match joined.len() {
        1..=60 => joined,
        _ => format!(
            "{}{}",
            &joined[..joined.len().min(50)],
            &digest::of_bytes(text.as_bytes())[..8]
        ),
    }
}

#[derive(Clone, Debug)]
pub struct Folder(pub PathBuf);

/// Held while a name is in use. The system releases it when the process ends, however that happens.
pub struct Lock(#[allow(dead_code, reason = "only its lifetime matters")] File);

impl Folder {
    pub const DEFAULT: &str = "results/local";

    pub fn dataset(&self, file_name: &str) -> PathBuf {
        self.0.join("datasets").join(file_name)
    }

    pub fn ranking(&self, name: &str) -> PathBuf {
        self.0.join("rankings").join(format!("{name}.json"))
    }

    pub fn model(&self, name: &str) -> PathBuf {
        self.0.join("models").join(format!("{name}.json"))
    }

    pub fn curve(&self, model: &str) -> PathBuf {
        self.0.join("curves").join(format!("{model}.csv"))
    }

    /// Times differ from run to run, so they live apart from the artifacts that must repeat.
    pub fn timing(&self, kind: &str, name: &str) -> PathBuf {
        self.0.join("timings").join(kind).join(format!("{name}.json"))
    }

    pub fn tournament(&self, name: &str) -> PathBuf {
        self.0.join("tournaments").join(name)
    }

    pub fn checkpoint(&self, name: &str) -> PathBuf {
        self.0.join("checkpoints").join(format!("{name}.json"))
    }

    /// Where the shards of a tournament or a dataset gather.
    pub fn shards(&self, name: &str) -> PathBuf {
        self.0.join("shards").join(name)
    }

    pub fn iteration(&self, name: &str) -> PathBuf {
        self.0.join("iterations").join(format!("{name}.json"))
    }

    pub fn study(&self, name: &str) -> PathBuf {
        self.0.join("studies").join(name)
    }

    /// The names of the stored artifacts of a kind, in order, given what follows the name in their paths.
    pub fn names(&self, kind: &str, ending: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.join(kind)).into_iter().flatten().flatten();
        let name = |entry: fs::DirEntry| {
            Some(entry.file_name().to_str()?.strip_suffix(ending)?.to_owned())
        };
        let mut names: Vec<String> =
            entries.filter_map(name).filter(|name| check_name(name).is_ok()).collect();
        names.sort();
        names
    }

    pub fn models(&self) -> Vec<String> {
        self.names("models", ".json")
    }

    /// Fails unless files can be made in the folder.
    pub fn require_writable(&self) -> Result<()> {
        Staged::new(self.0.join("probe")).map(drop)
    }

    fn lock_file(&self, name: &str) -> Result<File> {
        let locks = self.0.join(".locks");
        let opened = fs::create_dir_all(&locks)
            .and_then(|()| File::options().create(true).append(true).open(locks.join(name)));
        opened.map_err(|cause| unwritable(&self.0, &cause))
    }

    /// Claims a name for a whole run, or fails if another run has it.
    pub fn claim(&self, kind: &str, name: &str) -> Result<Lock> {
        let file = self.lock_file(&format!("{kind}-{name}"))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(failed!(
                "another run is writing {kind} `{name}` in {}; wait for it, or use another --name or --dir",
                self.0.display()
            )),
            // Some network file systems have no locks; refusing to work there would be worse.
            _ => Ok(Lock(file)),
        }
    }

    /// A free file for a person's game, claimed while it is played.
    pub fn next_game(&self) -> Result<(PathBuf, Lock)> {
        self.lock_file("replacing")?;
        let free = |number: u64| {
            let path = Some(self.0.join("games").join(format!("{number}.jsonl")))
                .filter(|path| !path.exists())?;
            Some((path, self.claim("game", &number.to_string()).ok()?))
        };
        (1..1_000_000)
            .find_map(free)
            .ok_or_else(|| failed!("{} has no room for another game; use --out", self.0.display()))
    }

    /// Keeps other runs out for the moment of a replacement.
    fn exclusive(&self) -> Result<Lock> {
        let file = self.lock_file("replacing")?;
        file.lock().ok();
        Ok(Lock(file))
    }

    /// A free place in `backups` for what is at `path`.
    fn backup_place(&self, path: &Path) -> Result<PathBuf> {
        let kind = parent_of(path).strip_prefix(&self.0).unwrap_or(Path::new("elsewhere"));
        let kind: PathBuf = kind.iter().filter(|part| *part != "..").collect();
        let place = |number: u64| {
            self.0
                .join("backups")
                .join(number.to_string())
                .join(&kind)
                .join(path.file_name().unwrap_or_default())
        };
        let free = (1..).map(place).find(|place| !place.exists()).unwrap_or_default();
        fs::create_dir_all(parent_of(&free)).map_err(|cause| write_failed(&free, &cause))?;
        Ok(free)
    }

    /// Puts an artifact and its companions in place. If that replaces a different artifact, the old files are kept,
    /// and the place of the first is returned.
    pub fn replace(&self, mut files: Vec<Staged>) -> Result<Option<PathBuf>> {
        files.iter_mut().try_for_each(Staged::settle)?;
        let _lock = self.exclusive()?;
        let differs = |file: &Staged| {
            file.destination().exists()
                && digest::of_file(file.destination()).ok() != Some(file.digest())
        };
        let mut backups = Vec::new();
        if files.first().is_some_and(differs) {
            for old in files.iter().map(Staged::destination).filter(|old| old.exists()) {
                let place = self.backup_place(old)?;
                let kept = fs::hard_link(old, &place).or_else(|_| fs::copy(old, &place).map(drop));
                kept.map_err(|cause| write_failed(&place, &cause))?;
                backups.push(place);
            }
        }
        files.into_iter().rev().try_for_each(Staged::commit)?;
        Ok(backups.into_iter().next())
    }

    /// Moves a folder out of the way, and returns its new place.
    pub fn set_aside(&self, folder: &Path) -> Result<PathBuf> {
        let _lock = self.exclusive()?;
        let backup = self.backup_place(folder)?;
        fs::rename(folder, &backup).map_err(|cause| write_failed(&backup, &cause)).map(|()| backup)
    }

    /// Moves a finished folder into place. An old one is kept, and its place returned, unless `is_redundant`.
    pub fn replace_folder(
        &self,
        finished: &Path,
        destination: &Path,
        is_redundant: bool,
    ) -> Result<Option<PathBuf>> {
        let _lock = self.exclusive()?;
        let backup = destination.exists().then(|| self.backup_place(destination)).transpose()?;
        if let Some(backup) = &backup {
            fs::rename(destination, backup).map_err(|cause| write_failed(backup, &cause))?;
        }
        fs::rename(finished, destination).map_err(|cause| write_failed(destination, &cause))?;
        let Some(redundant) = backup.as_ref().filter(|_| is_redundant) else { return Ok(backup) };
        fs::remove_dir_all(redundant).ok();
        redundant.ancestors().skip(1).take(3).for_each(|empty| drop(fs::remove_dir(empty)));
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_cannot_leave_the_folder() {
        for name in ["", "..", "../x", "/etc/x", "a/b", "a\\b", ".hidden", "a\nb", &"x".repeat(200)]
        {
            assert!(check_name(name).is_err(), "{name}");
        }
        for text in ["../..", "", "é", "ml:../x", &"long ".repeat(99)] {
            assert!(check_name(&slug(text)).is_ok(), "{text}");
        }
    }

    #[test]
    fn each_different_version_of_a_file_is_kept() {
        let home = tempfile::tempdir().unwrap();
        let folder = Folder(home.path().into());
        let write = |text: &str| {
            folder
                .replace(vec![Staged::holding(folder.model("m"), text.as_bytes()).unwrap()])
                .unwrap()
        };
        let backups = ["one", "one", "two", "three"]
            .map(write)
            .map(|place| place.map(|place| fs::read_to_string(place).unwrap()));
        assert_eq!(backups, [None, None, Some("one".into()), Some("two".into())]);
        assert_eq!(folder.models(), ["m"]);
    }
}
