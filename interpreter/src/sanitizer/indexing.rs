//! False promises about indices, windows out of range, and updates that overlap.

use dialect::ops::indexing::{Gather, IndexingOp, Scatter, Windows};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::folds::overflow;
use super::{Body, Freedom, Inspection, magnitude, positions_along, strides, take};
use crate::{Result, Tensor};

/// An index of the operand, which may lie outside it.
type Start = SmallVec<[i64; 4]>;

/// The windows of a gather's result or of a scatter's updates.
struct Stack<'a> {
    windows: &'a Windows,
    operand: &'a [usize],
    /// For each window, its first position in the stack and where it starts in the operand.
    origins: Vec<usize>,
    starts: Vec<Start>,
    /// The position of each element of a window, from the window's origin.
    offsets: Vec<usize>,
    /// The size of a window along each dimension of the operand.
    sizes: Vec<usize>,
}

impl<'a> Stack<'a> {
    fn new(windows: &'a Windows, indices: &Tensor, operand: &'a [usize], stack: &[usize]) -> Self {
        let vector_dim = windows.index_vector_dim;
        let (shape, steps) = (indices.shape(), strides(indices.shape()));
        let start = |vector: usize| {
            let mut start: Start = smallvec![0; operand.len()];
            for (component, &axis) in windows.index_map.iter().enumerate() {
                start[axis] =
                    indices.integer(vector + component * steps.get(vector_dim).unwrap_or(&0));
            }
            for &(of_operand, of_indices) in &windows.batching {
                start[of_operand] = (vector / steps[of_indices] % shape[of_indices]) as i64;
            }
            start
        };
        let vectors = positions_along(shape, (0..shape.len()).filter(|&axis| axis != vector_dim));
        let picking = (0..stack.len()).filter(|axis| !windows.stack_dimensions.contains(axis));
        let mut sizes = vec![1; operand.len()];
        for (&from, &to) in windows.stack_dimensions.iter().zip(&windows.operand_dimensions) {
            sizes[to] = stack[from];
        }
        Stack {
            windows,
            operand,
            origins: positions_along(stack, picking),
            starts: vectors.into_iter().map(start).collect(),
            offsets: positions_along(stack, windows.stack_dimensions.iter().copied()),
            sizes,
        }
    }

    /// For each position of the stack, that in the operand, unless it lies outside.
    fn targets(&self) -> Vec<Option<usize>> {
        let (steps, mut targets) =
            (strides(self.operand), vec![None; self.origins.len() * self.offsets.len()]);
        for (origin, start) in self.origins.iter().zip(&self.starts) {
            for (mut place, offset) in self.offsets.iter().enumerate() {
                targets[origin + offset] = (0..start.len()).rev().try_fold(0, |target, axis| {
                    let index = start[axis].saturating_add((place % self.sizes[axis]) as i64);
                    place /= self.sizes[axis];
                    let index =
                        usize::try_from(index).ok().filter(|&it| it < self.operand[axis])?;
                    Some(target + index * steps[axis])
                });
            }
        }
        targets
    }

    /// Starts are compared within each batch, which is all that exporters promise.
    fn inspect_order(&self, it: &mut Inspection) {
        let mut latest: FxHashMap<Start, &Start> = FxHashMap::default();
        for start in self.starts.iter().filter(|_| self.windows.indices_are_sorted) {
            let batch = self.windows.batching.iter().map(|&(axis, _)| start[axis]).collect();
            if let Some(before) = latest.insert(batch, start).filter(|&before| before > start) {
                let reason = format!(
                    "`indices_are_sorted` is set, but the start {start:?} follows {before:?}"
                );
                return it.mark_every_result(Freedom::Limited, &reason);
            }
        }
    }
}

/// For each element of a scatter's updates, its row-major position in the results, unless it lies outside.
pub fn scatter_targets(
    op: &Scatter,
    operand: &[usize],
    indices: &Tensor,
    updates: &[usize],
) -> Vec<Option<usize>> {
    match updates.contains(&0) {
        true => Vec::new(),
        false => Stack::new(&op.windows, indices, operand, updates).targets(),
    }
}

pub(super) fn inspect(op: &IndexingOp, it: &mut Inspection) -> Result<()> {
    match op {
        _ if it.result(0).is_empty() => {}
        IndexingOp::Gather(op) => gather(op, it),
        IndexingOp::Scatter(op) if !it.operand(op.count + 1).is_empty() => scatter(op, it)?,
        IndexingOp::Scatter(_) | IndexingOp::Deferred => {}
    }
    Ok(())
}

fn gather(op: &Gather, it: &mut Inspection) {
    let may_leave = op.slice_sizes.contains(&0);
    // Only the spec of `gather` says that starts are clamped.
    let may_not_clamp = it.context.module()[it.context.id].name == "stablehlo.torch_index_select";
    if op.windows.indices_are_sorted || may_leave || may_not_clamp {
        let operand = it.operand(0).shape();
        let mut stack = Stack::new(&op.windows, it.operand(1), operand, it.result(0).shape());
        if may_not_clamp {
            let mask = stack.targets().iter().map(Option::is_none).collect();
            it.mark(0, Freedom::Limited, mask, |_| "an index is out of range".to_owned());
        }
        for start in &mut stack.starts {
            for &axis in &op.windows.index_map {
                start[axis] = start[axis].clamp(0, (operand[axis] - op.slice_sizes[axis]) as i64);
            }
        }
        stack.inspect_order(it);
        if may_leave {
            it.mark(0, Freedom::Any, stack.targets().iter().map(Option::is_none).collect(), |_| {
                "a slice size of 0 makes this read past the end of the operand".to_owned()
            });
        }
    }
}

fn scatter(op: &Scatter, it: &mut Inspection) -> Result<()> {
    let (input, updates) = (it.operand(0), it.operand(op.count + 1));
    let stack = Stack::new(&op.windows, it.operand(op.count), input.shape(), updates.shape());
    stack.inspect_order(it);
    let targets = stack.targets();

    let mut mark_all = |mask: Vec<bool>, reason: &str| {
        (0..op.count)
            .for_each(|at| it.mark(at, Freedom::Limited, mask.clone(), |_| reason.to_owned()));
    };
    let (mut cut, mut hits) = (vec![false; input.len()], vec![0_u8; input.len()]);
    for origin in &stack.origins {
        let window = stack.offsets.iter().map(|offset| targets[origin + offset]);
        let is_cut = window.clone().any(|target| target.is_none());
        for target in window.flatten() {
            (cut[target], hits[target]) = (cut[target] || is_cut, hits[target].saturating_add(1));
        }
    }
    mark_all(cut, "a window is partly out of range, and some back ends skip all of it");
    let overlaps: Vec<bool> = hits.iter().map(|&hits| hits > 1).collect();
    if op.unique_indices {
        mark_all(overlaps.clone(), "updates have the same target, and `unique_indices` is set");
    }
    let Some(body) = Body::of(it.context.module(), it.context.id, 0) else {
        let reason = "updates have the same target, and their order may matter";
        (0..op.count).for_each(|at| it.mark_where(at, Freedom::Limited, |at| overlaps[at], reason));
        return Ok(());
    };
    let Some(function) = body.symmetric else { return try_swaps(op, &body, &targets, it) };
    let totals = |term: &dyn Fn(f64) -> f64| {
        let mut totals: Vec<f64> = input.numbers().map(|it| term(it.parts().0)).collect();
        for (target, update) in targets.iter().zip(updates.numbers()) {
            target.iter().for_each(|&target| totals[target] += term(update.parts().0));
        }
        totals
            .iter_mut()
            .zip(&hits)
            .filter(|(_, hits)| **hits == 0)
            .for_each(|(total, _)| *total = 0.0);
        totals
    };
    overflow(function, 0, &totals, it);
    Ok(())
}

/// Applies the updates again, and tries each before the one that came last to its target. All targets go side by side.
fn try_swaps(
    op: &Scatter,
    body: &Body,
    targets: &[Option<usize>],
    it: &mut Inspection,
) -> Result<()> {
    let mut pairs: Vec<(usize, usize)> = targets
        .iter()
        .enumerate()
        .filter_map(|(update, &target)| Some((target?, update)))
        .collect();
    pairs.sort_unstable();
    let mut queues: Vec<&[(usize, usize)]> = pairs.chunk_by(|a, b| a.0 == b.0).collect();
    queues.sort_by_key(|queue| std::cmp::Reverse(queue.len()));

    let operands = it.operands;
    let taken = |first: usize, positions: &[usize]| -> Vec<Tensor> {
        operands[first..][..op.count].iter().map(|it| take(it.tensor(), positions)).collect()
    };
    let updates = |queues: &[&[(usize, usize)]], round: usize| {
        taken(op.count + 1, &queues.iter().map(|queue| queue[round].1).collect::<Vec<_>>())
    };
    let mut state = taken(0, &queues.iter().map(|queue| queue[0].0).collect::<Vec<_>>());
    let (mut earlier, size) = (state.clone(), it.result(0).len());
    let (mut masks, mut inside) = (vec![vec![false; size]; op.count], None);
    for round in 0..queues.first().map_or(0, |queue| queue.len()) {
        let queues = &queues[..queues.partition_point(|queue| queue.len() > round)];
        let lanes: Vec<usize> = (0..queues.len()).collect();
        let mut merge = |state: &[Tensor], updates: &[Tensor]| {
            let arguments = state.iter().map(|it| take(it, &lanes)).chain(updates.iter().cloned());
            let applied = body.apply(it.context, &arguments.collect::<Vec<_>>())?;
            if let Some((open, reason)) = applied.open {
                let (mask, _) = inside.get_or_insert_with(|| (vec![false; size], reason));
                queues.iter().zip(open).for_each(|(queue, is_open)| mask[queue[0].0] |= is_open);
            }
            Result::Ok(applied.results)
        };
        let update = updates(queues, round);
        let next = merge(&state, &update)?;
        if round > 0 {
            let (first, last) = (merge(&earlier, &update)?, updates(queues, round - 1));
            for (index, swapped) in merge(&first, &last)?.iter().enumerate() {
                for (lane, queue) in queues.iter().enumerate() {
                    let terms =
                        [&state, &update, &last].map(|it| magnitude(it[index].number(lane)));
                    let pair = [next[index].number(lane), swapped.number(lane)];
                    masks[index][queue[0].0] |=
                        !body.agree(swapped.scalar(), pair, terms.iter().sum());
                }
            }
        }
        earlier = std::mem::replace(&mut state, next);
    }
    for (result, mask) in masks.into_iter().enumerate() {
        it.mark(result, Freedom::Limited, mask, |_| {
            "updates have the same target, and their order matters".to_owned()
        });
        if let Some((mask, reason)) = inside.clone() {
            it.mark(result, Freedom::Limited, mask, |_| reason);
        }
    }
    Ok(())
}
