//! Writes a dataset, or one shard of it, with its `.meta.json`.

use std::path::{Path, PathBuf};

use crate::error::{Result, require};
use crate::features::Encoder;
use crate::stages::Context;
use crate::stages::games::Observation;
use crate::store::{
    DATASET, DatasetMeta, Document, Part, Provenance, Shard, Staged, digest, meta_path, slug,
};
use crate::tables::Format;

pub struct Dataset {
    pub path: PathBuf,
    pub meta: DatasetMeta,
    pub format: Format,
    pub reused: bool,
}

/// Where a table goes, and in which form. The default is a whole CSV file in the working folder.
#[derive(Default)]
pub struct Destination {
    pub out: Option<PathBuf>,
    pub format: Format,
    pub shard: Option<Shard>,
}

/// Puts a finished table and its `.meta.json` in place.
pub(super) fn store(
    context: &Context,
    table: Staged,
    path: PathBuf,
    format: Format,
    described: Document<DatasetMeta>,
) -> Result<Dataset> {
    let meta_file = Staged::holding(meta_path(&path), &described.pretty())?;
    context.store(vec![table, meta_file])?;
    Ok(Dataset { path, meta: described.body, format, reused: false })
}

impl Destination {
    fn path(&self, context: &Context, stem: &str) -> PathBuf {
        let ending = self.format.extension();
        match (&self.out, self.shard) {
            (Some(out), _) => out.clone(),
            (None, Some(shard)) => {
                context.folder.shards(stem).join(shard.file_name()).with_extension(ending)
            }
            (None, None) => context.folder.dataset(&format!("{stem}.{ending}")),
        }
    }

    /// The table at `path`, if it was made in the wanted way and nobody has changed it since.
    fn reusable(&self, context: &Context, path: &Path, wanted: &Provenance) -> Option<Dataset> {
        let meta: DatasetMeta = context.reusable(&meta_path(path), DATASET, wanted)?;
        let is_same_part = meta.part.as_ref().map(|part| part.shard) == self.shard;
        let is_unchanged = digest::of_file(path).ok()? == meta.digest;
        (is_same_part && is_unchanged).then(|| Dataset {
            path: path.into(),
            meta,
            format: self.format,
            reused: true,
        })
    }

    /// Writes the table, unless the same is there already. `announce` is called if there is work
    /// to do.
    pub fn write(
        &self,
        context: &Context,
        observation: &Observation,
        announce: impl Fn(&Path),
    ) -> Result<Dataset> {
        let context = &observation.lineup.context(context);
        let columns = observation.columns();
        require!(
            self.format != Format::Memory || columns == Encoder::of_list("state-action")?.columns(),
            "a replay memory has the framework's columns; add --features state-action, or write a \
             .csv"
        );

        let mut provenance = observation.provenance(context.seed());
        provenance.settings["format"] = self.format.name().into();
        let recipe = &observation.recipe;
        let title = format!("{} {} {}", recipe.columns.features, recipe.teacher, recipe.games);
        let stem = format!("{}-{}", slug(&title), provenance.tag());
        let path = self.path(context, &stem);
        if let Some(dataset) = self.reusable(context, &path, &provenance) {
            return Ok(dataset);
        }

        let header = self.format.header(&observation.tabulator(0).empty_table());
        let mut file = Staged::holding(&path, &header)?;
        announce(&path);
        let rows = self.write_rows(context, observation, &mut file)?;

        let meta = DatasetMeta {
            rules: observation.lineup.rules,
            rows,
            columns: columns.len(),
            digest: file.digest(),
            extras: observation.encoder.extras().clone(),
            part: self.shard.map(|shard| Part {
                shard,
                header_bytes: header.len() as u64,
                whole: format!("{stem}.{}", self.format.extension()),
            }),
        };
        store(context, file, path, self.format, Document { provenance, body: meta })
    }

    /// Watches the games, and returns the number of rows that they gave.
    fn write_rows(
        &self,
        context: &Context,
        observation: &Observation,
        file: &mut Staged,
    ) -> Result<usize> {
        let games = self.shard.unwrap_or(Shard::WHOLE).of(observation.recipe.games);
        let bar = context.console.bar("watching", games.end - games.start, "games");
        let mut rows = 0;
        let mut text = Vec::new();
        observation.tabulator(context.seed()).run(games, context.threads, |table, games| {
            text.clear();
            self.format.write_rows(table, observation.columns().len(), &mut text);
            rows += table.len();
            bar.inc(games);
            file.write(&text)
        })?;
        Ok(rows)
    }
}
