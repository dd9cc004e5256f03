use dialect::ops::linalg::{Ragged, RaggedDot};
use kernels::with_width;
use ndarray::{Dimension, indices, s};
use scalar::Number;

use super::dot::{self, matmul, matrices};
use crate::reference::arrays::{grouped, pick, take};
use crate::runtime::context::OpContext;
use crate::{Layout, Result, Tensor};

pub(super) fn evaluate(op: &RaggedDot, context: &mut OpContext, result: &Layout) -> Result<Tensor> {
    let sums = match op.ragged {
        Ragged::Batching => dot::evaluate(&op.dot, context, result),
        Ragged::Free { rhs_group_dimension } => {
            ragged_rows(op, rhs_group_dimension, context, result)
        }
        Ragged::Contracting => ragged_terms(op, context, result),
    };
    Ok(sums?.reshaped(&result.shape))
}

/// `result[b, m, n] = sum over k of lhs[b, m, k] * rhs[b, group(b, m), n, k]`
fn ragged_rows(
    op: &RaggedDot,
    group_axis: usize,
    context: &mut OpContext,
    result: &Layout,
) -> Result<Tensor> {
    let (lhs, axes) = (matrices(context.tensor(0), &op.dot.lhs), &op.dot.rhs);
    let rhs =
        grouped(context.tensor(1), &[&axes.batching, &[group_axis], &axes.free, &axes.contracting]);
    let (&[batches, rows, terms], columns) = (lhs.shape(), rhs.shape()[2]) else {
        unreachable!("matrices have three dimensions")
    };
    let mut sums = zeros(result, &[batches, rows, columns]);
    for (b, groups) in members(op, context, &op.dot.lhs.free)?.into_iter().enumerate() {
        let (lhs, rhs) = (take(&lhs, 0, &[b]), take(&rhs, 0, &[b]));
        for (g, rows) in groups.iter().enumerate() {
            let weights = take(&rhs, 1, &[g]).reshaped(&[1, columns, terms]);
            let block = matmul(context, take(&lhs, 1, rows), weights, result.scalar)?;
            with_width!(result.scalar.size(), T => for (row, &m) in rows.iter().enumerate() {
                sums.view_mut::<T>().slice_mut(s![b, m, ..]).assign(&block.view().slice(s![0, row, ..]));
            });
        }
    }
    Ok(sums)
}

/// `result[g, b, m, n] = sum over the k with group(b, k) = g of lhs[b, m, k] * rhs[b, n, k]`
fn ragged_terms(op: &RaggedDot, context: &mut OpContext, result: &Layout) -> Result<Tensor> {
    let (lhs, rhs) =
        (matrices(context.tensor(0), &op.dot.lhs), matrices(context.tensor(1), &op.dot.rhs));
    let mut sums =
        zeros(result, &[result.shape[0], lhs.shape()[0], lhs.shape()[1], rhs.shape()[1]]);
    for (b, groups) in members(op, context, &op.dot.lhs.contracting)?.into_iter().enumerate() {
        let (lhs, rhs) = (take(&lhs, 0, &[b]), take(&rhs, 0, &[b]));
        for (g, terms) in groups.iter().enumerate() {
            let block = matmul(context, take(&lhs, 2, terms), take(&rhs, 2, terms), result.scalar)?;
            with_width!(result.scalar.size(), T => {
                sums.view_mut::<T>().slice_mut(s![g, b..=b, .., ..]).assign(&block.view());
            });
        }
    }
    Ok(sums)
}

fn zeros(result: &Layout, shape: &[usize]) -> Tensor {
    Tensor::from_number(result.scalar, Number::Integer(0)).splat(shape)
}

/// For each batch and each group, its positions among the dimensions `along` of `lhs`, in row-major order.
fn members(op: &RaggedDot, context: &OpContext, along: &[usize]) -> Result<Vec<Vec<Vec<usize>>>> {
    let (shape, group_sizes) = (context.tensor(0).shape(), context.tensor(2));
    let (batch_shape, along_shape) = (pick(shape, &op.dot.lhs.batching), pick(shape, along));
    let count = group_sizes.shape()[group_sizes.rank() - 1];
    let entries = count.saturating_mul(3).saturating_add(along_shape.iter().product());
    let entries = entries.saturating_mul(batch_shape.iter().product());
    context.process.run.check_memory(entries.saturating_mul(size_of::<usize>()))?;

    let ragged = along.iter().take_while(|&&axis| axis != op.dimension).count();
    let group_of = |batch: &[usize], index: &[usize]| {
        let mut in_sizes = [batch, index].concat();
        in_sizes.truncate(op.leading.len());
        let mut end = 0_usize;
        (0..count).find(|&group| {
            let size = group_sizes.at(&[&in_sizes[..], &[group]].concat()).integer(0);
            end = end.saturating_add(usize::try_from(size).unwrap_or(0));
            index[ragged] < end
        })
    };
    let groups_in = |batch: ndarray::IxDyn| {
        let mut groups = vec![Vec::new(); count];
        for (position, index) in indices(&along_shape[..]).into_iter().enumerate() {
            if let Some(group) = group_of(batch.slice(), index.slice()) {
                groups[group].push(position);
            }
        }
        groups
    };
    Ok(indices(&batch_shape[..]).into_iter().map(groups_in).collect())
}
