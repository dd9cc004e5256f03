//! `dot_general` as a batch of matrix products.

use super::inner::{self, multiply_rows};
use super::matrix::Matrix;
use super::multiply::{Target, multiply};
use super::small::{are_small, multiply_small};
use super::{Epilogue, Types, direct, run_epilogue, with_accumulator, write_empty_sums};
use crate::simd::Level;
use crate::view::{Axis, PerAxis, View, count, merged};

/// The fewest columns that are worth a product of their own.
const LEAST_PIECE: usize = 128;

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
        if direct::try_multiply(self, level, types, [lhs, rhs], result) {
            return run_epilogue(types.result.width, result, epilogue);
        }
        let [batch, free, contracting] =
            groups(lhs, self.lhs_batching_dimensions, self.lhs_contracting_dimensions);
        let mut lhs = Matrix::new(level, lhs, types.lhs, [&batch, &free, &contracting]);
        let [batch, free, contracting] =
            groups(rhs, self.rhs_batching_dimensions, self.rhs_contracting_dimensions);
        if let [outer @ .., columns] = &merged(&free)[..]
            && (count(&batch), columns.stride) == (1, 1)
            && count(outer) > 1
            && columns.size >= LEAST_PIECE
            && types.halves.is_none()
        {
            // Each long run of columns is a product of its own, which saves a copy of the rhs.
            let rhs = Matrix::new(level, rhs, types.rhs, [outer, &contracting, &[*columns]]);
            let (lhs, row_stride) = (lhs.repeated(count(outer)), count(&free));
            let target = Target {
                bytes: result,
                batch_stride: columns.size,
                row_stride,
                conversion: types.result,
                epilogue,
            };
            return with_accumulator!(types, T => multiply::<T>(level, lhs.rows.size, &lhs, &rhs, target));
        }
        let mut rhs = Matrix::new(level, rhs, types.rhs, [&batch, &contracting, &free]);
        assert!(lhs.batches() == rhs.batches() && lhs.columns.size == rhs.rows.size);

        // A result that is a vector equals its own transpose, so the matrix can be read along its memory either way.
        let swaps = match (lhs.rows.size, rhs.columns.size) {
            (1, 1) => false,
            (1, _) => !rhs.is_row_major() && !rhs.streams_lines(level),
            (_, 1) => !lhs.is_row_major() || lhs.streams_lines(level),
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
        if !types.converts() && are_small(&lhs, &rhs) {
            return with_accumulator!(types, T => multiply_small::<T>(level, &lhs, &rhs, target));
        }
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
        if let Some(paired) = types.halves.and_then(|halves| halves.pair(level, &lhs, &rhs)) {
            return paired.multiply(level, target);
        }
        with_accumulator!(types, T => multiply::<T>(level, rows, &lhs, &rhs, target));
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
