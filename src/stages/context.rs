//! What all stages share: the folder, the seed, the threads and the console.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::console::Console;
use crate::error::Result;
use crate::game::Rules;
use crate::store::document::{Document, DocumentKind, Provenance};
use crate::store::folder::Folder;
use crate::store::staged::Staged;

#[derive(Clone)]
pub struct Context {
    pub folder: Folder,
    /// The seed that the user chose, if any.
    pub chosen_seed: Option<u64>,
    pub threads: usize,
    /// The rules that the user chose, if any.
    pub chosen_rules: Option<Rules>,
    /// Whether finished artifacts may be reused.
    pub reuse: bool,
    pub console: Console,
    /// The seconds that an outside bot may take for a move.
    pub move_time: f64,
    pub python: Option<String>,
    /// Where a relative path is looked for before the working folder: beside the study that names it.
    pub home: PathBuf,
    /// Names that stand for a model elsewhere; `None` for one that is yet to be trained.
    pub aliases: BTreeMap<String, Option<PathBuf>>,
}

impl Context {
    /// One thread, the default folder and no notes.
    pub fn plain() -> Self {
        Self {
            folder: Folder(Folder::DEFAULT.into()),
            chosen_seed: None,
            threads: 1,
            chosen_rules: None,
            reuse: true,
            console: Console::new(true),
            move_time: crate::bots::DEFAULT_MOVE_TIME,
            python: None,
            home: PathBuf::new(),
            aliases: BTreeMap::new(),
        }
    }

    pub fn seed(&self) -> u64 {
        self.chosen_seed.unwrap_or(crate::random::DEFAULT_SEED)
    }

    /// The file that a user means by a path.
    pub fn locate(&self, path: impl AsRef<Path>) -> PathBuf {
        Some(self.home.join(&path))
            .filter(|beside| beside.exists())
            .unwrap_or_else(|| path.as_ref().into())
    }

    /// The same context with these rules, unless the user chose some.
    pub fn preferring(&self, rules: Option<Rules>) -> Self {
        Self { chosen_rules: self.chosen_rules.or(rules), ..self.clone() }
    }
    pub fn rules(&self) -> Rules {
        self.chosen_rules.unwrap_or_default()
    }

    /// The context for one of several jobs that run side by side, with its share of the threads.
    pub fn for_one_of(&self, jobs: usize, seed: u64) -> Self {
        Self {
            chosen_seed: Some(seed),
            threads: (self.threads / jobs.max(1)).max(1),
            ..self.clone()
        }
    }

    /// The body of a stored document that was made in exactly the wanted way.
    pub fn reusable<T: DeserializeOwned>(
        &self,
        path: &Path,
        format: DocumentKind,
        wanted: &Provenance,
    ) -> Option<T> {
        self.reuse.then(|| Document::reusable(path, format, wanted)).flatten()
    }

    /// Stores an artifact with its companions, and says where a replaced one went.
    pub fn store(&self, files: Vec<Staged>) -> Result<()> {
        self.folder.replace(files).map(|backup| self.tell_of_backup(backup))
    }

    /// Stores files that each stand alone, with one note for all that they replace.
    pub fn store_each(&self, files: impl Iterator<Item = Result<Staged>>) -> Result<()> {
        let backups =
            files.map(|file| self.folder.replace(vec![file?])).collect::<Result<Vec<_>>>()?;
        if let count @ 1.. = backups.iter().flatten().count() {
            self.console.note(format_args!(
                "{count} replaced files are kept as backups in {}",
                self.folder.0.join("backups").display()
            ));
        }
        Ok(())
    }

    /// Says so if the user chose other rules than those that an input has.
    pub fn note_other_rules(&self, input: &str, rules: Rules) {
        if self.chosen_rules.is_some_and(|chosen| chosen != rules) {
            self.console.note(format_args!("--rules has no effect: {input} has {rules} rules"));
        }
    }

    pub fn tell_of_backup(&self, backup: Option<PathBuf>) {
        if let Some(backup) = backup {
            self.console.note(format_args!(
                "the result that this one replaces is kept as a backup in {}",
                backup.display()
            ));
        }
    }
}
