//! Listing folders without following symbolic links, so that tidying up never leaves the folder.

use std::fs::{self, FileType};
use std::path::{Path, PathBuf};

/// The last part of a path, or nothing if that is not text.
pub fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// Whether this is a file, and not a link to one.
pub fn is_real_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|about| about.is_file())
}

/// Whether this is a folder, and not a link to one.
pub fn is_real_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|about| about.is_dir())
}

fn entries(folder: &Path, is_wanted: fn(&FileType) -> bool) -> Vec<PathBuf> {
    let Ok(listing) = fs::read_dir(folder) else { return Vec::new() };
    let mut paths: Vec<PathBuf> = listing
        .flatten()
        .filter(|entry| entry.file_type().is_ok_and(|kind| is_wanted(&kind)))
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}

/// The files in a folder, by name. A folder that cannot be read has none.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    entries(folder, FileType::is_file)
}

/// The folders in a folder, by name.
pub fn folders_in(folder: &Path) -> Vec<PathBuf> {
    entries(folder, FileType::is_dir)
}

/// The files in a folder and in all folders below it.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let mut files = files_in(folder);
    for inner in folders_in(folder) {
        files.extend(files_below(&inner));
    }
    files
}

pub fn bytes_of(file: &Path) -> u64 {
    file.symlink_metadata().map_or(0, |about| about.len())
}
