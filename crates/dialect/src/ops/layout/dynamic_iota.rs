use scalar::Scalar;
use spec::rule;

use super::LayoutOp;
use super::shape_operand::{OutputShape, STATIC_VECTOR};
use super::shared::{RESULT, dimension_of};
use crate::definition::{AttributeKind, Definition, Field, Form, NumericClass, Slot, Types, Vhlo};
use crate::verify::{RawOp, Report, Verdict};

const DIMENSION: Field = Field::required("iota_dimension", AttributeKind::I64);

pub(super) const DEFINITION: Definition = Definition::new(
    "stablehlo.dynamic_iota",
    Form::Keywords(&[("dim", DIMENSION)], Types::Functional),
    Vhlo::Versions(1),
    NumericClass::RoundedOnce,
    verify,
)
.operands(&[Slot::one("output_shape", STATIC_VECTOR)])
.results(&[RESULT])
.attributes(&[DIMENSION])
.reads_operand_values();

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let result = op.tensor_result(0);
    if result.element.as_scalar() == Some(Scalar::I1) {
        let message = "expected a result of numbers, found booleans";
        report.warning(rule::dynamic_iota::numeric_result, result.span, message).emit();
    }
    let dimension = dimension_of(op, report, rule::dynamic_iota::C1, DIMENSION, result);
    let output_shape = OutputShape {
        operand: 0,
        length: rule::dynamic_iota::C2,
        always_checks_length: false,
        values: rule::dynamic_iota::output_shape,
    };
    output_shape.verify(op, report)?;
    report.finish(LayoutOp::DynamicIota { dimension: dimension? })
}
