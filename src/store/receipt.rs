//! Proof that schnap wrote a file, and that nobody has changed it since.
//!
//! A folder `backups/2024` may be the user's own, and so may a file that a run has replaced. So a
//! numbered backup, a finished run, a page and a paper each have a receipt, with the digest of each
//! of our files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::document::is_document;
use super::{dataset, digest, meta_path, walk};

const RECEIPT: &str = ".schnap-receipt";

/// The files in which an unfinished tournament or shard keeps its games and its progress.
pub const FILES_OF_A_RUN: [&str; 10] = [
    "games.csv",
    "games.meta.json",
    "records.jsonl",
    "forfeits.jsonl",
    "moves.txt",
    "output.txt",
    "luck.csv",
    "summary.json",
    "progress.json",
    "began.json",
];

/// Whether a file says of itself that schnap wrote it, or its `.meta.json` says so.
pub fn is_stamped(file: &Path) -> bool {
    match dataset::written_digest(file) {
        Some(written) => digest::of_file(file).is_ok_and(|now| now == written),
        None => is_document(file) || is_document(&meta_path(file)),
    }
}

/// The digest of each of our files, by its path from their folder.
#[derive(Default, Serialize, Deserialize)]
pub struct Receipt(pub BTreeMap<String, String>);

/// A file's path from a folder, with the slashes that every system reads.
pub fn name_in(folder: &Path, file: &Path) -> String {
    let parts: Vec<_> = file
        .strip_prefix(folder)
        .unwrap_or(file)
        .iter()
        .map(|part| part.to_string_lossy())
        .collect();
    parts.join("/")
}

impl Receipt {
    /// One that is missing or damaged proves nothing.
    pub fn read(path: &Path) -> Self {
        serde_json::from_slice(&fs::read(path).unwrap_or_default()).unwrap_or_default()
    }

    pub fn bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("its keys are text")
    }

    pub fn proves(&self, folder: &Path, file: &Path) -> bool {
        let noted = self.0.get(&name_in(folder, file));
        noted.is_some_and(|noted| digest::of_file(file).is_ok_and(|now| now == *noted))
    }
}

/// Adds a file to the receipt of a folder that it is in.
pub fn note(folder: &Path, file: &Path) {
    let Ok(digest) = digest::of_file(file) else { return };
    let mut receipt = Receipt::read(&folder.join(RECEIPT));
    receipt.0.insert(name_in(folder, file), digest);
    // A file that the receipt lacks is only never removed.
    fs::write(folder.join(RECEIPT), receipt.bytes()).ok();
}

/// The files of a folder that are still as its receipt lists them, and the receipt last.
pub fn proven_files(folder: &Path) -> Vec<PathBuf> {
    let path = folder.join(RECEIPT);
    let receipt = Receipt::read(&path);
    let mut files = walk::files_below(folder);
    files.retain(|file| receipt.proves(folder, file));
    files.extend((!receipt.0.is_empty()).then_some(path));
    files
}
