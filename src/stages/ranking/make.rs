//! Makes and stores rankings, also the one that a set such as `top11` needs.

use std::path::PathBuf;
use std::sync::Arc;

use indicatif::ProgressBar;
use serde_json::json;

use super::method::Ranker;
use super::play::{self, PlayResults};
use crate::error::Result;
use crate::features::{Definitions, Encoder, Extras, FeatureSide, catalogue, sets};
use crate::parallel;
use crate::results::{Approach, Ranking, SplitUnit};
use crate::stages::games::Observation;
use crate::stages::memory::{self, TableSize};
use crate::stages::table_input::{self, LoadedTable};
use crate::stages::{Context, FeatureChoice, GivenKeys, RankingSettings, Recipe, Stage};
use crate::store::{Document, Inputs, Product, Provenance, RANKING, Staged, slug};
use crate::tables::Table;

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
    rank: impl FnOnce() -> Result<Ranking>,
) -> Result<Ranked> {
    let name = format!("{}-{}-{}", slug(title), ranker.method, provenance.tag());
    let path = context.folder.ranking(&name);
    if let Some(body) = context.reusable(&path, RANKING, &provenance) {
        return Ok(Ranked { path, document: Document { provenance, body }, reused: true });
    }
    Staged::new(&path)?;

    let document = Document { provenance: provenance.clone(), body: rank()? };
    let mut files = vec![Staged::holding(&path, &document.pretty())?];
    files.extend(provenance.with_table(&path.with_extension("csv"), &document.body.csv())?);
    context.store(files)?;
    Ok(Ranked { path, document, reused: false })
}

impl RankingSettings {
    /// Ranks, unless the same ranking is stored. `announce` is called if games must be played.
    pub(super) fn make(&self, context: &Context, announce: impl Fn()) -> Result<Ranked> {
        context.folder.require_writable()?;
        if self.data.is_empty() {
            return self.of_games(context, announce);
        }
        self.of_files(context, &table_input::located(context, &self.data)?)
    }

    fn of_files(&self, context: &Context, paths: &[PathBuf]) -> Result<Ranked> {
        let inputs = Inputs::from([("data".into(), table_input::tables_digest(paths.iter())?)]);
        // It is read even for a stored ranking, so that the notes on its columns show each time.
        let LoadedTable { table, origin, side } =
            table_input::load_for_ranking(context, paths, &self.roles)?;
        let ranker = self.ranker(&table, side)?;
        let settings = json!({ "method": ranker, "roles": self.roles, "side": side });
        let mut provenance = Provenance::new(RANKING, context.seed(), settings, inputs);
        let side = side.unwrap_or(FeatureSide::unnamed());
        note_if_all_is_kept(context, &ranker, &table);

        let title = table_input::title(paths);
        if ranker.method == Approach::Play {
            let encoder = play::encoder_of_table(&table, &origin)?;
            play::check_columns(&encoder)?;
            provenance.settings["extras"] = json!(encoder.extras());
            let chosen_rules = origin.rules.or(context.chosen_rules);
            let by_play = self.play_ranker(&ranker)?;
            let context = Context { chosen_rules, ..context.clone() };
            let context = &by_play.describe(&context, &mut provenance)?;
            return reuse_or_store(context, &title, &ranker, provenance, || {
                let bar = progress_bar(context, &ranker, &table, 1);
                let mut results = PlayResults::default();
                by_play.add_table(context, &table, &encoder, &bar, &mut results)?;
                Ok(by_play.ranking(&table, side, origin.groups, &results))
            });
        }
        reuse_or_store(context, &title, &ranker, provenance, || {
            memory::require(ranker.bytes(TableSize::of(&table)))?;
            let bar = progress_bar(context, &ranker, &table, 1);
            let ranks = ranker.rank(table, context.seed(), || bar.inc(1))?;
            Ok(Ranking::new(ranker.method, side, origin.groups, &[ranks]))
        })
    }

    fn of_games(&self, context: &Context, announce: impl Fn()) -> Result<Ranked> {
        let observation = observe(context, &self.recipe)?;
        let side = observation.encoder.side();
        let columns_only = Table::of_games(observation.columns());
        let ranker = self.ranker(&columns_only, Some(side))?;
        let context = &observation.lineup.context(context);
        let games = observation.provenance(context.seed());
        let settings =
            json!({ "method": ranker, "repeats": self.repeats, "dataset": games.settings });
        let provenance = Provenance::new(RANKING, context.seed(), settings, games.inputs);
        if ranker.method == Approach::Play {
            return self.of_games_by_play(context, &observation, &ranker, provenance);
        }
        note_if_all_is_kept(context, &ranker, &columns_only);

        reuse_or_store(context, &self.recipe.columns.features, &ranker, provenance, || {
            let bytes = ranker.bytes(observation.expected_size()?);
            memory::require(bytes)?;
            let at_once = memory::side_by_side(bytes, context.threads).min(self.repeats);

            announce();
            let bar = progress_bar(context, &ranker, &columns_only, self.repeats);
            let ranks = parallel::map(at_once, self.repeats, |repeat| {
                let context = context.for_repeat(repeat).shared_by(at_once);
                ranker.rank(observation.table(&context)?, context.seed(), || bar.inc(1))
            })?;
            Ok(Ranking::new(ranker.method, side, SplitUnit::Games, &ranks))
        })
    }

    fn of_games_by_play(
        &self,
        context: &Context,
        observation: &Observation,
        ranker: &Ranker,
        mut provenance: Provenance,
    ) -> Result<Ranked> {
        let encoder = &observation.encoder;
        play::check_columns(encoder)?;
        let by_play = self.play_ranker(ranker)?;
        let context = &by_play.describe(context, &mut provenance)?;

        reuse_or_store(context, &self.recipe.columns.features, ranker, provenance, || {
            memory::require(2.0 * observation.expected_size()?.to_train(self.learner))?;
            let columns_only = Table::of_games(observation.columns());
            context.console.progress(format_args!(
                "training and testing {} models; fewer --features or --repeats take less time",
                self.repeats as u64 * ranker.steps(&columns_only)
            ));

            let bar = progress_bar(context, ranker, &columns_only, self.repeats);
            let mut results = PlayResults::default();
            for repeat in 0..self.repeats {
                let context = &context.for_repeat(repeat);
                let table = observation.table(context)?;
                by_play.add_table(context, &table, encoder, &bar, &mut results)?;
            }
            Ok(by_play.ranking(&columns_only, encoder.side(), SplitUnit::Games, &results))
        })
    }
}

/// What is good on one side need not be on the other.
fn warn_of_other_side(context: &Context, ranking: &Ranking, choice: &FeatureChoice) {
    let has_two_sides =
        |name: &str| catalogue().any(|feature| feature.name == name && feature.has_two_sides());
    if ranking.side != choice.side && ranking.features.iter().any(|one| has_two_sides(&one.name)) {
        context.console.warn(format_args!(
            "the ranking was made on {}, but these features are taken from {}; use --side {}, or \
             another ranking",
            ranking.side.in_words(),
            choice.side.in_words(),
            ranking.side
        ));
    }
}

/// The features of the chosen ranking file, or of the default ranking, with the best first.
fn best_first(context: &Context, choice: &FeatureChoice) -> Result<Vec<String>> {
    let ranking = match &choice.ranking {
        Some(file) => {
            let path = context.finder().product(Product::Ranking, file);
            let ranking = Document::<Ranking>::read(&path, RANKING)?.body;
            warn_of_other_side(context, &ranking, choice);
            ranking
        }
        None => {
            let mut settings = RankingSettings::default();
            settings.recipe.columns.feature_file.clone_from(&choice.feature_file);
            settings.recipe.columns.side = choice.side;
            settings.follow(&GivenKeys::new());
            // All repeats of a training share one ranking, so that they have the same columns.
            let context = Context { repeat: None, ..context.clone() };
            let announce = || {
                let flags =
                    if choice.side == FeatureSide::Paper { "--rfe --side paper" } else { "--rfe" };
                context.console.progress(format_args!(
                    "making the default ranking first, as `schnap rank {flags}` does; --ranking \
                     names another"
                ));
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
    let ranked = || {
        let names = best_first(context, choice)?;
        if sets::misses_own(&choice.features, &extras) {
            warn_of_unranked_features(context, &names, &extras);
        }
        Ok(names)
    };
    choice.encoder(&extras, &ranked)
}

/// A ranked set can only hold those of the user's features that were ranked.
fn warn_of_unranked_features(context: &Context, ranked: &[String], extras: &Extras) {
    let definitions = Definitions::of_extras(extras).unwrap_or_default();
    let own = definitions.feature_names();
    if !own.is_empty() && !ranked.iter().any(|name| own.contains(&name.as_str())) {
        context.console.warn(
            "the ranking has none of the features in your --feature-file, so a ranked set holds \
             none. Rank again with that file, or add `own` to --features",
        );
    }
}

/// Finds a recipe's bots, and then its columns under the rules that those bots play.
pub fn observe(context: &Context, recipe: &Recipe) -> Result<Observation> {
    let lineup = recipe.lineup(context)?;
    let encoder = encoder(&context.preferring(Some(lineup.rules)), &recipe.columns)?;
    Observation::new(context, recipe.clone(), lineup, Arc::new(encoder))
}
