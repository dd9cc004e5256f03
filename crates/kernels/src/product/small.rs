//! Batches of matrices so small that blocks and tiles would cost more than the products.

use super::matrix::Matrix;
use super::multiply::Target;
use crate::parallel;
use crate::simd::{Accumulator, Level, multiversion};

/// The most multiplications in one product of this kind.
pub(super) const MOST_TERMS: usize = 100;

/// No operand or result may need a conversion.
pub(super) fn multiply_small<T: Accumulator>(
    level: Level,
    lhs: &Matrix,
    rhs: &Matrix,
    target: Target,
) {
    let Target { bytes, batch_stride, epilogue, .. } = target;
    let sums: &mut [T] = bytemuck::cast_slice_mut(bytes);
    let nanoseconds = sums.len() * lhs.columns.size;
    parallel::for_each_chunk(sums, batch_stride, nanoseconds, &|start, chunk| {
        multiply_batches::<T>(level)(lhs, rhs, start / batch_stride, chunk);
        if let Some(epilogue) = epilogue {
            epilogue(start, bytemuck::cast_slice_mut(chunk));
        }
    });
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
