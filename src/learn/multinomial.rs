//! Logistic regression for more than two classes, as scikit-learn's `LogisticRegression` fits it.
//!
//! It minimises the summed log loss plus half the sum of the squared weights. The intercepts are
//! not penalised. linfa is not used here: its loss for several classes is wrong once the logits of
//! different rows are far apart.
//!
//! The method is Newton's. Conjugate gradients find each step, so the Hessian, which is too large
//! when there are many columns and classes, is never stored.

use ndarray::Array2;

use crate::error::{Result, failed};
use crate::stats::matrix::dot;
use crate::stats::sample::mean;
use crate::tables::{Cell, SparseRows};

const MOST_STEPS: usize = 500;
const MOST_ROUNDS_PER_STEP: usize = 500;
/// The fit ends when a step promises to remove less than this share of the loss.
const TOLERANCE: f64 = 1e-11;
/// A step is exact enough when this share of the squared residual is left.
const STEP_TOLERANCE: f64 = 1e-4;
/// The intercept of a class without rows. The other classes' logits add up to 0, so it never wins.
const NEVER: f64 = -50.0;

/// A column of weights for each class, with the intercepts as the last row.
pub fn fit(rows: &SparseRows, width: usize, labels: &[f64], classes: usize) -> Result<Array2<f64>> {
    let mut present: Vec<usize> = labels.iter().map(|&label| label as usize).collect();
    present.sort_unstable();
    present.dedup();

    let place_of = |label: f64| present.partition_point(|&class| class < label as usize);
    let problem = Problem {
        rows,
        labels: labels.iter().map(|&label| place_of(label)).collect(),
        width,
        classes: present.len(),
        // scikit-learn gives two classes one weight a column. Here each class holds half of that
        // weight, which would halve the penalty.
        penalty: if present.len() == 2 { 2.0 } else { 1.0 },
    };
    let solution = problem.solve()?;

    let mut weights = Array2::zeros((width + 1, classes));
    weights.row_mut(width).fill(NEVER);
    for (column, by_class) in solution.chunks_exact(present.len()).enumerate() {
        for (&class, &weight) in present.iter().zip(by_class) {
            weights[(column, class)] = weight;
        }
    }
    Ok(weights)
}

/// What is to be fitted. Weights and their changes are laid out by column, then by class, and the
/// intercepts come last.
struct Problem<'a> {
    rows: &'a SparseRows,
    labels: Vec<usize>,
    width: usize,
    classes: usize,
    penalty: f64,
}

/// Some weights, and how well they do.
struct TrialStep {
    weights: Vec<f64>,
    loss: f64,
    gradient: Vec<f64>,
    /// The probabilities, by row and then by class.
    chances: Vec<f64>,
}

/// Adds `factor` times `other` to `values`.
fn add_scaled(values: &mut [f64], factor: f64, other: &[f64]) {
    for (value, other) in values.iter_mut().zip(other) {
        *value += factor * other;
    }
}

impl Problem<'_> {
    fn solve(&self) -> Result<Vec<f64>> {
        let mut best = self.evaluate(vec![0.0; self.first_intercept() + self.classes]);
        for _ in 0..MOST_STEPS {
            crate::interrupt::check()?;
            let Some(step) = self.newton_step(&best) else { break };
            let promised_gain = -dot(&step, &best.gradient);
            if promised_gain < TOLERANCE * (1.0 + best.loss) {
                add_scaled(&mut best.weights, 1.0, &step);
                return Ok(best.weights);
            }
            let Some(better) = self.descend(&best, &step, promised_gain) else { break };
            best = better;
        }
        Err(failed!(
            "logistic regression found no best weights. Scale the columns that have huge values, \
             or drop --no-scale"
        ))
    }

    /// Takes the step, or a part of it: far from the optimum a whole step can overshoot.
    fn descend(&self, start: &TrialStep, step: &[f64], promised_gain: f64) -> Option<TrialStep> {
        let mut length = 1.0;
        while length > 1e-15 {
            let mut weights = start.weights.clone();
            add_scaled(&mut weights, length, step);
            let attempt = self.evaluate(weights);
            if attempt.loss <= start.loss - 1e-4 * length * promised_gain {
                return Some(attempt);
            }
            length /= 2.0;
        }
        None
    }

    /// Solves Hessian × step = -gradient by conjugate gradients. `None` if the numbers overflow.
    fn newton_step(&self, attempt: &TrialStep) -> Option<Vec<f64>> {
        let preconditioner = Preconditioner::new(self, &attempt.chances)?;
        let mut step = vec![0.0; attempt.weights.len()];
        let mut residual: Vec<f64> = attempt.gradient.iter().map(|slope| -slope).collect();
        let mut direction = preconditioner.apply(&residual);
        let mut error = dot(&residual, &direction);
        let small_enough = STEP_TOLERANCE * error;

        for _ in (0..MOST_ROUNDS_PER_STEP).take_while(|_| !crate::interrupt::is_raised()) {
            let product = self.hessian_times(&attempt.chances, &direction);
            let curvature = dot(&direction, &product);
            if curvature <= 0.0 {
                break;
            }
            add_scaled(&mut step, error / curvature, &direction);
            add_scaled(&mut residual, -error / curvature, &product);

            let mut next_direction = preconditioner.apply(&residual);
            let next_error = dot(&residual, &next_direction);
            if next_error <= small_enough {
                break;
            }
            add_scaled(&mut next_direction, next_error / error, &direction);
            direction = next_direction;
            error = next_error;
        }
        step.iter().all(|change| change.is_finite()).then_some(step)
    }

    fn evaluate(&self, weights: Vec<f64>) -> TrialStep {
        let mut gradient = self.penalty_gradient(&weights);
        let mut loss = dot(&weights, &gradient) / 2.0;
        let mut chances = Vec::with_capacity(self.labels.len() * self.classes);
        let mut values = vec![0.0; self.classes];

        for (row, &label) in self.rows.iter().zip(&self.labels) {
            self.logits(&weights, row, &mut values);
            // Subtracting this row's own largest logit keeps `exp` within range.
            let largest = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            loss += largest - values[label];
            for value in &mut values {
                *value = libm::exp(*value - largest);
            }
            let total: f64 = values.iter().sum();
            loss += libm::log(total);
            for value in &mut values {
                *value /= total;
            }

            chances.extend_from_slice(&values);
            values[label] -= 1.0;
            self.add_row(&mut gradient, row, &values);
        }
        TrialStep { weights, loss, gradient, chances }
    }

    /// How fast the gradient changes when the weights move in this direction.
    fn hessian_times(&self, chances: &[f64], direction: &[f64]) -> Vec<f64> {
        let mut product = self.penalty_gradient(direction);
        let mut changes = vec![0.0; self.classes];
        for (row, chances) in self.rows.iter().zip(chances.chunks_exact(self.classes)) {
            self.logits(direction, row, &mut changes);
            let mean_change = dot(chances, &changes);
            for (change, chance) in changes.iter_mut().zip(chances) {
                *change = chance * (*change - mean_change);
            }
            self.add_row(&mut product, row, &changes);
        }
        product
    }

    fn first_intercept(&self) -> usize {
        self.width * self.classes
    }

    fn penalty_gradient(&self, weights: &[f64]) -> Vec<f64> {
        let mut gradient: Vec<f64> = weights.iter().map(|weight| self.penalty * weight).collect();
        gradient[self.first_intercept()..].fill(0.0);
        gradient
    }

    /// Sets `logits` to each class's weighted sum of the row.
    fn logits(&self, weights: &[f64], row: &[Cell], logits: &mut [f64]) {
        logits.copy_from_slice(&weights[self.first_intercept()..]);
        for &(column, value) in row {
            add_scaled(logits, value, &weights[column as usize * self.classes..]);
        }
    }

    /// Adds the row, times each class's factor, to that class's sums.
    fn add_row(&self, sums: &mut [f64], row: &[Cell], factors: &[f64]) {
        add_scaled(&mut sums[self.first_intercept()..], 1.0, factors);
        for &(column, value) in row {
            add_scaled(&mut sums[column as usize * self.classes..], value, factors);
        }
    }
}

/// A cheap guess at the inverse of the Hessian. It acts as if each column were standardised, so
/// that columns with large values do not slow the fit down.
struct Preconditioner {
    classes: usize,
    /// Each column's mean for each class. A row counts by how unsure the model is of that class.
    means: Vec<f64>,
    /// The loss's second derivative in each weight, once its column is centred on that mean.
    curvatures: Vec<f64>,
}

impl Preconditioner {
    /// `None` if the numbers overflow.
    fn new(problem: &Problem, chances: &[f64]) -> Option<Self> {
        let classes = problem.classes;
        let first_intercept = problem.first_intercept();
        let mut sums = vec![0.0; first_intercept + classes];
        let mut squares = vec![0.0; first_intercept];
        let mut doubts = vec![0.0; classes];
        for (row, chances) in problem.rows.iter().zip(chances.chunks_exact(classes)) {
            for (doubt, chance) in doubts.iter_mut().zip(chances) {
                *doubt = (chance * (1.0 - chance)).max(1e-15);
            }
            problem.add_row(&mut sums, row, &doubts);
            for &(column, value) in row {
                add_scaled(&mut squares[column as usize * classes..], value * value, &doubts);
            }
        }
        if squares.iter().any(|square| !square.is_finite()) {
            return None;
        }

        let total_doubts = &sums[first_intercept..];
        let mut means = Vec::new();
        let mut curvatures = Vec::new();
        for (place, square) in squares.iter().enumerate() {
            let mean = sums[place] / total_doubts[place % classes];
            // The subtraction is not exact, so a result near 0 is not to be trusted.
            let spread = (square - mean * sums[place]).max(1e-13 * square);
            means.push(mean);
            curvatures.push(spread + problem.penalty);
        }
        curvatures.extend_from_slice(total_doubts);
        Some(Self { classes, means, curvatures })
    }

    fn apply(&self, residual: &[f64]) -> Vec<f64> {
        let mut residual = residual.to_vec();
        self.remove_shared_part(&mut residual);

        let mut result: Vec<f64> =
            residual.iter().zip(&self.curvatures).map(|(part, size)| part / size).collect();
        for (place, mean) in self.means.iter().enumerate() {
            let intercept = self.means.len() + place % self.classes;
            result[place] = (residual[place] - mean * residual[intercept]) / self.curvatures[place];
            result[intercept] -= mean * result[place];
        }
        self.remove_shared_part(&mut result);
        result
    }

    /// Adding one number to every class's weight changes no probability. The penalty is least when
    /// a column's weights add up to 0, so every step keeps them so.
    fn remove_shared_part(&self, values: &mut [f64]) {
        for by_class in values.chunks_exact_mut(self.classes) {
            let shared = mean(by_class);
            for value in by_class {
                *value -= shared;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::logistic;
    use crate::learn::testing::noisy_table;

    /// Classes that follow one column with a long tail, so that the logits differ widely.
    fn long_tail(classes: usize, scale: f64, offset: f64) -> (SparseRows, Vec<f64>) {
        let mut rows = SparseRows::default();
        let mut labels = Vec::new();
        for row in 0..300 {
            rows.push([(0, offset + scale * 300.0 / f64::from(row + 1)), (1, f64::from(row % 2))]);
            labels.push(((row + row % 7 * 5) as usize * classes / 330) as f64);
        }
        (rows, labels)
    }

    #[test]
    fn weights_agree_with_scikit_learn() {
        let (rows, labels) = long_tail(3, 1.0, 0.0);
        let known = ndarray::array![
            [4.080909, 0.969879, -5.050788],
            [-0.020570, 0.073093, -0.052522],
            [-9.752086, 0.311146, 9.440940],
        ];
        let found = fit(&rows, 2, &labels, 3).unwrap();
        assert!((&found - &known).iter().all(|error| error.abs() < 1e-5), "{found}");
    }

    #[test]
    fn the_optimum_is_found_for_many_classes_and_unscaled_columns() {
        for classes in [3, 12] {
            for scale in [1.0, 1e3, 1e9] {
                let least_loss = |offset: f64| {
                    let (rows, labels) = long_tail(classes, scale, offset);
                    let labels = labels.iter().map(|&label| label as usize).collect();
                    let problem = Problem { rows: &rows, labels, width: 2, classes, penalty: 1.0 };
                    let best = problem.evaluate(problem.solve().unwrap());
                    assert!(best.gradient.iter().all(|slope| slope.abs() < 1e-3 * scale));
                    best.loss
                };
                // The intercepts can make up for an offset, so it must not change the loss.
                assert!((least_loss(0.0) - least_loss(2000.0 * scale)).abs() < 1e-6);
            }
        }
    }

    #[test]
    fn a_class_without_rows_leaves_the_others_as_if_it_did_not_exist() {
        let table = noisy_table(500, 1);
        let labels: Vec<f64> = table.labels.iter().map(|label| 2.0 * label).collect();
        let found = fit(&table.rows, 5, &labels, 3).unwrap();
        let matrix = logistic::dense_matrix(&table.rows, 5);
        let known = logistic::fit_binary(matrix, &table.labels).unwrap();
        for (by_class, known) in found.rows().into_iter().zip(known) {
            assert!((by_class[2] - by_class[0] - known).abs() < 1e-4);
        }
        assert_eq!(found.column(1).to_vec(), [0.0, 0.0, 0.0, 0.0, 0.0, NEVER]);
    }

    #[test]
    fn values_that_overflow_are_refused() {
        let (rows, labels) = long_tail(3, 1e200, 0.0);
        assert!(fit(&rows, 2, &labels, 3).unwrap_err().to_string().contains("--no-scale"));
    }
}
