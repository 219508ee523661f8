//! One of several parts of a run, for machines that share nothing but files.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::{Folder, Provenance, meta_path};
use crate::error::{Error, Result, bad_input, require};
use crate::input::names::serde_as_text;
use crate::input::text::unreadable;
use crate::input::{echo, limits, unknown};

/// A message names at most so many missing shards.
const MOST_NAMED: usize = 20;

/// Written `I/N`, with I from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: u64,
    count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// This shard's share of the items `0..total`.
    pub fn of(self, total: u64) -> Range<u64> {
        total * (self.number - 1) / self.count..total * self.number / self.count
    }

    pub fn file_name(self) -> String {
        format!("{}-of-{}", self.number, self.count)
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}/{}", self.number, self.count)
    }
}

impl std::str::FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some((number, count)) = text.split_once('/')
            && let Ok(number) = number.trim().parse()
            && let Ok(count) = count.trim().parse()
            && (1..=count).contains(&number)
            && count <= limits::SHARDS
        {
            return Ok(Self { number, count });
        }
        Err(bad_input!(
            "`{}` is not a shard. Write I/N, with I from 1 to N and N at most {}",
            echo(text),
            limits::SHARDS
        ))
    }
}

serde_as_text!(Shard);

/// A finished shard, with what its kind of run needs to merge it.
pub struct Piece<T> {
    pub path: PathBuf,
    pub shard: Shard,
    pub provenance: Provenance,
    pub body: T,
}

impl<T> Piece<T> {
    /// The first thing that shows another piece to be of another run.
    fn difference(&self, other: &Self) -> Option<String> {
        match self.provenance.difference(&other.provenance) {
            None if self.shard.count != other.shard.count => Some("the number of shards".into()),
            difference => difference,
        }
    }
}

/// Puts the pieces in order, and refuses them unless they are all of one run, each once.
pub fn complete_set<T>(mut pieces: Vec<Piece<T>>) -> Result<Vec<Piece<T>>> {
    pieces.sort_by_key(|piece| piece.shard.number);
    let first = pieces.first().ok_or_else(|| {
        bad_input!("there is no finished shard to merge; make them with --shard I/N")
    })?;

    for [before, piece] in pieces.array_windows() {
        let path = piece.path.display();
        if let Some(difference) = first.difference(piece) {
            return Err(bad_input!(
                "{path} is foreign: it differs from {} in {difference}. \
                 Merge the shards of one run",
                first.path.display()
            ));
        }
        require!(
            before.shard != piece.shard,
            "shard {} is doubled: {} and {path}; leave one out",
            piece.shard,
            before.path.display()
        );
    }

    let count = first.shard.count;
    let missing: Vec<String> = (1..=count)
        .filter(|number| pieces.binary_search_by_key(number, |piece| piece.shard.number).is_err())
        .take(MOST_NAMED)
        .map(|number| Shard { number, count }.to_string())
        .collect();
    require!(
        missing.is_empty(),
        "missing shards: {}. Run each with --shard, then merge again",
        missing.join(", ")
    );
    Ok(pieces)
}

/// The finished shards that a path or a name in `DIR/shards` stands for.
///
/// A dataset's shard is a file. A tournament's is a folder, which `is_tournament` recognises.
pub fn find(
    folder: &Folder,
    given: &Path,
    is_tournament: fn(&Path) -> bool,
) -> Result<Vec<PathBuf>> {
    let name = given.to_string_lossy();
    let path = if given.exists() { given.to_owned() } else { folder.shards(&name) };
    if path.is_file() || is_tournament(&path) {
        return Ok(vec![path]);
    }

    let Ok(listing) = path.read_dir() else {
        return Err(unknown("shard or name", &name, folder.names("shards", "")));
    };
    let mut shards = Vec::new();
    for entry in listing.flatten() {
        let is_unfinished = entry.file_name().as_encoded_bytes().starts_with(b".");
        let shard = entry.path();
        if !is_unfinished && (is_tournament(&shard) || meta_path(&shard).is_file()) {
            shards.push(shard);
        }
    }
    Ok(shards)
}

/// Passes some bytes of a shard's file to `write`, a chunk at a time. The range may reach past the
/// file's end.
pub fn copy_bytes(
    path: &Path,
    bytes: Range<u64>,
    mut write: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let fault = |cause| unreadable(path, &cause);
    let mut file = File::open(path).map_err(fault)?;
    file.seek(SeekFrom::Start(bytes.start)).map_err(fault)?;

    let mut source = file.take(bytes.end - bytes.start);
    let mut chunk = [0; 1 << 16];
    loop {
        let length = source.read(&mut chunk).map_err(fault)?;
        if length == 0 {
            return Ok(());
        }
        write(&chunk[..length])?;
    }
}
