use dialect::ops::reduction::Scan;
use ir::diagnostic::Finding;
use kernels::with_width;
use ndarray::Axis;
use spec::rule;

use super::parameter_types;
use crate::reference::arrays::allocate;
use crate::runtime::context::OpContext;
use crate::{Result, Tensor, Value, Values};

pub(super) fn evaluate(op: &Scan, context: &mut OpContext) -> Result<Values> {
    let (length, axis) = (op.length.ok_or_else(|| context.unsupported())?, Axis(op.dimension));
    let mut inputs = context.take_operands();
    let mut carries: Values = inputs.drain(op.input_count..).collect();
    // The shape of an output may be known only once the body has run.
    let mut outputs: Vec<Option<Tensor>> = vec![None; context.result_types.len() - carries.len()];
    for trip in 0..length {
        let index = if op.is_reverse { length - 1 - trip } else { trip };
        let slice = |input: &Tensor| with_width!(input.scalar().size(), T => Tensor::from_view(input.scalar(), input.view::<T>().index_axis_move(axis, index)));
        let arguments: Values =
            inputs.iter().map(|input| slice(input.tensor()).into()).chain(carries).collect();
        verify_arguments(context, &arguments)?;
        let mut slices = context.run_region(0, arguments)?;
        carries = slices.drain(outputs.len()..).collect();

        for (output, slice) in outputs.iter_mut().zip(slices.iter().map(Value::tensor)) {
            let mut shape = slice.shape().to_vec();
            shape.insert(op.dimension, length);
            let output = match output {
                Some(output) => output,
                None => output.insert(allocate(context, slice.scalar(), &shape)?),
            };
            if output.shape() != shape {
                let message = "at run time, the slices of an output have different shapes";
                return Err(Finding::invalid(rule::scan::results, message));
            }
            with_width!(slice.scalar().size(), T => output.view_mut::<T>().index_axis_move(axis, index).assign(&slice.view()));
        }
    }
    let finish = |(index, output): (usize, Option<Tensor>)| match output {
        Some(output) => Ok(output.into()),
        None => context.result(index).map(|empty| Tensor::zeros(empty.scalar, &empty.shape).into()),
    };
    outputs.into_iter().enumerate().map(finish).chain(carries.into_iter().map(Ok)).collect()
}

/// The body may return a carry of dynamic shape for a parameter of static shape.
fn verify_arguments(context: &OpContext, arguments: &Values) -> Result<()> {
    match arguments
        .iter()
        .zip(parameter_types(context, 0))
        .find(|(argument, ty)| !argument.conforms_to(ty))
    {
        None => Ok(()),
        Some((argument, ty)) => {
            let message = format!(
                "at run time, the body gets a `{}` for a `{ty}`",
                argument.run_time_type(ty)
            );
            Err(Finding::invalid(rule::scan::body, message))
        }
    }
}
