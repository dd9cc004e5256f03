//! From a position in a stack of windows to the position in the operand.

use dialect::ops::indexing::Windows;
use smallvec::{SmallVec, smallvec};

use crate::Tensor;

/// A position in the operand, which may lie outside it.
type Position = SmallVec<[i64; 6]>;

pub(super) struct Locator<'a> {
    windows: &'a Windows,
    indices: &'a Tensor,
    operand_shape: &'a [usize],
    /// Starts are clamped so that a box of these sizes fits.
    clamp_for: Option<&'a [usize]>,
    /// The dimensions of the stack that pick an index vector.
    picking: Vec<usize>,
}

impl<'a> Locator<'a> {
    pub(super) fn new(
        windows: &'a Windows,
        indices: &'a Tensor,
        operand_shape: &'a [usize],
        clamp_for: Option<&'a [usize]>,
        stack_rank: usize,
    ) -> Locator<'a> {
        let picking = (0..stack_rank).filter(|axis| !windows.stack_dimensions.contains(axis));
        Locator { windows, indices, operand_shape, clamp_for, picking: picking.collect() }
    }

    /// The row-major position in the operand for a position in the stack, unless it lies outside.
    pub(super) fn locate(&self, in_stack: &[usize]) -> Option<usize> {
        let mut position = self.start(in_stack);
        let Windows { stack_dimensions, operand_dimensions, .. } = self.windows;
        for (&from, &to) in stack_dimensions.iter().zip(operand_dimensions) {
            position[to] = position[to].saturating_add(in_stack[from] as i64);
        }
        position.iter().zip(self.operand_shape).try_fold(0, |flat, (&index, &size)| {
            usize::try_from(index)
                .ok()
                .filter(|&index| index < size)
                .map(|index| flat * size + index)
        })
    }

    /// Where the window starts that holds a position of the stack.
    fn start(&self, in_stack: &[usize]) -> Position {
        let vector_dim = self.windows.index_vector_dim;
        let mut in_indices: SmallVec<[usize; 6]> =
            self.picking.iter().map(|&axis| in_stack[axis]).collect();
        in_indices.insert(vector_dim, 0);

        let mut start: Position = smallvec![0; self.operand_shape.len()];
        for (component, &axis) in self.windows.index_map.iter().enumerate() {
            in_indices[vector_dim] = component;
            let sized = in_indices.iter().zip(self.indices.shape());
            let index =
                self.indices.integer(sized.fold(0, |flat, (index, size)| flat * size + index));
            let last = |sizes: &[usize]| (self.operand_shape[axis] - sizes[axis]) as i64;
            start[axis] = self.clamp_for.map_or(index, |sizes| index.clamp(0, last(sizes)));
        }
        for &(of_operand, of_indices) in &self.windows.batching {
            start[of_operand] = in_indices[of_indices] as i64;
        }
        start
    }
}
