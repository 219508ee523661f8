//! Short fingerprints of contents. They tell files apart; they are no defence against forgery.

use std::fs::File;
use std::path::Path;

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::error::Result;
use crate::input::text::unreadable;

pub fn of_bytes(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

pub fn finish(hasher: &Xxh3) -> String {
    format!("{:016x}", hasher.digest())
}

pub fn of_file(path: &Path) -> Result<String> {
    let mut hasher = Xxh3::new();
    let copied = File::open(path).and_then(|mut file| std::io::copy(&mut file, &mut hasher));
    copied.map(|_| finish(&hasher)).map_err(|cause| unreadable(path, &cause))
}
