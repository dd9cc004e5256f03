//! Cumulative sums and their kin, which arrive as windows as long as an axis, padded on one side.

use super::fold::Folder;
use super::{ReduceWindow, Window};
use crate::copy;
use crate::math::Binary;
use crate::reduce::RUN;
use crate::scratch::Scratch;
use crate::view::{PerAxis, View, row_major};

/// Computes each result from its neighbour, if that gives the same bits as folding every window.
pub(super) fn try_scan(
    op: &ReduceWindow<'_>,
    folder: &Folder<'_>,
    operand: View<'_>,
    shape: &[usize],
    result: &mut [u8],
) -> bool {
    let &Folder { level, width, kernel, init } = folder;
    let Some((axis, is_reversed)) =
        scanned_axis(op.windows, operand.shape).filter(|_| shape == operand.shape)
    else {
        return false;
    };
    let ignores_order = match op.op {
        Binary::Add | Binary::Multiply => !op.scalar.is_float() && !op.scalar.is_complex(),
        Binary::Maximum | Binary::Minimum => !op.scalar.is_complex(),
        other => matches!(other, Binary::And | Binary::Or | Binary::Xor),
    };
    let mut twice = Scratch::new::<u8>(width);
    kernel.run(init, init, twice.get_mut());
    if twice.get::<u8>() != init || !(ignores_order || shape[axis] <= RUN && !is_reversed) {
        return false;
    }

    // With the scanned axis outermost, each step is one elementwise pass.
    let mut steps = PerAxis::from_slice(shape);
    steps[..=axis].rotate_right(1);
    let arranged = |offset: usize, strides: &[isize]| {
        let mut strides = PerAxis::from_slice(strides);
        strides[..=axis].rotate_right(1);
        if !is_reversed {
            return (offset, strides);
        }
        strides[0] = -strides[0];
        (offset.wrapping_add_signed(-strides[0] * (steps[0] as isize - 1)), strides)
    };
    let (offset, strides) = arranged(operand.offset, operand.strides);
    copy::to_dense(
        level,
        width,
        View { bytes: operand.bytes, offset, shape: &steps, strides: &strides },
        result,
    );
    let (mut scanned, step_bytes) = (Scratch::new::<u8>(result.len()), result.len() / steps[0]);
    let mut running = init;
    for (terms, sums) in
        result.chunks_exact(step_bytes).zip(scanned.get_mut().chunks_exact_mut(step_bytes))
    {
        kernel.run(running, terms, sums);
        running = sums;
    }
    let (offset, strides) = arranged(0, &row_major(shape));
    let scanned =
        View { bytes: scanned.get(), offset: 0, shape: &steps, strides: &row_major(&steps) };
    copy::to_strided(level, width, scanned, result, offset, &strides);
    true
}

/// The one axis along which windows cover all elements up to their own, or (reversed) from their own on.
fn scanned_axis(windows: &[Window], shape: &[usize]) -> Option<(usize, bool)> {
    let axis = windows.iter().position(|window| window.size > 1)?;
    let Window { size, padding_low, .. } = windows[axis];
    let is_plain = |(other, window): (usize, &Window)| {
        [window.stride, window.base_dilation, window.window_dilation] == [1; 3]
            && (other == axis || window.size == 1 && window.padding_low == 0)
    };
    let is_scan = size == shape[axis] && [0, size as i64 - 1].contains(&padding_low);
    (is_scan && windows.iter().enumerate().all(is_plain)).then_some((axis, padding_low == 0))
}
