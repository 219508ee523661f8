//! The ranking stage: which columns and features tell most about who wins.

mod method;
mod places;

use std::path::{Path, PathBuf};

use serde_json::json;

use self::method::Run;
pub use self::method::{Kind, Method};
pub use self::places::Ranking;
use super::context::Context;
use super::dataset::{self, Recipe, Source};
use crate::error::Result;
use crate::input::limits::{self, within};
use crate::parallel;
use crate::random::repeat_seed;
use crate::store::document::{Document, Inputs, Provenance, RANKING, meta_path};
use crate::store::folder::slug;
use crate::store::staged::Staged;
use crate::tables::Roles;
use crate::tables::table::Table;

pub const DEFAULT_REPEATS: usize = 10;

/// What is ranked.
pub enum Subject<'a> {
    /// Fresh datasets, one for each repeat.
    Games(&'a Recipe, usize),
    File(&'a Path, &'a Roles),
}

fn bar(
    context: &Context,
    method: &Method,
    table: &Table,
    repeats: usize,
) -> indicatif::ProgressBar {
    if method.steps(table) == 0 {
        context.console.note(
            "everything ranks 1, because all is kept; lower --keep to tell the features apart",
        );
    }
    context.console.bar("ranking", repeats as u64 * method.steps(table), "steps")
}

/// Ranks, unless the same ranking is stored already. `announce` is called if there is work to do.
pub fn make(
    context: &Context,
    subject: &Subject,
    method: &Method,
    announce: impl Fn(),
) -> Result<(PathBuf, Document<Ranking>)> {
    let (method, seed) = (&method.settled()?, context.seed());
    context.folder.require_writable()?;
    let stored = |title: &str, provenance: Provenance, compute: &dyn Fn() -> Result<Vec<Run>>| {
        let path = context.folder.ranking(&format!(
            "{}-{}-{}",
            slug(title),
            method.method,
            provenance.tag()
        ));
        if let Some(body) = context.reusable(&path, RANKING, &provenance) {
            return Ok((path, Document { provenance, body }));
        }
        Staged::new(&path)?;
        announce();
        let body = Ranking::new(method.method, &compute()?);
        let meta = Staged::holding(
            meta_path(&path.with_extension("csv")),
            &Document { provenance: provenance.clone(), body: () }.pretty(),
        )?;
        let table = Staged::holding(path.with_extension("csv"), &body.csv())?;
        let document = Document { provenance, body };
        context.store(vec![Staged::holding(&path, &document.pretty())?, table, meta])?;
        Ok((path, document))
    };
    match *subject {
        Subject::Games(recipe, repeats) => {
            within("the number of repeats", repeats, 1, limits::REPEATS)?;
            let source = Source::new(context, recipe)?;
            let Provenance { settings, inputs, .. } = source.provenance(seed);
            let settings = json!({ "method": method, "repeats": repeats, "dataset": settings });
            stored(&recipe.features, Provenance::new(RANKING, seed, settings, inputs), &|| {
                let bar = bar(context, method, &Table::of_games(source.columns()), repeats);
                parallel::map(context.threads, repeats, |repeat| {
                    let context = context.for_one_of(repeats, repeat_seed(seed, repeat));
                    method.rank(&source.table(&context)?, context.seed(), || bar.inc(1))
                })
            })
        }
        Subject::File(path, roles) => {
            let inputs = Inputs::from([("data".into(), dataset::table_digest(path)?)]);
            let provenance =
                Provenance::new(RANKING, seed, json!({ "method": method, "roles": roles }), inputs);
            stored(&path.file_stem().unwrap_or_default().to_string_lossy(), provenance, &|| {
                let (table, _) = dataset::load(context, path, roles)?;
                let bar = bar(context, method, &table, 1);
                Ok(vec![method.rank(&table, seed, || bar.inc(1))?])
            })
        }
    }
}

/// The features of the recipe's ranking file, or of the default ranking, with the best first.
pub fn order(context: &Context, recipe: &Recipe) -> Result<Vec<String>> {
    let ranking = match &recipe.ranking {
        Some(file) => Document::<Ranking>::read(&context.locate(file), RANKING)?.body,
        None => {
            let announce = || {
                context
                    .console
                    .note("making the default ranking first, as `schnap rank --rfe` does; --ranking names another")
            };
            let ranked = Recipe { feature_file: recipe.feature_file.clone(), ..Recipe::default() };
            make(context, &Subject::Games(&ranked, DEFAULT_REPEATS), &Method::default(), announce)?
                .1
                .body
        }
    };
    Ok(ranking.features.into_iter().map(|place| place.name).collect())
}

pub fn encoder(context: &Context, choice: &Recipe) -> Result<crate::features::Encoder> {
    choice.encoder(context)
}
