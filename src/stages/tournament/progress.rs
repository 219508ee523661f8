//! `progress.json`: how far a tournament or a shard has come.

use crate::results::Totals;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::progress_checks::of_progress;
use crate::arena::{Clock, Round, Tally};
use crate::error::Result;
use crate::results::tournament::consistency;
use crate::results::{ByFile, GameFile, PairingList};
use crate::stages::Context;
use crate::store::{Document, PROGRESS, Shard, digest, parent_of};

pub const PROGRESS_FILE: &str = "progress.json";

/// What one pairing has added so far.
#[derive(Clone, Serialize, Deserialize)]
pub struct PairingProgress {
    pub tally: Tally,
    pub bytes: ByFile<u64>,
    /// Older shards lack them.
    pub totals: Option<Totals>,
}

impl PairingProgress {
    fn new() -> Self {
        Self { tally: Tally::default(), bytes: ByFile::default(), totals: Some(Totals::default()) }
    }

    #[inline]
    pub fn add(&mut self, round: &Round) {
        self.tally.add(round);
        if let Some(totals) = &mut self.totals {
            totals.add(round.scores());
        }
    }

    /// Adds the totals of another shard. Its bytes count when they are written.
    pub fn absorb(&mut self, other: &Self) {
        self.tally.absorb(&other.tally);
        match (&mut self.totals, &other.totals) {
            (Some(own), Some(more)) => own.absorb(more),
            _ => self.totals = None,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Progress {
    #[serde(rename = "draw")]
    pub list: PairingList,
    pub shard: Option<Shard>,
    #[serde(rename = "parts")]
    pub pairings: Vec<PairingProgress>,
    /// One for each bot.
    pub clocks: Vec<Clock>,
    /// The bytes that each bot has in `output.txt`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub printed: BTreeMap<String, u64>,
    /// Present once a shard is complete. A file that is empty has none.
    pub digests: Option<ByFile<Option<String>>>,
}

impl Progress {
    pub fn new(list: PairingList, shard: Option<Shard>) -> Self {
        Self {
            pairings: vec![PairingProgress::new(); list.pairings.len()],
            clocks: vec![Clock::default(); list.bots.len()],
            printed: BTreeMap::new(),
            list,
            shard,
            digests: None,
        }
    }

    pub fn read(folder: &Path) -> Result<Document<Self>> {
        let path = folder.join(PROGRESS_FILE);
        let document = Document::read(&path, PROGRESS)?;
        of_progress(&document).map_err(|flaw| consistency::damaged(&path, flaw))?;
        Ok(document)
    }

    /// Where the finished tournament or shard goes.
    pub fn destination(&self, context: &Context) -> PathBuf {
        match self.shard {
            Some(shard) => context.folder.shards(&self.list.name).join(shard.file_name()),
            None => context.folder.tournament(&self.list.name),
        }
    }

    /// The hidden folder in which it grows.
    pub fn workshop(&self, context: &Context) -> PathBuf {
        let destination = self.destination(context);
        let name = destination.file_name().unwrap_or_default().to_string_lossy();
        parent_of(&destination).join(format!(".{name}.partial"))
    }

    pub fn games(&self) -> u64 {
        self.pairings.iter().map(|pairing| pairing.tally.games()).sum()
    }

    /// The length of a file once it holds the games of the pairings before this one.
    pub fn offset(&self, file: GameFile, pairing: usize) -> u64 {
        let before = self.pairings[..pairing].iter().map(|pairing| pairing.bytes[file]);
        file.header().len() as u64 + before.sum::<u64>()
    }

    /// The length that a file has after all that is noted here.
    pub fn length(&self, file: GameFile) -> u64 {
        self.offset(file, self.pairings.len())
    }

    /// The length that a file has in a folder.
    pub fn length_in(folder: &Path, file: GameFile) -> u64 {
        folder.join(file.name()).metadata().map_or(0, |about| about.len())
    }

    /// Whether the files in a folder hold all that is noted here.
    pub fn is_backed_by(&self, folder: &Path) -> bool {
        GameFile::ALL.into_iter().all(|file| Self::length_in(folder, file) >= self.length(file))
    }

    pub fn digests_in(&self, folder: &Path) -> ByFile<Option<String>> {
        let mut digests = ByFile::default();
        for file in GameFile::ALL {
            if self.length(file) > 0 {
                digests[file] = digest::of_file(&folder.join(file.name())).ok();
            }
        }
        digests
    }

    /// Whether a folder holds exactly the files of this finished shard.
    pub fn is_complete_in(&self, folder: &Path) -> bool {
        GameFile::ALL.into_iter().all(|file| Self::length_in(folder, file) == self.length(file))
            && self.digests == Some(self.digests_in(folder))
    }

    /// Whether both have the same bots and pairings, and judge them alike. The names may differ.
    pub fn has_list(&self, other: &PairingList) -> bool {
        let renamed = PairingList { name: other.name.clone(), ..self.list.clone() };
        serde_json::json!(renamed) == serde_json::json!(other)
    }
}
