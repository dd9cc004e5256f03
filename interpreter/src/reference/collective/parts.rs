//! Cuts tensors into equal parts along a dimension, and joins such parts.

use kernels::with_width;
use ndarray::{Axis, Slice};

use crate::{Layout, Result, Sizes, Tensor};

/// Part `index` of `count`, which divides the size of `dimension`.
pub(crate) fn part(whole: &Tensor, dimension: usize, index: usize, count: usize) -> Tensor {
    if count == 1 {
        return whole.clone();
    }
    let size = whole.shape()[dimension] / count;
    let range = Slice::from(index * size..(index + 1) * size);
    with_width!(whole.scalar().size(), T => {
        Tensor::from_view(whole.scalar(), whole.view::<T>().slice_axis_move(Axis(dimension), range))
    })
}

/// `parts`, which have one type, laid end to end.
pub(crate) fn join(parts: &[&Tensor], dimension: usize) -> Result<Tensor> {
    let (scalar, size) = (parts[0].scalar(), parts[0].shape()[dimension]);
    let mut shape = Sizes::from_slice(parts[0].shape());
    shape[dimension] = size.saturating_mul(parts.len());
    Layout::new(scalar, &shape)?;
    let mut whole = Tensor::zeros(scalar, &shape);
    for (index, part) in parts.iter().enumerate().filter(|(_, part)| !part.is_empty()) {
        let range = Slice::from(index * size..(index + 1) * size);
        with_width!(scalar.size(), T => whole.view_mut::<T>().slice_axis_mut(Axis(dimension), range).assign(&part.view()));
    }
    Ok(whole)
}
