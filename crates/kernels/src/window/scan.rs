//! Cumulative sums and their kin, which arrive as windows as long as an axis, padded on one side.

use super::fold::Folder;
use super::{ReduceWindow, Window};
use crate::budget::spend;
use crate::copy;
use crate::math::Binary;
use crate::reduce::RUN;
use crate::scratch::Scratch;
use crate::view::{PerAxis, View, row_major};

/// Computes each result from its neighbour. `None` leaves the windows to be folded one by one, and `Some(false)` says
/// that this would not keep their order either.
pub(super) fn try_scan(
    op: &ReduceWindow<'_>,
    folder: &Folder<'_>,
    operand: View<'_>,
    shape: &[usize],
    result: &mut [u8],
) -> Option<bool> {
    let &Folder { level, width, kernel, init } = folder;
    let (axis, is_reversed) =
        scanned_axis(op.windows, operand.shape).filter(|_| shape == operand.shape)?;
    let ignores_order = match op.op {
        Binary::Add | Binary::Multiply => !op.scalar.is_float() && !op.scalar.is_complex(),
        Binary::Maximum | Binary::Minimum => !op.scalar.is_complex(),
        other => matches!(other, Binary::And | Binary::Or | Binary::Xor),
    };
    let mut twice = Scratch::new::<u8>(width);
    kernel.run(init, init, twice.get_mut());
    if twice.get::<u8>() != init {
        return (shape[axis] > RUN && !ignores_order).then_some(false);
    }
    if is_reversed && shape[axis] <= RUN && !ignores_order {
        return None;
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
    let combine = |earlier: &[u8], later: &[u8], out: &mut [u8]| match is_reversed {
        true => kernel.run(later, earlier, out),
        false => kernel.run(earlier, later, out),
    };
    scan_in_runs(&combine, init, step_bytes, result, scanned.get_mut());
    let (offset, strides) = arranged(0, &row_major(shape));
    let scanned =
        View { bytes: scanned.get(), offset: 0, shape: &steps, strides: &row_major(&steps) };
    copy::to_strided(level, width, scanned, result, offset, &strides);
    Some(true)
}

/// Gives each step of `sums` the reduction of the steps of `terms` up to it. `terms` is overwritten.
fn scan_in_runs(
    combine: &impl Fn(&[u8], &[u8], &mut [u8]),
    init: &[u8],
    step_bytes: usize,
    terms: &mut [u8],
    sums: &mut [u8],
) {
    // For runs, for runs of runs and so on: the fold of the finished ones that are not yet part of a finished greater one.
    let mut levels: Vec<Option<Vec<u8>>> = Vec::new();
    let runs = terms.chunks_mut(RUN * step_bytes).zip(sums.chunks_mut(RUN * step_bytes));
    for (number, (terms, sums)) in runs.enumerate() {
        spend(terms.len());
        let mut running = (number == 0).then_some(init);
        for (term, sum) in terms.chunks_exact(step_bytes).zip(sums.chunks_exact_mut(step_bytes)) {
            match running {
                Some(running) => combine(running, term, sum),
                None => sum.copy_from_slice(term),
            }
            running = Some(sum);
        }
        // A lone element stands for a whole run.
        let piece = if step_bytes == init.len() { sums.len() } else { step_bytes };
        let mut finished = Some(number + 1);
        levels.resize((number + 1).ilog(RUN) as usize + 1, None);
        for level in &mut levels {
            if let Some(earlier) = level {
                terms.copy_from_slice(sums);
                for (later, sum) in terms.chunks_exact(piece).zip(sums.chunks_exact_mut(piece)) {
                    combine(earlier, later, sum);
                }
            }
            if let Some(count) = finished {
                finished = count.is_multiple_of(RUN).then_some(count / RUN);
                *level = finished.is_none().then(|| sums[sums.len() - step_bytes..].to_vec());
            }
        }
    }
}

/// The one axis along which windows cover all elements up to their own, or (reversed) from their own on.
pub fn scanned_axis(windows: &[Window], shape: &[usize]) -> Option<(usize, bool)> {
    let axis = windows.iter().position(|window| window.size > 1)?;
    let Window { size, padding_low, .. } = windows[axis];
    let is_plain = |(other, window): (usize, &Window)| {
        [window.stride, window.base_dilation, window.window_dilation] == [1; 3]
            && (other == axis || window.size == 1 && window.padding_low == 0)
    };
    let is_scan = size == shape[axis] && [0, size as i64 - 1].contains(&padding_low);
    (is_scan && windows.iter().enumerate().all(is_plain)).then_some((axis, padding_low == 0))
}
