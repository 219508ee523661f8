//! A recipe whose bots and features have been found, ready to yield rows.

use serde_json::json;

use super::Recipe;
use crate::arena::dealer::Dealer;
use crate::arena::watch::Tabulator;
use crate::error::Result;
use crate::features::{Encoder, Extras};
use crate::game::Rules;
use crate::random::Purpose;
use crate::stages::context::Context;
use crate::stages::players::{self, Lineup};
use crate::store::document::{DATASET, Provenance};
use crate::tables::table::Table;

pub struct Source {
    lineup: Lineup,
    pub encoder: Encoder,
    pub(super) recipe: Recipe,
}

impl Source {
    pub fn new(context: &Context, recipe: &Recipe) -> Result<Self> {
        let lineup = players::lineup(context, &recipe.teachers()?)?;
        let encoder = recipe.encoder(&context.preferring(Some(lineup.rules)))?;
        Ok(Self { lineup, encoder, recipe: recipe.clone() })
    }

    /// A bot in another process may read files during play that nobody knows of.
    pub(super) fn has_known_inputs(&self) -> bool {
        !self.lineup.inputs.contains_key(players::MOVE_TIME)
    }

    pub fn columns(&self) -> &[String] {
        self.encoder.columns()
    }

    /// The rules of the games, and what a model needs to compute the columns again.
    pub fn origin(&self) -> (Rules, Extras) {
        (self.lineup.rules, self.encoder.extras().clone())
    }

    pub fn provenance(&self, seed: u64) -> Provenance {
        let (Recipe { teacher, opponent, games, .. }, (rules, extras)) =
            (&self.recipe, self.origin());
        let settings = json!({ "rules": rules, "features": self.encoder.features(), "extras": extras, "teacher": teacher, "opponent": opponent, "games": games });
        Provenance::new(DATASET, seed, settings, self.lineup.inputs.clone())
    }

    pub(super) fn observer(&self, seed: u64) -> Tabulator<'_> {
        let teachers = [0, 1].map(|nth| self.lineup.players[nth].clone());
        Tabulator {
            dealer: Dealer::new(self.lineup.rules, seed, Purpose::Dataset),
            teachers,
            encoder: &self.encoder,
        }
    }

    /// The table, in memory only.
    pub fn table(&self, context: &Context) -> Result<Table> {
        let mut table = Table::of_games(self.columns());
        self.observer(context.seed()).run(0..self.recipe.games, context.threads, |rows, _| {
            table.append(rows, 0);
            Ok(())
        })?;
        Ok(table)
    }
}
