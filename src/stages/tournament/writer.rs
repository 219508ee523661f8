//! A tournament's files. They grow in a hidden folder, which takes the tournament's name once it
//! is complete.
//!
//! About once a second, `progress.json` notes the tallies and how long each file was. A resumed
//! run cuts the files back to those lengths and goes on from there.

use super::best;
use super::plan::Plan;
use crate::results::DEALS_FILE;
use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::progress::PROGRESS_FILE;
use crate::arena::Tally;
use crate::error::Result;
use crate::results::tournament::comparison;
use crate::results::{ByFile, GameFile, Played, SUMMARY, Setup, Summary, Timing};
use crate::stages::{Context, Progress};
use crate::store::staged::{self, unwritable};
use crate::store::{
    Document, PROGRESS, Provenance, Staged, TIMING, TOURNAMENT, digest, meta_path, receipt,
    write_failed,
};

const CHECKPOINT_TIME: Duration = Duration::from_secs(1);

pub struct GameWriter {
    pub progress: Progress,
    provenance: Provenance,
    workshop: PathBuf,
    destination: PathBuf,
    files: ByFile<File>,
    saved: Instant,
}

/// Opens the files at the point that `progress` has reached.
fn open_files(workshop: &Path, progress: &Progress) -> io::Result<ByFile<File>> {
    fs::create_dir_all(workshop)?;
    let opened = GameFile::ALL.map(|file| -> io::Result<File> {
        // Windows cannot shorten a file that was opened for appending.
        let path = workshop.join(file.name());
        let mut opened = File::options().create(true).write(true).truncate(false).open(path)?;
        if progress.games() == 0 {
            opened.set_len(0)?;
            opened.write_all(file.header().as_bytes())?;
        } else {
            opened.set_len(progress.length(file))?;
            opened.seek(SeekFrom::End(0))?;
        }
        Ok(opened)
    });
    let [games, records, forfeits, moves, output, luck] = opened;
    Ok(ByFile([games?, records?, forfeits?, moves?, output?, luck?]))
}

fn save_progress(workshop: &Path, provenance: &Provenance, progress: &Progress) -> Result<()> {
    let document = Document { provenance: provenance.for_format(PROGRESS), body: progress };
    Staged::holding(workshop.join(PROGRESS_FILE), &document.compact())?.commit()
}

impl GameWriter {
    pub fn open(context: &Context, provenance: Provenance, progress: Progress) -> Result<Self> {
        let workshop = progress.workshop(context);
        let destination = progress.destination(context);
        let files =
            open_files(&workshop, &progress).map_err(|cause| unwritable(&workshop, &cause))?;
        Ok(Self { progress, provenance, workshop, destination, files, saved: Instant::now() })
    }

    pub fn append(&mut self, pairing: usize, file: GameFile, text: &[u8]) -> Result<()> {
        self.progress.pairings[pairing].bytes[file] += text.len() as u64;
        self.files[file]
            .write_all(text)
            .map_err(|cause| write_failed(&self.workshop.join(file.name()), &cause))
    }

    /// Keeps a copy of the saved deals, since the user's file may change or go.
    pub fn keep_deals(&self, text: &[u8]) -> Result<()> {
        Staged::holding(self.workshop.join(DEALS_FILE), text)?.commit()
    }

    fn save(&mut self) -> Result<()> {
        save_progress(&self.workshop, &self.provenance, &self.progress)?;
        self.saved = Instant::now();
        Ok(())
    }

    fn sync(&self) -> Result<()> {
        for file in &self.files.0 {
            staged::sync(file).map_err(|cause| write_failed(&self.workshop, &cause))?;
        }
        Ok(())
    }

    /// Call this only when the files and the tallies agree.
    pub fn checkpoint(&mut self) -> Result<()> {
        if self.saved.elapsed() >= CHECKPOINT_TIME {
            self.sync()?;
            self.save()?;
        }
        Ok(())
    }

    /// Gives the folder its name, with only the game files that are not empty and those `kept`.
    fn put_in_place(self, context: &Context, kept: &[&'static str]) -> Result<PathBuf> {
        // Windows cannot rename a folder while a file in it is open.
        drop(self.files);

        let filled = GameFile::ALL.into_iter().filter(|&file| self.progress.length(file) > 0);
        let mut wanted: Vec<&str> =
            filled.map(GameFile::name).chain(kept.iter().copied()).collect();
        if self.provenance.inputs.contains_key("deals") {
            wanted.push(DEALS_FILE);
        }
        if let Ok(entries) = fs::read_dir(&self.workshop) {
            for entry in entries.flatten() {
                if !wanted.iter().any(|&name| entry.file_name() == name) {
                    fs::remove_file(entry.path()).ok();
                }
            }
        }

        for name in wanted {
            receipt::note(&self.workshop, &self.workshop.join(name));
        }
        let is_redundant = holds_all_of(&self.workshop, &self.destination);
        match context.folder.replace_folder(&self.workshop, &self.destination, is_redundant) {
            Ok(backup) => context.tell_of_backup(backup),
            Err(error) => {
                // With this file back, --resume need not play the games again.
                save_progress(&self.workshop, &self.provenance, &self.progress).ok();
                return Err(error);
            }
        }
        Ok(self.destination)
    }

    /// Gives a shard's folder its name.
    pub fn finish_shard(mut self, context: &Context) -> Result<PathBuf> {
        self.sync()?;
        self.progress.digests = Some(self.progress.digests_in(&self.workshop));
        self.save()?;
        self.put_in_place(context, &[PROGRESS_FILE])
    }

    fn summary(&self, context: &Context, plan: Option<&Plan>) -> Result<Summary> {
        let Progress { list, pairings, .. } = &self.progress;
        let tallies: Vec<Tally> = pairings.iter().map(|pairing| pairing.tally.clone()).collect();
        let setup = Setup::stored(&self.provenance)?;
        let mut summary = Summary::new(list, &tallies, &setup);

        let played = pairings.iter().filter(|pairing| pairing.tally.games() > 0);
        let totals = played.map(|pairing| pairing.totals.clone()).collect();
        comparison::add(&mut summary, &setup, list.baseline_bot(), totals, &self.workshop)?;
        if let Some(plan) = plan {
            summary.best = best::retest(context, plan, &summary)?;
        }
        summary.judge(&setup);
        Ok(summary)
    }

    /// Adds the summary and gives the folder its name. Without a plan, no best variant is tested.
    pub fn finish(mut self, context: &Context, plan: Option<&Plan>) -> Result<Played> {
        self.sync()?;
        if plan.is_some_and(|plan| !plan.candidates.is_empty()) {
            // More games follow, and being cut off in those must not cost these.
            self.save()?;
        }
        let Progress { list, clocks, .. } = &self.progress;
        let summary = Document {
            provenance: self.provenance.for_format(TOURNAMENT),
            body: self.summary(context, plan)?,
        };
        let timing = Document {
            provenance: self.provenance.for_format(TIMING),
            body: Timing::new(&list.bots, clocks),
        };
        let meta = Document { provenance: summary.provenance.clone(), body: () };

        let games = self.workshop.join(GameFile::Games.name());
        Staged::holding(meta_path(&games), &meta.pretty())?.commit()?;
        Staged::holding(self.workshop.join(SUMMARY), &summary.pretty())?.commit()?;
        Staged::holding(context.folder.timing("tournaments", &list.name), &timing.pretty())?
            .commit()?;
        let folder = self.put_in_place(context, &[SUMMARY, "games.meta.json"])?;
        Played::new(folder, summary, timing.body)
    }
}

/// Whether every file of the old folder is in the new one, unchanged.
fn holds_all_of(new: &Path, old: &Path) -> bool {
    let is_kept = |entry: fs::DirEntry| {
        digest::of_file(&entry.path()).is_ok_and(|before| {
            digest::of_file(&new.join(entry.file_name())).is_ok_and(|now| now == before)
        })
    };
    fs::read_dir(old).is_ok_and(|mut entries| entries.all(|entry| entry.is_ok_and(is_kept)))
}
