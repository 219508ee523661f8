//! Datasets as files: whole, in shards, and merged from shards.

use std::path::{Path, PathBuf};

use super::Source;
use crate::error::{Result, bad_input, require};
use crate::features::Encoder;
use crate::stages::context::Context;
use crate::store::dataset::{DatasetMeta as Meta, Part};
use crate::store::digest;
use crate::store::document::{DATASET, Document, Provenance, meta_path};
use crate::store::folder::{check_name, slug};
use crate::store::shard::{Piece, Shard, complete_set, copy_bytes};
use crate::store::staged::Staged;
use crate::tables::Format;
use crate::tables::table::Table;

pub struct Dataset {
    pub path: PathBuf,
    pub meta: Meta,
    pub reused: bool,
}

#[derive(Default)]
pub struct Target {
    pub out: Option<PathBuf>,
    pub format: Format,
    pub shard: Option<Shard>,
}

fn store(
    context: &Context,
    file: Staged,
    path: PathBuf,
    provenance: Provenance,
    mut meta: Meta,
) -> Result<Dataset> {
    meta.digest = file.digest();
    let meta_file =
        Staged::holding(meta_path(&path), &Document { provenance, body: &meta }.pretty())?;
    context.store(vec![file, meta_file]).map(|()| Dataset { path, meta, reused: false })
}

impl Source {
    /// Writes the table, unless the same is there already. `announce` is called if there is work to do.
    pub fn write(
        &self,
        context: &Context,
        target: &Target,
        announce: impl Fn(&Path),
    ) -> Result<Dataset> {
        let (Target { out, format, shard }, recipe, mut provenance) =
            (target, &self.recipe, self.provenance(context.seed()));
        let fits_framework = self.columns() == Encoder::of_list("state-action")?.columns();
        require!(
            *format != Format::Memory || fits_framework,
            "a replay memory has the framework's columns; add --features state-action, or write a .csv"
        );
        provenance.settings["format"] = format.name().into();
        let name = format!(
            "{}-{}",
            slug(&format!("{} {} {}", recipe.features, recipe.teacher, recipe.games)),
            provenance.tag()
        );
        let whole = format!("{name}.{}", format.extension());
        let in_shards = shard.map(|shard| {
            context.folder.shards(&name).join(shard.file_name()).with_extension(format.extension())
        });
        let path = out.clone().or(in_shards).unwrap_or_else(|| context.folder.dataset(&whole));
        let is_intact = |meta: &Meta| {
            meta.part.as_ref().map(|part| part.shard) == *shard
                && digest::of_file(&path).is_ok_and(|digest| digest == meta.digest)
        };
        if let Some(meta) = context
            .reusable(&meta_path(&path), DATASET, &provenance)
            .filter(|meta| self.has_known_inputs() && is_intact(meta))
        {
            return Ok(Dataset { path, meta, reused: true });
        }

        let (header, games) = (
            format.header(&Table::of_games(self.columns())),
            shard.unwrap_or(Shard::WHOLE).of(recipe.games),
        );
        let mut file = Staged::holding(&path, &header)?;
        announce(&path);
        let bar = context.console.bar("watching", games.end - games.start, "games");
        let (mut rows, mut text) = (0, Vec::new());
        self.observer(context.seed()).run(games, context.threads, |table, games| {
            text.clear();
            format.write_rows(table, self.columns().len(), &mut text);
            rows += table.len();
            bar.inc(games);
            file.write(&text)
        })?;
        let ((rules, extras), part) = (
            self.origin(),
            shard.map(|shard| Part { shard, header_bytes: header.len() as u64, whole }),
        );
        store(
            context,
            file,
            path,
            provenance,
            Meta {
                rules,
                rows,
                columns: self.columns().len(),
                digest: String::new(),
                extras,
                part,
            },
        )
    }
}

fn piece(path: &Path) -> Result<Piece<(Meta, Part)>> {
    require!(
        meta_path(path).is_file(),
        "{} is not a shard, or its .meta.json was left behind; copy both",
        path.display()
    );
    let Document { provenance, body: mut meta } =
        Document::<Meta>::read(&meta_path(path), DATASET)?;
    let part = meta.part.take().ok_or_else(|| {
        bad_input!(
            "{} is foreign: it is a whole dataset, not a shard; leave it out",
            path.display()
        )
    })?;
    require!(
        digest::of_file(path)? == meta.digest,
        "{} was changed or cut short; copy or make that shard again",
        path.display()
    );
    Ok(Piece { path: path.into(), shard: part.shard, provenance, body: (meta, part) })
}

/// Joins shards into the file that one run would have written.
pub fn merge(context: &Context, shards: &[PathBuf], out: Option<&Path>) -> Result<Dataset> {
    let pieces = complete_set(shards.iter().map(|path| piece(path)).collect::<Result<_>>()?)?;
    let (first, part) = &pieces[0].body;
    let path = out.map_or_else(
        || check_name(&part.whole).map(|name| context.folder.dataset(name)),
        |out| Ok(out.into()),
    )?;
    let mut file = Staged::new(&path)?;
    for (index, piece) in pieces.iter().enumerate() {
        let start = if index == 0 { 0 } else { piece.body.1.header_bytes };
        copy_bytes(&piece.path, start..u64::MAX, |chunk| file.write(chunk))?;
    }
    store(
        context,
        file,
        path,
        pieces[0].provenance.clone(),
        Meta { rows: pieces.iter().map(|piece| piece.body.0.rows).sum(), ..first.clone() },
    )
}
