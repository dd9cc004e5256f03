//! Whole ops as steps of another, which the engine in charge computes.

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::ops::layout::{Broadcast, LayoutOp};
use scalar::{Binary, Scalar};

use crate::runtime::context::OpContext;
use crate::{Layout, Result, Tensor};

pub(super) fn converted(
    context: &mut OpContext,
    tensor: &Tensor,
    scalar: Scalar,
) -> Result<Tensor> {
    if tensor.scalar() == scalar {
        return Ok(tensor.clone());
    }
    let result = Layout::new(scalar, tensor.shape())?;
    context.compute(&Op::Elementwise(ElementwiseOp::Convert), std::slice::from_ref(tensor), &result)
}

pub(super) fn binary(context: &mut OpContext, op: Binary, operands: [Tensor; 2]) -> Result<Tensor> {
    let result = Layout::new(operands[0].scalar(), operands[0].shape())?;
    context.compute(&Op::Elementwise(ElementwiseOp::Binary(op)), &operands, &result)
}

/// Each position along `axis`, so many times in a row.
pub(super) fn repeated(
    context: &mut OpContext,
    tensor: Tensor,
    axis: usize,
    times: usize,
) -> Result<Tensor> {
    let mut shape = tensor.shape().to_vec();
    let (outer, inner) = (shape[..=axis].iter().product(), shape[axis + 1..].iter().product());
    let op = Op::Layout(LayoutOp::Broadcast(Broadcast { dimensions: vec![0, 2] }));
    let result = Layout::new(tensor.scalar(), &[outer, times, inner])?;
    shape[axis] *= times;
    Ok(context.compute(&op, &[tensor.reshaped(&[outer, inner])], &result)?.reshaped(&shape))
}
