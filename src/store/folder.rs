//! The working folder, and where each kind of artifact lives in it.

use std::fs;
use std::path::PathBuf;

use super::{Staged, digest, temporary, walk};
use crate::error::{Result, bad_input, require};
use crate::input::{echo, limits};
use crate::platform::files;

/// A longer slug is cut short, and ends in a digest that keeps it apart from others.
const LONGEST_SLUG: usize = 60;
const KEPT_OF_SLUG: usize = 50;
const SLUG_DIGEST: usize = 8;

/// The length of a slug that was cut short.
pub(super) const CUT_SLUG: usize = KEPT_OF_SLUG + SLUG_DIGEST;

/// The folders that schnap writes to. Any other folder in DIR is the user's.
const OWN_FOLDERS: [&str; 17] = [
    "advice",
    "paper",
    "checkpoints",
    "curves",
    "datasets",
    "games",
    "iterations",
    "models",
    "parts",
    "plots",
    "rankings",
    "shards",
    "strengths",
    "studies",
    "tables",
    "timings",
    "tournaments",
];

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
    match files::fault_of_name(name) {
        Some(fault) => Err(bad_input!("`{}` cannot be a name: {fault}. Use another", echo(name))),
        None => Ok(name),
    }
}

/// A short, plain name for any text.
pub fn slug(text: &str) -> String {
    let words: Vec<&str> = text
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    let joined = words.join("-");
    if (1..=LONGEST_SLUG).contains(&joined.len()) && files::fault_of_name(&joined).is_none() {
        return joined;
    }

    let start = &joined[..joined.len().min(KEPT_OF_SLUG)];
    format!("{start}{}", &digest::of_bytes(text.as_bytes())[..SLUG_DIGEST])
}

/// The same, with a digest if one of the `others` would get that name too, in any letter case.
pub fn distinct_slug<'a>(text: &str, others: impl IntoIterator<Item = &'a String>) -> String {
    let plain = slug(text);
    let is_shared =
        others.into_iter().any(|other| other != text && slug(other).eq_ignore_ascii_case(&plain));
    if is_shared && plain != text.to_lowercase() {
        return format!("{plain}-{}", &digest::of_bytes(text.as_bytes())[..SLUG_DIGEST]);
    }
    plain
}

/// The folder that `--dir` names.
#[derive(Clone, Debug)]
pub struct Folder(pub PathBuf);

impl Folder {
    pub const DEFAULT: &str = "results/local";

    /// The place of a dataset that this run will use. `schnap clean` leaves it alone from now on.
    pub fn dataset(&self, file_name: &str) -> PathBuf {
        self.hold_dataset(file_name);
        self.0.join("datasets").join(file_name)
    }

    pub fn ranking(&self, name: &str) -> PathBuf {
        self.0.join("rankings").join(format!("{name}.json"))
    }

    pub fn model(&self, name: &str) -> PathBuf {
        self.0.join("models").join(format!("{name}.json"))
    }

    /// How a model did in its test games.
    pub fn strength(&self, model: &str) -> PathBuf {
        self.0.join("strengths").join(format!("{model}.json"))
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

    pub fn advice(&self, name: &str) -> PathBuf {
        self.0.join("advice").join(format!("{name}.advice"))
    }

    pub fn study(&self, name: &str) -> PathBuf {
        self.0.join("studies").join(name)
    }

    /// Where the steps of a study write. Its quick form has a place of its own.
    pub fn of_study(&self, name: &str, is_quick: bool) -> Self {
        Self(if is_quick { self.study(name).join("quick") } else { self.study(name) })
    }

    /// Where `inspect` draws a model.
    pub fn picture(&self, model: &str) -> PathBuf {
        self.0.join("plots").join(format!("model-{model}.svg"))
    }

    /// The sorted names of the artifacts in the folder `kind`, whose files end in `ending`.
    pub fn names(&self, kind: &str, ending: &str) -> Vec<String> {
        let Ok(listing) = fs::read_dir(self.0.join(kind)) else { return Vec::new() };
        let mut names = Vec::new();
        for entry in listing.flatten() {
            if let Some(name) = walk::name_of(&entry.path()).strip_suffix(ending)
                && check_name(name).is_ok()
            {
                names.push(name.to_owned());
            }
        }
        names.sort();
        names
    }

    /// A stored name that differs from `name` in letter case only. Some disks take them for one.
    pub fn case_twin(&self, kind: &str, ending: &str, name: &str) -> Option<String> {
        let lowercase = name.to_lowercase();
        let mut stored = self.names(kind, ending).into_iter();
        stored.find(|other| other != name && other.to_lowercase() == lowercase)
    }

    pub fn models(&self) -> Vec<String> {
        self.names("models", ".json")
    }

    /// Fails unless files can be made in the folder.
    pub fn require_writable(&self) -> Result<()> {
        Staged::new(self.0.join("probe"))?;
        Ok(())
    }

    /// The temporary files in all places that schnap writes to, of live runs and of dead ones.
    pub(super) fn temporary_files(&self) -> Vec<PathBuf> {
        let mut files = walk::files_in(&self.0);
        for name in OWN_FOLDERS {
            let folder = self.0.join(name);
            if walk::is_real_folder(&folder) {
                files.extend(walk::files_below(&folder));
            }
        }
        files.retain(|file| temporary::is_temporary(file));
        files
    }

    /// Removes the temporary files that killed runs left.
    pub fn sweep(&self) {
        temporary::remove_abandoned(self.temporary_files());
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
        for text in ["../..", "", "é", "ml:../x", "con", &"long ".repeat(99)] {
            assert!(check_name(&slug(text)).is_ok(), "{text}");
        }
    }

    #[test]
    fn a_twin_differs_in_letter_case_only() {
        let home = tempfile::tempdir().unwrap();
        let folder = Folder(home.path().into());
        Staged::new(folder.model("Élan")).unwrap().commit().unwrap();

        assert_eq!(folder.case_twin("models", ".json", "éLAN").as_deref(), Some("Élan"));
        assert_eq!(folder.case_twin("models", ".json", "Élan"), None);
        assert_eq!(folder.case_twin("models", ".json", "other"), None);
    }
}
