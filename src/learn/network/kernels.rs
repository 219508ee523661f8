//! The matrix products, in the widest vectors that the CPU has.
//!
//! A vector holds neighbouring columns, never parts of one sum. So the width of the CPU's vectors
//! does not change any result.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use pulp::Simd;

use crate::tables::Cell;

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

/// Adds to `sums` the rows of `matrix` that the cells name, each times its value. With a `start`,
/// that takes the place of what `sums` held.
#[inline(always)]
pub fn add_sparse_product<S: Simd>(
    simd: S,
    sums: &mut [Lane],
    start: Option<&[Lane]>,
    cells: &[Cell<f32>],
    matrix: &[Lane],
) {
    #[inline(always)]
    fn strip<S: Simd, const N: usize>(
        simd: S,
        sums: &mut [S::f32s],
        start: Option<&[S::f32s]>,
        cells: &[Cell<f32>],
        matrix: &[S::f32s],
        first: usize,
    ) -> usize {
        let mut held: [S::f32s; N] = *part(start.unwrap_or(sums), first);
        let matrix = &matrix[first..];
        // Knowing the last possible start lets the compiler check each cell's bounds only once.
        let Some(last) = matrix.len().checked_sub(N) else { return N };
        for &(row, value) in cells {
            let place = row as usize * sums.len();
            let value = simd.splat_f32s(value);
            assert!(place <= last, "a cell names a row of the matrix");
            let weights = &matrix[place..place + N];
            for nth in 0..N {
                held[nth] = simd.mul_add_f32s(value, weights[nth], held[nth]);
            }
        }
        *part_mut(sums, first) = held;
        N
    }
    let sums: &mut [S::f32s] = cast_slice_mut(sums);
    let start = start.map(cast_slice);
    in_strips!(sums.len(), strip(simd, sums, start, cells, cast_slice(matrix)));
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
pub struct Scalars<'a, const IS_TRANSPOSED: bool> {
    values: &'a [f32],
    /// The numbers in a stored row.
    stride: usize,
}

impl<'a> Scalars<'a, false> {
    #[inline(always)]
    pub fn new(values: &'a [f32], stride: usize) -> Self {
        Self { values, stride }
    }

    #[inline(always)]
    pub fn transposed(self) -> Scalars<'a, true> {
        Scalars { values: self.values, stride: self.stride }
    }
}

/// The matrix that a product goes into.
pub struct Target<'a> {
    pub sums: &'a mut [Lane],
    /// The lanes in a row.
    pub width: usize,
    /// The numbers of each row that matter. The rest of a row may be left as it is.
    pub columns: usize,
    /// A row that every row of sums starts from. Without one, the product is added to the sums.
    pub start: Option<&'a [Lane]>,
}

/// A product under way. Its unit is this CPU's vector instead of the lane.
struct Product<'a, S: Simd, const IS_TRANSPOSED: bool> {
    simd: S,
    sums: &'a mut [S::f32s],
    start: Option<&'a [S::f32s]>,
    left: Scalars<'a, IS_TRANSPOSED>,
    right: &'a [S::f32s],
    /// The vectors in a row of `sums` and of `right`.
    width: usize,
    /// The rows of `right`.
    depth: usize,
}

impl<S: Simd, const IS_TRANSPOSED: bool> Product<'_, S, IS_TRANSPOSED> {
    /// Works out a block of `R` rows by `N` vectors, which stays in registers all the while.
    #[inline(always)]
    fn block<const R: usize, const N: usize>(&mut self, top: usize, first: usize) {
        let Self { simd, left, width, depth, .. } = *self;
        let mut held = [[simd.splat_f32s(0.0); N]; R];
        let mut left_rows: [&[f32]; R] = [&[]; R];
        for row in 0..R {
            held[row] = match self.start {
                Some(start) => *part(start, first),
                None => *part(self.sums, (top + row) * width + first),
            };
            if !IS_TRANSPOSED {
                left_rows[row] = &left.values[(top + row) * left.stride..][..depth];
            }
        }

        // Knowing the last possible starts leaves one bounds check for each matrix in the loop.
        let last_right = self.right.len().checked_sub(N).expect("a row holds the block");
        let last_left = left.values.len().checked_sub(R).expect("each row has a factor");
        for inner in 0..depth {
            let place = inner * width + first;
            assert!(place <= last_right);
            let vectors = &self.right[place..place + N];
            for row in 0..R {
                let scale = simd.splat_f32s(if IS_TRANSPOSED {
                    let place = inner * left.stride + top;
                    assert!(place <= last_left);
                    left.values[place..place + R][row]
                } else {
                    left_rows[row][inner]
                });
                for nth in 0..N {
                    held[row][nth] = simd.mul_add_f32s(scale, vectors[nth], held[row][nth]);
                }
            }
        }

        for row in 0..R {
            *part_mut(self.sums, (top + row) * width + first) = held[row];
        }
    }

    /// Works out the first `vectors` of `R` rows, and returns R.
    #[inline(always)]
    fn band<const R: usize>(&mut self, top: usize, vectors: usize) -> usize {
        for pair in 0..vectors / 2 {
            self.block::<R, 2>(top, 2 * pair);
        }
        if vectors % 2 == 1 {
            self.block::<R, 1>(top, vectors - 1);
        }
        R
    }
}

/// Puts `left` × `right` into the target. Rows of `right` are as wide as the target's.
#[inline(always)]
pub fn multiply<S: Simd, const IS_TRANSPOSED: bool>(
    simd: S,
    target: Target,
    left: Scalars<IS_TRANSPOSED>,
    right: &[Lane],
) {
    let rows = target.sums.len() / target.width;
    let vectors = target.columns.div_ceil(S::F32_LANES);
    let mut product = Product {
        simd,
        sums: cast_slice_mut(target.sums),
        start: target.start.map(cast_slice),
        left,
        right: cast_slice(right),
        width: target.width * LANE / S::F32_LANES,
        depth: right.len() / target.width,
    };

    // Six rows of two vectors, with their factors, just fit in the 16 registers of AVX2. A low
    // band is slow, because each of its additions must wait for the one before. So seven or eight
    // last rows are shared evenly between two bands.
    let mut top = 0;
    while top < rows {
        top += match rows - top {
            6 | 9.. => product.band::<6>(top, vectors),
            5 => product.band::<5>(top, vectors),
            4 | 7 | 8 => product.band::<4>(top, vectors),
            3 => product.band::<3>(top, vectors),
            2 => product.band::<2>(top, vectors),
            _ => product.band::<1>(top, vectors),
        };
    }
}
