//! Inner products of rows that run along memory: a matrix by a vector, or a batch of vectors by vectors.
//!
//! Each sum is one chain, so the lanes of a vector are eight rows, transposed a square at a time.

use super::matrix::{Block, Matrix, pieces};
use super::multiply::Target;
use crate::parallel;
use crate::simd::{Accumulator, Isa, Level, Vector, multiversion};

/// How many rows are summed side by side.
pub(super) const ROWS: usize = 8;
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
                        add_terms::<T>(level)(
                            (a, a_stride),
                            (b, if is_shared { 0 } else { b_stride }),
                            terms,
                            &mut sums,
                        );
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

/// The first of [`ROWS`] rows, and their stride.
type Lines<T> = (*const T, isize);

multiversion! {
    fn add_terms<T: Accumulator>(a: Lines<T>, b: Lines<T>, terms: usize, sums: &mut [T; ROWS]) {
        // SAFETY: `multiply_rows` is the only caller, and gives blocks of so many terms that are in bounds.
        unsafe {
            match b.1 {
                0 => add_squares::<Target, T, true>(a, b, terms, sums),
                _ => add_squares::<Target, T, false>(a, b, terms, sums),
            }
        }
    }
}

#[inline(always)]
unsafe fn add_squares<I: Isa, T: Accumulator, const SHARED: bool>(
    a: Lines<T>,
    b: Lines<T>,
    terms: usize,
    sums: &mut [T; ROWS],
) {
    // SAFETY: the caller vouches for the instruction set, and for `terms` elements of each row.
    unsafe {
        let mut squares = [[[T::zeroed(); ROWS]; ROWS]; 2];
        let mut lanes = *sums;
        let mut k = 0;
        while k + ROWS <= terms {
            I::transpose_square(
                a.0.add(k),
                a.1,
                squares[0].as_mut_ptr().cast::<T>(),
                ROWS as isize,
            );
            if !SHARED {
                I::transpose_square(
                    b.0.add(k),
                    b.1,
                    squares[1].as_mut_ptr().cast::<T>(),
                    ROWS as isize,
                );
            }
            for term in 0..ROWS {
                let factors = if SHARED { [*b.0.add(k + term); ROWS] } else { squares[1][term] };
                lanes = lanes.add_product(squares[0][term], factors);
            }
            k += ROWS;
        }
        *sums = lanes;
        for (sum, row) in sums.iter_mut().zip(0..) {
            for k in k..terms {
                *sum =
                    sum.add_product(*a.0.offset(row * a.1).add(k), *b.0.offset(row * b.1).add(k));
            }
        }
    }
}
