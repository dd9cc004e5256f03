//! The ops of MLIR's `arith`, `shape` and `tensor` dialects.

mod extents;
mod integers;

use dialect::ops::interop::InteropOp;
use ir::Type;
use ir::diagnostic::Finding;
use scalar::{Comparison, Number, Scalar};
use spec::rule;

use super::elementwise::{compare, constant, select};
use crate::runtime::context::OpContext;
use crate::runtime::value::one;
use crate::{Layout, Result, Tensor, Value, Values};

pub(super) fn evaluate(op: &InteropOp, context: &mut OpContext) -> Result<Values> {
    Ok(match *op {
        InteropOp::Constant(ref literal) => {
            one(constant(literal, &Layout::of_tensor(&literal.ty)?)?)
        }
        InteropOp::Arithmetic { function, signed } => {
            integers::arithmetic(context, function, signed)?
        }
        InteropOp::Resize { signed } => {
            let to = context.result_types[0].element().and_then(|element| element.storage());
            one(integer_cast(context.tensor(0), to.ok_or_else(|| context.unsupported())?, signed))
        }
        InteropOp::Compare { direction, unsigned } => {
            let [lhs, rhs] = widened(context, !unsigned)?;
            one(compare(Comparison { direction, total_order: false }, &lhs, &rhs))
        }
        InteropOp::Select if context.tensor(0).rank() == 0 => {
            one(context.operands[if context.tensor(0).is_true() { 1 } else { 2 }].clone())
        }
        InteropOp::Select => {
            same_shapes(context)?;
            one(select(context.tensor(0), context.tensor(1), context.tensor(2)))
        }
        InteropOp::Cast if context.operands.len() == context.result_types.len() => {
            (0..context.operands.len()).map(|index| cast(context, index)).collect::<Result<_>>()?
        }
        InteropOp::Dim => {
            let shape = context.tensor(0).shape();
            one(extents::size(shape[index_below(context, 1, shape.len())?] as i64))
        }
        InteropOp::Extract => {
            let mut position = 0;
            for (axis, &size) in context.tensor(0).shape().iter().enumerate() {
                position = position * size + index_below(context, axis + 1, size)?;
            }
            one(context.tensor(0).element(position))
        }
        InteropOp::FromElements => {
            let Layout { scalar, shape } = context.result(0)?;
            let mut output = Tensor::zeros(scalar, &shape);
            context
                .tensors()
                .iter()
                .enumerate()
                .for_each(|(at, element)| output.set_element(at, element));
            one(output)
        }
        InteropOp::ShapeOf => one(extents::of(context.tensor(0))),
        InteropOp::NumElements => one(extents::product(context.tensor(0))),
        InteropOp::Broadcast => one(extents::broadcast(&context.tensors())?),
        InteropOp::RequireBroadcastable => {
            extents::broadcast(&context.tensors()).map(|_| one(Value::Token))?
        }
        InteropOp::RequireEqual => {
            extents::require_equal(&context.tensors()).map(|()| one(Value::Token))?
        }
        InteropOp::Witness { holds: true } => one(Value::Token),
        InteropOp::Witness { holds: false } => {
            return Err(Finding::invalid(
                rule::interop::condition,
                "at run time, this witness is false",
            ));
        }
        InteropOp::Assuming => context.run_region(0, Values::new())?,
        InteropOp::Cast | InteropOp::Yield => return Err(context.unsupported()),
    })
}

fn same_shapes(context: &OpContext) -> Result<()> {
    let model = context.tensor(0).shape();
    match context
        .operands
        .iter()
        .map(|operand| operand.tensor().shape())
        .find(|shape| *shape != model)
    {
        Some(shape) => {
            let message =
                format!("at run time, the operands have the shapes {model:?} and {shape:?}");
            Err(Finding::invalid(rule::interop::same_type, message))
        }
        None => Ok(()),
    }
}

/// Both operands in 64 bits. Signless integers leave it to each op how their bits are read.
fn widened(context: &OpContext, signed: bool) -> Result<[Tensor; 2]> {
    same_shapes(context)?;
    let wide = if signed { Scalar::I64 } else { Scalar::U64 };
    Ok([0, 1].map(|index| integer_cast(context.tensor(index), wide, signed)))
}

/// Extends or cuts the bits of each integer. Unlike `convert`, this treats an `i1` as one bit like any other.
fn integer_cast(operand: &Tensor, to: Scalar, signed: bool) -> Tensor {
    let unused = i128::BITS - operand.scalar().bits();
    let extended = |number: Number| {
        let top = number.as_integer().unwrap_or(0) << unused;
        Number::Integer(if signed { top >> unused } else { (top as u128 >> unused) as i128 })
    };
    Tensor::from_numbers(to, operand.shape(), operand.numbers().map(extended))
}

fn cast(context: &OpContext, index: usize) -> Result<Value> {
    let (value, ty) = (&context.operands[index], context.result_types[index]);
    let is_integer = |scalar: &Scalar| scalar.integer_range().is_some();
    let to = ty.element().and_then(|element| element.storage()).filter(is_integer);
    let cast = match value.as_tensor().zip(to) {
        Some((tensor, to)) if is_integer(&tensor.scalar()) && tensor.scalar() != to => {
            integer_cast(tensor, to, !tensor.scalar().is_unsigned()).into()
        }
        _ => value.clone(),
    };
    // Any value conforms to an opaque type, but the ops that take one expect a certain form.
    let is_defined = cast.conforms_to(ty)
        && (!matches!(ty, Type::Opaque(_)) || ty == context.operand_types[index]);
    if is_defined { Ok(cast) } else { Err(context.unsupported()) }
}

fn index_below(context: &OpContext, operand: usize, end: usize) -> Result<usize> {
    let index = context.tensor(operand).integer(0);
    usize::try_from(index).ok().filter(|&index| index < end).ok_or_else(|| {
        let message =
            format!("at run time, expected an index of at least 0 and below {end}, found {index}");
        Finding::invalid(rule::interop::in_range, message)
    })
}
