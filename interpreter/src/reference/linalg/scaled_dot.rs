//! `dot_general` with block scaling and structured sparsity: the plain product of dequantized, dense operands.

use dialect::ops::Op;
use dialect::ops::linalg::{BlockScaling, Blocks, LinalgOp, PrecisionType, ScaledDot, Sparsity};
use ir::diagnostic::Finding;
use kernels::with_width;
use ndarray::{ArrayView, Axis, Zip};
use scalar::{Binary, Scalar};
use spec::rule;

use super::algorithm;
use super::steps::{binary, converted, repeated};
use super::summation::Summation;
use crate::reference::arrays::{allocate, take};
use crate::runtime::context::OpContext;
use crate::{Layout, Result, Tensor};

pub(super) fn evaluate(op: &ScaledDot, context: &mut OpContext, result: &Layout) -> Result<Tensor> {
    let mut dot = op.dot.clone();
    let mut operands = [0, 1].map(|side| context.tensor(side).clone());
    for (side, operand) in operands.iter_mut().enumerate() {
        if let Some(scaling) = &op.scaling[side] {
            // A precision type is that of the stored elements, whose range the scales are there to widen.
            if let Some(algorithm) = &mut dot.algorithm
                && algorithm.operations == 1
                && result.scalar.is_float()
            {
                let precision = if side == 0 { &mut algorithm.lhs } else { &mut algorithm.rhs };
                *operand = algorithm::rounded(context, operand, *precision)?;
                *operand = converted(context, operand, algorithm::holder(operand.scalar()))?;
                *precision = PrecisionType::Float(operand.scalar());
            }
            *operand = dequantize(context, operand, scaling, result.scalar)?;
        }
        if let Some(sparsity) = op.sparsity[side] {
            *operand = densify(context, operand, sparsity)?;
        }
    }
    context.compute(&Op::Linalg(LinalgOp::DotGeneral(dot.into())), &operands, result)
}

/// `(operand[i] - zero_points[block(i)]) * scales[block(i)]`
fn dequantize(
    context: &mut OpContext,
    operand: &Tensor,
    scaling: &BlockScaling,
    result: Scalar,
) -> Result<Tensor> {
    let scales = context.tensor(scaling.scale_idx).clone();
    let zero_points = scaling.zero_idx.map(|index| context.tensor(index).clone());
    let factors: Vec<Scalar> = [operand, &scales, context.tensor(0), context.tensor(1)]
        .into_iter()
        .chain(&zero_points)
        .map(Tensor::scalar)
        .collect();
    let holds = |factor: &&Scalar| match result {
        _ if result.is_complex() => true,
        _ if result.is_float() => !factor.is_complex(),
        _ => result.is_integer() && factor.integer_range().is_some(),
    };
    if let Some(factor) = factors.iter().find(|factor| !holds(factor)) {
        return Err(undefined(format!("`{factor}` factors and a result of `{result}`")));
    }
    let scalar = match result.is_integer() {
        true => result,
        false => Summation::new(&factors, result).accumulator,
    };

    let mut values = converted(context, operand, scalar)?;
    if values.is_empty() {
        return Ok(values);
    }
    for (function, by_block) in [(Binary::Subtract, zero_points), (Binary::Multiply, Some(scales))]
    {
        let Some(by_block) = by_block else { continue };
        let by_block = converted(context, &by_block, scalar)?;
        let by_element = spread(context, by_block, &scaling.blocks, operand.shape())?;
        values = binary(context, function, [values, by_element])?;
    }
    Ok(values)
}

/// `by_element[i] = by_block[block(i)]`, for each index `i` of `shape`.
fn spread(
    context: &mut OpContext,
    by_block: Tensor,
    blocks: &[Blocks],
    shape: &[usize],
) -> Result<Tensor> {
    // The padded dimensions go first, so that nothing on the way is larger than both ends.
    let mut axes: Vec<usize> = (0..shape.len()).collect();
    axes.sort_by_key(|&axis| by_block.shape()[axis] < shape[axis]);
    axes.into_iter().try_fold(by_block, |tensor, axis| {
        let Blocks { size, step, stride } = blocks[axis];
        if step == stride && tensor.shape()[axis].checked_mul(size) == Some(shape[axis]) {
            return repeated(context, tensor, axis, size);
        }
        let sources: Vec<usize> = (0..shape[axis]).map(|i| block_of(i, blocks[axis])).collect();
        Ok(take(&tensor, axis, &sources))
    })
}

fn block_of(index: usize, Blocks { size, step, stride }: Blocks) -> usize {
    let superblock = size / step * stride;
    index / superblock * (stride / step) + index % stride / step
}

/// Puts each stored element at its slot within its group, among zeros.
fn densify(context: &OpContext, stored: &Tensor, sparsity: Sparsity) -> Result<Tensor> {
    let Sparsity { idx, dimension, block_size, stride } = sparsity;
    let indices = context.tensor(idx);
    if indices.shape() != stored.shape() || indices.scalar().integer_range().is_none() {
        return Err(undefined(format!(
            "a `{}` as the indices of a `{}`",
            indices.ty(),
            stored.ty()
        )));
    }
    let mut shape = stored.shape().to_vec();
    shape[dimension] = shape[dimension].saturating_mul(block_size);
    // `f8E8M0FNU` has no zero.
    let stored = match stored.scalar() {
        Scalar::F8E8M0FNU => &super::widened(context, stored, Scalar::F32)?,
        _ => stored,
    };
    let mut dense = allocate(context, stored.scalar(), &shape)?;
    if dense.is_empty() {
        return Ok(dense);
    }
    let slots = indices.integers();
    let slots = ArrayView::from_shape(stored.shape(), &slots).expect("each element has a slot");
    with_width!(stored.scalar().size(), T => {
        Zip::from(dense.view_mut::<T>().lanes_mut(Axis(dimension)))
            .and(stored.view::<T>().lanes(Axis(dimension)))
            .and(slots.lanes(Axis(dimension)))
            .for_each(|mut dense, stored, slots| {
                for (i, (&value, &slot)) in stored.iter().zip(slots).enumerate() {
                    if let Some(slot) = usize::try_from(slot).ok().filter(|&slot| slot < block_size) {
                        dense[(i / stride * block_size + slot) * stride + i % stride] = value;
                    }
                }
            })
    });
    Ok(dense)
}

fn undefined(what: String) -> Finding {
    let message = format!("cannot run a `dot_general` with {what}: nothing defines its result");
    Finding::cannot_judge(rule::run::unsupported, message)
}
