//! Joins a dataset's shards into the file that one run would have written.

use std::path::{Path, PathBuf};

use super::write::store;
use crate::error::{Result, bad_input, require};
use crate::stages::{Context, Dataset};
use crate::store::{
    DATASET, DatasetMeta, Document, Part, Piece, Staged, check_name, complete_set, copy_bytes,
    digest, meta_path,
};
use crate::tables::Format;

struct ShardMeta {
    /// As it would be for a whole table of these rows.
    table: DatasetMeta,
    part: Part,
}

fn read_piece(path: &Path) -> Result<Piece<ShardMeta>> {
    let place = path.display();
    require!(
        meta_path(path).is_file(),
        "{place} is not a shard, or its .meta.json was left behind; copy both"
    );
    let Document { provenance, body: mut table } =
        Document::<DatasetMeta>::read(&meta_path(path), DATASET)?;
    let Some(part) = table.part.take() else {
        return Err(bad_input!(
            "{place} is foreign: it is a whole dataset, not a shard; leave it out"
        ));
    };
    require!(
        digest::of_file(path)? == table.digest,
        "{place} was changed or cut short; copy or make that shard again"
    );
    Ok(Piece { path: path.into(), shard: part.shard, provenance, body: ShardMeta { table, part } })
}

pub fn merge(context: &Context, shards: &[PathBuf], out: Option<&Path>) -> Result<Dataset> {
    let pieces = shards.iter().map(|path| read_piece(path)).collect::<Result<_>>()?;
    let pieces = complete_set(pieces)?;
    let first = &pieces[0];
    let whole = &first.body.part.whole;
    let path = match out {
        Some(out) => out.into(),
        None => context.folder.dataset(check_name(whole)?),
    };
    let format = Format::of_name(Path::new(whole));
    if Format::of_name(&path) != format {
        context.console.warn(format_args!(
            "{} will hold a table in the format {format}, as the shards do",
            path.display()
        ));
    }

    let mut file = Staged::new(&path)?;
    let mut rows = 0;
    for (index, piece) in pieces.iter().enumerate() {
        let start = if index == 0 { 0 } else { piece.body.part.header_bytes };
        copy_bytes(&piece.path, start..u64::MAX, |chunk| file.write(chunk))?;
        rows += piece.body.table.rows;
    }

    let meta = DatasetMeta { rows, digest: file.digest(), ..first.body.table.clone() };
    store(
        context,
        file,
        path,
        format,
        Document { provenance: first.provenance.clone(), body: meta },
    )
}
