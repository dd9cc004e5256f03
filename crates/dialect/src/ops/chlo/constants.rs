//! `chlo.constant` and `chlo.constant_like`.

use scalar::{Number, Scalar};
use spec::rule;

use super::{ANY, ChloOp, operand};
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, TypeClass, Vhlo,
};
use crate::ops::elementwise::agreement::{Bounds, Port, all_ports, one_shape};
use crate::ops::elementwise::constant::{VALUE, verify_value};
use crate::verify::{RawOp, Report, Verdict, elements_compatible};
use ir::{Attribute, Element};

const FILL: Field = Field::required(
    VALUE.name,
    AttributeKind::Custom("a number with a type, such as `1.5 : f32`", |value| {
        typed_number(value).is_some()
    }),
);

pub(super) const CONSTANT: Definition = Definition::new(
    "chlo.constant",
    Form::CONSTANT,
    Vhlo::Absent,
    NumericClass::Exact,
    verify_constant,
)
.results(&[Slot::one("output", TypeClass::TENSOR.static_shape())])
.attributes(&[VALUE.rule(rule::chlo::attribute_kind)]);

pub(super) const CONSTANT_LIKE: Definition = Definition::new(
    "chlo.constant_like",
    Form::Generic,
    Vhlo::Absent,
    NumericClass::Exact,
    verify_constant_like,
)
.operands(&[operand("operand", ANY)])
.results(&[Slot::one("result", ANY)])
.attributes(&[FILL.rule(rule::chlo::attribute_kind)]);

fn verify_constant(op: &RawOp, report: &mut Report) -> Verdict {
    verify_value(
        rule::chlo::value_type,
        op,
        op.tensor_result(0).ty,
        |found, expected| {
            found.shape == expected.shape && elements_compatible(&found.element, &expected.element)
        },
        report,
    )
}

fn verify_constant_like(op: &RawOp, report: &mut Report) -> Verdict {
    let (value, result) = (op.attribute(FILL.name), Port::result(op));
    let (number, element) =
        value.value.and_then(typed_number).expect("the op's definition requires a number");
    if element != *result.element {
        let message =
            format!("expected `value` to have type `{}`, found `{element}`", result.element);
        report
            .error(rule::chlo::value_type, value.span, message)
            .label(result.span, format!("`result` has `{}` elements", result.element))
            .emit();
    }
    one_shape(rule::chlo::same_shape, &all_ports(op), Bounds::OfAll, report);
    report.finish(ChloOp::ConstantLike(number))
}

fn typed_number(attribute: &Attribute) -> Option<(Number, Element)> {
    match attribute {
        Attribute::Bool(value) => Some((Number::Integer((*value).into()), Scalar::I1.into())),
        Attribute::Integer(value, element) => Some((Number::Integer(*value), element.clone())),
        Attribute::Float(value, element) => Some((Number::Float(value.0), element.clone())),
        Attribute::Opaque(text) => complex_number(text),
        _ => None,
    }
}

/// The value of `#complex.number<:f32 1.0, 2.0>`, which the IR keeps as text since it is of another dialect.
fn complex_number(text: &str) -> Option<(Number, Element)> {
    let (body, _) = text.strip_prefix("#complex.number<")?.split_once('>')?;
    let mut words = body.split([':', ',', ' ', '\t', '\r', '\n']).filter(|word| !word.is_empty());
    let complex = Scalar::from_name(words.next()?)?.complex()?;
    // MLIR reads both parts as `f64`, and so takes bits in that format.
    let mut parts = words.map(|word| match word.strip_prefix("0x") {
        Some(bits) => u64::from_str_radix(bits, 16).ok().map(f64::from_bits),
        None => word.parse().ok(),
    });
    Some((Number::Complex(parts.next()??, parts.next()??), complex.into()))
}
