//! `dot_general` as a batch of matrix products.

use scalar::Scalar;

use super::inner::{self, multiply_rows};
use super::matrix::Matrix;
use super::multiply::{Target, multiply};
use super::{Epilogue, Types, with_accumulator, write_empty_sums};
use crate::copy::gathered;
use crate::scratch::Scratch;
use crate::simd::Level;
use crate::view::{Axis, PerAxis, View, row_major};

/// The dimension numbers of a `dot_general`.
#[derive(Clone, Copy, Debug)]
pub struct Dot<'a> {
    pub lhs_batching_dimensions: &'a [usize],
    pub rhs_batching_dimensions: &'a [usize],
    pub lhs_contracting_dimensions: &'a [usize],
    pub rhs_contracting_dimensions: &'a [usize],
}

impl Dot<'_> {
    /// Writes the product to `result`, which is dense and aligned for its type.
    pub fn run(
        &self,
        level: Level,
        types: &Types,
        [lhs, rhs]: [View<'_>; 2],
        result: &mut [u8],
        epilogue: Option<Epilogue<'_>>,
    ) {
        if lhs.is_empty() || rhs.is_empty() {
            return write_empty_sums(types, result, epilogue);
        }
        lhs.assert_in_bounds(types.lhs.width);
        rhs.assert_in_bounds(types.rhs.width);
        let [batch, free, contracting] =
            groups(lhs, self.lhs_batching_dimensions, self.lhs_contracting_dimensions);
        let mut lhs = Matrix::new(level, lhs, types.lhs, [&batch, &free, &contracting]);
        let [batch, free, contracting] =
            groups(rhs, self.rhs_batching_dimensions, self.rhs_contracting_dimensions);
        let mut rhs = Matrix::new(level, rhs, types.rhs, [&batch, &contracting, &free]);
        assert!(lhs.batches() == rhs.batches() && lhs.columns.size == rhs.rows.size);

        // A result that is a vector equals its own transpose, so the matrix can be read along its memory either way.
        let swaps = match (lhs.rows.size, rhs.columns.size) {
            (1, 1) => false,
            (1, _) => !rhs.is_row_major(),
            (_, 1) => !lhs.is_row_major(),
            _ => false,
        };
        if swaps {
            (lhs, rhs) = (rhs.transposed(), lhs.transposed());
        }
        let (rows, row_stride) = (lhs.rows.size, rhs.columns.size);
        let target = Target {
            bytes: result,
            batch_stride: rows * row_stride,
            row_stride,
            conversion: types.result,
            epilogue,
        };
        let is_along_memory = lhs.columns.stride == 1 && rhs.rows.stride == 1 && rhs.rows.size > 1;
        if row_stride == 1 && is_along_memory {
            let stacks =
                |matrix: &Matrix| matrix.batch_axis().is_some_and(|axis| axis.size >= inner::ROWS);
            if rows >= inner::ROWS {
                return with_accumulator!(types, T => multiply_rows::<T>(level, &lhs, &rhs.transposed(), target));
            } else if rows == 1 && stacks(&lhs) && stacks(&rhs) {
                let (lhs, rhs) = (lhs.stacked(), rhs.transposed().stacked());
                return with_accumulator!(types, T => multiply_rows::<T>(level, &lhs, &rhs, target));
            }
        }
        with_accumulator!(types, T => multiply::<T>(level, rows, &lhs, &rhs, target));
    }

    /// Like [`Self::run`] on complex numbers whose parts have the type `part`, which is `f32` or `f64`.
    ///
    /// Each term is two real ones: the parts of the lhs times the rows `(re, im)` and `(-im, re)` of the rhs.
    pub fn run_complex(
        &self,
        level: Level,
        part: Scalar,
        [lhs, rhs]: [View<'_>; 2],
        result: &mut [u8],
    ) {
        let types = Types::new(part, part, part).expect("the parts are floats");
        let width = part.size();
        let numbers =
            gathered(level, 2 * width, rhs.bytes, rhs.offset, &rhs.axes(0..rhs.shape.len()));
        let len = numbers.get::<u8>().len();
        let mut rows = Scratch::new::<u8>(2 * len);
        let (plain, turned) = rows.get_mut::<u8>().split_at_mut(len);
        plain.copy_from_slice(numbers.get());
        for (number, turned) in
            plain.chunks_exact(2 * width).zip(turned.chunks_exact_mut(2 * width))
        {
            turned[..width].copy_from_slice(&number[width..]);
            turned[width..].copy_from_slice(&number[..width]);
            turned[width - 1] ^= 0x80;
        }

        let in_parts = |strides: &[isize], more: &[isize]| -> PerAxis<isize> {
            strides
                .iter()
                .map(|stride| stride.wrapping_mul(2))
                .chain(more.iter().copied())
                .collect()
        };
        let dot = Dot {
            lhs_contracting_dimensions: &[self.lhs_contracting_dimensions, &[lhs.shape.len()]]
                .concat(),
            rhs_contracting_dimensions: &[self.rhs_contracting_dimensions, &[rhs.shape.len()]]
                .concat(),
            ..*self
        };
        let (shape, strides) = ([lhs.shape, &[2]].concat(), in_parts(lhs.strides, &[1]));
        let lhs =
            View { bytes: lhs.bytes, offset: 2 * lhs.offset, shape: &shape, strides: &strides };
        let strides = in_parts(&row_major(rhs.shape), &[(len / width) as isize, 1]);
        let rhs = View {
            bytes: rows.get(),
            offset: 0,
            shape: &[rhs.shape, &[2, 2]].concat(),
            strides: &strides,
        };
        dot.run(level, &types, [lhs, rhs], result, None);
    }
}

/// The batching, free and contracting axes of an operand.
fn groups(operand: View<'_>, batching: &[usize], contracting: &[usize]) -> [PerAxis<Axis>; 3] {
    let free = (0..operand.shape.len())
        .filter(|axis| !batching.contains(axis) && !contracting.contains(axis));
    [
        operand.axes(batching.iter().copied()),
        operand.axes(free),
        operand.axes(contracting.iter().copied()),
    ]
}
