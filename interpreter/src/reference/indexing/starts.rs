//! Where the windows of a `gather` or a `scatter` start.

use dialect::ops::indexing::Windows;
use ndarray::{ArrayViewD, Axis};
use scalar::{Number, Scalar};
use smallvec::{SmallVec, smallvec};

use crate::Tensor;

/// A position in the operand, which may lie outside it.
pub(super) type Position = SmallVec<[i64; 6]>;

/// The indices as `i64`. Unsigned ones that are too large for it stay too large for any operand.
pub(super) fn widened(indices: &Tensor) -> Tensor {
    let integers = (0..indices.len()).map(|at| Number::Integer(indices.integer(at).into()));
    Tensor::from_numbers(Scalar::I64, indices.shape(), integers)
}

pub(super) struct Starts<'a> {
    windows: &'a Windows,
    /// The index vectors run along dimension `index_vector_dim`, which is always there.
    vectors: ArrayViewD<'a, i64>,
    operand_rank: usize,
}

impl<'a> Starts<'a> {
    /// `indices` have been `widened`.
    pub(super) fn new(windows: &'a Windows, indices: &'a Tensor, operand_rank: usize) -> Self {
        let vectors = match windows.index_vector_dim == indices.rank() {
            true => indices.view().insert_axis(Axis(indices.rank())),
            false => indices.view(),
        };
        Starts { windows, vectors, operand_rank }
    }

    /// `batch_position` is a position in the dimensions of the indices other than `index_vector_dim`.
    pub(super) fn at(&self, batch_position: &[usize]) -> Position {
        let Windows { index_map, index_vector_dim, batching, .. } = self.windows;
        let mut in_indices = SmallVec::<[usize; 6]>::from_slice(batch_position);
        in_indices.insert(*index_vector_dim, 0);

        let mut start: Position = smallvec![0; self.operand_rank];
        for (component, &axis) in index_map.iter().enumerate() {
            in_indices[*index_vector_dim] = component;
            start[axis] = self.vectors[&in_indices[..]];
        }
        for &(of_operand, of_indices) in batching {
            start[of_operand] = in_indices[of_indices] as i64;
        }
        start
    }
}
