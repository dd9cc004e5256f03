//! Batches of matrices so small that blocks would cost more than the products.

use super::lookahead::Lookahead;
use super::matrix::Matrix;
use super::multiply::Target;
use super::tile::{Panels, Strip, panel_width};
use crate::parallel;
use crate::simd::{Accumulator, Level, multiversion};

/// The most multiplications in one product that is made element by element.
const MOST_TERMS: usize = 100;
/// The same for one that is a single strip.
const MOST_STRIP_TERMS: usize = 32 * 32 * 32;
/// A larger rhs is worth fetching ahead.
const MOST_STRIP_FACTORS: usize = 64 * 64;

pub(super) fn are_small(lhs: &Matrix, rhs: &Matrix) -> bool {
    let terms = (lhs.rows.size * rhs.columns.size).saturating_mul(lhs.columns.size);
    terms <= if make_strips(lhs, rhs) { MOST_STRIP_TERMS } else { MOST_TERMS }
}

fn make_strips(lhs: &Matrix, rhs: &Matrix) -> bool {
    let is_at_hand = rhs.rows.size.saturating_mul(rhs.columns.size) <= MOST_STRIP_FACTORS;
    lhs.is_row_major() && rhs.is_row_major() && rhs.columns.size > 2 && is_at_hand
}

/// No operand or result may need a conversion.
pub(super) fn multiply_small<T: Accumulator>(
    level: Level,
    lhs: &Matrix,
    rhs: &Matrix,
    target: Target,
) {
    let Target { bytes, batch_stride, epilogue, .. } = target;
    let sums: &mut [T] = bytemuck::cast_slice_mut(bytes);
    let (terms, in_strips) = (sums.len().saturating_mul(lhs.columns.size), make_strips(lhs, rhs));
    let nanoseconds = if in_strips { terms / 32 + 10 * lhs.batches() } else { terms };
    parallel::for_each_chunk(sums, batch_stride, nanoseconds, &|start, chunk| {
        match in_strips {
            true => multiply_strips(level, lhs, rhs, start / batch_stride, chunk),
            false => multiply_batches::<T>(level)(lhs, rhs, start / batch_stride, chunk),
        }
        if let Some(epilogue) = epilogue {
            epilogue(start, bytemuck::cast_slice_mut(chunk));
        }
    });
}

fn multiply_strips<T: Accumulator>(
    level: Level,
    lhs: &Matrix,
    rhs: &Matrix,
    first: usize,
    sums: &mut [T],
) {
    let [a, b] = [lhs, rhs].map(|matrix| bytemuck::cast_slice::<u8, T>(matrix.bytes()).as_ptr());
    let (rows, columns, panel_stride) = (lhs.rows.size, rhs.columns.size, panel_width::<T>(level));
    for (batch, sums) in (first..).zip(sums.chunks_exact_mut(rows * columns)) {
        let start = b.wrapping_offset(rhs.origin(batch));
        let factors = Panels { start, depth_stride: rhs.rows.stride, panel_stride };
        let lhs_rows = (a.wrapping_offset(lhs.origin(batch)), lhs.rows.stride);
        // SAFETY: the strip describes two matrices that are in bounds, and their sums.
        unsafe {
            Strip::whole(lhs_rows, factors, [lhs.columns.size, columns], sums)
                .run(level, &mut { Lookahead::NONE })
        };
    }
}

multiversion! {
    fn multiply_batches<T: Accumulator>(lhs: &Matrix<'_>, rhs: &Matrix<'_>, first: usize, sums: &mut [T]) {
        let (a, b): (&[T], &[T]) = (bytemuck::cast_slice(lhs.bytes()), bytemuck::cast_slice(rhs.bytes()));
        let (rows, columns) = (lhs.rows.size, rhs.columns.size);
        for (batch, sums) in (first..).zip(sums.chunks_exact_mut(rows * columns)) {
            let (a_origin, b_origin) = (lhs.origin(batch), rhs.origin(batch));
            for row in 0..rows {
                for column in 0..columns {
                    let mut a_at = a_origin + row as isize * lhs.rows.stride;
                    let mut b_at = b_origin + column as isize * rhs.columns.stride;
                    let mut sum = T::zeroed();
                    for _ in 0..lhs.columns.size {
                        sum = sum.add_product(a[a_at as usize], b[b_at as usize]);
                        (a_at, b_at) = (a_at + lhs.columns.stride, b_at + rhs.rows.stride);
                    }
                    sums[row * columns + column] = sum.canonical();
                }
            }
        }
    }
}
