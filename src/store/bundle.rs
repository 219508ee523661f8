//! Files that belong together, as those of a page or a paper do. They replace their earlier
//! version whole or not at all.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::receipt::{self, Receipt};
use super::{Folder, Staged, backup, digest, slug, staged, temporary, walk, write_failed};
use crate::error::Result;

/// Only here are files of an earlier version looked for.
const FOLDERS: [&str; 3] = ["text", "tables", "plots"];

/// Where the new files wait until all of them are written.
const WAITING: &str = ".schnap-new";

#[derive(Default)]
pub struct Bundle {
    /// By their paths from the bundle's folder.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The names given out, in lower case, because some disks ignore case.
    taken: BTreeSet<String>,
}

/// One file that is replaced, added or removed.
struct Change {
    place: PathBuf,
    new: Option<PathBuf>,
    backup: Option<PathBuf>,
}

/// Makes the changes, or else takes back those that it has made.
fn make_all(changes: &[Change]) -> Result<()> {
    for (made, Change { place, new, .. }) in changes.iter().enumerate() {
        let outcome = match new {
            Some(new) => backup::move_to(new, place),
            None => fs::remove_file(place),
        };
        let Err(cause) = outcome else { continue };
        for Change { place, backup, .. } in &changes[..made] {
            match backup {
                Some(backup) => backup::move_to(backup, place).ok(),
                None => fs::remove_file(place).ok(),
            };
        }
        return Err(write_failed(place, &cause));
    }
    Ok(())
}

impl Bundle {
    /// A path without its ending, which no other file has: `folder/start-name`.
    pub fn free_stem(&mut self, folder: &str, start: &str, name: &str) -> String {
        let start = if start.is_empty() { String::new() } else { slug(start) + "-" };
        let wanted = format!("{folder}/{start}{}", slug(name));
        let mut stem = wanted.clone();
        let mut copy = 1;
        while !self.taken.insert(stem.to_lowercase()) {
            copy += 1;
            stem = format!("{wanted}-{copy}");
        }
        stem
    }

    pub fn add(&mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.files.insert(path.into(), bytes.into());
    }

    /// The files that only the earlier version had, unless they were edited or another page shows
    /// them.
    fn stale(&self, place: &Path, earlier: &Receipt) -> Vec<PathBuf> {
        let mut pages = walk::files_in(place);
        pages.retain(|page| is_web_page(page) && !self.files.contains_key(walk::name_of(page)));
        let pages: Vec<Vec<u8>> = pages.iter().flat_map(fs::read).collect();
        // Some disks keep the old name of a file that is replaced by one in another letter case.
        let written: BTreeSet<String> = self.files.keys().map(|name| name.to_lowercase()).collect();

        let mut files: Vec<PathBuf> =
            FOLDERS.iter().flat_map(|inner| walk::files_in(&place.join(inner))).collect();
        files.retain(|file| {
            let name = receipt::name_in(place, file);
            let is_shown = |page: &Vec<u8>| memchr::memmem::find(page, name.as_bytes()).is_some();
            !written.contains(&name.to_lowercase())
                && earlier.proves(place, file)
                && !pages.iter().any(is_shown)
        });
        files
    }

    /// Writes all files into `waiting`. Those that differ from the old ones are changes.
    fn prepare(&self, place: &Path, waiting: &Path) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for (number, (name, bytes)) in self.files.iter().enumerate() {
            let place = Staged::new(place.join(name))?.destination().to_owned();
            let new = waiting.join(number.to_string());
            let write = || {
                fs::create_dir_all(waiting)?;
                let mut file = File::create(&new)?;
                file.write_all(bytes)?;
                staged::sync(&file)
            };
            write().map_err(|cause| write_failed(&place, &cause))?;
            if !fs::read(&place).is_ok_and(|old| old == *bytes) {
                changes.push(Change { place, new: Some(new), backup: None });
            }
        }
        Ok(changes)
    }

    /// Puts the files into `place`, with a receipt that is named after `kind`. Returns how many old
    /// ones went to the backups.
    pub fn store(mut self, folder: &Folder, place: &Path, kind: &str) -> Result<usize> {
        let receipt_name = format!(".schnap-{kind}.json");
        let _lock = folder.exclusive()?;
        let earlier = Receipt::read(&place.join(&receipt_name));
        let digests =
            self.files.iter().map(|(name, bytes)| (name.clone(), digest::of_bytes(bytes)));
        self.add(&receipt_name, Receipt(digests.collect()).bytes());

        let waiting = place.join(WAITING);
        let outcome = self.prepare(place, &waiting).and_then(|mut changes| {
            changes.extend(self.stale(place, &earlier).into_iter().map(|place| Change {
                place,
                new: None,
                backup: None,
            }));
            let mut backups = 0;
            for change in changes.iter_mut().filter(|change| change.place.exists()) {
                let backup = folder.copy_to_backups(&change.place)?;
                let is_receipt = change.place.ends_with(&receipt_name);
                if is_receipt || earlier.proves(place, &change.place) {
                    folder.note_as_ours(&backup);
                }
                backups += usize::from(!is_receipt);
                change.backup = Some(backup);
            }
            temporary::uninterrupted(|| make_all(&changes))?;
            Ok(backups)
        });
        fs::remove_dir_all(waiting).ok();
        outcome
    }
}

pub fn is_web_page(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ["html", "htm"].iter().any(|web| ending.eq_ignore_ascii_case(web)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn store(home: &Path, page: &str, names: &[&str], text: &str) -> Result<usize> {
        let mut bundle = Bundle::default();
        for name in names {
            bundle.add(format!("plots/{name}"), text);
        }
        bundle.add(page, bundle.files.keys().cloned().collect::<String>());
        bundle.store(&Folder(home.into()), home, page)
    }

    #[test]
    fn only_our_unchanged_files_that_no_page_shows_go_to_the_backups() {
        let home = tempfile::tempdir().unwrap();
        let home = home.path();
        store(home, "other.html", &["shared"], "old").unwrap();
        store(home, "report.html", &["kept", "gone", "shared", "edited"], "old").unwrap();
        fs::write(home.join("plots/mine"), "the user's").unwrap();
        fs::write(home.join("plots/edited"), "the user's").unwrap();

        assert_eq!(store(home, "report.html", &["kept"], "old").unwrap(), 2);
        let left = ["edited", "kept", "mine", "shared"].map(|name| home.join("plots").join(name));
        assert_eq!(walk::files_in(&home.join("plots")), left);
        assert!(home.join("backups/1/plots/gone").exists());
    }

    #[test]
    fn a_change_that_fails_takes_the_earlier_ones_back() {
        let home = tempfile::tempdir().unwrap();
        let at = |name: &str| home.path().join(name);
        for (name, text) in [("a", "old"), ("backup", "old"), ("new", "new"), ("added", "new")] {
            fs::write(at(name), text).unwrap();
        }
        let change = |place, new, backup: Option<&str>| Change {
            place: at(place),
            new: Some(at(new)),
            backup: backup.map(at),
        };

        assert!(
            make_all(&[
                change("a", "new", Some("backup")),
                change("b", "added", None),
                change("c", "missing", None)
            ])
            .is_err()
        );
        assert_eq!(fs::read_to_string(at("a")).unwrap(), "old");
        assert!(!at("b").exists());
    }
}
