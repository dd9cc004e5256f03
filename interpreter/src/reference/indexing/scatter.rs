use dialect::ops::indexing::Scatter;
use ndarray::Dimension;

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
        for (update, position) in ndarray::indices(stack).into_iter().enumerate() {
            step.process.poll()?;
            let Some(target) = locator.locate(position.slice()) else { continue };
            let present = elements(&results, target);
            let merged = merge(step, &present, &updates, update)?;
            for (result, value) in results.iter_mut().zip(&merged) {
                result.set_element(target, value.tensor());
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
