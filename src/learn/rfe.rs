//! Recursive feature elimination: fit a logistic regression, drop the column of smallest weight, and repeat.

use ndarray::{Array2, Axis};

use super::logistic::{dense_matrix, fit_binary};
use super::network::{Network, Output};
use super::newton::Newton;
use super::predictor::Predictor;
use super::scaling::Scaling;
use crate::error::Result;
use crate::input::names::named;
use crate::tables::sparse::SparseRows;
use crate::tables::table::Table;

/// Weights this close count as equal. Complementary columns tie exactly, and rounding must not pick between them.
const TIE: f64 = 1e-6;
/// The same for linfa, which stops further from the optimum.
const LINFA_TIE: f64 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solver {
    Newton,
    Linfa,
}

named!(Solver, "solver", { Newton => "newton", Linfa => "linfa" });

impl Solver {
    pub fn tie(self) -> f64 {
        if self == Self::Newton { TIE } else { LINFA_TIE }
    }

    /// The weights toward label 1, with the intercept last.
    pub fn fit(self, rows: &SparseRows, width: usize, labels: &[f64]) -> Result<Vec<f64>> {
        if self == Self::Linfa {
            return fit_binary(dense_matrix(rows, width), labels);
        }
        let mut newton = Newton::new(rows, width, labels);
        newton.solve(|_, _| false);
        Ok(newton.weights().to_vec())
    }

    /// A logistic regression on the given rows of a table with two classes.
    pub fn predictor(self, table: &Table, rows: &[usize], scaling: Scaling) -> Result<Predictor> {
        let labels: Vec<f64> = rows.iter().map(|&row| table.labels[row]).collect();
        let weights =
            self.fit(&scaling.rows(table, rows, |value| value), table.columns.len(), &labels)?;
        let weights = Array2::from_shape_fn((weights.len(), 1), |(input, _)| weights[input] as f32);
        Ok(Predictor::Network {
            scaling,
            network: Network::linear(&weights, Output::Logistic),
            span: None,
        })
    }
}

/// The place of the smallest size (the last of near-equal ones), and how far the next larger size is above it.
pub fn weakest(sizes: impl Iterator<Item = f64> + Clone, tie: f64) -> (usize, f64) {
    let smallest = sizes.clone().fold(f64::INFINITY, f64::min);
    let (mut place, mut gap) = (0, f64::INFINITY);
    for (index, size) in sizes.enumerate() {
        if size <= smallest + tie { place = index } else { gap = gap.min(size - smallest) }
    }
    (place, gap)
}

fn sizes<'a>(weights: &'a [f64], columns: &'a [usize]) -> impl Iterator<Item = f64> + Clone + 'a {
    columns.iter().map(|&column| weights[column].abs())
}

/// The rank of each column: 1 for the `keep` that remain, 2 for the last one dropped, and so on.
pub fn rank_columns(
    rows: &SparseRows,
    width: usize,
    labels: &[f64],
    keep: usize,
    solver: Solver,
    on_drop: impl Fn(),
) -> Result<Vec<usize>> {
    let mut remaining: Vec<usize> = (0..width).collect();
    let mut ranks = vec![1; width];
    let mut newton = (solver == Solver::Newton).then(|| Newton::new(rows, width, labels));
    while remaining.len() > keep {
        let place = if let Some(newton) = &mut newton {
            // Only the order matters, so a fit may stop once its error cannot change which column is weakest.
            newton.solve(|weights, error| error < weakest(sizes(weights, &remaining), TIE).1);
            let (place, _) = weakest(sizes(newton.weights(), &remaining), TIE);
            newton.drop_column(remaining[place]);
            place
        } else {
            let weights =
                fit_binary(dense_matrix(rows, width).select(Axis(1), &remaining), labels)?;
            weakest(weights[..remaining.len()].iter().map(|weight| weight.abs()), LINFA_TIE).0
        };
        ranks[remaining[place]] = remaining.len() - keep + 1;
        remaining.remove(place);
        on_drop();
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
            let rank =
                |solver| rank_columns(&table.rows, 5, &table.labels, 1, solver, || ()).unwrap();
            let ranks = rank(Solver::Newton);
            assert_eq!((ranks[1], ranks[4]), (1, 2));
            assert!(ranks[3] > ranks[2]);
            assert_eq!(ranks, rank(Solver::Linfa));
        }
    }
}
