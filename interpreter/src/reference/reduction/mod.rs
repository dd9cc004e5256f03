//! Ops that apply a region to elements, and the ops that sort.

mod reduce;
mod scan;
mod select_and_scatter;
mod sort;

use dialect::ops::reduction::ReductionOp;
use ir::{Block, Element, Type};
use ndarray::{Dimension, indices};

#[cfg(feature = "jit")]
pub(crate) use reduce::cumulative_axis;
pub(crate) use reduce::reduce_window;
pub(crate) use sort::{sort, top_k};

use super::quantized::{in_floats, promote};
use crate::runtime::context::OpContext;
use crate::runtime::value::one;
use crate::{Result, Tensor, Value, Values};

/// A region, or a function that stands in for one.
pub(crate) type Body<'a> = &'a mut dyn FnMut(Values) -> Result<Values>;

pub(super) fn evaluate(op: &ReductionOp, context: &mut OpContext) -> Result<Values> {
    match op {
        ReductionOp::Reduce(op) => with_reducer(context, |inputs, init_values, _, body| {
            reduce::reduce(&op.dimensions, inputs, init_values, body)
        }),
        ReductionOp::ReduceWindow(op) => {
            with_reducer(context, |inputs, init_values, shape, body| {
                reduce_window(&op.window, inputs, init_values, shape, body)
            })
        }
        ReductionOp::SelectAndScatter(window) => {
            select_and_scatter::evaluate(window, context).map(one)
        }
        ReductionOp::Sort(op) => sort::evaluate(op, context),
        ReductionOp::Map => map(context).map(one),
        ReductionOp::TopK(op) => in_floats(context, |context| sort::evaluate_top_k(op, context)),
        ReductionOp::Scan(op) => scan::evaluate(op, context),
    }
}

/// Calls `reduction` with the inputs and initial values in the accumulators' types, and the results' shape.
fn with_reducer(
    context: &mut OpContext,
    reduction: impl FnOnce(&[Tensor], &[Tensor], &[usize], Body) -> Result<Vec<Tensor>>,
) -> Result<Values> {
    let (parameters, count) = (parameter_elements(context, 0), context.operands.len() / 2);
    let promote = |index| {
        promote(context.tensor(index), context.operand_element(index), parameters[index % count])
    };
    let operands = (0..2 * count).map(promote).collect::<Result<Vec<_>>>()?;
    let shape = context.result(0)?.shape;
    let mut body = |arguments| run_reducer(context, 0, &parameters, arguments);
    let results = reduction(&operands[..count], &operands[count..], &shape, &mut body)?;
    as_results(context, &results, &parameters)
}

/// All `arguments` have the accumulators' types, though the region may take its elements as other floats.
fn run_reducer(
    context: &mut OpContext,
    region: usize,
    parameters: &[&Element],
    mut arguments: Values,
) -> Result<Values> {
    let (accumulators, elements) = parameters.split_at(parameters.len() / 2);
    for ((argument, from), to) in
        arguments[elements.len()..].iter_mut().zip(accumulators).zip(elements)
    {
        if from != to {
            *argument = promote(argument.tensor(), from, to)?.into();
        }
    }
    context.run_region(region, arguments)
}

fn map(context: &mut OpContext) -> Result<Tensor> {
    let (inputs, layout) = (context.tensors(), context.result(0)?);
    let mut result = Tensor::zeros(layout.scalar, &layout.shape);
    for index in indices(&layout.shape[..]) {
        let mapped = context.run_region(0, elements_at(&inputs, index.slice()))?;
        result.set_at(index.slice(), mapped[0].tensor());
    }
    let (module, block) = (context.module(), block(context, 0));
    let returned = module[block.ops[block.ops.len() - 1]].operands[0].value;
    let element =
        module.type_of(returned).element().expect("the verifier admits only a tensor here");
    promote(&result, element, context.result_element(0))
}

fn parameter_types<'p>(
    context: &OpContext<'_, 'p>,
    region: usize,
) -> impl Iterator<Item = &'p Type> + use<'p> {
    let module = context.module();
    block(context, region).arguments.iter().map(|&parameter| module.type_of(parameter))
}

fn parameter_elements<'p>(context: &OpContext<'_, 'p>, region: usize) -> Vec<&'p Element> {
    parameter_types(context, region).filter_map(Type::element).collect()
}

fn block<'p>(context: &OpContext<'_, 'p>, region: usize) -> &'p Block {
    let module = context.module();
    module.entry_block(module[context.id].regions[region]).expect("a verified region has a block")
}

/// `tensors`, which have the types `elements`, in the types of the results.
fn as_results(context: &OpContext, tensors: &[Tensor], elements: &[&Element]) -> Result<Values> {
    let result = |(index, tensor)| {
        promote(tensor, elements[index], context.result_element(index)).map(Value::from)
    };
    tensors.iter().enumerate().map(result).collect()
}

fn elements_at(tensors: &[Tensor], index: &[usize]) -> Values {
    tensors.iter().map(|tensor| tensor.at(index).into()).collect()
}

fn set_elements(tensors: &mut [Tensor], index: &[usize], values: &Values) {
    for (tensor, value) in tensors.iter_mut().zip(values) {
        tensor.set_at(index, value.tensor());
    }
}
