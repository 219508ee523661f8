//! One of several parts of a run, for machines that share nothing but files.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result, bad_input, require};
use crate::input::limits;
use crate::input::names::{echo, serde_as_text};
use crate::input::text::unreadable;
use crate::store::document::Provenance;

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
        let parsed = text.split_once('/').and_then(|(number, count)| {
            Some(Self { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        });
        parsed
            .filter(|shard| {
                (1..=shard.count).contains(&shard.number) && shard.count <= limits::SHARDS
            })
            .ok_or_else(|| {
                bad_input!(
                    "`{}` is not a shard. Write I/N, with I from 1 to N and N at most {}",
                    echo(text),
                    limits::SHARDS
                )
            })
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

/// Puts the pieces in order, and refuses them unless they are all of one run, each once.
pub fn complete_set<T>(mut pieces: Vec<Piece<T>>) -> Result<Vec<Piece<T>>> {
    pieces.sort_by_key(|piece| piece.shard.number);
    let first = pieces.first().ok_or_else(|| {
        bad_input!("there is no finished shard to merge; make them with --shard I/N")
    })?;
    for [before, piece] in pieces.array_windows() {
        let (other, path) = (first.path.display(), piece.path.display());
        let difference = first
            .provenance
            .difference(&piece.provenance)
            .or((piece.shard.count != first.shard.count).then(|| "the number of shards".into()));
        require!(
            difference.is_none(),
            "{path} is foreign: it differs from {other} in {}. Merge the shards of one run",
            difference.unwrap_or_default()
        );
        require!(
            before.shard != piece.shard,
            "shard {} is doubled: {} and {path}; leave one out",
            piece.shard,
            before.path.display()
        );
    }
    let count = first.shard.count;
    let missing = (1..=count)
        .filter(|number| pieces.binary_search_by_key(number, |piece| piece.shard.number).is_err());
    let missing: Vec<String> =
        missing.take(20).map(|number| Shard { number, count }.to_string()).collect();
    require!(
        missing.is_empty(),
        "missing shards: {}. Run each with --shard, then merge again",
        missing.join(", ")
    );
    Ok(pieces)
}

/// Passes some bytes of a shard's file to `write`, a chunk at a time. The range may reach past the file's end.
pub fn copy_bytes(
    path: &Path,
    bytes: Range<u64>,
    mut write: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let fault = |cause| unreadable(path, &cause);
    let mut file = File::open(path).map_err(fault)?;
    file.seek(SeekFrom::Start(bytes.start)).map_err(fault)?;
    let (mut source, mut chunk) = (file.take(bytes.end - bytes.start), [0; 1 << 16]);
    while let length @ 1.. = source.read(&mut chunk).map_err(fault)? {
        write(&chunk[..length])?;
    }
    Ok(())
}
