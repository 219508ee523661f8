//! The ranking by play: a model for each feature that lacks just that one, all on the same deals.

use indicatif::ProgressBar;
use serde_json::json;

use super::method::TableRanks;
use crate::error::{Result, bad_input, require};
use crate::features::{Encoder, FeatureSide, Model};
use crate::learn::{Learner, Skill};
use crate::parallel;
use crate::results::{Approach, Ranking, SplitUnit};
use crate::stages::games::Origin;
use crate::stages::memory::{self, TableSize};
use crate::stages::strength::{StrengthTest, TestGames};
use crate::stages::{Context, players};
use crate::stats::holm;
use crate::store::Provenance;
use crate::tables::{Column, Table};

/// How the models are trained and tested.
pub struct PlayRanker {
    pub learner: Learner,
    pub test: StrengthTest,
}

/// What the models of one table, or of several, won.
#[derive(Default)]
pub struct PlayResults {
    with_all: TestGames,
    /// In the order of the table's features.
    without: Vec<TestGames>,
    ranks: Vec<TableRanks>,
}

/// Refuses columns of which some feature cannot be left out, or that cannot play at all.
pub fn check_columns(encoder: &Encoder) -> Result<()> {
    let features = encoder.features();
    require!(
        features.len() > 1,
        "a ranking by play leaves out one feature at a time, so it needs two or more"
    );
    for feature in features {
        let mut rest: Vec<Column> = encoder.columns().iter().map(Column::numeric).collect();
        rest.retain(|column| column.feature() != feature);
        require!(
            Encoder::of_columns(&rest, encoder.extras())?.layout() == encoder.layout(),
            "without `{feature}` only your own features are left, whose rows mean something else \
             then; add a second built-in feature, or use the twenty features with --side mover"
        );
    }
    Ok(())
}

/// The columns of a user's table, if a model of it can play.
pub fn encoder_of_table(table: &Table, origin: &Origin) -> Result<Encoder> {
    let is_of_games = table.label.name.eq_ignore_ascii_case("won") && table.regrouped.is_empty();
    match Encoder::of_columns(&table.columns, &origin.extras) {
        Ok(encoder) if encoder.python_file().is_some() => Err(bad_input!(
            "the table's features are Python functions, which its models need in order to play; \
             rank fresh games with --feature-file instead of --data"
        )),
        Ok(encoder) if is_of_games && !origin.has_unproven_columns => Ok(encoder),
        _ => Err(bad_input!(
            "a ranking by play needs the whole features and the label of a table from `schnap \
             dataset`, with its .meta.json; for another table use --ablation"
        )),
    }
}

impl PlayRanker {
    /// Adds all that the games depend on, and returns the context in which to look for a stored
    /// ranking.
    pub fn describe(&self, context: &Context, provenance: &mut Provenance) -> Result<Context> {
        let lineup = players::lineup(context, std::slice::from_ref(&self.test.opponent))?;
        provenance.inputs.extend(lineup.inputs.clone());
        provenance.settings["play"] = json!({
            "learner": self.learner,
            "against": self.test.opponent.text,
            "test_games": self.test.games(),
            "rules": lineup.rules,
        });
        Ok(lineup.context(context))
    }

    fn train_and_play(
        &self,
        context: &Context,
        table: &Table,
        encoder: &Encoder,
    ) -> Result<TestGames> {
        let model = Model {
            rules: Some(context.rules()),
            columns: table.columns.clone(),
            extras: encoder.extras().clone(),
            has_unproven_columns: false,
            label: table.label.clone(),
            skill: Skill::Predicts(self.learner.fit(table, context.seed(), |_| ())?.predictor),
        };
        self.test.play(context, "ranked", &model)
    }

    /// Trains and tests all models of one table, and adds what they won to the results.
    pub fn add_table(
        &self,
        context: &Context,
        table: &Table,
        encoder: &Encoder,
        bar: &ProgressBar,
        results: &mut PlayResults,
    ) -> Result<()> {
        let features = table.features();
        let bytes = TableSize::of(table).to_train(self.learner.kind);
        memory::require(2.0 * bytes)?;
        let at_once = memory::side_by_side(bytes, context.threads).min(features.len() + 1);

        // The last model has all features.
        let mut wins = parallel::map(at_once, features.len() + 1, |index| {
            let context = &context.shared_by(at_once);
            let wins = match features.get(index) {
                Some((name, _)) => {
                    self.train_and_play(context, &table.without_feature(name), encoder)
                }
                None => self.train_and_play(context, table, encoder),
            };
            bar.inc(1);
            wins
        })?;
        let with_all = wins.pop().unwrap_or_default();

        let losses: Vec<f64> =
            wins.iter().map(|without| with_all.lead_over(without).estimate.value).collect();
        results.ranks.push(TableRanks::of_losses(table, &losses));
        results.with_all.add(with_all);
        results.without.resize(wins.len(), TestGames::default());
        for (so_far, more) in results.without.iter_mut().zip(wins) {
            so_far.add(more);
        }
        Ok(())
    }

    /// `columns` is the table that was ranked, which needs no rows.
    pub fn ranking(
        &self,
        columns: &Table,
        side: FeatureSide,
        groups: SplitUnit,
        results: &PlayResults,
    ) -> Ranking {
        let losses: Vec<_> =
            results.without.iter().map(|without| results.with_all.lead_over(without)).collect();
        let p_values: Vec<f64> = losses.iter().map(|loss| loss.p_value).collect();
        let corrected = holm::adjust(&p_values);

        // The order goes by the mean loss. The ranks of the single tables only give the spread.
        let means: Vec<f64> = losses.iter().map(|loss| loss.estimate.value).collect();
        let overall = TableRanks::of_losses(columns, &means);
        let mut ranking = Ranking::new(Approach::Play, side, groups, &results.ranks);
        for (index, feature) in overall.features.iter().enumerate() {
            for place in ranking.features.iter_mut().filter(|place| place.name == feature.name) {
                place.rank = feature.rank;
                // One training of each model does not show how much trainings differ by luck.
                let is_repeated = results.ranks.len() > 1;
                let loss = losses[index].estimate;
                place.importance = Some(if is_repeated { loss } else { loss.value.into() });
                place.p_holm = is_repeated.then_some(corrected[index]);
            }
        }
        for column in &overall.columns {
            for place in ranking.columns.iter_mut().filter(|place| place.name == column.name) {
                place.rank = column.rank;
            }
        }

        ranking.features.sort_by(|a, b| a.rank.total_cmp(&b.rank));
        ranking.columns.sort_by(|a, b| a.rank.total_cmp(&b.rank));
        ranking.forfeits = results
            .without
            .iter()
            .chain([&results.with_all])
            .map(|games| games.strength().forfeits)
            .sum();
        ranking.with_all = Some(results.with_all.strength());
        ranking
    }
}
