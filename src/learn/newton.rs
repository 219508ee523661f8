//! A fast solver for the two-class regression of [`super::logistic`], built for dropping one column
//! after another.
//!
//! It is Newton's method, and it keeps the inverse Hessian between fits. Dropping a column updates
//! that inverse and predicts the new optimum from it, so most fits need a single pass over the
//! rows. The Hessian is rebuilt only when the steps stop shrinking.

use ndarray::Array2;

use super::coded::CodedRows;
use crate::simd::dispatched;
use crate::stats::largest_size;
use crate::stats::matrix::{dot, invert};
use crate::tables::Cell;

const MOST_STEPS: usize = 200;
/// A step this small changes no weight that matters.
const SETTLED: f64 = 1e-9;
/// The Hessian is out of date when a step promises more than this share of the last step's gain.
const STALE: f64 = 0.03;

/// 1 / (1 + e^-x). It works on whole vectors, as the networks' `exp` does.
#[inline(always)]
fn sigmoid(log_odds: f64) -> f64 {
    // Write x as n × ln 2 + rest. Adding 1.5 × 2^52 rounds to n, and leaves it in the low bits.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    let x = (-log_odds).clamp(-40.0, 40.0);
    let rounded = x * std::f64::consts::LOG2_E + ROUNDER;
    let rest = x - (rounded - ROUNDER) * std::f64::consts::LN_2;

    // e^rest is 1 + rest × (1 + rest / 2 × (1 + rest / 3 × …)).
    let mut series = 1.0;
    let mut term = 12;
    while term > 0 {
        series = 1.0 + rest * (1.0 / term as f64) * series;
        term -= 1;
    }
    1.0 / (1.0 + series * f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52))
}

dispatched! {
    /// Turns each row's product with the weights into its error.
    fn turn_into_errors(products: &mut [f64], intercept: f64, labels: &[f64]) {
        let labels = &labels[..products.len()];
        for row in 0..products.len() {
            products[row] = sigmoid(products[row] + intercept) - labels[row];
        }
    }
}

pub struct Newton<'a> {
    /// Dropped columns leave at the next rebuild.
    rows: CodedRows,
    labels: &'a [f64],
    /// Room for a number for each row.
    by_row: Vec<f64>,
    /// The intercept is last; dropped columns are 0.
    weights: Vec<f64>,
    /// The columns still in the model, and the intercept.
    active: Vec<usize>,
    inverse_hessian: Array2<f64>,
}

impl<'a> Newton<'a> {
    pub fn new(rows: CodedRows, width: usize, labels: &'a [f64]) -> Self {
        let mut solver = Self {
            rows,
            labels,
            by_row: vec![0.0; labels.len()],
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

    pub fn rows(&self) -> &CodedRows {
        &self.rows
    }

    /// Steps to the optimum.
    pub fn solve(&mut self) {
        self.solve_until(|_, _| false);
    }

    /// The weights at the optimum.
    pub fn into_optimum(mut self) -> Vec<f64> {
        self.solve();
        self.weights
    }

    /// Steps toward the optimum, but stops early if `is_enough` says so. That gets the weights and
    /// the largest change in the last step, which is more than their error.
    pub fn solve_until(&mut self, is_enough: impl Fn(&[f64], f64) -> bool) {
        let mut gradient = self.gradient();
        let mut promised_gain = f64::INFINITY;
        for _ in (0..MOST_STEPS).take_while(|_| !crate::interrupt::is_raised()) {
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

    fn gradient(&mut self) -> Vec<f64> {
        let intercept = self.weights.len() - 1;
        let errors = &mut self.by_row;
        self.rows.multiply(&self.weights, errors);
        turn_into_errors(errors, self.weights[intercept], self.labels);

        // The penalty's slope is the weight itself, but the intercept has no penalty.
        let mut gradient = self.weights.clone();
        gradient[intercept] = errors.iter().sum();
        self.rows.add_rows(errors, &mut gradient);
        gradient
    }

    fn rebuild_hessian(&mut self) {
        let size = self.weights.len();
        let mut is_active = vec![false; size];
        for &column in &self.active {
            is_active[column] = true;
        }
        self.rows.retain_columns(&is_active);
        self.rows.multiply(&self.weights, &mut self.by_row);

        // The Hessian is symmetric, so each pair of cells is summed only once, on either side.
        let intercept = size - 1;
        let mut pairs = vec![0.0; size * size];
        let mut cells = Vec::new();
        for (row, product) in self.by_row.iter().enumerate() {
            let probability = sigmoid(product + self.weights[intercept]);
            let curvature = (probability * (1.0 - probability)).max(1e-12);
            self.rows.decode(row, &mut cells);
            cells.push((intercept as u32, 1.0));
            add_pairs(&mut pairs, size, &cells, curvature);
        }

        let hessian = Array2::from_shape_fn((size, size), |(a, b)| {
            if a != b {
                pairs[a * size + b] + pairs[b * size + a]
            } else if a == intercept {
                pairs[a * size + a]
            } else {
                pairs[a * size + a] + 1.0
            }
        });
        self.inverse_hessian = invert(hessian, &self.active);
    }
}

/// Adds `factor` times the product of each cell with itself and with each earlier one.
#[inline]
fn add_pairs(pairs: &mut [f64], size: usize, cells: &[Cell], factor: f64) {
    // Two cells at a time share the work of reading the earlier ones.
    let (twos, odd) = cells.as_chunks::<2>();
    for (nth, &[(first, first_value), (second, second_value)]) in twos.iter().enumerate() {
        let row_of = |column: u32| column as usize * size..(column as usize + 1) * size;
        let [first_sums, second_sums] = pairs
            .get_disjoint_mut([row_of(first), row_of(second)])
            .expect("a row has one cell for a column");
        let second_sums = &mut second_sums[..first_sums.len()];
        let first_factor = factor * first_value;
        let second_factor = factor * second_value;
        for &(column, value) in &cells[..2 * nth + 1] {
            first_sums[column as usize] += first_factor * value;
            second_sums[column as usize] += second_factor * value;
        }
        second_sums[second as usize] += second_factor * second_value;
    }

    if let &[(last, last_value)] = odd {
        let sums = &mut pairs[last as usize * size..][..size];
        for &(column, value) in cells {
            sums[column as usize] += factor * last_value * value;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::logistic::{dense_matrix, fit_binary};
    use crate::learn::testing::noisy_table;

    #[test]
    fn the_sigmoid_is_right_to_fifteen_decimals() {
        for step in -5000..5000 {
            let log_odds = f64::from(step) / 97.0;
            let exact = 1.0 / (1.0 + libm::exp(-log_odds));
            assert!((sigmoid(log_odds) - exact).abs() < 1e-15, "{log_odds}");
        }
    }

    #[test]
    fn weights_agree_with_linfa_whichever_label_is_more_frequent() {
        let table = noisy_table(2000, 1);
        let flipped: Vec<f64> = table.labels.iter().map(|label| 1.0 - label).collect();
        let all: Vec<usize> = (0..table.len()).collect();
        for (rows, labels) in [
            (CodedRows::plain(table.rows.clone()), &table.labels),
            (CodedRows::new(&table, &all, &Default::default()), &table.labels),
            (CodedRows::new(&table, &all, &Default::default()), &flipped),
        ] {
            let mut solver = Newton::new(rows, 5, labels);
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
