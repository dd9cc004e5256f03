//! From a position in a stack of windows to the position in the operand.

use dialect::ops::indexing::Windows;
use ndarray::Dimension;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::Tensor;
use crate::reference::Step;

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

    /// The first position of each window in a stack that is not empty, in row-major order.
    fn window_origins(&self, stack: &[usize]) -> impl Iterator<Item = Vec<usize>> + use<> {
        let mut shape = stack.to_vec();
        self.windows.stack_dimensions.iter().for_each(|&axis| shape[axis] = 1);
        ndarray::indices(shape).into_iter().map(|origin| origin.slice().to_vec())
    }

    /// Notes a false `indices_are_sorted`. Starts are compared within each batch, which is all that exporters promise.
    pub(super) fn sanitize_order(&self, step: &Step, stack: &[usize]) {
        if !step.sanitizing() || !self.windows.indices_are_sorted {
            return;
        }
        let mut latest: FxHashMap<Position, Position> = FxHashMap::default();
        for origin in self.window_origins(stack) {
            let start = self.start(&origin);
            let batch = self.windows.batching.iter().map(|&(axis, _)| start[axis]).collect();
            if let Some(before) =
                latest.insert(batch, start.clone()).filter(|before| *before > start)
            {
                return step.open_behaviour(|| {
                    format!(
                        "`indices_are_sorted` is set, but the start {start:?} follows {before:?}"
                    )
                });
            }
        }
    }

    /// Notes a window that is partly in range, all of which XLA would skip.
    pub(super) fn sanitize_partial_windows(&self, step: &Step, stack: &[usize]) {
        if !step.sanitizing() {
            return;
        }
        let mut sizes = vec![1; self.operand_shape.len()];
        for (&from, &to) in
            self.windows.stack_dimensions.iter().zip(&self.windows.operand_dimensions)
        {
            sizes[to] = stack[from] as i64;
        }
        let is_cut = |start: &Position| {
            let mut ranges =
                start.iter().zip(&sizes).zip(self.operand_shape).map(|((&start, &size), &room)| {
                    (start, start.saturating_add(size), room as i64)
                });
            ranges.clone().all(|(start, end, room)| start.max(0) < end.min(room))
                && ranges.any(|(start, end, room)| start < 0 || end > room)
        };
        if let Some(start) =
            self.window_origins(stack).map(|origin| self.start(&origin)).find(is_cut)
        {
            step.open_behaviour(|| {
                format!("the window at {start:?} is partly out of range, and some back ends skip all of it")
            });
        }
    }
}
