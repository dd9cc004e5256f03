//! Targets that stand for an op whose sizes are known only at run time, and the top-k family.

use dialect::ops::random::RngAlgorithm;
use dialect::ops::reduction::Window;
use ir::Shape;
use kernels::with_width;
use ndarray::{Axis, Slice};
use scalar::{Direction, Scalar};

use super::{BuiltIn, Call, TargetClass};
use crate::reference::elementwise::iota;
use crate::reference::random::rng_bit_generator;
use crate::reference::reduction::{reduce_window, sort, top_k};
use crate::runtime::executor::Shortcut;
use crate::{Layout, Result, Sizes, Tensor, Value, Values};

pub(super) fn find(target: &str) -> Option<BuiltIn> {
    use TargetClass::{Other, Selection, Sum};
    Some(match target {
        "ApproxTopK" => (Selection, |call| {
            approximate_top_k(call.integer("top_k")?, call.operands().len(), call)
        }),
        "stablehlo.dynamic_approx_top_k" => (Selection, |call| {
            let last = call.operands().len().saturating_sub(1);
            approximate_top_k(integers(last, &[], call)?[0], last, call)
        }),
        "mhlo.topk" => (Selection, |call| {
            let largest = call.setting("largest").is_none() || call.boolean("largest")?;
            exact_top_k(
                call.integer("k")?,
                if largest { Direction::Gt } else { Direction::Lt },
                call,
            )
        }),
        "TopK" => (Selection, top_k_by_computation),
        "stablehlo.dynamic_top_k" => {
            (Selection, |call| exact_top_k(integers(1, &[], call)?[0], Direction::Gt, call))
        }
        "stablehlo.dynamic_reduce_window" => (Sum, dynamic_reduce_window),
        "stablehlo.dynamic_rng_bit_generator" => (Other, dynamic_rng_bit_generator),
        _ => return None,
    })
}

fn values(tensors: impl IntoIterator<Item = Tensor>) -> Values {
    tensors.into_iter().map(Value::Tensor).collect()
}

/// The elements of an integer operand of this shape.
fn integers(index: usize, shape: &[usize], call: &Call) -> Result<Vec<i64>> {
    let tensor = call.tensor(index)?;
    if !tensor.scalar().is_integer() || tensor.shape() != shape {
        return Err(call.mismatch(format!("integers of shape {shape:?} as operand {index}")));
    }
    Ok(tensor.integers())
}

/// The first `count` operands: tensors of one shape, then an initial value for each.
fn inputs_and_init_values(count: usize, call: &Call) -> Result<(Vec<Tensor>, Vec<Tensor>)> {
    let mut inputs =
        (0..count).map(|index| call.tensor(index).cloned()).collect::<Result<Vec<_>>>()?;
    let init_values = inputs.split_off(count / 2);
    let fits = |(input, init): (&Tensor, &Tensor)| {
        input.shape() == inputs[0].shape() && init.rank() == 0 && init.scalar() == input.scalar()
    };
    if inputs.is_empty()
        || inputs.len() != init_values.len()
        || !inputs.iter().zip(&init_values).all(fits)
    {
        return Err(call.mismatch("inputs of one shape, then an initial value of rank 0 for each"));
    }
    Ok((inputs, init_values))
}

/// Runs the call's computation, which must return single elements of these types.
fn run_body(call: &mut Call, arguments: Values, scalars: &[Scalar]) -> Result<Values> {
    let results = call.run_computation(0, arguments)?;
    let element =
        |value: &Value| value.as_tensor().filter(|tensor| tensor.rank() == 0).map(Tensor::scalar);
    if !results.iter().map(element).eq(scalars.iter().copied().map(Some)) {
        let types: Vec<String> = scalars.iter().map(|scalar| format!("tensor<{scalar}>")).collect();
        return Err(call.mismatch(format!("its computation to return `({})`", types.join(", "))));
    }
    Ok(results)
}

fn count_within(k: i64, size: usize, call: &Call) -> Result<usize> {
    let count = usize::try_from(k).ok().filter(|&k| k <= size);
    count.ok_or_else(|| call.mismatch(format!("a `k` from 0 to {size}, not {k}")))
}

fn exact_top_k(k: i64, direction: Direction, call: &Call) -> Result<Values> {
    let operand = call.tensor(0)?;
    let size = operand.shape().last().filter(|_| !operand.scalar().is_complex());
    let size = size.ok_or_else(|| call.mismatch("a real tensor of rank 1 or more"))?;
    let (k, greatest) = (count_within(k, *size, call)?, direction == Direction::Gt);
    match call
        .context
        .process
        .shortcut(&Shortcut::TopK { k, greatest }, std::slice::from_ref(operand))
    {
        Some(results) => Ok(values(results)),
        None => top_k(operand, k, direction).map(values),
    }
}

/// XLA's own form. The results give `k`, and a computation may give the order: it compares two elements, and may take
/// their indices too.
fn top_k_by_computation(call: &mut Call) -> Result<Values> {
    let ([operand], result) = (call.tensors()?, call.result(0)?);
    let k = result.shape.last().map_or(-1, |&k| k as i64);
    let (Some(parameters), Some(last)) = (call.parameter_count(0), operand.rank().checked_sub(1))
    else {
        return exact_top_k(k, Direction::Gt, call);
    };
    let (kept, indices) =
        (count_within(k, operand.shape()[last], call)?, Layout::new(Scalar::I32, operand.shape())?);
    call.context.process.run.check_memory(indices.byte_count())?;
    first_places(&[operand, iota(&indices, last)], parameters, last, kept, call)
}

/// As XLA on a CPU: a full sort, of which the first places are kept.
fn approximate_top_k(k: i64, operands: usize, call: &mut Call) -> Result<Values> {
    let (inputs, _) = inputs_and_init_values(operands, call)?;
    let dimension = usize::try_from(call.integer("reduction_dim")?)
        .ok()
        .filter(|&axis| axis < inputs[0].rank());
    let dimension = dimension
        .ok_or_else(|| call.mismatch("`reduction_dim` to be a dimension of its inputs"))?;
    // Without `aggregate_to_topk`, the result has room for more candidates than `k`.
    let declared =
        call.result_types().first().and_then(|ty| *ty.as_tensor()?.shape.get(dimension)?);
    let kept = count_within(declared.unwrap_or(k), inputs[0].shape()[dimension], call)?;

    first_places(&inputs, 2 * inputs.len(), dimension, kept, call)
}

/// Of a sort by the call's computation, which is given the first `parameters` elements of the pairs.
fn first_places(
    inputs: &[Tensor],
    parameters: usize,
    dimension: usize,
    kept: usize,
    call: &mut Call,
) -> Result<Values> {
    let work = call.computation_body(0).map(|comparator| Shortcut::Sort {
        comparator,
        parameters,
        dimension,
        kept,
    });
    if let Some(results) = work.and_then(|work| call.context.process.shortcut(&work, inputs)) {
        return Ok(values(results));
    }
    let sorted = sort(inputs, dimension, &mut |mut arguments| {
        arguments.truncate(parameters);
        run_body(call, arguments, &[Scalar::I1])
    })?;
    let first = |all: &Tensor| {
        with_width!(all.scalar().size(), T => {
            Tensor::from_view(all.scalar(), all.view::<T>().slice_axis_move(Axis(dimension), Slice::from(..kept)))
        })
    };
    Ok(values(sorted.iter().map(first)))
}

/// After the inputs and initial values come the window's sizes, strides, base and window dilations, and padding.
fn dynamic_reduce_window(call: &mut Call) -> Result<Values> {
    let first = call.operands().len().saturating_sub(5);
    let (inputs, init_values) = inputs_and_init_values(first, call)?;
    let rank = inputs[0].rank();
    let positive = |offset| {
        let list = integers(first + offset, &[rank], call)?;
        let is_positive = list.iter().all(|&value| value > 0);
        is_positive
            .then_some(list)
            .ok_or_else(|| call.mismatch("positive window sizes, strides and dilations"))
    };
    let (sizes, strides, base, dilations) =
        (positive(0)?, positive(1)?, positive(2)?, positive(3)?);
    let padding = integers(first + 4, &[rank, 2], call)?;
    let window = Window::of_lists([sizes, strides, base, dilations, padding]);
    let shape = window
        .places(&Shape::of_sizes(inputs[0].shape()))
        .sizes()
        .expect("the input's shape is static");
    let scalars: Vec<Scalar> = inputs.iter().map(Tensor::scalar).collect();
    for &scalar in &scalars {
        call.context.process.run.check_memory(Layout::new(scalar, &shape)?.byte_count())?;
    }
    let work = call.computation_body(0).map(|body| Shortcut::ReduceWindow {
        body,
        window: &window,
        places: &shape,
    });
    let operands = [&inputs[..], &init_values].concat();
    if let Some(results) = work.and_then(|work| call.context.process.shortcut(&work, &operands)) {
        return Ok(values(results));
    }
    reduce_window(&window, &inputs, &init_values, &shape, &mut |arguments| {
        run_body(call, arguments, &scalars)
    })
    .map(values)
}

fn dynamic_rng_bit_generator(call: &mut Call) -> Result<Values> {
    let algorithm = RngAlgorithm::named(call.text("rng_algorithm")?);
    let [state, shape] = call.tensors()?;
    if state.scalar() != Scalar::U64 || !algorithm.takes_state_of(state.len() as i64 * 64) {
        return Err(call.mismatch("a state of `ui64` that suits its algorithm"));
    }
    let sizes: Option<Sizes> =
        integers(1, &[shape.len()], call)?.iter().map(|&size| size.try_into().ok()).collect();
    let scalar = call.result_types().get(1).and_then(|ty| ty.element()?.as_scalar());
    let output = scalar.filter(|scalar| scalar.is_integer() || scalar.is_float()).zip(sizes);
    let (scalar, sizes) = output
        .ok_or_else(|| call.mismatch("sizes of 0 or more, and an output of integers or floats"))?;
    let layout = Layout::new(scalar, &sizes)?;
    call.context.process.run.check_memory(layout.byte_count())?;
    Ok(values(rng_bit_generator(algorithm, &state, &layout)))
}
