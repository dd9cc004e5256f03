use dialect::ops::indexing::Gather;
use kernels::budget::spend;
use kernels::with_width;
use ndarray::{ArrayViewD, ArrayViewMutD, Axis, Dimension, Slice, indices};

use super::starts::{Starts, widened};
use crate::reference::arrays::{other_axes, pick, subarray};
use crate::runtime::context::OpContext;
use crate::{Result, Tensor};

pub(super) fn evaluate(op: &Gather, context: &OpContext) -> Result<Tensor> {
    let (operand, layout) = (context.tensor(0), context.result(0)?);
    let mut result = Tensor::zeros(layout.scalar, &layout.shape);
    if !result.is_empty() {
        let start_indices = widened(context.tensor(1));
        let starts = Starts::new(&op.windows, &start_indices, operand.rank());
        with_width!(layout.scalar.size(), T => gather::<T>(op, operand.view(), &starts, result.view_mut()));
    }
    Ok(result)
}

/// `result[batch_position, offset] = operand[clamp(start(batch_position)) + offset]`
fn gather<T: Copy>(op: &Gather, operand: ArrayViewD<T>, starts: &Starts, result: ArrayViewMutD<T>) {
    let offset_dims = &op.windows.stack_dimensions;
    let batch_dims = other_axes(result.ndim(), offset_dims);
    let batch_shape = pick(result.shape(), &batch_dims);
    let mut boxes = result.permuted_axes([&batch_dims[..], offset_dims].concat());

    'boxes: for batch_position in indices(&batch_shape[..]) {
        spend(100);
        let (start, mut slice) = (starts.at(batch_position.slice()), operand.view());
        for axis in (0..operand.ndim()).rev() {
            let (size, room) = (op.slice_sizes[axis], operand.shape()[axis]);
            let start = start[axis].clamp(0, (room - size) as i64) as usize;
            if op.windows.operand_dimensions.contains(&axis) {
                slice.slice_axis_inplace(Axis(axis), Slice::from(start..start + size));
            } else if start < room {
                slice.index_axis_inplace(Axis(axis), start);
            } else {
                // A collapsed dimension of slice size 0 lets a box start past the end.
                continue 'boxes;
            }
        }
        spend(slice.len());
        subarray(boxes.view_mut(), batch_position.slice()).assign(&slice);
    }
}
