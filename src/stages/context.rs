//! What all stages share: the folder, the seed, the rules, the threads and the console.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::Console;
use super::outside_settings::OutsideSettings;
use crate::error::Result;
use crate::game::Rules;
use crate::random::{DEFAULT_SEED, repeat_seed};
use crate::store::{
    Document, DocumentKind, Finder, Folder, ModelPlace, Provenance, Staged, StudyNames,
};

#[derive(Clone)]
pub struct Context {
    pub folder: Folder,
    /// The seed that the user chose, if any.
    pub chosen_seed: Option<u64>,
    /// Which repeat of an experiment this is. Each has a seed of its own.
    pub repeat: Option<usize>,
    pub threads: usize,
    /// The rules that the user chose, if any.
    pub chosen_rules: Option<Rules>,
    /// Whether finished artifacts may be reused.
    pub reuse: bool,
    pub console: Console,
    pub outside: OutsideSettings,
    /// Where a relative path is looked for before the current folder: beside the study's file.
    pub home: PathBuf,

    /// Present for a stage that runs in a study.
    pub study: Option<StudyNames>,
}

impl Context {
    /// One thread, the default folder and no notes.
    pub fn plain() -> Self {
        Self {
            folder: Folder(Folder::DEFAULT.into()),
            chosen_seed: None,
            repeat: None,
            threads: 1,
            chosen_rules: None,
            reuse: true,
            console: Console::new(true),
            outside: OutsideSettings::default(),
            home: PathBuf::new(),

            study: None,
        }
    }

    pub fn seed(&self) -> u64 {
        let seed = self.chosen_seed.unwrap_or(DEFAULT_SEED);
        match self.repeat {
            Some(repeat) => repeat_seed(seed, repeat),
            None => seed,
        }
    }

    pub fn rules(&self) -> Rules {
        self.chosen_rules.unwrap_or_default()
    }

    /// The same context with these rules, unless the user chose some.
    pub fn preferring(&self, rules: Option<Rules>) -> Self {
        Self { chosen_rules: self.chosen_rules.or(rules), ..self.clone() }
    }

    /// The same context with these rules, whichever the user chose.
    pub fn under(&self, rules: Rules) -> Self {
        Self { chosen_rules: Some(rules), ..self.clone() }
    }

    /// The context of one repeat of this context's work.
    pub fn for_repeat(&self, repeat: usize) -> Self {
        Self { chosen_seed: Some(self.seed()), repeat: Some(repeat), ..self.clone() }
    }

    /// The context of one of several jobs that run side by side, with its share of the threads.
    pub fn shared_by(&self, jobs: usize) -> Self {
        Self { threads: (self.threads / jobs.max(1)).max(1), ..self.clone() }
    }

    /// The same context, in which a model that has just been stored can play.
    pub fn with_trained(&self, model: &str) -> Self {
        let mut context = self.clone();
        if let Some(study) = &mut context.study {
            let place = ModelPlace::Stored(self.folder.model(model));
            study.models.insert(model.to_lowercase(), place);
        }
        context
    }

    /// The same context, in which outside bots tell what chose each move if that is `wanted`.
    pub fn asking_why(&self, wanted: bool) -> Self {
        let mut context = self.clone();
        context.outside.wants_whys = wanted;
        context
    }

    pub fn finder(&self) -> Finder<'_> {
        Finder {
            folder: &self.folder,
            home: &self.home,
            study: self.study.as_ref(),
            rules: self.rules(),
        }
    }

    /// The file that a user means by a path.
    pub fn locate(&self, path: impl AsRef<Path>) -> PathBuf {
        self.finder().file(path.as_ref())
    }

    /// The body of a stored document that was made in exactly the wanted way.
    pub fn reusable<T: DeserializeOwned>(
        &self,
        path: &Path,
        kind: DocumentKind,
        wanted: &Provenance,
    ) -> Option<T> {
        if self.reuse { Document::reusable(path, kind, wanted) } else { None }
    }

    /// Stores an artifact with its companions, and says where a replaced one went.
    pub fn store(&self, files: Vec<Staged>) -> Result<()> {
        // What was cut short must not pass for a result.
        crate::interrupt::check()?;
        let backup = self.folder.replace(files)?;
        self.tell_of_backup(backup);
        Ok(())
    }

    /// Says where the files went that a page or a paper has replaced.
    pub fn tell_of_backups(&self, replaced: usize) {
        if replaced > 0 {
            self.console.progress(format_args!(
                "{replaced} replaced files are kept as backups in {}",
                self.folder.backups().display()
            ));
        }
    }

    /// Warns if the user chose other rules than those that an input has, and says whether it did.
    pub fn note_other_rules(&self, input: &str, rules: Rules) -> bool {
        let are_other = self.chosen_rules.is_some_and(|chosen| chosen != rules);
        if are_other {
            self.console.warn(format_args!("--rules has no effect: {input} has {rules} rules"));
        }
        are_other
    }

    pub fn tell_of_backup(&self, backup: Option<PathBuf>) {
        if let Some(backup) = backup {
            self.console.progress(format_args!(
                "the result that this one replaces is kept as a backup in {}",
                backup.display()
            ));
        }
    }
}
