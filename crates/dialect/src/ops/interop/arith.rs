//! The `arith` dialect.

use std::sync::Arc;

use scalar::{Direction, Number, Scalar};

use super::{InteropOp, declared, same_types, with_element};
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, Syntax, TypeClass, Vhlo,
};
use crate::verify::{RawOp, Report, Typed, Verdict};
use ir::{Attribute, Bytes, Element, Elements, Payload, Shape, TensorType, Type};

pub(super) const INTEGER: TypeClass =
    TypeClass::custom("a signless integer or `index`, or a tensor of them", |ty| {
        !matches!(ty, Type::Buffer(_)) && ty.element().is_some_and(is_signless)
    });
pub(super) const BOOLEAN: TypeClass = TypeClass::custom("an `i1` or a tensor of them", |ty| {
    !matches!(ty, Type::Buffer(_)) && ty.element() == Some(&Element::Scalar(Scalar::I1))
});
const CONSTANT_TYPE: TypeClass =
    TypeClass::custom("a tensor, a float, a signless integer or `index`", |ty| match ty {
        Type::Element(Element::Scalar(scalar)) => !scalar.is_unsigned(),
        Type::Element(Element::Other(name)) => !name.starts_with("si") && !name.starts_with("ui"),
        _ => true,
    });

const VALUE: Field = Field::required(
    "value",
    AttributeKind::Custom("a number or a `dense<...>` literal", |value| {
        use Attribute::{Bool, Elements, Float, Integer};
        matches!(value, Bool(_) | Integer(..) | Float(..) | Elements(_))
    }),
);
const PREDICATE: Field = Field::required(
    "predicate",
    AttributeKind::Custom("an `i64` from 0 to 9", |value| {
        AttributeKind::I64.accepts(value) && matches!(value.as_integer(), Some(0..=9))
    }),
);
pub(super) const INTEGER_PAIR: &[Slot] = &[Slot::one("lhs", INTEGER), Slot::one("rhs", INTEGER)];

pub(super) const CONSTANT: Definition = Definition::new(
    "arith.constant",
    Form::Own(Syntax::constant_form, " 0 : type"),
    Vhlo::Absent,
    NumericClass::Exact,
    verify_constant,
)
.results(&[Slot::one("result", CONSTANT_TYPE)])
.attributes(&[VALUE]);

pub(super) const CMPI: Definition = Definition::new(
    "arith.cmpi",
    Form::Own(Syntax::cmpi_form, " slt, %x, %y : type"),
    Vhlo::Absent,
    NumericClass::Decision,
    verify_cmpi,
)
.operands(INTEGER_PAIR)
.results(&[Slot::one("result", BOOLEAN)])
.attributes(&[PREDICATE]);

pub(super) const SELECT: Definition = Definition::new(
    "arith.select",
    Form::Own(Syntax::choice_form, " %condition, %x, %y : type"),
    Vhlo::Absent,
    NumericClass::Exact,
    verify_select,
)
.operands(&[
    Slot::one("condition", BOOLEAN),
    Slot::one("true_value", TypeClass::ANY),
    Slot::one("false_value", TypeClass::ANY),
])
.results(&[Slot::one("result", TypeClass::ANY)]);

fn is_signless(element: &Element) -> bool {
    match element {
        Element::Scalar(scalar) => scalar.is_signed() || scalar.is_boolean(),
        Element::Index => true,
        Element::Other(name) => name.starts_with('i') && &**name != "i0",
        Element::Quantized(_) => false,
    }
}

fn verify_constant(op: &RawOp, report: &mut Report) -> Verdict {
    let value = op.attribute(VALUE.name);
    let bare =
        |number, element: &Element| (Type::Element(element.clone()), literal(number, element));
    let (ty, elements) = match value.value {
        Some(Attribute::Elements(elements)) => (elements.ty.clone().into(), Arc::clone(elements)),
        Some(Attribute::Integer(number, element)) => bare(Number::Integer(*number), element),
        Some(Attribute::Float(number, element)) => bare(Number::Float(number.0), element),
        _ => bare(Number::Integer(value.is_set().into()), &Scalar::I1.into()),
    };
    let model = Typed { ty: &ty, span: value.span };
    same_types(report, model, [op.results()[0]], "the result has the type of this");
    report.finish(InteropOp::Constant(elements))
}

/// One number as a literal of rank 0.
fn literal(number: Number, element: &Element) -> Arc<Elements> {
    let payload = element.storage().map_or(Payload::Foreign("".into()), |scalar| {
        let mut bytes = vec![0; scalar.size()];
        scalar.write(number, &mut bytes);
        Payload::Inline(Bytes::copy_of(&bytes))
    });
    Arc::new(Elements { ty: TensorType::new(Shape::default(), element.clone()), payload })
}

fn verify_cmpi(op: &RawOp, report: &mut Report) -> Verdict {
    let lhs = declared(op, 0);
    same_types(report, lhs, [declared(op, 1)], "the operands have one type");
    booleans_for(report, lhs, op.results()[0]);
    let predicate = op.attribute(PREDICATE.name).integer().unwrap_or(0);
    let direction = match predicate {
        0 => Direction::Eq,
        1 => Direction::Ne,
        2 | 6 => Direction::Lt,
        3 | 7 => Direction::Le,
        4 | 8 => Direction::Gt,
        _ => Direction::Ge,
    };
    report.finish(InteropOp::Compare { direction, unsigned: predicate >= 6 })
}

fn verify_select(op: &RawOp, report: &mut Report) -> Verdict {
    let (condition, on_true) = (declared(op, 0), declared(op, 1));
    let others = [declared(op, 2), op.results()[0]];
    same_types(report, on_true, others, "both values and the result have one type");
    if !matches!(condition.ty, Type::Element(_)) {
        booleans_for(report, on_true, condition);
    }
    report.finish(InteropOp::Select)
}

pub(super) fn booleans_for(report: &mut Report, values: Typed, found: Typed) {
    let model = Typed { ty: &with_element(values.ty, Scalar::I1.into()), ..values };
    same_types(report, model, [found], "there is one `i1` for each element of this");
}
