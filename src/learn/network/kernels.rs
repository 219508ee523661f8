//! The matrix products, written over fixed-size lanes that the compiler turns into SIMD.
//!
//! They are inlined into callers marked `dispatched!`, which picks the CPU's instructions at run time.

use bytemuck::{Pod, Zeroable};

use crate::learn::sparse::Cell;

pub const LANE: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lane(pub [f32; LANE]);

impl Lane {
    #[inline(always)]
    pub fn add_scaled(&mut self, scale: f32, other: &Self) {
        *self = Self(std::array::from_fn(|index| scale.mul_add(other.0[index], self.0[index])));
    }
}

/// Adds to `sums` the rows of `matrix` that the cells name, each times its value.
#[inline(always)]
pub fn add_sparse_product(sums: &mut [Lane], cells: &[Cell<f32>], matrix: &[Lane]) {
    #[inline(always)]
    fn strip<const N: usize>(sums: &mut [Lane], first: usize, cells: &[Cell<f32>], matrix: &[Lane]) -> usize {
        let mut held: [Lane; N] = std::array::from_fn(|lane| sums[first + lane]);
        for &(row, value) in cells {
            let start = row as usize * sums.len() + first;
            let weights = &matrix[start..start + N];
            for lane in 0..N {
                held[lane].add_scaled(value, &weights[lane]);
            }
        }
        sums[first..first + N].copy_from_slice(&held);
        N
    }
    let mut done = 0;
    while done < sums.len() {
        done += match sums.len() - done {
            4.. => strip::<4>(sums, done, cells, matrix),
            2.. => strip::<2>(sums, done, cells, matrix),
            _ => strip::<1>(sums, done, cells, matrix),
        };
    }
}

/// Adds `errors`, times each cell's value, to the row of `matrix` that the cell names.
#[inline(always)]
pub fn add_sparse_outer(matrix: &mut [Lane], cells: &[Cell<f32>], errors: &[Lane]) {
    #[inline(always)]
    fn strip<const N: usize>(matrix: &mut [Lane], first: usize, cells: &[Cell<f32>], errors: &[Lane]) -> usize {
        let held: [Lane; N] = std::array::from_fn(|lane| errors[first + lane]);
        for &(row, value) in cells {
            let start = row as usize * errors.len() + first;
            let sums = &mut matrix[start..start + N];
            for lane in 0..N {
                sums[lane].add_scaled(value, &held[lane]);
            }
        }
        N
    }
    let mut done = 0;
    while done < errors.len() {
        done += match errors.len() - done {
            4.. => strip::<4>(matrix, done, cells, errors),
            2.. => strip::<2>(matrix, done, cells, errors),
            _ => strip::<1>(matrix, done, cells, errors),
        };
    }
}

/// A matrix read one number at a time, as it is or transposed.
#[derive(Clone, Copy)]
pub struct Scalars<'a> {
    values: &'a [f32],
    row_step: usize,
    column_step: usize,
}

impl<'a> Scalars<'a> {
    #[inline(always)]
    pub fn new(lanes: &'a [Lane], width: usize) -> Self {
        Self { values: bytemuck::cast_slice(lanes), row_step: width * LANE, column_step: 1 }
    }

    #[inline(always)]
    pub fn transposed(self) -> Self {
        Self { values: self.values, row_step: self.column_step, column_step: self.row_step }
    }
}

/// Adds `left` × `right` to `sums`. Rows of `sums` and `right` have `width` lanes.
#[inline(always)]
pub fn add_product(sums: &mut [Lane], width: usize, left: Scalars, right: &[Lane]) {
    /// `R` rows by `N` lanes of sums stay in registers for the whole product.
    #[inline(always)]
    fn block<const R: usize, const N: usize>(
        sums: &mut [Lane],
        width: usize,
        (top, first): (usize, usize),
        left: Scalars,
        right: &[Lane],
    ) {
        let mut held: [[Lane; N]; R] =
            std::array::from_fn(|row| std::array::from_fn(|lane| sums[(top + row) * width + first + lane]));
        for (inner, right_row) in right.chunks_exact(width).enumerate() {
            let lanes = &right_row[first..first + N];
            for (row, held_row) in held.iter_mut().enumerate() {
                let scale = left.values[(top + row) * left.row_step + inner * left.column_step];
                for lane in 0..N {
                    held_row[lane].add_scaled(scale, &lanes[lane]);
                }
            }
        }
        for (row, held_row) in held.iter().enumerate() {
            sums[(top + row) * width + first..][..N].copy_from_slice(held_row);
        }
    }
    let rows = sums.len() / width;
    let mut top = 0;
    while top < rows {
        let tall = rows - top >= 4;
        for first in (0..width).step_by(2) {
            match (tall, width - first >= 2) {
                (true, true) => block::<4, 2>(sums, width, (top, first), left, right),
                (true, false) => block::<4, 1>(sums, width, (top, first), left, right),
                (false, true) => block::<1, 2>(sums, width, (top, first), left, right),
                (false, false) => block::<1, 1>(sums, width, (top, first), left, right),
            }
        }
        top += if tall { 4 } else { 1 };
    }
}
