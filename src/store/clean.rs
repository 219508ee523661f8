//! Finds, and on request removes, what can be made again.
//!
//! Only what is proven to be schnap's own is touched, never what a live run holds, and never
//! anything behind a symbolic link.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::IgnoredAny;

use super::folder::CUT_SLUG;
use super::receipt::{self, FILES_OF_A_RUN};
use super::{
    CHECKPOINT, DATASET, DatasetMeta, Document, DocumentKind, Folder, PART, PROGRESS, Provenance,
    digest, meta_path, slug, temporary, walk,
};
use crate::error::Result;
use crate::input::Lines;

/// The sorts of things that can go.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Clutter {
    Dataset,
    TemporaryFile,
    UnfinishedRun,
    Checkpoint,
    StudyPart,
    Backup,
}

impl Clutter {
    pub fn name(self) -> &'static str {
        match self {
            Self::Dataset => "cached dataset",
            Self::TemporaryFile => "temporary file",
            Self::UnfinishedRun => "unfinished run",
            Self::Checkpoint => "checkpoint",
            Self::StudyPart => "study part",
            Self::Backup => "backup",
        }
    }
}

/// A file or a folder that can go.
#[derive(Debug)]
pub struct Removable {
    pub kind: Clutter,
    pub path: PathBuf,
    pub bytes: u64,
}

/// What a cleaning is asked to do.
#[derive(Clone, Copy)]
pub struct Cleaning {
    /// Without this, nothing is changed.
    pub remove: bool,
    pub backups: bool,
}

/// What a cleaning found.
#[derive(Debug, Default)]
pub struct Cleaned {
    /// What can go, or has gone.
    pub items: Vec<Removable>,
    /// How many things were left alone because a run is using them.
    pub in_use: usize,
    /// The size of the backups, if they were not asked for.
    pub kept_backup_bytes: u64,
    /// Each path that could not be removed, with the cause.
    pub failures: Vec<String>,
}

impl Cleaned {
    pub fn bytes(&self) -> u64 {
        self.items.iter().map(|item| item.bytes).sum()
    }
}

impl Cleaning {
    /// Goes through a working folder and the folders of its studies.
    pub fn run(self, folder: &Folder) -> Result<Cleaned> {
        let mut cleaner = Cleaner { cleaning: self, found: Cleaned::default() };
        cleaner.artifacts(folder)?;
        cleaner.studies(folder)?;
        cleaner.temporary_files(folder);
        Ok(cleaner.found)
    }
}

struct Cleaner {
    cleaning: Cleaning,
    found: Cleaned,
}

impl Cleaner {
    /// Lists a file or a folder as the `files` in it, and removes those if that was asked for.
    fn take(&mut self, kind: Clutter, path: &Path, files: &[PathBuf]) {
        let bytes = files.iter().map(|file| walk::bytes_of(file)).sum();
        if self.cleaning.remove {
            for file in files {
                if let Err(cause) = fs::remove_file(file) {
                    self.found.failures.push(format!("{}: {cause}", file.display()));
                    return;
                }
                // These calls remove only the folders that are now empty.
                for above in file.ancestors().skip(1).take_while(|above| above.starts_with(path)) {
                    fs::remove_dir(above).ok();
                }
            }
        }
        self.found.items.push(Removable { kind, path: path.to_owned(), bytes });
    }

    fn take_file(&mut self, kind: Clutter, file: &Path) {
        self.take(kind, file, &[file.to_owned()]);
    }

    /// Does some work unless a run has claimed this name. While things are being removed, the name
    /// is claimed here, so that no run can start on them.
    fn unless_claimed(
        &mut self,
        folder: &Folder,
        kind: &str,
        name: &str,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if self.cleaning.remove {
            if let Some(_claim) = folder.claim_if_surely_free(kind, name)? {
                return work(self);
            }
        } else if folder.is_surely_free(kind, name) {
            return work(self);
        }
        self.found.in_use += 1;
        Ok(())
    }

    fn artifacts(&mut self, folder: &Folder) -> Result<()> {
        self.datasets(folder)?;
        self.unfinished_runs(folder)?;
        self.checkpoints(folder)?;
        for path in files_of(folder, "parts") {
            if is_spare(folder, &path, PART) {
                self.take_file(Clutter::StudyPart, &path);
            }
        }
        self.backups(folder)
    }

    fn datasets(&mut self, folder: &Folder) -> Result<()> {
        for path in files_of(folder, "datasets") {
            let Some(original_digest) = digest_when_cached(folder, &path) else { continue };
            self.unless_claimed(folder, "dataset", walk::name_of(&path), |cleaner| {
                if digest::of_file(&path).is_ok_and(|digest| digest == original_digest) {
                    cleaner.take(Clutter::Dataset, &path, &[path.clone(), meta_path(&path)]);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn unfinished_runs(&mut self, folder: &Folder) -> Result<()> {
        for path in folders_of(folder, "tournaments") {
            if let Some(name) = unfinished_name(&path) {
                self.unfinished_run(folder, "tournament", name, &path)?;
            }
        }
        for shards in folders_of(folder, "shards") {
            for path in walk::folders_in(&shards) {
                if let Some(shard) = unfinished_name(&path) {
                    let name = format!("{}-{shard}", walk::name_of(&shards));
                    self.unfinished_run(folder, "shard", &name, &path)?;
                }
            }
        }
        Ok(())
    }

    fn unfinished_run(
        &mut self,
        folder: &Folder,
        kind: &str,
        name: &str,
        path: &Path,
    ) -> Result<()> {
        self.unless_claimed(folder, kind, name, |cleaner| {
            if is_spare_run(folder, path) {
                let mut files = walk::files_in(path);
                files.retain(|file| {
                    FILES_OF_A_RUN.contains(&walk::name_of(file)) || temporary::is_temporary(file)
                });
                cleaner.take(Clutter::UnfinishedRun, path, &files);
            }
            Ok(())
        })
    }

    fn checkpoints(&mut self, folder: &Folder) -> Result<()> {
        for path in files_of(folder, "checkpoints") {
            // The file is named MODEL-TAG.json.
            if let Some((model, _)) = walk::name_of(&path).rsplit_once('-')
                && is_spare(folder, &path, CHECKPOINT)
            {
                self.unless_claimed(folder, "self-play", model, |cleaner| {
                    cleaner.take_file(Clutter::Checkpoint, &path);
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    fn backups(&mut self, folder: &Folder) -> Result<()> {
        let will_remove = self.cleaning.remove && self.cleaning.backups;
        for path in folders_of(folder, "backups") {
            // A run may be moving something into this backup right now.
            let _lock = if will_remove { Some(folder.exclusive()?) } else { None };
            let files = receipt::proven_files(&path);
            if !self.cleaning.backups {
                self.found.kept_backup_bytes +=
                    files.iter().map(|file| walk::bytes_of(file)).sum::<u64>();
            } else if !files.is_empty() {
                self.take(Clutter::Backup, &path, &files);
            }
        }
        Ok(())
    }

    fn studies(&mut self, folder: &Folder) -> Result<()> {
        for study in folders_of(folder, "studies") {
            self.unless_claimed(folder, "study", walk::name_of(&study), |cleaner| {
                for home in [study.clone(), study.join("quick")] {
                    if walk::is_real_folder(&home) {
                        cleaner.artifacts(&Folder(home))?;
                    }
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn temporary_files(&mut self, folder: &Folder) {
        for path in folder.temporary_files() {
            let is_listed = self.found.items.iter().any(|item| path.starts_with(&item.path));
            if is_listed {
                continue;
            }
            match temporary::lock_if_abandoned(&path) {
                Some(_lock) => self.take_file(Clutter::TemporaryFile, &path),
                None => self.found.in_use += 1,
            }
        }
    }
}

/// The files in one of the working folder's own folders, unless that is a link.
fn files_of(folder: &Folder, kind: &str) -> Vec<PathBuf> {
    let place = folder.0.join(kind);
    if walk::is_real_folder(&place) { walk::files_in(&place) } else { Vec::new() }
}

/// The same for the folders in it.
fn folders_of(folder: &Folder, kind: &str) -> Vec<PathBuf> {
    let place = folder.0.join(kind);
    if walk::is_real_folder(&place) { walk::folders_in(&place) } else { Vec::new() }
}

/// The NAME of a folder `.NAME.partial`, in which a tournament or a shard grows.
fn unfinished_name(path: &Path) -> Option<&str> {
    walk::name_of(path).strip_prefix('.')?.strip_suffix(".partial")
}

/// Whether all that went into a result is still there as it was. That is known only of the models
/// in the folder. An outside bot, whose time for a move is an input, may not play alike again.
fn can_be_made_again(folder: &Folder, provenance: &Provenance) -> bool {
    let is_unchanged = |(input, used): (&String, &String)| {
        let model = input.strip_prefix("model ").map(|name| folder.model(name));
        model.is_some_and(|file| digest::of_file(&file).is_ok_and(|now| now == *used))
    };
    provenance.inputs.iter().all(is_unchanged)
}

/// Whether a file is of this format, still has the tag that schnap put in its name, and can be made
/// again.
fn is_spare(folder: &Folder, path: &Path, format: DocumentKind) -> bool {
    Document::<IgnoredAny>::read(path, format).is_ok_and(|Document { provenance, .. }| {
        walk::name_of(path).ends_with(&format!("-{}.json", provenance.tag()))
            && can_be_made_again(folder, &provenance)
    })
}

/// The same for the folder of an unfinished run. One that was cut off in its first second has only
/// the start of its games.
fn is_spare_run(folder: &Folder, path: &Path) -> bool {
    let progress = path.join("progress.json");
    if !progress.exists() {
        let games =
            Lines::open(&path.join("games.csv"), u64::MAX).ok().and_then(|mut lines| lines.next());
        return matches!(games, Some(Ok(header)) if header.starts_with("a,b,deal,"));
    }
    Document::<IgnoredAny>::read(&progress, PROGRESS)
        .is_ok_and(|found| can_be_made_again(folder, &found.provenance))
}

/// The digest that a dataset had when it was written, if it is one that schnap keeps only to save
/// time: under its own default name, and with nothing in it that could not be had again.
fn digest_when_cached(folder: &Folder, path: &Path) -> Option<String> {
    let meta = meta_path(path);
    if !walk::is_real_file(&meta) {
        return None;
    }
    let Document { provenance, body } = Document::<DatasetMeta>::read(&meta, DATASET).ok()?;
    // The file that these came from may have been edited since.
    let has_own_features = !body.extras.definitions.is_empty() || body.extras.python.is_some();
    let is_cached = body.part.is_none() && has_default_name(path, &provenance);
    (is_cached && !has_own_features && can_be_made_again(folder, &provenance))
        .then_some(body.digest)
}

/// A default name is `FEATURES-TEACHER-GAMES-TAG`, with the part before the tag cut short if long.
fn has_default_name(path: &Path, provenance: &Provenance) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let Some(start) = stem.strip_suffix(&format!("-{}", provenance.tag())) else { return false };

    let teacher = provenance.settings["teacher"].as_str().unwrap_or_default();
    let ending = slug(&format!("{teacher} {}", provenance.settings["games"]));
    start.ends_with(&ending) || start.len() == CUT_SLUG
}
