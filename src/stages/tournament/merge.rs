//! Joins a tournament's shards into the files that one run would have written.

use std::path::{Path, PathBuf};

use super::Played;
use super::ledger::{Ledger, PROGRESS_FILE, Progress};
use super::rows::{FILES, HEADER};
use crate::error::{Result, bad_input, require};
use crate::stages::context::Context;
use crate::store::shard::{Piece, complete_set, copy_bytes};

pub fn is_shard(path: &Path) -> bool {
    path.join(PROGRESS_FILE).is_file()
}

fn piece(path: &Path) -> Result<Piece<Progress>> {
    let (found, place) = (Progress::read(path)?, path.display());
    let shard = found.body.shard.filter(|_| found.body.digests.is_some());
    let shard = shard
        .ok_or_else(|| bad_input!("{place} is not a finished shard; run it again with --resume"))?;
    require!(
        found.body.digests == Some(found.body.digests_in(path)),
        "the games in {place} were changed or cut short; copy or play that shard again"
    );
    Ok(Piece { path: path.into(), shard, provenance: found.provenance, body: found.body })
}

pub fn merge(context: &Context, shards: &[PathBuf], name: Option<&str>) -> Result<Played> {
    let pieces = complete_set(shards.iter().map(|path| piece(path)).collect::<Result<_>>()?)?;
    let mut progress = Progress::new(pieces[0].body.draw.clone(), None);
    name.into_iter().for_each(|name| progress.draw.name = name.into());
    let _claim = context.folder.claim("tournament", &progress.draw.name)?;
    super::set_aside_unfinished(context, &progress)?;
    let mut ledger = Ledger::open(context, pieces[0].provenance.clone(), progress)?;
    let mut offsets = vec![[HEADER.len() as u64, 0, 0]; pieces.len()];
    for pairing in 0..ledger.progress.parts.len() {
        for (piece, offsets) in pieces.iter().zip(&mut offsets) {
            let part =
                piece.body.parts.get(pairing).ok_or_else(|| {
                    bad_input!("{} is damaged; play it again", piece.path.display())
                })?;
            ledger.progress.parts[pairing].tally.absorb(&part.tally);
            for file in (0..FILES.len()).filter(|&file| part.bytes[file] > 0) {
                let bytes = offsets[file]..offsets[file] + part.bytes[file];
                offsets[file] = bytes.end;
                copy_bytes(&piece.path.join(FILES[file]), bytes, |chunk| {
                    ledger.append(pairing, file, chunk)
                })?;
            }
        }
    }
    for piece in &pieces {
        ledger
            .progress
            .clocks
            .iter_mut()
            .zip(&piece.body.clocks)
            .for_each(|(sum, clock)| sum.add(*clock));
    }
    ledger.finish(context)
}
