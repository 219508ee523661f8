//! The linear algebra that the fits need. Sums run in a fixed order, so every CPU gives the same
//! bits.

use ndarray::Array2;

/// Inverts the `active` rows and columns of a positive definite matrix, by Gauss-Jordan steps.
/// Such a matrix needs no search for pivots.
pub fn invert(mut matrix: Array2<f64>, active: &[usize]) -> Array2<f64> {
    for &pivot in active {
        let scale = 1.0 / matrix[(pivot, pivot)];
        matrix[(pivot, pivot)] = 1.0;
        let pivot_row = &matrix.row(pivot) * scale;
        matrix.row_mut(pivot).assign(&pivot_row);

        for &row in active {
            if row != pivot {
                let factor = std::mem::take(&mut matrix[(row, pivot)]);
                matrix.row_mut(row).scaled_add(-factor, &pivot_row);
            }
        }
    }
    matrix
}

/// The product of a matrix and a vector.
pub fn times(matrix: &Array2<f64>, vector: &[f64]) -> Vec<f64> {
    matrix.rows().into_iter().map(|row| row.iter().zip(vector).map(|(a, b)| a * b).sum()).collect()
}

#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The largest absolute value.
pub fn largest_size(values: &[f64]) -> f64 {
    values.iter().map(|value| value.abs()).fold(0.0, f64::max)
}
