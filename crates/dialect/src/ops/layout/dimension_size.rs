//! `get_dimension_size` and `set_dimension_size`.

use scalar::Scalar;
use spec::rule;

use super::LayoutOp;
use super::shape_operand::known_values;
use super::shared::{
    ANY_OPERAND, OPERAND, RESULT, capacity, declared_operand, dimension_of, expect_result,
};
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, TypeClass, Types, Vhlo,
};
use crate::verify::{RawOp, Report, Verdict};
use ir::{Shape, TensorType};

const DIMENSION: Field = Field::required("dimension", AttributeKind::I64);
const SIZE: TypeClass = TypeClass::custom("`tensor<i32>`", |ty| {
    ty.as_tensor().is_some_and(|ty| ty.rank() == 0 && ty.element.as_scalar() == Some(Scalar::I32))
});

pub(super) const GET_DIMENSION_SIZE: Definition = Definition::new(
    "stablehlo.get_dimension_size",
    Form::Keywords(&[("dim", DIMENSION)], Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_get,
)
.operands(&[ANY_OPERAND])
.results(&[Slot::one("result", SIZE).rule(rule::get_dimension_size::scalar_result)])
.attributes(&[DIMENSION]);

pub(super) const SET_DIMENSION_SIZE: Definition = Definition::new(
    "stablehlo.set_dimension_size",
    Form::Keywords(&[("dim", DIMENSION)], Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_set,
)
.operands(&[OPERAND, Slot::one("size", SIZE)])
.results(&[RESULT])
.attributes(&[DIMENSION])
.reads_operand_values();

fn verify_get(op: &RawOp, report: &mut Report) -> Verdict {
    let operand = op.tensor_operand(0);
    let dimension = dimension_of(op, report, rule::get_dimension_size::C1, DIMENSION, operand)?;
    report.finish(LayoutOp::GetDimensionSize { dimension })
}

fn verify_set(op: &RawOp, report: &mut Report) -> Verdict {
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    report.compatible_element_type(rule::set_dimension_size::element_type, operand, result);
    let axis = dimension_of(op, report, rule::set_dimension_size::dimension, DIMENSION, operand)?;
    let room = capacity(declared_operand(op, 0), axis).or(operand.shape[axis]);
    let size = known_values(op, 1).and_then(|values| values.first().copied());

    if let Some((size, room)) = size.zip(room).filter(|_| op.at_run_time())
        && !(0..=room).contains(&size)
    {
        let message = format!("expected a size from 0 to {room}, found {size}");
        return Err(report
            .error(rule::set_dimension_size::size_range, op.operands()[1].span, message)
            .label(operand.span, format!("dimension {axis} of this holds at most {room}"))
            .emit());
    }

    // Before a run, the official verifier takes a constant into account only if it fills the dimension.
    let mut shape = operand.shape.clone();
    shape[axis] = size.filter(|_| op.at_run_time() || size == room);
    let mut bounds: Shape = (0..operand.rank()).map(|axis| operand.bound(axis)).collect();
    bounds[axis] = room.filter(|_| shape[axis].is_none());
    let expected = TensorType::new(shape, result.element.clone()).with_bounds(&bounds);
    let origin = (operand.span, || format!("only dimension {axis} of this changes"));
    expect_result(op, report, rule::set_dimension_size::result_shape, &expected, origin);
    report.finish(LayoutOp::SetDimensionSize)
}
