//! Makes and stores rankings, also the one that a set such as `top11` needs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indicatif::ProgressBar;
use serde_json::json;

use super::method::{Ranker, TableRanks};
use super::{Ranking, RankingSettings};
use crate::error::Result;
use crate::features::{Encoder, sets};
use crate::parallel;
use crate::stages::context::Context;
use crate::stages::features::FeatureChoice;
use crate::stages::games::{Observation, Recipe};
use crate::stages::memory::{self, TableSize};
use crate::stages::table_input;
use crate::store::document::{Document, Inputs, Provenance, RANKING, meta_path};
use crate::store::finder::Product;
use crate::store::folder::slug;
use crate::store::staged::Staged;
use crate::tables::table::Table;

pub struct Ranked {
    pub path: PathBuf,
    pub document: Document<Ranking>,
    pub reused: bool,
}

fn progress_bar(context: &Context, ranker: &Ranker, table: &Table, repeats: usize) -> ProgressBar {
    context.console.bar("ranking", repeats as u64 * ranker.steps(table), "steps")
}

fn note_if_all_is_kept(context: &Context, ranker: &Ranker, table: &Table) {
    if ranker.steps(table) == 0 {
        context.console.note(
            "everything ranks 1, because all is kept; lower --keep to tell the features apart",
        );
    }
}

/// The stored ranking with this provenance, or else a new one from what `rank` finds.
fn reuse_or_store(
    context: &Context,
    title: &str,
    ranker: &Ranker,
    provenance: Provenance,
    rank: impl FnOnce() -> Result<Vec<TableRanks>>,
) -> Result<Ranked> {
    let name = format!("{}-{}-{}", slug(title), ranker.method, provenance.tag());
    let path = context.folder.ranking(&name);
    if let Some(body) = context.reusable(&path, RANKING, &provenance) {
        return Ok(Ranked { path, document: Document { provenance, body }, reused: true });
    }
    Staged::new(&path)?;

    let ranking = Ranking::new(ranker.method, &rank()?);
    let csv_path = path.with_extension("csv");
    let csv_meta = Document { provenance: provenance.clone(), body: () };
    let document = Document { provenance, body: ranking };
    context.store(vec![
        Staged::holding(&path, &document.pretty())?,
        Staged::holding(&csv_path, &document.body.csv())?,
        Staged::holding(meta_path(&csv_path), &csv_meta.pretty())?,
    ])?;
    Ok(Ranked { path, document, reused: false })
}

impl RankingSettings {
    /// Ranks, unless the same ranking is stored. `announce` is called if games must be played.
    pub(super) fn make(&self, context: &Context, announce: impl Fn()) -> Result<Ranked> {
        context.folder.require_writable()?;
        match &self.data {
            Some(data) => self.of_file(context, &context.finder().product(Product::Dataset, data)),
            None => self.of_games(context, announce),
        }
    }

    fn of_file(&self, context: &Context, path: &Path) -> Result<Ranked> {
        let ranker = self.ranker()?;
        let inputs = Inputs::from([("data".into(), table_input::table_digest(path)?)]);
        let settings = json!({ "method": ranker, "roles": self.roles });
        let provenance = Provenance::new(RANKING, context.seed(), settings, inputs);

        // It is read even for a stored ranking, so that the notes on its columns show each time.
        let (table, meta) = table_input::load_for_ranking(context, path, &self.roles)?;
        if let Some(meta) = meta {
            context.note_other_rules("the table", meta.rules);
        }
        note_if_all_is_kept(context, &ranker, &table);

        let title = path.file_stem().unwrap_or_default().to_string_lossy();
        reuse_or_store(context, &title, &ranker, provenance, || {
            memory::require(TableSize::of(&table).to_rank())?;
            let bar = progress_bar(context, &ranker, &table, 1);
            Ok(vec![ranker.rank(&table, context.seed(), || bar.inc(1))?])
        })
    }

    fn of_games(&self, context: &Context, announce: impl Fn()) -> Result<Ranked> {
        let ranker = self.ranker()?;
        let observation = observe(context, &self.recipe)?;
        let context = &observation.lineup.context(context);
        let games = observation.provenance(context.seed());
        let settings =
            json!({ "method": ranker, "repeats": self.repeats, "dataset": games.settings });
        let provenance = Provenance::new(RANKING, context.seed(), settings, games.inputs);
        let columns_only = Table::of_games(observation.columns());
        note_if_all_is_kept(context, &ranker, &columns_only);

        reuse_or_store(context, &self.recipe.columns.features, &ranker, provenance, || {
            let bytes = observation.expected_size()?.to_rank();
            memory::require(bytes)?;
            let at_once = memory::side_by_side(bytes, context.threads).min(self.repeats);

            announce();
            let bar = progress_bar(context, &ranker, &columns_only, self.repeats);
            parallel::map(at_once, self.repeats, |repeat| {
                let context = context.for_repeat(repeat).shared_by(at_once);
                ranker.rank(&observation.table(&context)?, context.seed(), || bar.inc(1))
            })
        })
    }
}

/// The features of the chosen ranking file, or of the default ranking, with the best first.
fn best_first(context: &Context, choice: &FeatureChoice) -> Result<Vec<String>> {
    let ranking = match &choice.ranking {
        Some(file) => {
            let path = context.finder().product(Product::Ranking, file);
            Document::<Ranking>::read(&path, RANKING)?.body
        }
        None => {
            let mut settings = RankingSettings::default();
            settings.recipe.columns.feature_file.clone_from(&choice.feature_file);
            // All repeats of a training share one ranking, so that they have the same columns.
            let context = Context { repeat: None, ..context.clone() };
            let announce = || {
                context.console.progress(
                    "making the default ranking first, as `schnap rank --rfe` does; --ranking \
                     names another",
                );
            };
            settings.make(&context, announce)?.document.body
        }
    };
    Ok(ranking.features.into_iter().map(|place| place.name).collect())
}

/// The chosen columns. A ranked set without a ranking file makes the default ranking first,
/// which takes in the user's own features.
pub fn encoder(context: &Context, choice: &FeatureChoice) -> Result<Encoder> {
    let extras = choice.extras(context)?;
    if choice.ranking.is_none() {
        sets::check(&choice.features, &extras)?;
    }
    sets::encoder(&choice.features, &extras, &|| best_first(context, choice))
}

/// Finds a recipe's bots, and then its columns under the rules that those bots play.
pub fn observe(context: &Context, recipe: &Recipe) -> Result<Observation> {
    let lineup = recipe.lineup(context)?;
    let encoder = encoder(&context.preferring(Some(lineup.rules)), &recipe.columns)?;
    Ok(Observation { recipe: recipe.clone(), lineup, encoder: Arc::new(encoder) })
}
