use std::sync::Arc;

use spec::{Rule, rule};

use super::ElementwiseOp;
use super::casts::storage_as_written;
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, TypeClass, Vhlo,
};
use crate::verify::{RawOp, Report, Verdict};
use ir::{Attribute, Elements, TensorType};

pub(crate) const VALUE: Field = Field::required("value", AttributeKind::Elements);

pub(super) const CONSTANT: Definition = Definition::new(
    "stablehlo.constant",
    Form::CONSTANT,
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify,
)
.results(&[Slot::one("output", TypeClass::ANY_TENSOR.static_shape())])
.attributes(&[VALUE]);

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    verify_stored(rule::constant::C1, op, report)
}

/// Checks that the literal has the type in which the result is stored.
pub(crate) fn verify_stored(rule: &'static Rule, op: &RawOp, report: &mut Report) -> Verdict {
    let output = op.tensor_result(0);
    let stored = output.element.as_quantized().map(|quantized| TensorType {
        element: storage_as_written(quantized).into(),
        ..output.ty.clone()
    });
    verify_value(rule, op, stored.as_ref().unwrap_or(output.ty), PartialEq::eq, report)
}

/// Checks that the type of the literal `fits` the `expected` one.
pub(crate) fn verify_value(
    rule: &'static Rule,
    op: &RawOp,
    expected: &TensorType,
    fits: fn(&TensorType, &TensorType) -> bool,
    report: &mut Report,
) -> Verdict {
    let (value, output) = (op.attribute(VALUE.name), op.tensor_result(0));
    let elements: &Arc<Elements> = value
        .value
        .and_then(Attribute::as_elements)
        .expect("the op's definition requires a literal");
    if !fits(&elements.ty, expected) {
        let origin = if expected == output.ty {
            "the type of `output`"
        } else {
            "`output` is stored as that type"
        };
        report
            .error(
                rule,
                value.span,
                format!("expected `value` to have type `{expected}`, found `{}`", elements.ty),
            )
            .label(output.span, origin)
            .emit();
    }
    report.finish(ElementwiseOp::Constant(elements.clone()))
}
