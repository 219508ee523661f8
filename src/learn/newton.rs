//! A fast solver for the two-class regression of [`super::logistic`], built for dropping one column
//! after another.
//!
//! It is Newton's method, and it keeps the inverse Hessian between fits. Dropping a column updates
//! that inverse and predicts the new optimum from it, so most fits need a single pass over the
//! rows. The Hessian is rebuilt only when the steps stop shrinking.

use ndarray::Array2;

use crate::stats::matrix::{dot, invert, largest_size};
use crate::tables::sparse::{Cell, SparseRows};

const MOST_STEPS: usize = 200;
/// A step this small changes no weight that matters.
const SETTLED: f64 = 1e-9;
/// The Hessian is out of date when a step promises more than this share of the last step's gain.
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

impl<'a> Newton<'a> {
    pub fn new(features: &SparseRows, width: usize, labels: &'a [f64]) -> Self {
        let mut rows = SparseRows::default();
        for row in features.iter() {
            rows.push(row.iter().copied().chain([(width as u32, 1.0)]));
        }

        let mut solver = Self {
            rows,
            labels,
            weights: vec![0.0; width + 1],
            active: (0..=width).collect(),
            inverse_hessian: Array2::zeros((0, 0)),
        };
        solver.rebuild_hessian();
        solver
    }

    /// The weights toward label 1, with the intercept last.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// Steps to the optimum.
    pub fn solve(&mut self) {
        self.solve_until(|_, _| false);
    }

    /// Steps toward the optimum, but stops early if `is_enough` says so. That gets the weights and
    /// the largest change in the last step, which is more than their error.
    pub fn solve_until(&mut self, is_enough: impl Fn(&[f64], f64) -> bool) {
        let mut gradient = self.gradient();
        let mut promised_gain = f64::INFINITY;
        for _ in 0..MOST_STEPS {
            let mut step = self.step(&gradient);
            if dot(&step, &gradient) > STALE * promised_gain {
                self.rebuild_hessian();
                step = self.step(&gradient);
            }
            promised_gain = dot(&step, &gradient);
            self.descend(&step, 1.0);

            let largest = largest_size(&step);
            let is_near = promised_gain < 1.0;
            if largest < SETTLED || (is_near && is_enough(&self.weights, largest)) {
                return;
            }

            // Far from the optimum a full step can overshoot. Back up while the loss rises steeply.
            gradient = self.gradient();
            let mut length = 1.0;
            while dot(&step, &gradient) < -0.5 * promised_gain && length > 1e-6 {
                length /= 2.0;
                self.descend(&step, -length);
                gradient = self.gradient();
            }
        }
    }

    /// Removes a column, and moves the other weights to where the Hessian puts the new optimum.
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
        for (weight, change) in self.weights.iter_mut().zip(step) {
            *weight -= length * change;
        }
    }

    /// The inverse Hessian times the gradient.
    fn step(&self, gradient: &[f64]) -> Vec<f64> {
        let mut step = vec![0.0; gradient.len()];
        for &row in &self.active {
            let inverse = self.inverse_hessian.row(row);
            step[row] = self.active.iter().map(|&column| inverse[column] * gradient[column]).sum();
        }
        step
    }

    /// The chance of label 1.
    #[inline]
    fn probability(&self, row: &[Cell]) -> f64 {
        let log_odds: f64 =
            row.iter().map(|&(column, value)| self.weights[column as usize] * value).sum();
        1.0 / (1.0 + libm::exp(-log_odds))
    }

    fn gradient(&self) -> Vec<f64> {
        // The penalty's slope is the weight itself, but the intercept has no penalty.
        let mut gradient = self.weights.clone();
        gradient[self.weights.len() - 1] = 0.0;

        for (row, label) in self.rows.iter().zip(self.labels) {
            let error = self.probability(row) - label;
            for &(column, value) in row {
                gradient[column as usize] += error * value;
            }
        }
        gradient
    }

    fn rebuild_hessian(&mut self) {
        let size = self.weights.len();
        let mut is_active = vec![false; size];
        for &column in &self.active {
            is_active[column] = true;
        }
        self.rows = self
            .rows
            .filter_map(|(column, value)| is_active[column as usize].then_some((column, value)));

        // The Hessian is symmetric, so only its lower half is summed.
        let mut lower = vec![0.0; size * size];
        for row in self.rows.iter() {
            let probability = self.probability(row);
            let curvature = (probability * (1.0 - probability)).max(1e-12);
            for (nth, &(column, value)) in row.iter().enumerate() {
                let sums = &mut lower[column as usize * size..][..size];
                for &(other_column, other_value) in &row[..=nth] {
                    sums[other_column as usize] += curvature * value * other_value;
                }
            }
        }

        let intercept = size - 1;
        let hessian = Array2::from_shape_fn((size, size), |(a, b)| {
            let penalty = if a == b && a != intercept { 1.0 } else { 0.0 };
            lower[a.max(b) * size + a.min(b)] + penalty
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
                solver.solve();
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
