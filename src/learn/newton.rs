//! A fast solver for the objective of [`super::logistic`], built for dropping one column after another.
//!
//! It keeps the inverse Hessian between fits. Dropping a column updates that inverse and predicts the new optimum
//! from it, so most fits need a single pass over the rows, and the Hessian is rebuilt only when steps stop shrinking.

use ndarray::Array2;

use crate::stats::matrix::invert;
use crate::tables::sparse::SparseRows;

const MOST_STEPS: usize = 200;
/// A step this small changes no weight that matters.
const SETTLED: f64 = 1e-9;
/// The Hessian is stale when a step leaves more than this share of the Newton decrement.
const STALE: f64 = 0.03;

pub struct Newton<'a> {
    /// Each row ends with the intercept's cell. Dropped columns leave at the next rebuild.
    rows: SparseRows,
    labels: &'a [f64],
    /// The intercept is last; dropped columns are 0.
    weights: Vec<f64>,
    /// The columns still in the model, and the intercept.
    active: Vec<usize>,
    inverse_hessian: Array2<f64>,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl<'a> Newton<'a> {
    pub fn new(features: &SparseRows, width: usize, labels: &'a [f64]) -> Self {
        let mut rows = SparseRows::default();
        features.iter().for_each(|row| rows.push(row.iter().copied().chain([(width as u32, 1.0)])));
        let inverse_hessian = Array2::zeros((0, 0));
        let mut solver = Self {
            rows,
            labels,
            weights: vec![0.0; width + 1],
            active: (0..=width).collect(),
            inverse_hessian,
        };
        solver.rebuild_hessian();
        solver
    }

    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// Steps toward the optimum until it is reached, or until `is_enough` accepts the weights, given the largest
    /// change in the last step, which bounds their error.
    pub fn solve(&mut self, is_enough: impl Fn(&[f64], f64) -> bool) {
        let mut gradient = self.gradient();
        let mut last_decrement = f64::INFINITY;
        for _ in 0..MOST_STEPS {
            let mut step = self.step(&gradient);
            if dot(&step, &gradient) > STALE * last_decrement {
                self.rebuild_hessian();
                step = self.step(&gradient);
            }
            last_decrement = dot(&step, &gradient);
            self.descend(&step, 1.0);
            let largest = step.iter().fold(0.0, |largest: f64, change| largest.max(change.abs()));
            if largest < SETTLED || last_decrement < 1.0 && is_enough(&self.weights, largest) {
                return;
            }
            gradient = self.gradient();
            // Far from the optimum a full step can overshoot: back up while the slope is steeply uphill.
            let mut length = 1.0;
            while dot(&step, &gradient) < -0.5 * last_decrement && length > 1e-6 {
                length /= 2.0;
                self.descend(&step, -length);
                gradient = self.gradient();
            }
        }
    }

    /// Removes a column, and moves the other weights to where the quadratic model puts the new optimum.
    pub fn drop_column(&mut self, column: usize) {
        self.active.retain(|&other| other != column);
        let coupling = self.inverse_hessian.row(column).to_owned();
        let removed = std::mem::take(&mut self.weights[column]);
        for &other in &self.active {
            let share = coupling[other] / coupling[column];
            self.weights[other] -= share * removed;
            self.inverse_hessian.row_mut(other).scaled_add(-share, &coupling);
        }
    }

    fn descend(&mut self, step: &[f64], length: f64) {
        self.weights.iter_mut().zip(step).for_each(|(weight, change)| *weight -= length * change);
    }

    fn step(&self, gradient: &[f64]) -> Vec<f64> {
        let mut step = vec![0.0; gradient.len()];
        for &row in &self.active {
            let inverse = self.inverse_hessian.row(row);
            step[row] = self.active.iter().map(|&column| inverse[column] * gradient[column]).sum();
        }
        step
    }

    #[inline]
    fn probability(&self, row: &[(u32, f64)]) -> f64 {
        let margin: f64 =
            row.iter().map(|&(column, value)| self.weights[column as usize] * value).sum();
        1.0 / (1.0 + libm::exp(-margin))
    }

    fn gradient(&self) -> Vec<f64> {
        let mut gradient = self.weights.clone();
        gradient[self.weights.len() - 1] = 0.0;
        for (row, label) in self.rows.iter().zip(self.labels) {
            let error = self.probability(row) - label;
            row.iter().for_each(|&(column, value)| gradient[column as usize] += error * value);
        }
        gradient
    }

    fn rebuild_hessian(&mut self) {
        let size = self.weights.len();
        let mut is_active = vec![false; size];
        self.active.iter().for_each(|&column| is_active[column] = true);
        self.rows = self.rows.filter_map(|cell| is_active[cell.0 as usize].then_some(cell));

        let mut lower = vec![0.0; size * size];
        for row in self.rows.iter() {
            let probability = self.probability(row);
            let curvature = (probability * (1.0 - probability)).max(1e-12);
            for (nth, &(first, value)) in row.iter().enumerate() {
                let sums = &mut lower[first as usize * size..][..size];
                row[..=nth].iter().for_each(|&(second, other)| {
                    sums[second as usize] += curvature * value * other
                });
            }
        }
        let penalty = |a: usize, b: usize| f64::from(a == b && a + 1 < size);
        let hessian = Array2::from_shape_fn((size, size), |(a, b)| {
            lower[a.max(b) * size + a.min(b)] + penalty(a, b)
        });
        self.inverse_hessian = invert(hessian, &self.active);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::logistic::{dense_matrix, fit_binary};
    use crate::learn::testing::noisy_table;

    #[test]
    fn weights_agree_with_linfa_whichever_label_is_more_frequent() {
        let table = noisy_table(2000, 1);
        let flipped: Vec<f64> = table.labels.iter().map(|label| 1.0 - label).collect();
        for labels in [&table.labels, &flipped] {
            let mut solver = Newton::new(&table.rows, 5, labels);
            let mut matrix = dense_matrix(&table.rows, 5);
            for dropped in [3, 1, 0] {
                solver.solve(|_, _| false);
                let reference = fit_binary(matrix.clone(), labels).unwrap();
                for (ours, theirs) in solver.weights().iter().zip(&reference) {
                    assert!(
                        (ours - theirs).abs() < 1e-4,
                        "{:?} against {reference:?}",
                        solver.weights()
                    );
                }
                solver.drop_column(dropped);
                matrix.column_mut(dropped).fill(0.0);
            }
        }
    }
}
