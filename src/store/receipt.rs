//! Proof that schnap wrote a file, and that nobody has changed it since.
//!
//! A folder `backups/2024` may be the user's own, and so may a file that a run has replaced. So a
//! numbered backup and a finished run each have a receipt, with a line for each of our files: its
//! digest and its path.

use std::fs::{self, File};
use std::io::Write as _;
use std::path::{Path, PathBuf};

use super::document::{is_document, meta_path};
use super::{dataset, digest, walk};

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

/// Adds a file to the receipt of a folder that it is in.
pub fn note(folder: &Path, file: &Path) {
    let (Ok(inside), Ok(digest)) = (file.strip_prefix(folder), digest::of_file(file)) else {
        return;
    };
    let line = format!("{digest} {}\n", inside.display());
    // A file that the receipt lacks is only never removed.
    if let Ok(mut receipt) = File::options().create(true).append(true).open(folder.join(RECEIPT)) {
        receipt.write_all(line.as_bytes()).ok();
    }
}

/// The files of a folder that are still as its receipt lists them, and the receipt last.
pub fn proven_files(folder: &Path) -> Vec<PathBuf> {
    let receipt = folder.join(RECEIPT);
    let Ok(lines) = fs::read_to_string(&receipt) else { return Vec::new() };
    let is_listed = |file: &PathBuf| {
        let inside = file.strip_prefix(folder).unwrap_or(file).display().to_string();
        let mut listed = lines.lines().filter_map(|line| line.split_once(' '));
        listed.any(|(noted, path)| {
            path == inside && digest::of_file(file).is_ok_and(|now| now == noted)
        })
    };
    let mut files = walk::files_below(folder);
    files.retain(is_listed);
    files.push(receipt);
    files
}
