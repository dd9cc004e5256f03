use dialect::ops::linalg::Einsum;
use kernels::with_width;
use ndarray::{ArrayViewD, IxDyn, ShapeBuilder};
use scalar::{Number, Scalar};

use super::dot::matmul;
use crate::reference::arrays::{allocate, ungrouped};
use crate::runtime::context::OpContext;
use crate::{Layout, Result, Tensor};

pub(super) fn evaluate(op: &Einsum, context: &mut OpContext, result: &Layout) -> Result<Tensor> {
    let sizes = op.sizes.sizes().ok_or_else(|| context.unsupported())?;
    let mut operands: Vec<_> =
        context.tensors().into_iter().zip(op.operands.iter().map(Vec::as_slice)).collect();
    if operands.len() == 1 {
        operands.insert(0, (Tensor::from_number(Scalar::I1, Number::Integer(1)), &[]));
    }
    let kept_in = |places: [bool; 2]| -> Vec<usize> {
        (0..op.result_rank)
            .filter(|index| [0, 1].map(|side| operands[side].1.contains(index)) == places)
            .collect()
    };
    let (batch, left, right) =
        (kept_in([true, true]), kept_in([true, false]), kept_in([false, true]));
    let summed: Vec<usize> = (op.result_rank..sizes.len()).collect();

    let lhs = spread(context, &operands[0], &sizes, [&batch, &left, &summed])?;
    let rhs = spread(context, &operands[1], &sizes, [&batch, &right, &summed])?;
    let sums = matmul(context, lhs, rhs, result.scalar)?;
    Ok(ungrouped(sums, &[batch, left, right].concat(), &result.shape))
}

/// The operand with one dimension for each group of indices. It is repeated along an index that it lacks.
fn spread(
    context: &OpContext,
    (operand, indices): &(Tensor, &[usize]),
    sizes: &[usize],
    groups: [&[usize]; 3],
) -> Result<Tensor> {
    let order = groups.concat();
    let shape: Vec<usize> = order.iter().map(|&index| sizes[index]).collect();
    let mut spread = allocate(context, operand.scalar(), &shape)?;
    // An index that runs along several dimensions steps along them all, which is a diagonal.
    let stride = |index: &usize| {
        let axes = (0..operand.rank())
            .filter(|&axis| indices[axis] == *index && operand.shape()[axis] != 1);
        axes.map(|axis| operand.shape()[axis + 1..].iter().product::<usize>()).sum()
    };
    if !spread.is_empty() {
        let layout =
            IxDyn(&shape).strides(IxDyn(&order.iter().map(stride).collect::<Vec<usize>>()));
        with_width!(operand.scalar().size(), T => {
            let view = ArrayViewD::<T>::from_shape(layout, operand.as_slice()).expect("the sizes are the operand's");
            spread.view_mut().assign(&view);
        });
    }
    Ok(spread.reshaped(&groups.map(|group| group.iter().map(|&index| sizes[index]).product())))
}
