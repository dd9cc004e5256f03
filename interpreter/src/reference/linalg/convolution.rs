//! A convolution as one product of the kernel with each window of the input.

use dialect::ops::linalg::Convolution;
use kernels::with_width;
use ndarray::Axis;

use super::summation::{Summation, products};
use super::{allocate, grouped, ungrouped};
use crate::reference::Step;
use crate::reference::reduction::covered;
use crate::{Layout, Result, Tensor};

pub(super) fn evaluate(op: &Convolution, step: &mut Step, result: &Layout) -> Result<Tensor> {
    let Convolution { input, kernel, output, slides, .. } = op;
    let (lhs, rhs) = (step.tensor(0), step.tensor(1));
    let sizes =
        |shape: &[usize], axes: &[usize]| axes.iter().map(|&axis| shape[axis]).collect::<Vec<_>>();
    let (extent, window) =
        (sizes(lhs.shape(), &input.spatial), sizes(rhs.shape(), &kernel.spatial));
    let places = sizes(&result.shape, &output.spatial);
    let groups = op.feature_group_count * op.batch_group_count;
    let (batch, features) = (result.shape[output.batch], rhs.shape()[kernel.feature]);
    let (taps, outputs) = (window.iter().product::<usize>(), result.shape[output.feature] / groups);

    let summation = Summation::new(&[lhs.scalar(), rhs.scalar()], result.scalar);
    let lhs =
        grouped(&summation.factor(step, lhs)?, &[&input.spatial, &[input.batch], &[input.feature]]);
    let rhs = reversed(op, &summation.factor(step, rhs)?);
    let rhs = grouped(&rhs, &[&[kernel.batch], &kernel.spatial, &[kernel.feature]]).reshaped(&[
        groups,
        outputs,
        taps * features,
    ]);

    // The features of one group at one spatial position lie together.
    let run = features * summation.accumulator.size();
    let runs_per_position = lhs.shape()[1] * op.feature_group_count;
    let run_within_position = |group: usize, image: usize| match op.batch_group_count {
        1 => image * groups + group,
        _ => group * batch + image,
    };
    let mut sums =
        allocate(step, summation.accumulator, &[places.iter().product(), groups, batch, outputs])?;
    let block_bytes = groups * batch * outputs * summation.accumulator.size();
    for (place, block) in sums.bytes_mut().chunks_mut(block_bytes).enumerate().filter(|_| run > 0) {
        let mut patches = allocate(step, summation.accumulator, &[groups, batch, taps * features])?;
        let targets = patches.bytes_mut();
        for tap in 0..taps {
            let Some(position) = covered(slides, (&places, place), (&window, tap), &extent) else {
                continue;
            };
            for patch in 0..groups * batch {
                let source = position * runs_per_position
                    + run_within_position(patch / batch, patch % batch);
                targets[(patch * taps + tap) * run..][..run]
                    .copy_from_slice(&lhs.bytes()[source * run..][..run]);
            }
        }
        block.copy_from_slice(products(step, &patches, &rhs)?.bytes());
    }
    let sums = grouped(&summation.round(&sums), &[&[0], &[2], &[1, 3]]);
    Ok(ungrouped(
        sums,
        &[&output.spatial[..], &[output.batch, output.feature]].concat(),
        &result.shape,
    ))
}

fn reversed(op: &Convolution, kernel: &Tensor) -> Tensor {
    with_width!(kernel.scalar().size(), T => {
        let mut view = kernel.view::<T>();
        for (&axis, _) in op.kernel.spatial.iter().zip(&op.reversal).filter(|(_, reverse)| **reverse) {
            view.invert_axis(Axis(axis));
        }
        Tensor::from_view(kernel.scalar(), view)
    })
}
