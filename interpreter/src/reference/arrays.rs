//! What the ops of several families do with whole tensors and their views.

use kernels::with_width;
use ndarray::{ArrayBase, Axis, IxDyn, RawData};
use scalar::Scalar;
use smallvec::SmallVec;

use crate::runtime::context::OpContext;
use crate::{Layout, Result, Tensor};

/// A position in a tensor: one index for each dimension.
pub(super) type Index = SmallVec<[usize; 6]>;

/// Zeros for an intermediate, which may be larger than any operand or result.
pub(super) fn allocate(context: &OpContext, scalar: Scalar, shape: &[usize]) -> Result<Tensor> {
    context.process.run.check_memory(Layout::new(scalar, shape)?.byte_count())?;
    Ok(Tensor::zeros(scalar, shape))
}

/// `[values[axis] for axis in axes]`
pub(super) fn pick(values: &[usize], axes: &[usize]) -> Index {
    axes.iter().map(|&axis| values[axis]).collect()
}

/// The dimensions of a tensor of this rank that are not among `axes`, in order.
pub(crate) fn other_axes(rank: usize, axes: &[usize]) -> Vec<usize> {
    (0..rank).filter(|axis| !axes.contains(axis)).collect()
}

/// `array[leading..., ...]`
pub(super) fn subarray<S: RawData>(
    array: ArrayBase<S, IxDyn>,
    leading: &[usize],
) -> ArrayBase<S, IxDyn> {
    leading.iter().fold(array, |array, &index| array.index_axis_move(Axis(0), index))
}

/// `tensor[..., indices, ...]`, along `axis`.
pub(crate) fn take(tensor: &Tensor, axis: usize, indices: &[usize]) -> Tensor {
    let mut shape = tensor.shape().to_vec();
    shape[axis] = indices.len();
    let mut taken = Tensor::zeros(tensor.scalar(), &shape);
    if !taken.is_empty() {
        with_width!(tensor.scalar().size(), T => {
            let source = tensor.view::<T>();
            for (mut slice, &index) in taken.view_mut::<T>().axis_iter_mut(Axis(axis)).zip(indices) {
                slice.assign(&source.index_axis(Axis(axis), index));
            }
        });
    }
    taken
}

/// Reorders the dimensions as `groups` lists them, and merges each group into one dimension.
pub(super) fn grouped(tensor: &Tensor, groups: &[&[usize]]) -> Tensor {
    let size = |axes: &&[usize]| pick(tensor.shape(), axes).iter().product();
    let (scalar, shape) = (tensor.scalar(), groups.iter().map(size).collect::<Index>());
    with_width!(scalar.size(), T => Tensor::from_view(scalar, tensor.view::<T>().permuted_axes(groups.concat())))
        .reshaped(&shape)
}

/// The inverse of `grouped`: `tensor` holds the dimensions of `shape` in the order `axes`.
pub(super) fn ungrouped(tensor: Tensor, axes: &[usize], shape: &[usize]) -> Tensor {
    let mut inverse: Vec<usize> = (0..axes.len()).collect();
    inverse.sort_by_key(|&place| axes[place]);
    grouped(&tensor.reshaped(&pick(shape, axes)), &[&inverse]).reshaped(shape)
}
