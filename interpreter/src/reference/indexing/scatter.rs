use dialect::ops::indexing::{Scatter, Windows};
use ndarray::{Dimension, indices};

use super::starts::{Position, Starts, widened};
use crate::reference::arrays::{Index, other_axes, pick};
use crate::reference::quantized::promote;
use crate::runtime::context::OpContext;
use crate::{Result, Tensor, Value, Values};

/// For each index of `updates` in row-major order, with `target = start(batch_position) + offset`:
/// `results[target] = update_computation(results[target], updates[index])`
pub(super) fn evaluate(op: &Scatter, context: &mut OpContext) -> Result<Values> {
    let mut results = promoted(context, 0, 0, op.count)?;
    let updates = promoted(context, op.count + 1, op.count, op.count)?;
    let scatter_indices = widened(context.tensor(op.count));
    let starts = Starts::new(&op.windows, &scatter_indices, results[0].rank());
    let batch_dims = other_axes(updates[0].rank(), &op.windows.stack_dimensions);

    for index in indices(updates[0].shape()) {
        context.process.poll()?;
        let index = index.slice();
        let start = starts.at(&pick(index, &batch_dims));
        let Some(target) = target(&op.windows, start, index, results[0].shape()) else { continue };
        let present = results.iter().map(|result| result.at(&target));
        let arguments = present.chain(updates.iter().map(|update| update.at(index)));
        let merged = context.run_region(0, arguments.map(Value::from).collect())?;
        for (result, value) in results.iter_mut().zip(&merged) {
            result.set_at(&target, value.tensor());
        }
    }
    Ok(results.into_iter().map(Value::from).collect())
}

/// Where the update at `index` goes if its window begins at `start`, unless that is outside `shape`.
fn target(
    windows: &Windows,
    mut start: Position,
    index: &[usize],
    shape: &[usize],
) -> Option<Index> {
    for (&of_updates, &of_input) in windows.stack_dimensions.iter().zip(&windows.operand_dimensions)
    {
        start[of_input] = start[of_input].saturating_add(index[of_updates] as i64);
    }
    let inside = |(&index, &size)| usize::try_from(index).ok().filter(|&index| index < size);
    start.iter().zip(shape).map(inside).collect()
}

/// Takes `count` operands from `first` on, converted to the types of the region's arguments from `first_argument` on.
fn promoted(
    context: &mut OpContext,
    first: usize,
    first_argument: usize,
    count: usize,
) -> Result<Vec<Tensor>> {
    let module = context.module();
    let body =
        module.entry_block(module[context.id].regions[0]).expect("the region has been verified");
    let take = |index: usize| {
        let (tensor, from) =
            (context.take_tensor(first + index), context.operand_element(first + index));
        let to = module.type_of(body.arguments[first_argument + index]).element().unwrap_or(from);
        promote(&tensor, from, to)
    };
    (0..count).map(take).collect()
}
