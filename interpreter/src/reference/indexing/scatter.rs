use dialect::ops::indexing::Scatter;
use dialect::ops::{Op, definition};
use ndarray::Dimension;
use rustc_hash::FxHashMap;

use super::locator::Locator;
use crate::reference::Step;
use crate::reference::quantized::promote;
use crate::{Result, Tensor, Value, Values};

pub(super) fn scatter(op: &Scatter, step: &mut Step) -> Result<Values> {
    let indices = step.take_tensor(op.count);
    let mut results = promoted(step, 0, 0, op.count)?;
    let updates = promoted(step, op.count + 1, op.count, op.count)?;
    let (shape, stack) = (results[0].shape().to_vec(), updates[0].shape());

    if !updates[0].is_empty() {
        let locator = Locator::new(&op.windows, &indices, &shape, None, stack.len());
        locator.sanitize_order(step, stack);
        locator.sanitize_partial_windows(step, stack);
        let mut overlaps = step.sanitizing().then(Overlaps::default);

        for (update, position) in ndarray::indices(stack).into_iter().enumerate() {
            step.process.poll()?;
            let Some(target) = locator.locate(position.slice()) else { continue };
            let present = elements(&results, target);
            let merged = merge(step, &present, &updates, update)?;
            for (result, value) in results.iter_mut().zip(&merged) {
                result.set_element(target, value.tensor());
            }
            if let Some(watch) = &mut overlaps
                && watch.finds_fault(op, step, &updates, (target, update), present, &merged)?
            {
                overlaps = None;
            }
        }
    }
    Ok(results.into_iter().map(Value::from).collect())
}

/// Takes `count` operands from `first` on, converted to the types of the region's arguments from `first_argument` on.
fn promoted(
    step: &mut Step,
    first: usize,
    first_argument: usize,
    count: usize,
) -> Result<Vec<Tensor>> {
    let module = step.module();
    let body =
        module.entry_block(module[step.id].regions[0]).expect("the region has been verified");
    let take = |index: usize| {
        let (tensor, from) = (step.take_tensor(first + index), step.operand_element(first + index));
        let to = module.type_of(body.arguments[first_argument + index]).element().unwrap_or(from);
        promote(&tensor, from, to)
    };
    (0..count).map(take).collect()
}

fn elements(tensors: &[Tensor], position: usize) -> Values {
    tensors.iter().map(|tensor| tensor.element(position).into()).collect()
}

fn merge(step: &mut Step, present: &[Value], updates: &[Tensor], update: usize) -> Result<Values> {
    step.run_region(0, present.iter().cloned().chain(elements(updates, update)).collect())
}

/// For each target so far, its latest update and the values before that.
#[derive(Default)]
struct Overlaps(FxHashMap<usize, (usize, Values)>);

impl Overlaps {
    /// Notes an update whose target has had another, if that breaks a promise or the order of the two matters.
    fn finds_fault(
        &mut self,
        op: &Scatter,
        step: &mut Step,
        updates: &[Tensor],
        (target, update): (usize, usize),
        present: Values,
        merged: &Values,
    ) -> Result<bool> {
        let Some((earlier, before)) = self.0.insert(target, (update, present)) else {
            return Ok(false);
        };
        let problem = if op.unique_indices {
            "`unique_indices` is set"
        } else if !only_computes(step) {
            "their order may matter"
        } else {
            let first = merge(step, &before, updates, update)?;
            if merge(step, &first, updates, earlier)? == *merged {
                return Ok(false);
            }
            "their order matters"
        };
        step.open_behaviour(|| {
            format!("updates {earlier} and {update} (in row-major order) have the same target, and {problem}")
        });
        Ok(true)
    }
}

/// Running the region once more would change nothing else.
fn only_computes(step: &Step) -> bool {
    let module = step.module();
    module.children(step.id).all(|id| {
        matches!(module.op(id), Op::Elementwise(_) | Op::Layout(_))
            || definition(&module[id].name).is_some_and(|definition| definition.is_terminator)
    })
}
