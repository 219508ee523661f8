//! The ways to rank one table.

use serde::Serialize;

use crate::error::{Result, require};
use crate::input::limits::{self, within};
use crate::input::names::named;
use crate::learn::importance;
use crate::learn::learner::{Learner, LearnerKind};
use crate::learn::rfe::{self, LogisticSolver};
use crate::learn::scaling::Scaling;
use crate::learn::split::{Shuffle, Unit};
use crate::stats::sample;
use crate::tables::sparse::SparseRows;
use crate::tables::table::{A_RANKING, Table};

/// The share of the games on which a feature's importance is measured.
const HELD_OUT: f64 = 0.2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Approach {
    #[default]
    Rfe,
    Grouped,
    Permutation,
    Ablation,
    Play,
}

named!(Approach, "method", {
    Rfe => "rfe",
    Grouped => "grouped",
    Permutation => "permutation",
    Ablation => "ablation",
    Play => "play",
});

impl Approach {
    /// Whether it drops the weakest again and again, rather than measuring each feature once.
    pub fn eliminates(self) -> bool {
        matches!(self, Self::Rfe | Self::Grouped)
    }
}

/// How a table is ranked, with every default written out.
#[derive(Serialize)]
pub struct Ranker {
    pub method: Approach,
    pub keep: usize,
    pub solver: LogisticSolver,
    pub learner: LearnerKind,
    pub no_scale: bool,
}

pub struct NamedRank {
    pub name: String,
    pub rank: f64,
}

/// The ranks that one table gave, in the table's order.
pub struct TableRanks {
    pub features: Vec<NamedRank>,
    pub columns: Vec<NamedRank>,
    /// The rise in held-out log loss for each feature, if the method measures one.
    pub importances: Option<Vec<f64>>,
}

/// Gives each column the rank of its feature.
fn spread_over_columns(table: &Table, feature_ranks: &[f64]) -> Vec<f64> {
    let mut ranks = vec![0.0; table.columns.len()];
    for ((_, columns), &rank) in table.features().iter().zip(feature_ranks) {
        for &column in columns {
            ranks[column] = rank;
        }
    }
    ranks
}

impl Ranker {
    /// How often `rank` reports a step on a table.
    pub fn steps(&self, table: &Table) -> u64 {
        let steps = match self.method {
            Approach::Rfe => table.columns.len().saturating_sub(self.keep),
            Approach::Grouped => table.features().len().saturating_sub(self.keep),
            Approach::Permutation | Approach::Ablation => table.features().len(),
            Approach::Play => 1 + table.features().len(),
        };
        steps as u64
    }

    fn scaling(&self, table: &Table, rows: &[usize]) -> Scaling {
        if self.no_scale { Scaling::default() } else { Scaling::fit(table, rows) }
    }

    fn scaled_rows(&self, table: &Table) -> SparseRows {
        let all: Vec<usize> = (0..table.len()).collect();
        self.scaling(table, &all).rows(table, &all, |value| value)
    }

    fn importances(&self, table: &Table, seed: u64, on_step: impl Fn()) -> Result<Vec<f64>> {
        let split = Shuffle::new(table, Unit::Game, seed)?.hold_out(HELD_OUT);
        let fit = |table: &Table| {
            if self.learner == LearnerKind::Logistic {
                let scaling = self.scaling(table, &split.training);
                return self.solver.predictor(table, &split.training, scaling);
            }
            let learner =
                Learner { kind: self.learner, no_scale: self.no_scale, ..Learner::default() };
            learner.fit_rows(table, &split.training, seed)
        };
        if self.method == Approach::Permutation {
            importance::permutation(table, &split, &fit, seed, on_step)
        } else {
            importance::ablation(table, &split, &fit, on_step)
        }
    }

    pub fn rank(&self, table: &Table, seed: u64, on_step: impl Fn()) -> Result<TableRanks> {
        table.require_varied_labels()?;
        table.require_numbers(A_RANKING)?;
        require!(
            table.label.levels.len() == 2,
            "a ranking needs a label of two classes; name one with --label"
        );
        let width = table.columns.len();
        within("the number of columns to rank", width, 1, limits::RANKED_COLUMNS)?;

        let ranks = match self.method {
            Approach::Rfe => {
                let rows = self.scaled_rows(table);
                let places = rfe::rank_columns(
                    &rows,
                    width,
                    &table.labels,
                    self.keep,
                    self.solver,
                    on_step,
                )?;
                places.into_iter().map(|place| place as f64).collect()
            }
            Approach::Grouped => {
                let rows = self.scaled_rows(table);
                let places = importance::eliminate(table, &rows, self.keep, self.solver, on_step)?;
                spread_over_columns(table, &places)
            }
            Approach::Permutation | Approach::Ablation => {
                let rises = self.importances(table, seed, on_step)?;
                let ranks = TableRanks::of_losses(table, &rises);
                return Ok(TableRanks { importances: Some(rises), ..ranks });
            }
            Approach::Play => unreachable!("a ranking by play takes more than a table"),
        };
        Ok(TableRanks::of_columns(table, ranks))
    }
}

impl TableRanks {
    /// From what is lost without each feature. The largest loss gets rank 1.
    pub fn of_losses(table: &Table, losses: &[f64]) -> Self {
        let negated: Vec<f64> = losses.iter().map(|loss| -loss).collect();
        Self::of_columns(table, spread_over_columns(table, &sample::ranks(&negated)))
    }

    fn of_columns(table: &Table, ranks: Vec<f64>) -> Self {
        let mut features = Vec::new();
        for (name, columns) in table.features() {
            let own: Vec<f64> = columns.iter().map(|&column| ranks[column]).collect();
            features.push(NamedRank { name: name.into(), rank: sample::mean(&own) });
        }
        let named = table.names().into_iter().zip(ranks);
        let columns = named.map(|(name, rank)| NamedRank { name, rank }).collect();
        Self { features, columns, importances: None }
    }
}
