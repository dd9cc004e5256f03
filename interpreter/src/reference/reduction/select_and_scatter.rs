use dialect::ops::reduction::Window;
use smallvec::smallvec;

use super::reduce::{covered, window_length};
use super::{parameter_elements, run_reducer};
use crate::reference::Step;
use crate::reference::quantized::promote;
use crate::{Result, Tensor};

const SELECT: usize = 0;
const SCATTER: usize = 1;

pub(super) fn evaluate(window: &Window, step: &mut Step) -> Result<Tensor> {
    let (select, scatter) = (parameter_elements(step, SELECT), parameter_elements(step, SCATTER));
    let operand_as =
        |index: usize, element| promote(step.tensor(index), step.operand_element(index), element);
    let (as_chosen, as_next) = (operand_as(0, select[0])?, operand_as(0, select[1])?);
    let (source, shape) = (operand_as(1, scatter[0])?, as_chosen.shape());
    let mut result = operand_as(2, scatter[0])?.splat(shape);

    let length = window_length(window, source.shape())?;
    for place in 0..source.len() {
        let mut chosen = None;
        for offset in 0..length {
            step.process.poll()?;
            let next =
                covered(&window.slides, (source.shape(), place), (&window.sizes, offset), shape);
            let keeps = match (chosen, next) {
                (Some(chosen), Some(next)) => {
                    let pair =
                        smallvec![as_chosen.element(chosen).into(), as_next.element(next).into()];
                    step.run_region(SELECT, pair)?[0].tensor().is_true()
                }
                (_, next) => next.is_none(),
            };
            chosen = if keeps { chosen } else { next };
        }
        let Some(target) = chosen else {
            continue;
        };
        let pair = smallvec![result.element(target).into(), source.element(place).into()];
        result.set_element(target, run_reducer(step, SCATTER, &scatter, pair)?[0].tensor());
    }
    promote(&result, scatter[0], step.result_element(0))
}
