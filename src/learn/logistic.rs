//! L2 logistic regression with C = 1 and an intercept that is not penalised.
//!
//! linfa fits two classes, and [`super::multinomial`] fits more.

use linfa::Dataset;
use linfa::traits::Fit;
use linfa_logistic::LogisticRegression;
use ndarray::{Array1, Array2, Axis};

use super::multinomial;
use crate::error::{Result, failed};
use crate::tables::SparseRows;

const MOST_ITERATIONS: u64 = 5_000;
/// A fit ends when its gradient is this short. A ranking needs it, to order near-equal weights.
const EXACT_TOLERANCE: f64 = 1e-6;
/// The same for each row, where only predictions matter. scikit-learn's default is ten times this.
const TOLERANCE_PER_ROW: f64 = 1e-5;

/// The rows with their zeros filled in.
pub fn dense_matrix(rows: &SparseRows, width: usize) -> Array2<f64> {
    let mut matrix = Array2::zeros((rows.len(), width));
    for (index, row) in rows.iter().enumerate() {
        for &(column, value) in row {
            matrix[(index, column as usize)] = value;
        }
    }
    matrix
}

/// A column of weights for each class, or a single one for two classes. The last row holds the
/// intercepts.
pub fn fit(rows: &SparseRows, width: usize, labels: &[f64], classes: usize) -> Result<Array2<f64>> {
    if classes != 2 {
        return multinomial::fit(rows, width, labels, classes);
    }
    let tolerance = TOLERANCE_PER_ROW * labels.len() as f64;
    let weights = fit_within(dense_matrix(rows, width), labels, tolerance)?;
    Ok(Array1::from(weights).insert_axis(Axis(1)))
}

/// The weights toward label 1, with the intercept last.
pub fn fit_binary(matrix: Array2<f64>, labels: &[f64]) -> Result<Vec<f64>> {
    fit_within(matrix, labels, EXACT_TOLERANCE)
}

fn fit_within(matrix: Array2<f64>, labels: &[f64], tolerance: f64) -> Result<Vec<f64>> {
    let targets: Array1<bool> = labels.iter().map(|&label| label == 1.0).collect();
    let settings = LogisticRegression::new()
        .max_iterations(MOST_ITERATIONS)
        .gradient_tolerance(tolerance)
        .alpha(1.0);
    let fitted =
        crate::interrupt::abandonable(move || {
            settings.fit(&Dataset::new(matrix, targets)).map_err(|cause| {
failed!("logistic regression failed: {cause}. Check that the training rows hold every class")
})
        })?;

    // linfa takes the more frequent label as its positive class.
    let sign = if fitted.labels().pos.class { 1.0 } else { -1.0 };
    let mut weights: Vec<f64> = fitted.params().iter().map(|weight| sign * weight).collect();
    weights.push(sign * fitted.intercept());
    Ok(weights)
}
