use dialect::ops::linalg::Convolution;
use kernels::budget::spend;
use ndarray::{
    ArrayBase, ArrayViewD, ArrayViewMutD, Axis, Dimension, Ix2, IxDyn, RawData, arr0, indices,
};

use super::summation::{Accumulator, Summation, by_accumulator};
use crate::reference::arrays::{allocate, subarray};
use crate::reference::window::covered;
use crate::runtime::context::OpContext;
use crate::{Layout, Result, Tensor};

pub(super) fn evaluate(op: &Convolution, context: &OpContext, result: &Layout) -> Result<Tensor> {
    let (lhs, rhs) = (context.tensor(0), context.tensor(1));
    let summation = Summation::new(&[lhs.scalar(), rhs.scalar()], result.scalar);
    let (lhs, rhs) = (summation.factor(context, lhs)?, summation.factor(context, rhs)?);
    let mut sums = allocate(context, summation.accumulator, &result.shape)?;
    // An empty kernel may still have far too many positions to loop over.
    if !rhs.is_empty() {
        by_accumulator!(summation, T => convolve::<T>(op, lhs.view(), rhs.view(), sums.view_mut()));
    }
    Ok(summation.round(&sums))
}

/// `result[place, b, o] = sum over offset, then i, of lhs[covered(place, offset), b, i] * rhs[offset, o, i]`,
/// where the group of `o` picks a block of the features of `lhs`, or of its batch.
fn convolve<T: Accumulator>(
    op: &Convolution,
    lhs: ArrayViewD<T>,
    mut rhs: ArrayViewD<T>,
    result: ArrayViewMutD<T>,
) {
    for (&axis, _) in op.kernel.spatial.iter().zip(&op.reversal).filter(|(_, reversed)| **reversed)
    {
        rhs.invert_axis(Axis(axis));
    }
    let [input_axes, kernel_axes, output_axes] = [&op.input, &op.kernel, &op.output]
        .map(|layout| [&layout.spatial[..], &[layout.batch, layout.feature]].concat());
    let (lhs, rhs) = (lhs.permuted_axes(input_axes), rhs.permuted_axes(kernel_axes));
    let mut result = result.permuted_axes(output_axes);

    let spatial = op.slides.len();
    let (batch, inputs) = (result.shape()[spatial], rhs.shape()[spatial + 1]);
    let outputs_per_group = rhs.shape()[spatial] / (op.feature_group_count * op.batch_group_count);
    let zero = arr0(T::zeroed());
    let padding = zero.broadcast(&lhs.shape()[spatial..]).expect("a number fits any shape");

    for place in indices(&result.shape()[..spatial]) {
        let mut sums = matrix(subarray(result.view_mut(), place.slice()));
        for offset in indices(&rhs.shape()[..spatial]) {
            let weights = matrix(subarray(rhs.view(), offset.slice()));
            let pixel =
                matrix(match covered(&op.slides, place.slice(), offset.slice(), lhs.shape()) {
                    Some(position) => subarray(lhs.view(), &position),
                    None => padding.view(),
                });
            for ((b, o), sum) in sums.indexed_iter_mut() {
                spend(2 * inputs);
                let group = o / outputs_per_group;
                let (image, first) = match op.batch_group_count {
                    1 => (b, group * inputs),
                    _ => (group * batch + b, 0),
                };
                for i in 0..inputs {
                    *sum = sum.plus_product(pixel[[image, first + i]], weights[[o, i]]);
                }
            }
        }
    }
}

fn matrix<S: RawData>(array: ArrayBase<S, IxDyn>) -> ArrayBase<S, Ix2> {
    array.into_dimensionality().expect("a batch and features are left")
}
