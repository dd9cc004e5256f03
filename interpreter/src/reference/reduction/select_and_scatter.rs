use dialect::ops::reduction::Window;
use ndarray::{Dimension, indices};
use smallvec::smallvec;

use super::{parameter_elements, run_reducer};
use crate::reference::arrays::Index;
use crate::reference::quantized::promote;
use crate::reference::window::{covered, window_length};
use crate::runtime::context::OpContext;
use crate::{Result, Tensor};

const SELECT: usize = 0;
const SCATTER: usize = 1;

/// For each place of the window, with `target` the position that `select` chooses under it:
/// `result[target] = scatter(result[target], source[place])`
pub(super) fn evaluate(window: &Window, context: &mut OpContext) -> Result<Tensor> {
    let (select, scatter) =
        (parameter_elements(context, SELECT), parameter_elements(context, SCATTER));
    let operand_as = |index: usize, element| {
        promote(context.tensor(index), context.operand_element(index), element)
    };
    let operand = [operand_as(0, select[0])?, operand_as(0, select[1])?];
    let source = operand_as(1, scatter[0])?;
    let mut result = operand_as(2, scatter[0])?.splat(operand[0].shape());
    window_length(window, source.shape())?;

    for place in indices(source.shape()) {
        let Some(target) = choose(window, place.slice(), &operand, context)? else { continue };
        let pair = smallvec![result.at(&target).into(), source.at(place.slice()).into()];
        result.set_at(&target, run_reducer(context, SCATTER, &scatter, pair)?[0].tensor());
    }
    promote(&result, scatter[0], context.result_element(0))
}

/// `None` if the window covers only padding. The operand comes in the types of the two parameters of `select`.
fn choose(
    window: &Window,
    place: &[usize],
    [as_first, as_second]: &[Tensor; 2],
    context: &mut OpContext,
) -> Result<Option<Index>> {
    let mut chosen: Option<Index> = None;
    for offset in indices(&window.sizes[..]) {
        context.process.poll()?;
        let Some(next) = covered(&window.slides, place, offset.slice(), as_first.shape()) else {
            continue;
        };
        let pair = chosen
            .as_ref()
            .map(|chosen| smallvec![as_first.at(chosen).into(), as_second.at(&next).into()]);
        let keeps = pair.map(|pair| context.run_region(SELECT, pair)).transpose()?;
        if !keeps.is_some_and(|keeps| keeps[0].tensor().is_true()) {
            chosen = Some(next);
        }
    }
    Ok(chosen)
}
