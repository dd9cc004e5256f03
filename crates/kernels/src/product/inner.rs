//! Inner products of rows that run along memory: a matrix by a vector, or a batch of vectors by vectors.
//!
//! Each sum is one chain, so several rows go side by side to hide its latency. Memory sets the pace.

use super::matrix::{Block, Matrix, pieces};
use super::multiply::Target;
use crate::parallel;
use crate::simd::sums::add_products;
use crate::simd::{Accumulator, Level, SQUARE};

/// How many rows are summed side by side.
pub(super) const ROWS: usize = SQUARE;
/// How many terms of each row are widened at a time.
const TERMS: usize = 1024;

/// Multiplies each row of `lhs` by the same row of `rhs`, or by its only one.
///
/// Both are row-major, and `lhs` has at least [`ROWS`] rows.
pub(super) fn multiply_rows<T: Accumulator>(
    level: Level,
    lhs: &Matrix,
    rhs: &Matrix,
    target: Target,
) {
    let Target { bytes, conversion, epilogue, .. } = target;
    let (rows, depth, width) = (lhs.rows.size, lhs.columns.size, conversion.width);
    assert!(
        rows >= ROWS
            && [1, rows].contains(&rhs.rows.size)
            && bytes.len() == lhs.batches() * rows * width
    );
    assert!(lhs.is_row_major() && rhs.is_row_major() && rhs.columns.size == depth);
    let is_shared = rhs.rows.size == 1;
    let nanoseconds = (bytes.len() / width).saturating_mul(depth / 4 + 4);
    parallel::for_each_chunk(bytes, ROWS * width, nanoseconds, &|start, chunk| {
        let mut done = 0;
        while done < chunk.len() {
            let (batch, row) = ((start + done) / width / rows, (start + done) / width % rows);
            // The last group of a matrix overlaps the one before it.
            let first = row.min(rows - ROWS);
            let mut sums = [T::zeroed(); ROWS];
            for columns in pieces(0..depth, TERMS) {
                let (terms, block) =
                    (columns.len(), Block { batch, rows: first..first + ROWS, columns });
                let other = Block {
                    rows: if is_shared { 0..1 } else { block.rows.clone() },
                    ..block.clone()
                };
                lhs.with_runs(&block, |a, a_stride| {
                    rhs.with_runs(&other, |b, b_stride| {
                        let factors = [(a, a_stride), (b, if is_shared { 0 } else { b_stride })];
                        // SAFETY: both blocks have so many terms, and are in bounds.
                        unsafe { add_products::<T>(level, factors, terms, &mut sums) };
                    });
                });
            }
            let (sums, count) =
                (sums.map(T::canonical), (first + ROWS - row).min((chunk.len() - done) / width));
            conversion.run(
                bytemuck::cast_slice(&sums[row - first..][..count]),
                &mut chunk[done..][..count * width],
            );
            done += count * width;
        }
        if let Some(epilogue) = epilogue {
            epilogue(start / width, chunk);
        }
    });
}
