//! The one piece of linear algebra that the fits need.

use ndarray::Array2;

/// Inverts the `active` block of a positive definite matrix by Gauss-Jordan steps, which need no pivot search there.
pub fn invert(mut matrix: Array2<f64>, active: &[usize]) -> Array2<f64> {
    for &pivot in active {
        let scale = 1.0 / std::mem::replace(&mut matrix[(pivot, pivot)], 1.0);
        let pivot_row = &matrix.row(pivot) * scale;
        matrix.row_mut(pivot).assign(&pivot_row);
        for &row in active.iter().filter(|&&row| row != pivot) {
            let factor = std::mem::take(&mut matrix[(row, pivot)]);
            matrix.row_mut(row).scaled_add(-factor, &pivot_row);
        }
    }
    matrix
}

/// Sums in a fixed order, so that its bits do not depend on the CPU.
pub fn times(matrix: &Array2<f64>, vector: &[f64]) -> Vec<f64> {
    matrix.rows().into_iter().map(|row| row.iter().zip(vector).map(|(a, b)| a * b).sum()).collect()
}
