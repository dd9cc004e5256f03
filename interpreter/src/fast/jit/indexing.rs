//! `gather` and `scatter`, an element at a time.

use dialect::ops::indexing::{Gather, Scatter, Windows};
use ir::OpId;
use scalar::{Binary, Direction};

use super::elements::Element;
use super::emitter::Emitter;
use super::indices::index;
use super::memory::{Emitted, Held};
use crate::Layout;
use crate::reference::arrays::other_axes;

impl Emitter<'_> {
    pub(super) fn gather(
        &mut self,
        op: &Gather,
        operands: &[Held],
        result: &Layout,
    ) -> Option<Held> {
        let (operand, indices) = (self.in_memory(&operands[0])?, self.indexable(&operands[1..2])?);
        let shape = &operand.window.shape;
        let mut results = self.tabulate(std::slice::from_ref(result), &mut |this, at| {
            let mut start = this.window_start(&op.windows, &indices[0], at, shape.len())?;
            for &axis in &op.windows.index_map {
                start[axis] = this.clamped(start[axis], shape[axis] - op.slice_sizes[axis]);
            }
            let source = this.in_window(&op.windows, start, at);
            Some(vec![this.at(&operand, &source)?])
        })?;
        results.pop()
    }

    pub(super) fn scatter(&mut self, id: OpId, op: &Scatter, operands: &[Held]) -> Emitted {
        let region = self.module[id].regions[0];
        let pairs = [&operands[..op.count], &operands[op.count + 1..]].concat();
        let pairs = self.as_parameters(region, &pairs)?;
        let (inputs, updates) = pairs.split_at(op.count);
        let results: Vec<Held> =
            inputs.iter().map(|it| self.writable(it)).collect::<Option<_>>()?;
        let (indices, updates) =
            (self.indexable(&operands[op.count..=op.count])?, self.indexable(updates)?);
        let shape = &results[0].window.shape;
        self.for_each(&updates[0].window.shape, &mut |this, at| {
            let start = this.window_start(&op.windows, &indices[0], at, shape.len())?;
            let (target, mut is_inside) =
                (this.in_window(&op.windows, start, at), Element::Known(1));
            for (&position, &size) in target.iter().zip(shape) {
                let fits = this.compare(Direction::Lt, position, index(size));
                is_inside = this.both(is_inside, fits);
            }
            this.when(is_inside, &mut |this| {
                let pair = [this.each_at(&results, &target)?, this.each_at(&updates, at)?];
                let merged = this.inline(region, &pair.concat())?;
                this.set(&results, &target, &merged)
            })
        })?;
        Some(results)
    }

    pub(super) fn when(
        &mut self,
        condition: Element,
        then: &mut dyn FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let arm = &mut |this: &mut Self, arm| {
            if arm == 0 { then(this).map(|()| vec![]) } else { Some(vec![]) }
        };
        self.choose(&[condition], arm).map(drop)
    }

    /// Where the window begins that the element `at` of the stack of windows belongs to.
    fn window_start(
        &mut self,
        windows: &Windows,
        indices: &Held,
        at: &[Element],
        rank: usize,
    ) -> Option<Vec<Element>> {
        let batch = other_axes(at.len(), &windows.stack_dimensions);
        let mut in_indices: Vec<Element> = batch.iter().map(|&axis| at[axis]).collect();
        in_indices.insert(windows.index_vector_dim, index(0));
        let mut start = vec![index(0); rank];
        for (component, &axis) in windows.index_map.iter().enumerate() {
            in_indices[windows.index_vector_dim] = index(component);
            let position = self.at(indices, &in_indices[..indices.window.shape.len()])?;
            start[axis] = self.index_in(&position)?;
        }
        for &(of_operand, of_indices) in &windows.batching {
            start[of_operand] = in_indices[of_indices];
        }
        Some(start)
    }

    /// A sum that wraps is negative, and so lies outside as the true one does.
    fn in_window(
        &mut self,
        windows: &Windows,
        mut start: Vec<Element>,
        at: &[Element],
    ) -> Vec<Element> {
        for (&of_stack, &of_operand) in
            windows.stack_dimensions.iter().zip(&windows.operand_dimensions)
        {
            start[of_operand] = self.calculate(Binary::Add, start[of_operand], at[of_stack]);
        }
        start
    }
}
