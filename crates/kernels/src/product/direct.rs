//! One small product of row-major matrices, as a loop makes on each trip, with none of the set-up of a large one.

use super::blocking::{Size, is_one_block};
use super::lookahead::Lookahead;
use super::tile::{Panels, Strip, panel_width};
use super::{Dot, Types, with_accumulator};
use crate::simd::{Accumulator, Level};
use crate::view::View;

/// Returns false, and does nothing, if the product is of another kind. The views are in bounds and not empty.
pub(super) fn try_multiply(
    dot: &Dot,
    level: Level,
    types: &Types,
    [lhs, rhs]: [View; 2],
    result: &mut [u8],
) -> bool {
    let (rows, depth, lhs_stride) = match (lhs.shape, lhs.strides, dot.lhs_contracting_dimensions) {
        (&[rows, depth], &[stride, 1], [1]) => (rows, depth, stride),
        (&[depth], [1], [0]) => (1, depth, 0),
        _ => return false,
    };
    let (&[rhs_depth, columns @ (2..)], &[rhs_stride, 1], [0], []) =
        (rhs.shape, rhs.strides, dot.rhs_contracting_dimensions, dot.rhs_batching_dimensions)
    else {
        return false;
    };
    let size = Size { batches: 1, rows, depth, columns };
    if types.converts() || !is_one_block(size, types.rhs.width, rhs_stride.unsigned_abs()) {
        return false;
    }
    assert!(depth == rhs_depth && result.len() == rows * columns * types.result.width);
    with_accumulator!(types, T => {
        let rhs = Panels { start: first(rhs), depth_stride: rhs_stride, panel_stride: panel_width::<T>(level) };
        let strip = Strip::whole((first::<T>(lhs), lhs_stride), rhs, [depth, columns], bytemuck::cast_slice_mut(result));
        // SAFETY: the strip describes two views that are in bounds, and the result, whose size was just checked.
        unsafe { strip.run(level, &mut { Lookahead::NONE }) };
    });
    true
}

fn first<T: Accumulator>(view: View) -> *const T {
    bytemuck::cast_slice::<u8, T>(view.bytes).as_ptr().wrapping_add(view.offset)
}
