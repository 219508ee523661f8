//! The ways to rank one table.

use serde::Serialize;

use crate::error::{Result, require};
use crate::features::FeatureSide;
use crate::input::{limits, within};
use crate::learn::{Learner, LearnerKind, LogisticSolver, Scaling, Shuffle, Unit, importance, rfe};
use crate::results::{Approach, Place, Ranking, SplitUnit};
use crate::stages::memory::TableSize;
use crate::stats::{Estimate, sample};
use crate::tables::{A_RANKING, Table};

/// The share of the games on which a feature's importance is measured.
const HELD_OUT: f64 = 0.2;

/// How a table is ranked, with every default written out.
#[derive(Serialize)]
pub struct Ranker {
    pub method: Approach,
    pub keep: usize,
    pub solver: LogisticSolver,
    pub learner: LearnerKind,
    pub no_scale: bool,
    /// That learner with all its settings.
    #[serde(skip)]
    pub examined: Learner,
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

    fn scaling_of_all_rows(&self, table: &Table) -> Scaling {
        self.scaling(table, &Vec::from_iter(0..table.len()))
    }

    /// About how many bytes it needs to rank a table of this size.
    pub fn bytes(&self, size: TableSize) -> f64 {
        if self.method.eliminates() && self.solver == LogisticSolver::Newton {
            size.to_eliminate()
        } else {
            size.to_rank()
        }
    }

    fn importances(&self, table: &Table, seed: u64, on_step: impl Fn()) -> Result<Vec<f64>> {
        let split = Shuffle::new(table, Unit::Game, seed)?.hold_out(HELD_OUT);
        let fit = |table: &Table| {
            if self.learner == LearnerKind::Logistic {
                let scaling = self.scaling(table, &split.training);
                return self.solver.predictor(table, &split.training, scaling);
            }
            self.examined.fit_rows(table, &split.training, seed)
        };
        if self.method == Approach::Permutation {
            importance::permutation(table, &split, &fit, seed, on_step)
        } else {
            importance::ablation(table, &split, &fit, on_step)
        }
    }

    /// It uses the table up, so that an elimination can free the rows as it codes them.
    pub fn rank(&self, mut table: Table, seed: u64, on_step: impl Fn()) -> Result<TableRanks> {
        let table = &mut table;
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
                let scaling = self.scaling_of_all_rows(table);
                let rows = std::mem::take(&mut table.rows);
                let places = rfe::rank_columns(
                    rows,
                    width,
                    &table.labels,
                    &scaling,
                    self.keep,
                    self.solver,
                    on_step,
                )?;
                places.into_iter().map(|place| place as f64).collect()
            }
            Approach::Grouped => {
                let scaling = self.scaling_of_all_rows(table);
                let rows = std::mem::take(&mut table.rows);
                let places =
                    importance::eliminate(table, rows, &scaling, self.keep, self.solver, on_step)?;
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

impl Place {
    /// From the rank that one feature or column got in each repeat.
    fn over_repeats(repeats: Vec<&NamedRank>) -> Self {
        let ranks: Vec<f64> = repeats.iter().map(|repeat| repeat.rank).collect();
        Self {
            name: repeats[0].name.clone(),
            rank: sample::mean(&ranks),
            sd: sample::deviation(&ranks),
            best: ranks.iter().copied().fold(f64::MAX, f64::min),
            worst: ranks.iter().copied().fold(0.0, f64::max),
            importance: None,
            p_holm: None,
        }
    }
}

impl Ranking {
    pub(super) fn new(
        method: Approach,
        side: FeatureSide,
        groups: SplitUnit,
        repeats: &[TableRanks],
    ) -> Self {
        let mut features = Vec::new();
        for index in 0..repeats[0].features.len() {
            let ranks = repeats.iter().map(|repeat| &repeat.features[index]).collect();
            let rises: Option<Vec<f64>> =
                repeats.iter().map(|repeat| Some(repeat.importances.as_ref()?[index])).collect();
            let importance = rises.map(|rises| Estimate::of_repeats(&rises));
            features.push(Place { importance, ..Place::over_repeats(ranks) });
        }

        let mut columns = Vec::new();
        for index in 0..repeats[0].columns.len() {
            let ranks = repeats.iter().map(|repeat| &repeat.columns[index]).collect();
            columns.push(Place::over_repeats(ranks));
        }

        features.sort_by(|a, b| a.rank.total_cmp(&b.rank));
        columns.sort_by(|a, b| a.rank.total_cmp(&b.rank));
        Self {
            method,
            side,
            repeats: repeats.len(),
            held_out: (!method.eliminates()).then_some(groups),
            with_all: None,
            forfeits: 0,
            features,
            columns,
        }
    }
}
