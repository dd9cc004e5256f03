use dialect::ops::layout::Pad;
use ndarray::{ArrayViewD, ArrayViewMutD};

use super::positions;

pub(super) fn pad<T: Clone>(
    op: &Pad,
    operand: &ArrayViewD<'_, T>,
    value: T,
    mut output: ArrayViewMutD<'_, T>,
) {
    output.fill(value);
    if let Some(kept) = op.kept(operand.shape(), output.shape()) {
        let source = operand.slice_each_axis(|axis| {
            let kept = kept[axis.axis.index()];
            positions(kept.first, kept.count, 1)
        });
        let mut target = output.slice_each_axis_mut(|axis| {
            let kept = kept[axis.axis.index()];
            positions(kept.target, kept.count, kept.stride)
        });
        target.assign(&source);
    }
}
