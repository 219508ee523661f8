//! Recursive feature elimination: fit a logistic regression, drop the column with the smallest
//! weight, and repeat.

use ndarray::{Array2, Axis};

use super::coded::CodedRows;
use super::logistic::{dense_matrix, fit_binary};
use super::newton::Newton;
use super::{Network, Output, Predictor, Scaling};
use crate::error::Result;
use crate::input::names::named;
use crate::tables::{Cell, SparseRows, Table};

/// What fits a logistic regression for two classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogisticSolver {
    Newton,
    Linfa,
}

named!(LogisticSolver, "solver", { Newton => "newton", Linfa => "linfa" });

impl LogisticSolver {
    /// Weights this close count as equal. Two columns that are each other's opposite tie exactly,
    /// and rounding must not choose between them.
    pub fn tie(self) -> f64 {
        match self {
            Self::Newton => 1e-6,
            // linfa stops further from the optimum.
            Self::Linfa => 1e-4,
        }
    }

    /// A logistic regression on the given rows of a table with two classes.
    pub fn predictor(self, table: &Table, rows: &[usize], scaling: Scaling) -> Result<Predictor> {
        let scaled = scaling.rows(table, rows, |value| value);
        let labels: Vec<f64> = rows.iter().map(|&row| table.labels[row]).collect();
        let width = table.columns.len();
        let weights = match self {
            Self::Linfa => fit_binary(dense_matrix(&scaled, width), &labels)?,
            Self::Newton => Newton::new(CodedRows::plain(scaled), width, &labels).into_optimum(),
        };
        let weights = Array2::from_shape_fn((weights.len(), 1), |(input, _)| weights[input] as f32);
        Ok(Predictor::classifier(scaling, Network::linear(&weights, Output::Logistic)))
    }
}

/// A regression on all rows of a table, from which columns are dropped.
pub(super) enum Shrinking<'a> {
    Newton(Box<Newton<'a>>),
    /// linfa starts each fit anew, from the scaled rows.
    Linfa(SparseRows),
}

impl<'a> Shrinking<'a> {
    /// It takes the rows over, so that they are never in memory twice.
    pub fn new(
        rows: SparseRows,
        width: usize,
        labels: &'a [f64],
        scaling: &Scaling,
        solver: LogisticSolver,
    ) -> Self {
        if solver == LogisticSolver::Newton {
            let rows = CodedRows::replacing(rows, width, scaling);
            return Self::Newton(Box::new(Newton::new(rows, width, labels)));
        }
        let mut scaled = SparseRows::default();
        for row in rows.iter() {
            scaled.push(scaling.apply(row));
        }
        Self::Linfa(scaled)
    }

    /// Sets `cells` to the scaled cells of one row. Those of dropped columns may be among them.
    pub fn read_row(&self, row: usize, cells: &mut Vec<Cell>) {
        match self {
            Self::Newton(newton) => newton.rows().decode(row, cells),
            Self::Linfa(rows) => rows.row(row).clone_into(cells),
        }
    }
}

/// The smallest of some sizes.
pub struct Weakest {
    /// Of several that tie, this is the last one's place.
    pub place: usize,
    /// How much larger the smallest of the other sizes is.
    gap: f64,
}

pub fn weakest(sizes: impl Iterator<Item = f64> + Clone, tie: f64) -> Weakest {
    let smallest = sizes.clone().fold(f64::INFINITY, f64::min);
    let mut weakest = Weakest { place: 0, gap: f64::INFINITY };
    for (place, size) in sizes.enumerate() {
        if size <= smallest + tie {
            weakest.place = place;
        } else {
            weakest.gap = weakest.gap.min(size - smallest);
        }
    }
    weakest
}

/// Drops the weakest of the remaining columns from the model, and returns its place among them.
fn drop_weakest(newton: &mut Newton, remaining: &[usize]) -> usize {
    let weakest_of = |weights: &[f64]| {
        weakest(remaining.iter().map(|&column| weights[column].abs()), LogisticSolver::Newton.tie())
    };
    // Only the order matters, so a fit may stop once its error cannot change the weakest column.
    newton.solve_until(|weights, error| error < weakest_of(weights).gap);
    let place = weakest_of(newton.weights()).place;
    newton.drop_column(remaining[place]);
    place
}

/// The rank of each column: 1 for the `keep` that remain, 2 for the last one dropped, and so on.
pub fn rank_columns(
    rows: SparseRows,
    width: usize,
    labels: &[f64],
    scaling: &Scaling,
    keep: usize,
    solver: LogisticSolver,
    on_drop: impl Fn(),
) -> Result<Vec<usize>> {
    let mut remaining: Vec<usize> = (0..width).collect();
    let mut ranks = vec![1; width];
    let mut regression = Shrinking::new(rows, width, labels, scaling, solver);

    while remaining.len() > keep {
        let place = match &mut regression {
            Shrinking::Newton(newton) => drop_weakest(newton, &remaining),
            Shrinking::Linfa(rows) => {
                let matrix = dense_matrix(rows, width).select(Axis(1), &remaining);
                let weights = fit_binary(matrix, labels)?;
                let sizes = weights[..remaining.len()].iter().map(|weight| weight.abs());
                weakest(sizes, solver.tie()).place
            }
        };
        ranks[remaining[place]] = remaining.len() - keep + 1;
        remaining.remove(place);
        on_drop();
        crate::interrupt::check()?;
    }
    Ok(ranks)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::testing::noisy_table;

    #[test]
    fn both_solvers_find_the_telling_columns_and_drop_the_later_of_a_pair() {
        for seed in 0..5 {
            let table = noisy_table(1500, seed);
            let rank = |solver| {
                rank_columns(
                    table.rows.clone(),
                    5,
                    &table.labels,
                    &Scaling::default(),
                    1,
                    solver,
                    || (),
                )
                .unwrap()
            };
            let ranks = rank(LogisticSolver::Newton);
            assert_eq!((ranks[1], ranks[4]), (1, 2));
            assert!(ranks[3] > ranks[2]);
            assert_eq!(ranks, rank(LogisticSolver::Linfa));
        }
    }
}
