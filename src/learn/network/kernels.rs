//! The matrix products, in the widest vectors that the CPU has.
//!
//! A vector holds neighbouring columns, never parts of one sum. So the width of the CPU's vectors
//! does not change any result.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use pulp::Simd;

use crate::tables::sparse::Cell;

/// The numbers in a [`Lane`].
pub const LANE: usize = 16;

/// The unit that rows are padded and aligned to: the widest vector of any CPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lane(pub [f32; LANE]);

/// Works through `width` vectors in strips that fit in the CPU's registers. It calls
/// `strip::<_, N>(arguments, first)` with the largest N that is left, and that call returns N.
macro_rules! in_strips {
    ($width:expr, $strip:ident($($argument:expr),*)) => {
        let mut first = 0;
        while first < $width {
            first += match $width - first {
                8.. => $strip::<_, 8>($($argument),*, first),
                4.. => $strip::<_, 4>($($argument),*, first),
                2.. => $strip::<_, 2>($($argument),*, first),
                _ => $strip::<_, 1>($($argument),*, first),
            };
        }
    };
}

/// The `N` values from `first` on.
#[inline(always)]
fn part<T, const N: usize>(values: &[T], first: usize) -> &[T; N] {
    values[first..].first_chunk().expect("the kernels stay within their matrices")
}

/// The kernels write whole arrays through this. `copy_from_slice` and `zip` are not always
/// inlined, and a call to either would push the sums out of the registers.
#[inline(always)]
fn part_mut<T, const N: usize>(values: &mut [T], first: usize) -> &mut [T; N] {
    values[first..].first_chunk_mut().expect("the kernels stay within their matrices")
}

/// Adds to `sums` the rows of `matrix` that the cells name, each times its value.
#[inline(always)]
pub fn add_sparse_product<S: Simd>(
    simd: S,
    sums: &mut [Lane],
    cells: &[Cell<f32>],
    matrix: &[Lane],
) {
    #[inline(always)]
    fn strip<S: Simd, const N: usize>(
        simd: S,
        sums: &mut [S::f32s],
        cells: &[Cell<f32>],
        matrix: &[S::f32s],
        first: usize,
    ) -> usize {
        let mut held: [S::f32s; N] = *part(sums, first);
        let matrix = &matrix[first..];
        // Knowing the last possible start lets the compiler check each cell's bounds only once.
        let Some(last) = matrix.len().checked_sub(N) else { return N };
        for &(row, value) in cells {
            let start = row as usize * sums.len();
            let value = simd.splat_f32s(value);
            assert!(start <= last, "a cell names a row of the matrix");
            let weights = &matrix[start..start + N];
            for nth in 0..N {
                held[nth] = simd.mul_add_f32s(value, weights[nth], held[nth]);
            }
        }
        *part_mut(sums, first) = held;
        N
    }
    let sums: &mut [S::f32s] = cast_slice_mut(sums);
    in_strips!(sums.len(), strip(simd, sums, cells, cast_slice(matrix)));
}

/// Adds `errors`, times each cell's value, to the row of `matrix` that the cell names.
#[inline(always)]
pub fn add_sparse_outer<S: Simd>(
    simd: S,
    matrix: &mut [Lane],
    cells: &[Cell<f32>],
    errors: &[Lane],
) {
    #[inline(always)]
    fn strip<S: Simd, const N: usize>(
        simd: S,
        matrix: &mut [S::f32s],
        cells: &[Cell<f32>],
        errors: &[S::f32s],
        first: usize,
    ) -> usize {
        let held: [S::f32s; N] = *part(errors, first);
        let matrix = &mut matrix[first..];
        let Some(last) = matrix.len().checked_sub(N) else { return N };
        for &(row, value) in cells {
            let start = row as usize * errors.len();
            let value = simd.splat_f32s(value);
            assert!(start <= last, "a cell names a row of the matrix");
            let sums = &mut matrix[start..start + N];
            for nth in 0..N {
                sums[nth] = simd.mul_add_f32s(value, held[nth], sums[nth]);
            }
        }
        N
    }
    let errors: &[S::f32s] = cast_slice(errors);
    in_strips!(errors.len(), strip(simd, cast_slice_mut(matrix), cells, errors));
}

/// A matrix read one number at a time, as it is or transposed.
#[derive(Clone, Copy)]
pub struct Scalars<'a> {
    values: &'a [f32],
    /// The numbers in a stored row.
    stride: usize,
    is_transposed: bool,
}

impl<'a> Scalars<'a> {
    #[inline(always)]
    pub fn new(lanes: &'a [Lane], width: usize) -> Self {
        Self { values: cast_slice(lanes), stride: width * LANE, is_transposed: false }
    }

    #[inline(always)]
    pub fn transposed(self) -> Self {
        Self { is_transposed: true, ..self }
    }
}

/// Where a block lies in the matrix of sums.
#[derive(Clone, Copy)]
struct BlockPlace {
    /// The vectors in a row of the matrix.
    width: usize,
    /// The block's first row.
    top: usize,
    /// The block's first vector in each row.
    first: usize,
}

/// Adds the product to a block of `R` rows by `N` vectors, which stays in registers all the while.
#[inline(always)]
fn block<S: Simd, const R: usize, const N: usize>(
    simd: S,
    sums: &mut [S::f32s],
    BlockPlace { width, top, first }: BlockPlace,
    left: Scalars,
    right: &[S::f32s],
    depth: usize,
) {
    let mut held = [[simd.splat_f32s(0.0); N]; R];
    let mut left_rows: [&[f32]; R] = [&[]; R];
    for row in 0..R {
        held[row] = *part(sums, (top + row) * width + first);
        if !left.is_transposed {
            left_rows[row] = &left.values[(top + row) * left.stride..][..depth];
        }
    }

    for inner in 0..depth {
        let vectors: &[S::f32s; N] = part(right, inner * width + first);
        for row in 0..R {
            let scale = simd.splat_f32s(if left.is_transposed {
                part::<_, R>(left.values, inner * left.stride + top)[row]
            } else {
                left_rows[row][inner]
            });
            for nth in 0..N {
                held[row][nth] = simd.mul_add_f32s(scale, vectors[nth], held[row][nth]);
            }
        }
    }

    for row in 0..R {
        *part_mut(sums, (top + row) * width + first) = held[row];
    }
}

/// Adds `left` × `right` to `sums`. Rows of `sums` and `right` have `width` lanes.
#[inline(always)]
pub fn add_product<S: Simd>(
    simd: S,
    sums: &mut [Lane],
    width: usize,
    left: Scalars,
    right: &[Lane],
) {
    let rows = sums.len() / width;
    let depth = right.len() / width;
    // From here on, the unit is this CPU's vector instead of the lane.
    let width = width * size_of::<Lane>() / size_of::<S::f32s>();
    let sums = cast_slice_mut(sums);
    let right = cast_slice(right);

    let mut top = 0;
    while top < rows {
        // A single last row joins the block before it. Alone it would be slow, because each of its
        // additions must wait for the one before.
        let height = if rows - top == 5 { 5 } else { (rows - top).min(4) };
        for first in (0..width).step_by(2) {
            let place = BlockPlace { width, top, first };
            match (height, width - first >= 2) {
                (5, true) => block::<S, 5, 2>(simd, sums, place, left, right, depth),
                (4, true) => block::<S, 4, 2>(simd, sums, place, left, right, depth),
                (3, true) => block::<S, 3, 2>(simd, sums, place, left, right, depth),
                (2, true) => block::<S, 2, 2>(simd, sums, place, left, right, depth),
                (_, true) => block::<S, 1, 2>(simd, sums, place, left, right, depth),
                (5, false) => block::<S, 5, 1>(simd, sums, place, left, right, depth),
                (4, false) => block::<S, 4, 1>(simd, sums, place, left, right, depth),
                (3, false) => block::<S, 3, 1>(simd, sums, place, left, right, depth),
                (2, false) => block::<S, 2, 1>(simd, sums, place, left, right, depth),
                (_, false) => block::<S, 1, 1>(simd, sums, place, left, right, depth),
            }
        }
        top += height;
    }
}
