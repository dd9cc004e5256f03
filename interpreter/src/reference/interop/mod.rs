//! The ops of MLIR's `arith`, `shape` and `tensor` dialects.

mod extents;
mod integers;

use dialect::ops::interop::InteropOp;
use ir::Type;
use ir::diagnostic::Finding;
use scalar::{Comparison, Number, Scalar};
use spec::rule;

use super::Step;
use super::elementwise::{compare, constant, select};
use crate::runtime::value::one;
use crate::{Layout, Result, Tensor, Value, Values};

pub(super) fn evaluate(op: &InteropOp, step: &mut Step) -> Result<Values> {
    Ok(match *op {
        InteropOp::Constant(ref literal) => {
            one(constant(literal, &Layout::of_tensor(&literal.ty)?)?)
        }
        InteropOp::Arithmetic { function, signed } => integers::arithmetic(step, function, signed)?,
        InteropOp::Resize { signed } => {
            let to = step.result_types[0].element().and_then(|element| element.storage());
            one(integer_cast(step.tensor(0), to.ok_or_else(|| step.unsupported())?, signed))
        }
        InteropOp::Compare { direction, unsigned } => {
            let [lhs, rhs] = widened(step, !unsigned)?;
            one(compare(Comparison { direction, total_order: false }, &lhs, &rhs))
        }
        InteropOp::Select if step.tensor(0).rank() == 0 => {
            one(step.operands[if step.tensor(0).is_true() { 1 } else { 2 }].clone())
        }
        InteropOp::Select => {
            same_shapes(step)?;
            one(select(step.tensor(0), step.tensor(1), step.tensor(2)))
        }
        InteropOp::Cast if step.operands.len() == step.result_types.len() => {
            (0..step.operands.len()).map(|index| cast(step, index)).collect::<Result<_>>()?
        }
        InteropOp::Dim => {
            let shape = step.tensor(0).shape();
            one(extents::size(shape[index_below(step, 1, shape.len())?] as i64))
        }
        InteropOp::Extract => {
            let mut position = 0;
            for (axis, &size) in step.tensor(0).shape().iter().enumerate() {
                position = position * size + index_below(step, axis + 1, size)?;
            }
            one(step.tensor(0).element(position))
        }
        InteropOp::FromElements => {
            let Layout { scalar, shape } = step.result(0)?;
            let mut output = Tensor::zeros(scalar, &shape);
            step.tensors()
                .iter()
                .enumerate()
                .for_each(|(at, element)| output.set_element(at, element));
            one(output)
        }
        InteropOp::ShapeOf => one(extents::of(step.tensor(0))),
        InteropOp::NumElements => one(extents::product(step.tensor(0))),
        InteropOp::Broadcast => one(extents::broadcast(&step.tensors())?),
        InteropOp::RequireBroadcastable => {
            extents::broadcast(&step.tensors()).map(|_| one(Value::Token))?
        }
        InteropOp::RequireEqual => {
            extents::require_equal(&step.tensors()).map(|()| one(Value::Token))?
        }
        InteropOp::Witness { holds: true } => one(Value::Token),
        InteropOp::Witness { holds: false } => {
            return Err(Finding::invalid(
                rule::interop::condition,
                "at run time, this witness is false",
            ));
        }
        InteropOp::Assuming => step.run_region(0, Values::new())?,
        InteropOp::Cast | InteropOp::Yield => return Err(step.unsupported()),
    })
}

fn same_shapes(step: &Step) -> Result<()> {
    let model = step.tensor(0).shape();
    match step.operands.iter().map(|operand| operand.tensor().shape()).find(|shape| *shape != model)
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
fn widened(step: &Step, signed: bool) -> Result<[Tensor; 2]> {
    same_shapes(step)?;
    let wide = if signed { Scalar::I64 } else { Scalar::U64 };
    Ok([0, 1].map(|index| integer_cast(step.tensor(index), wide, signed)))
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

fn cast(step: &Step, index: usize) -> Result<Value> {
    let (value, ty) = (&step.operands[index], step.result_types[index]);
    let is_integer = |scalar: &Scalar| scalar.integer_range().is_some();
    let to = ty.element().and_then(|element| element.storage()).filter(is_integer);
    let cast = match value.as_tensor().zip(to) {
        Some((tensor, to)) if is_integer(&tensor.scalar()) && tensor.scalar() != to => {
            integer_cast(tensor, to, !tensor.scalar().is_unsigned()).into()
        }
        _ => value.clone(),
    };
    // Any value conforms to an opaque type, but the ops that take one expect a certain form.
    let is_defined =
        cast.conforms_to(ty) && (!matches!(ty, Type::Opaque(_)) || ty == step.operand_types[index]);
    if is_defined { Ok(cast) } else { Err(step.unsupported()) }
}

fn index_below(step: &Step, operand: usize, end: usize) -> Result<usize> {
    let index = step.tensor(operand).integer(0);
    usize::try_from(index).ok().filter(|&index| index < end).ok_or_else(|| {
        let message =
            format!("at run time, expected an index of at least 0 and below {end}, found {index}");
        Finding::invalid(rule::interop::in_range, message)
    })
}
