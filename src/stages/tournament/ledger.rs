//! A tournament's files. They grow in a hidden folder, which takes the tournament's name once it is complete.
//!
//! About once a second, `progress.json` notes the tallies and how long each file was. A resumed run cuts the files
//! back to those lengths and goes on from there.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::plan::Draw;
use super::rows::{FILES, HEADER};
use super::summary::{Summary, Timing};
use super::{Played, SUMMARY};
use crate::arena::referee::Clock;
use crate::arena::tally::Tally;
use crate::error::{Result, require};
use crate::stages::context::Context;
use crate::store::digest;
use crate::store::document::{self, Document, PROGRESS, Provenance, TIMING, meta_path};
use crate::store::shard::Shard;
use crate::store::staged::{Staged, parent_of, unwritable, write_failed};

pub const PROGRESS_FILE: &str = "progress.json";
const CHECKPOINT_TIME: Duration = Duration::from_secs(1);

/// What one pairing has added so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Part {
    pub tally: Tally,
    /// To each file.
    pub bytes: [u64; 3],
}

#[derive(Serialize, Deserialize)]
pub struct Progress {
    pub draw: Draw,
    pub shard: Option<Shard>,
    pub parts: Vec<Part>,
    pub clocks: Vec<Clock>,
    /// Of each file, once a shard is complete.
    pub digests: Option<[Option<String>; 3]>,
}

pub struct Ledger {
    pub progress: Progress,
    provenance: Provenance,
    workshop: PathBuf,
    destination: PathBuf,
    files: Vec<File>,
    saved: Instant,
}

impl Progress {
    pub fn new(draw: Draw, shard: Option<Shard>) -> Self {
        Self {
            parts: vec![Part::default(); draw.pairings.len()],
            clocks: vec![Clock::default(); draw.bots.len()],
            draw,
            shard,
            digests: None,
        }
    }

    pub fn read(folder: &Path) -> Result<Document<Self>> {
        let document = Document::<Self>::read(&folder.join(PROGRESS_FILE), PROGRESS)?;
        let Self { draw, parts, clocks, .. } = &document.body;
        let is_whole = parts.len() == draw.pairings.len()
            && clocks.len() == draw.bots.len()
            && draw.baseline < Some(parts.len());
        require!(
            is_whole && draw.pairings.as_flattened().iter().all(|&bot| bot < clocks.len()),
            "{} is damaged; play it again",
            folder.display()
        );
        crate::store::folder::check_name(&draw.name)?;
        Ok(document)
    }

    /// Where the finished tournament or shard goes, and where it grows.
    pub fn places(&self, context: &Context) -> [PathBuf; 2] {
        let destination = match self.shard {
            Some(shard) => context.folder.shards(&self.draw.name).join(shard.file_name()),
            None => context.folder.tournament(&self.draw.name),
        };
        let hidden =
            format!(".{}.partial", destination.file_name().unwrap_or_default().to_string_lossy());
        [destination.clone(), parent_of(&destination).join(hidden)]
    }

    /// The length that a file has after all that is noted here.
    pub fn length(&self, file: usize) -> u64 {
        self.parts.iter().map(|part| part.bytes[file]).sum::<u64>()
            + if file == 0 { HEADER.len() as u64 } else { 0 }
    }

    /// Whether the files in a folder hold all that is noted here.
    pub fn is_backed_by(&self, folder: &Path) -> bool {
        (0..FILES.len()).all(|file| {
            folder.join(FILES[file]).metadata().map_or(0, |about| about.len()) >= self.length(file)
        })
    }
}

impl Ledger {
    /// Opens the files at the point that `progress` has reached.
    pub fn open(context: &Context, provenance: Provenance, progress: Progress) -> Result<Self> {
        let [destination, workshop] = progress.places(context);
        let open = |index: usize| {
            fs::create_dir_all(&workshop)?;
            let mut file =
                File::options().create(true).append(true).open(workshop.join(FILES[index]))?;
            let is_new = index == 0 && progress.length(0) == HEADER.len() as u64;
            file.set_len(if is_new { 0 } else { progress.length(index) })?;
            file.write_all(if is_new { HEADER.as_bytes() } else { &[] }).map(|()| file)
        };
        let files = (0..FILES.len())
            .map(open)
            .collect::<Result<_, _>>()
            .map_err(|cause| unwritable(&workshop, &cause))?;
        Ok(Self { progress, provenance, workshop, destination, files, saved: Instant::now() })
    }

    pub fn append(&mut self, pairing: usize, file: usize, text: &[u8]) -> Result<()> {
        self.progress.parts[pairing].bytes[file] += text.len() as u64;
        self.files[file]
            .write_all(text)
            .map_err(|cause| write_failed(&self.workshop.join(FILES[file]), &cause))
    }

    fn save(&mut self) -> Result<()> {
        let document =
            Document { provenance: self.provenance.for_format(PROGRESS), body: &self.progress };
        Staged::holding(self.workshop.join(PROGRESS_FILE), &document.compact())?.commit()?;
        self.saved = Instant::now();
        Ok(())
    }

    fn sync(&self) -> Result<()> {
        self.files
            .iter()
            .try_for_each(File::sync_data)
            .map_err(|cause| write_failed(&self.workshop, &cause))
    }

    /// Call this only when the files and the tallies agree.
    pub fn checkpoint(&mut self) -> Result<()> {
        if self.saved.elapsed() < CHECKPOINT_TIME {
            Ok(())
        } else {
            self.sync().and_then(|()| self.save())
        }
    }

    fn put_in_place(&self, context: &Context, kept: &[&str]) -> Result<()> {
        let is_wanted = |name: &str| {
            kept.contains(&name)
                || (0..FILES.len())
                    .any(|file| FILES[file] == name && self.progress.length(file) > 0)
        };
        for entry in fs::read_dir(&self.workshop)
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| !is_wanted(&entry.file_name().to_string_lossy()))
        {
            fs::remove_file(entry.path()).ok();
        }
        let is_redundant = holds_all_of(&self.workshop, &self.destination);
        context
            .folder
            .replace_folder(&self.workshop, &self.destination, is_redundant)
            .map(|backup| context.tell_of_backup(backup))
    }

    /// Gives a shard's folder its name.
    pub fn finish_shard(mut self, context: &Context) -> Result<PathBuf> {
        self.sync()?;
        self.progress.digests = Some(self.progress.digests_in(&self.workshop));
        self.save()?;
        self.put_in_place(context, &[PROGRESS_FILE]).map(|()| self.destination)
    }

    /// Adds the summary and gives the folder its name.
    pub fn finish(self, context: &Context) -> Result<Played> {
        self.sync()?;
        let Progress { draw, parts, clocks, .. } = &self.progress;
        let tallies: Vec<Tally> = parts.iter().map(|part| part.tally.clone()).collect();
        let summary = Document {
            provenance: self.provenance.for_format(document::TOURNAMENT),
            body: Summary::new(draw, &tallies),
        };
        let timing = Document {
            provenance: self.provenance.for_format(TIMING),
            body: Timing::new(&draw.bots, clocks),
        };
        let meta = Document { provenance: summary.provenance.clone(), body: () };
        Staged::holding(meta_path(&self.workshop.join(FILES[0])), &meta.pretty())?.commit()?;
        Staged::holding(self.workshop.join(SUMMARY), &summary.pretty())?.commit()?;
        Staged::holding(context.folder.timing("tournaments", &draw.name), &timing.pretty())?
            .commit()?;
        self.put_in_place(context, &[SUMMARY, "games.meta.json"])?;
        Ok(Played { folder: self.destination, summary, timing: timing.body })
    }
}

impl Progress {
    pub fn digests_in(&self, folder: &Path) -> [Option<String>; 3] {
        std::array::from_fn(|file| {
            digest::of_file(&folder.join(FILES[file])).ok().filter(|_| self.length(file) > 0)
        })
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
