//! Ops that move elements without looking at them.

mod pad;

use bytemuck::Pod;
use dialect::ops::layout::{LayoutOp, Slice};
use kernels::with_width;
use ndarray::{ArrayViewD, ArrayViewMutD, Axis, AxisDescription};
use scalar::Number;

use super::elementwise::iota;
use super::quantized::in_floats;
use crate::runtime::context::OpContext;
use crate::runtime::value::one;
use crate::{Result, Tensor, Values};

pub(super) fn evaluate(op: &LayoutOp, context: &mut OpContext) -> Result<Values> {
    if matches!(op, LayoutOp::Deferred) {
        return Err(context.unsupported());
    }
    let result = context.result(0)?;
    Ok(one(match *op {
        LayoutOp::Reshape => context.take_tensor(0).reshaped(&result.shape),
        LayoutOp::Broadcast(ref op) => {
            broadcast_in_dim(context.tensor(0), &op.dimensions, &result.shape)
        }
        LayoutOp::DynamicIota { dimension } => {
            return in_floats(context, |context| Ok(one(iota(&context.result(0)?, dimension))));
        }
        LayoutOp::GetDimensionSize { dimension } => {
            let size = context.tensor(0).shape()[dimension];
            Tensor::from_number(result.scalar, Number::Integer(size as i128))
        }
        LayoutOp::DynamicUpdateSlice => {
            let (mut output, update) = (context.take_tensor(0), context.tensor(1));
            let starts = clamped_starts(context, 2, output.shape(), update.shape());
            with_width!(result.scalar.size(), T => copy_to(&mut output.view_mut::<T>(), &starts, &update.view()));
            output
        }
        _ => {
            let mut output = Tensor::zeros(result.scalar, &result.shape);
            if !output.is_empty() {
                with_width!(result.scalar.size(), T => fill(op, context, output.view_mut::<T>()));
            }
            output
        }
    }))
}

/// Writes the result of an op that makes a new tensor from its operands. `output` is zeroed and not empty.
fn fill<T: Pod>(op: &LayoutOp, context: &OpContext, mut output: ArrayViewMutD<'_, T>) {
    let (mut operand, sizes) = (context.tensor(0).view::<T>(), output.shape().to_vec());
    match op {
        LayoutOp::Transpose(op) => output.assign(&operand.permuted_axes(&op.permutation[..])),
        LayoutOp::Reverse(op) => {
            op.dimensions.iter().for_each(|&axis| operand.invert_axis(Axis(axis)));
            output.assign(&operand);
        }
        LayoutOp::Slice(Slice { starts, strides }) => {
            output.assign(&operand.slice_each_axis(|AxisDescription { axis: Axis(d), .. }| {
                positions(starts[d], sizes[d], strides[d])
            }));
        }
        LayoutOp::DynamicSlice => {
            let starts = clamped_starts(context, 1, operand.shape(), &sizes);
            output.assign(&operand.slice_each_axis(box_at(&starts, &sizes)));
        }
        LayoutOp::Concatenate(op) => {
            let mut starts = vec![0; output.ndim()];
            for input in context.tensors() {
                copy_to(&mut output, &starts, &input.view());
                starts[op.dimension] += input.shape()[op.dimension];
            }
        }
        LayoutOp::Pad(op) => pad::pad(op, &operand, context.tensor(1).as_slice()[0], output),
        LayoutOp::SetDimensionSize => {
            let kept: Vec<usize> = operand
                .shape()
                .iter()
                .zip(output.shape())
                .map(|(&old, &new)| old.min(new))
                .collect();
            let origin = vec![0; kept.len()];
            copy_to(&mut output, &origin, &operand.slice_each_axis(box_at(&origin, &kept)));
        }
        LayoutOp::Reshape
        | LayoutOp::Broadcast(_)
        | LayoutOp::DynamicUpdateSlice
        | LayoutOp::DynamicIota { .. }
        | LayoutOp::GetDimensionSize { .. }
        | LayoutOp::Deferred => unreachable!("`evaluate` has dealt with this op"),
    }
}

/// Dimension `d` of `operand` lies along dimension `dimensions[d]` of `shape`, and is stretched if its size is 1.
pub(crate) fn broadcast_in_dim(operand: &Tensor, dimensions: &[usize], shape: &[usize]) -> Tensor {
    let mut order: Vec<usize> = (0..dimensions.len()).collect();
    order.sort_by_key(|&axis| dimensions[axis]);
    let added = (0..shape.len()).filter(|axis| !dimensions.contains(axis));
    with_width!(operand.scalar().size(), T => {
        let sorted = operand.view::<T>().permuted_axes(order);
        let aligned = added.fold(sorted, |view, axis| view.insert_axis(Axis(axis)));
        let stretched = aligned.broadcast(shape).expect("the shapes have been verified");
        Tensor::from_view(operand.scalar(), stretched)
    })
}

/// The operands from `first` on, moved so that a box of `sizes` that starts there lies inside `shape`.
fn clamped_starts(
    context: &OpContext,
    first: usize,
    shape: &[usize],
    sizes: &[usize],
) -> Vec<usize> {
    let start = |axis: usize| context.tensor(first + axis).integer(0).max(0) as usize;
    (0..shape.len()).map(|axis| start(axis).min(shape[axis] - sizes[axis])).collect()
}

/// `count` positions, at least one, that are `stride` apart.
fn positions(start: usize, count: usize, stride: usize) -> ndarray::Slice {
    ndarray::Slice::from(start..=start + (count - 1) * stride).step_by(stride as isize)
}

fn box_at(starts: &[usize], sizes: &[usize]) -> impl Fn(AxisDescription) -> ndarray::Slice {
    |AxisDescription { axis: Axis(d), .. }| (starts[d]..starts[d] + sizes[d]).into()
}

fn copy_to<T: Pod>(output: &mut ArrayViewMutD<'_, T>, starts: &[usize], part: &ArrayViewD<'_, T>) {
    if !part.is_empty() {
        output.slice_each_axis_mut(box_at(starts, part.shape())).assign(part);
    }
}
