//! Short fingerprints of contents. They tell files apart; they are no defence against forgery.

use std::fs::File;
use std::path::Path;

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::error::Result;
use crate::input::text::unreadable;

pub fn of_bytes(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

/// The digest of all that the hasher was given.
pub fn finish(hasher: &Xxh3) -> String {
    format!("{:016x}", hasher.digest())
}

pub fn of_file(path: &Path) -> Result<String> {
    let mut hasher = Xxh3::new();
    let mut file = File::open(path).map_err(|cause| unreadable(path, &cause))?;
    std::io::copy(&mut file, &mut hasher).map_err(|cause| unreadable(path, &cause))?;
    Ok(finish(&hasher))
}
