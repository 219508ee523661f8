//! The ways to rank one table.

use serde::{Deserialize, Serialize};

use crate::error::{Result, require};
use crate::input::limits::{self, within};
use crate::input::names::named;
use crate::learn::importance;
use crate::learn::learner::{self, Learner};
use crate::learn::rfe::{self, Solver};
use crate::learn::scaling::Scaling;
use crate::learn::split::{Shuffle, Unit};
use crate::stats::sample;
use crate::tables::table::Table;

const HELD_OUT: f64 = 0.2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Rfe,
    Grouped,
    Permutation,
    Ablation,
}

named!(Kind, "method", { Rfe => "rfe", Grouped => "grouped", Permutation => "permutation", Ablation => "ablation" });

/// How a table is ranked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct Method {
    #[arg(skip)]
    pub method: Kind,
    /// What remains at the end of an elimination, all with rank 1 [default: 12 columns, or 1 feature]
    #[arg(long, value_name = "K")]
    pub keep: Option<usize>,
    /// The logistic regression's solver: newton (fast) or linfa (the reference)
    #[arg(long, value_name = "NAME", default_value_t = Self::default().solver)]
    pub solver: Solver,
    /// The model that --permutation and --ablation examine
    #[arg(long, value_name = "NAME", default_value_t = Self::default().learner)]
    pub learner: learner::LearnerKind,
    /// Do not standardise the columns that leave the range -1 to 1
    #[arg(long)]
    pub no_scale: bool,
}

impl Default for Method {
    fn default() -> Self {
        Self {
            method: Kind::Rfe,
            keep: None,
            solver: Solver::Newton,
            learner: learner::LearnerKind::Logistic,
            no_scale: false,
        }
    }
}

/// The ranks that one table gave, in the table's order.
pub struct Run {
    pub features: Vec<(String, f64)>,
    pub columns: Vec<(String, f64)>,
    /// The rise in held-out log loss for each feature, where the method measures one.
    pub importances: Vec<f64>,
}

impl Method {
    fn eliminates(&self) -> bool {
        matches!(self.method, Kind::Rfe | Kind::Grouped)
    }

    /// The same method with its defaults written out, once it is found sound.
    pub fn settled(&self) -> Result<Self> {
        let is_logistic = self.learner == learner::LearnerKind::Logistic;
        require!(
            is_logistic || !self.eliminates(),
            "RFE reads a logistic regression's weights; use --learner with --permutation or --ablation"
        );
        Ok(Self { keep: Some(within("--keep", self.kept(), 1, limits::COLUMNS)?), ..self.clone() })
    }

    fn kept(&self) -> usize {
        self.keep.unwrap_or(if self.method == Kind::Rfe { 12 } else { 1 })
    }

    /// How often `rank` reports a step on a table.
    pub fn steps(&self, table: &Table) -> u64 {
        let units =
            if self.method == Kind::Rfe { table.columns.len() } else { table.features().len() };
        units.saturating_sub(if self.eliminates() { self.kept() } else { 0 }) as u64
    }

    fn scaling(&self, table: &Table, rows: &[usize]) -> Scaling {
        if self.no_scale { Scaling::default() } else { Scaling::fit(table, rows) }
    }

    fn importances(&self, table: &Table, seed: u64, on_step: impl Fn()) -> Result<Vec<f64>> {
        let split = Shuffle::new(table, Unit::Game, seed)?.hold_out(HELD_OUT);
        let fit = |table: &Table| match self.learner {
            learner::LearnerKind::Logistic => {
                self.solver.predictor(table, &split.training, self.scaling(table, &split.training))
            }
            kind => {
                let learner = Learner { kind, no_scale: self.no_scale, ..Learner::default() };
                learner.fit_rows(table, &split.training, seed)
            }
        };
        if self.method == Kind::Permutation {
            importance::permutation(table, &split, &fit, seed, on_step)
        } else {
            importance::ablation(table, &split, &fit, on_step)
        }
    }

    pub fn rank(&self, table: &Table, seed: u64, on_step: impl Fn()) -> Result<Run> {
        table.require_varied_labels()?;
        table.require_numbers("a ranking")?;
        require!(
            table.label.levels.len() == 2,
            "a ranking needs a label of two classes; name one with --label"
        );
        let width = within(
            "the number of columns to rank",
            table.columns.len(),
            1,
            limits::RANKED_COLUMNS,
        )?;
        let (features, everything): (_, Vec<usize>) =
            (table.features(), (0..table.len()).collect());
        let rows = || self.scaling(table, &everything).rows(table, &everything, |value| value);
        let by_column = |by_feature: Vec<f64>| {
            let mut ranks = vec![0.0; width];
            features.iter().zip(by_feature).for_each(|((_, columns), rank)| {
                columns.iter().for_each(|&column| ranks[column] = rank)
            });
            ranks
        };
        let mut importances = Vec::new();
        let ranks: Vec<f64> = match self.method {
            Kind::Rfe => {
                let ranks = rfe::rank_columns(
                    &rows(),
                    width,
                    &table.labels,
                    self.kept(),
                    self.solver,
                    on_step,
                )?;
                ranks.into_iter().map(|rank| rank as f64).collect()
            }
            Kind::Grouped => {
                by_column(importance::eliminate(table, &rows(), self.kept(), self.solver, on_step)?)
            }
            Kind::Permutation | Kind::Ablation => {
                importances = self.importances(table, seed, on_step)?;
                by_column(sample::ranks(&importances.iter().map(|rise| -rise).collect::<Vec<_>>()))
            }
        };
        let mean_rank = |members: &[usize]| {
            sample::mean(&members.iter().map(|&column| ranks[column]).collect::<Vec<_>>())
        };
        let features = features
            .iter()
            .map(|(name, members)| ((*name).to_owned(), mean_rank(members)))
            .collect();
        Ok(Run { features, columns: table.names().into_iter().zip(ranks).collect(), importances })
    }
}
