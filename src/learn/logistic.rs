//! L2 logistic regression (C = 1, intercept unpenalised) through linfa-logistic.

use linfa::Dataset;
use linfa::traits::Fit;
use linfa_logistic::{LogisticRegression, MultiLogisticRegression};
use ndarray::{Array1, Array2, Axis};

use crate::error::{Error, Result, failed};
use crate::tables::sparse::SparseRows;

const MOST_ITERATIONS: u64 = 5_000;
/// The length of the gradient at which a fit ends, where the order of near-equal weights matters.
const EXACT_TOLERANCE: f64 = 1e-6;
/// The same for each row, where only predictions matter. It is ten times as strict as scikit-learn's default.
const TOLERANCE_PER_ROW: f64 = 1e-5;

pub fn dense_matrix(rows: &SparseRows, width: usize) -> Array2<f64> {
    let mut matrix = Array2::zeros((rows.len(), width));
    for (mut dense, sparse) in matrix.rows_mut().into_iter().zip(rows.iter()) {
        sparse.iter().for_each(|&(column, value)| dense[column as usize] = value);
    }
    matrix
}

fn refused(cause: linfa_logistic::error::Error) -> Error {
    failed!("logistic regression failed: {cause}. Check that the training rows hold every class")
}

/// The weights toward label 1, with the intercept last.
pub fn fit_binary(matrix: Array2<f64>, labels: &[f64]) -> Result<Vec<f64>> {
    fit_within(matrix, labels, EXACT_TOLERANCE)
}

fn fit_within(matrix: Array2<f64>, labels: &[f64], tolerance: f64) -> Result<Vec<f64>> {
    let targets: Array1<bool> = labels.iter().map(|&label| label == 1.0).collect();
    let settings =
        LogisticRegression::new().max_iterations(MOST_ITERATIONS).gradient_tolerance(tolerance);
    let fitted = settings.alpha(1.0).fit(&Dataset::new(matrix, targets)).map_err(refused)?;
    // linfa takes the more frequent label as its positive class.
    let sign = if fitted.labels().pos.class { 1.0 } else { -1.0 };
    Ok(fitted.params().iter().chain([&fitted.intercept()]).map(|weight| sign * weight).collect())
}

/// A column of weights for each class, or a single one for two classes. The intercepts are the last row.
pub fn fit(matrix: Array2<f64>, labels: &[f64], classes: usize) -> Result<Array2<f64>> {
    let tolerance = TOLERANCE_PER_ROW * labels.len() as f64;
    if classes == 2 {
        return Ok(Array1::from(fit_within(matrix, labels, tolerance)?).insert_axis(Axis(1)));
    }
    let width = matrix.ncols();
    let targets: Array1<usize> = labels.iter().map(|&label| label as usize).collect();
    let settings = MultiLogisticRegression::new()
        .max_iterations(MOST_ITERATIONS)
        .gradient_tolerance(tolerance)
        .alpha(1.0);
    let fitted = settings.fit(&Dataset::new(matrix, targets)).map_err(refused)?;
    // A class that the training rows lack is never predicted.
    let mut weights =
        Array2::from_shape_fn(
            (width + 1, classes),
            |(row, _)| if row == width { -50.0 } else { 0.0 },
        );
    for (nth, &class) in fitted.classes().iter().enumerate() {
        let learned = fitted.params().column(nth).into_iter().chain([&fitted.intercept()[nth]]);
        weights
            .column_mut(class)
            .iter_mut()
            .zip(learned)
            .for_each(|(slot, &weight)| *slot = weight);
    }
    Ok(weights)
}
