use dialect::ops::linalg::{Ragged, RaggedDot};
use kernels::with_width;
use ndarray::{Axis, Dimension, indices};

use super::dot::{self, matrices};
use super::summation::{Summation, products};
use super::{allocate, grouped};
use crate::reference::Step;
use crate::{Layout, Result, Tensor};

pub(super) fn evaluate(op: &RaggedDot, step: &mut Step, result: &Layout) -> Result<Tensor> {
    if op.ragged == Ragged::Batching {
        return dot::evaluate(&op.dot, step, result);
    }
    let summation =
        Summation::new(&[step.tensor(0).scalar(), step.tensor(1).scalar()], result.scalar);
    let (lhs, rhs) =
        (summation.factor(step, step.tensor(0))?, summation.factor(step, step.tensor(1))?);
    let axes = &op.dot.rhs;
    let (rhs, along) = match op.ragged {
        Ragged::Free { rhs_group_dimension } => {
            let slices = [&axes.batching[..], &[rhs_group_dimension]].concat();
            (grouped(&rhs, &[&slices, &axes.free, &axes.contracting]), &op.dot.lhs.free)
        }
        _ => (matrices(&rhs, axes), &op.dot.lhs.contracting),
    };
    let group_of = groups(op, step, along)?;
    let lhs = matrices(&lhs, &op.dot.lhs);
    let [batches, rows, columns] = [lhs.shape()[0], lhs.shape()[1], rhs.shape()[1]];
    let group_count = step.tensor(2).shape()[step.tensor(2).rank() - 1];

    let mut sums = allocate(step, summation.accumulator, &result.shape)?;
    let row_bytes = columns * sums.scalar().size();
    for (batch, group_of) in group_of.chunks((group_of.len() / batches).max(1)).enumerate() {
        let matrix = select(&lhs, 0, &[batch]);
        for group in 0..group_count {
            let members: Vec<usize> =
                (0..group_of.len()).filter(|&at| group_of[at] == Some(group)).collect();
            let (block, targets) = if op.ragged == Ragged::Contracting {
                let right = select(&select(&rhs, 0, &[batch]), 2, &members);
                let first = (group * batches + batch) * rows;
                (
                    products(step, &select(&matrix, 2, &members), &right)?,
                    (first..first + rows).collect(),
                )
            } else {
                let right = select(&rhs, 0, &[batch * group_count + group]);
                let targets: Vec<usize> = members.iter().map(|row| batch * rows + row).collect();
                (products(step, &select(&matrix, 1, &members), &right)?, targets)
            };
            for (target, row) in targets.into_iter().zip(block.bytes().chunks(row_bytes)) {
                sums.bytes_mut()[target * row_bytes..][..row_bytes].copy_from_slice(row);
            }
        }
    }
    Ok(summation.round(&sums))
}

/// The group, if any, of each index of the batching dimensions of `lhs` and then of `along`, in row-major order.
fn groups(op: &RaggedDot, step: &Step, along: &[usize]) -> Result<Vec<Option<usize>>> {
    let (shape, sizes) = (step.tensor(0).shape(), step.tensor(2));
    let axes = [&op.dot.lhs.batching, along].concat();
    let extent: Vec<usize> = axes.iter().map(|&axis| shape[axis]).collect();
    step.process.run.check_memory(
        extent.iter().product::<usize>().saturating_mul(size_of::<Option<usize>>()),
    )?;
    let (count, sizes) = (sizes.shape()[sizes.rank() - 1], sizes.integers());
    let ragged = axes.iter().take_while(|&&axis| axis != op.dimension).count();
    let group_at = |index: &[usize]| {
        let list = (0..op.leading.len()).fold(0, |list, place| list * extent[place] + index[place]);
        let mut end = 0_usize;
        sizes[list * count..][..count].iter().position(|&size| {
            end = end.saturating_add(usize::try_from(size).unwrap_or(0));
            index[ragged] < end
        })
    };
    Ok(indices(&extent[..]).into_iter().map(|index| group_at(index.slice())).collect())
}

fn select(tensor: &Tensor, axis: usize, indices: &[usize]) -> Tensor {
    with_width!(tensor.scalar().size(), T => Tensor::from_array(tensor.scalar(), tensor.view::<T>().select(Axis(axis), indices)))
}
