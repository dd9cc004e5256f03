//! The transpose of one block that fits in the cache.

use crate::simd::shuffle::{self, Shuffle};
use crate::simd::{Isa, Level, SQUARE, Vector, lines, multiversion, prefetch};

/// Two squares each way use whole cache lines on both sides, before a large stride can evict them.
const GROUP: usize = 2 * SQUARE;

/// Sets `to[row * to_stride + column] = from[column * from_stride + row]`.
///
/// # Safety
/// All those elements are valid, and the two blocks are apart.
pub(crate) unsafe fn transpose<T: Copy>(
    level: Level,
    from: *const T,
    from_stride: isize,
    to: *mut T,
    to_stride: isize,
    rows: usize,
    columns: usize,
) {
    // SAFETY: the caller vouches for the blocks.
    unsafe { by_squares::<T>(level)(from, from_stride, to, to_stride, rows, columns) };
}

/// A group of words, each row of which is one vector. The shuffles move bits unchanged, whatever the type.
///
/// # Safety
/// The processor has the instruction set, and both groups are valid.
#[inline(always)]
unsafe fn transpose_group<V: Vector<f32> + Shuffle>(
    from: *const f32,
    from_stride: isize,
    to: *mut f32,
    to_stride: isize,
) {
    // SAFETY: passed on from the caller.
    unsafe {
        let mut group = [V::splat(0.0); GROUP];
        for (line, vector) in group.iter_mut().enumerate() {
            *vector = V::load(from.offset(line as isize * from_stride));
        }
        shuffle::transpose(&mut group, GROUP);
        for (line, vector) in group.iter().enumerate() {
            vector.store(to.offset(line as isize * to_stride));
        }
    }
}

multiversion! {
    /// # Safety
    /// As for [`transpose`].
    unsafe fn by_squares<T: Copy>(from: *const T, from_stride: isize, to: *mut T, to_stride: isize, rows: usize, columns: usize) {
        let corner = |row: usize, column: usize| {
            let (row, column) = (row as isize, column as isize);
            (from.wrapping_offset(column * from_stride + row), to.wrapping_offset(row * to_stride + column))
        };
        if rows < SQUARE || columns < SQUARE {
            for column in 0..columns {
                for row in 0..rows {
                    let (from, to) = corner(row, column);
                    // SAFETY: the caller vouches for the block.
                    unsafe { *to = *from };
                }
            }
            return;
        }
        for top in (0..rows).step_by(GROUP) {
            for left in (0..columns).step_by(GROUP) {
                // The processor does not foresee either side, so ask for the lines of the group below.
                for line in 0..if top + GROUP < rows { GROUP } else { 0 } {
                    prefetch(corner(top + GROUP, left + line).0);
                    prefetch(corner(top + GROUP + line, left).1);
                }
                if size_of::<T>() == size_of::<f32>() && size_of::<[T; GROUP]>() == VECTOR_BYTES && rows.min(columns) >= GROUP {
                    let (from, to) = corner(top.min(rows - GROUP), left.min(columns - GROUP));
                    // SAFETY: the group is inside the block, for which the caller vouches.
                    unsafe { transpose_group::<<Target as Isa>::F32>(from.cast(), from_stride, to.cast(), to_stride) };
                    continue;
                }
                for row in (top..rows.min(top + GROUP)).step_by(SQUARE) {
                    for column in (left..columns.min(left + GROUP)).step_by(SQUARE) {
                        // The last square overlaps the one before it.
                        let (from, to) = corner(row.min(rows - SQUARE), column.min(columns - SQUARE));
                        // SAFETY: the square is inside the block, for which the caller vouches.
                        unsafe { Target::transpose_square(lines(from, from_stride), to, to_stride) };
                    }
                }
            }
        }
    }
}
