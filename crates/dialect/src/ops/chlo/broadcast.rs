//! The `chlo.broadcast_*` ops: the rules for their elements.

use scalar::Scalar;
use spec::rule;

use super::shapes::verify_shapes;
use super::{ANY, ANY_BOOLEANS, ANY_COMPLEX, ANY_FLOATS, Broadcast, ChloOp, operand};
use crate::definition::{
    AttributeKind, Definition, Enumeration, Field, Form, NumericClass, Slot, TypeClass, Types, Vhlo,
};
use crate::ops::elementwise::agreement::{
    Port, all_ports, derived_element, one_baseline, one_element,
};
use crate::ops::elementwise::compare::{
    BOOLEANS, COMPARE_TYPE, COMPARISON_TYPES, DIRECTION, DIRECTIONS, comparison,
};
use crate::ops::elementwise::{Binary, ElementwiseOp};
use crate::verify::{RawOp, Report, Verdict, elements_compatible};
use ir::Element;

/// How closely the quantized types of one op must agree.
#[derive(Clone, Copy)]
pub(super) enum Elements {
    Exact,
    Baseline,
}

pub(super) const DIMENSIONS: Field =
    Field::optional("broadcast_dimensions", AttributeKind::I64_ARRAY)
        .rule(rule::chlo::attribute_kind);

const CHLO_DIRECTIONS: Enumeration = Enumeration {
    name: "chlo.comparison_direction",
    code: Some(0),
    vhlo_code: None,
    first: 0,
    cases: DIRECTIONS.cases,
};
const CHLO_TYPES: Enumeration = Enumeration {
    name: "chlo.comparison_type",
    code: Some(1),
    vhlo_code: None,
    first: 0,
    cases: COMPARISON_TYPES.cases,
};

const fn chlo_enum(field: Field, cases: &'static Enumeration) -> Field {
    Field { kind: AttributeKind::Enum(cases), ..field }.rule(rule::chlo::attribute_kind)
}

pub(super) const COMPARE: Definition = Definition::new(
    "chlo.broadcast_compare",
    Form::Plain(Types::Functional),
    Vhlo::Absent,
    NumericClass::Decision,
    verify_compare,
)
.operands(&[operand("lhs", ANY), operand("rhs", ANY)])
.results(&[Slot::one("result", ANY_BOOLEANS)])
.attributes(&[
    DIMENSIONS,
    chlo_enum(DIRECTION, &CHLO_DIRECTIONS),
    chlo_enum(COMPARE_TYPE, &CHLO_TYPES),
]);

pub(super) const COMPLEX: Definition = Definition::new(
    "chlo.broadcast_complex",
    Form::Plain(Types::Functional),
    Vhlo::Absent,
    NumericClass::Exact,
    verify_complex,
)
.operands(&[operand("lhs", ANY_FLOATS), operand("rhs", ANY_FLOATS)])
.results(&[Slot::one("result", ANY_COMPLEX)])
.attributes(&[DIMENSIONS]);

pub(super) const SELECT: Definition = Definition::new(
    "chlo.broadcast_select",
    Form::Plain(Types::Functional),
    Vhlo::Absent,
    NumericClass::Exact,
    verify_select,
)
.operands(&[operand("pred", BOOLEANS), operand("on_true", ANY), operand("on_false", ANY)])
.results(&[Slot::one("result", ANY)]);

pub(super) fn verify_binary(
    op: &RawOp,
    report: &mut Report,
    function: Binary,
    elements: Elements,
    defined: &TypeClass,
) -> Verdict {
    let ports = all_ports(op);
    let agree: fn(&Element, &Element) -> bool = match elements {
        Elements::Exact => PartialEq::eq,
        Elements::Baseline => elements_compatible,
    };
    if one_element(rule::chlo::same_element_type, &ports[..2], agree, report)
        && one_element(rule::chlo::result_element_type, &ports, agree, report)
        && !defined.or_unranked().accepts(ports[0].ty)
    {
        let message =
            format!("`{}` has no meaning for `{}` elements", op.short_name(), ports[0].element);
        report
            .unrunnable(rule::chlo::defined_for_elements, ports[0].span, message)
            .help(format!("each operand should be {defined}"))
            .emit();
    }
    finish(op, report, ElementwiseOp::Binary(function))
}

fn verify_compare(op: &RawOp, report: &mut Report) -> Verdict {
    one_baseline(rule::chlo::same_element_type, &all_ports(op)[..2], report);
    let comparison = comparison(rule::chlo::compare_type, op, report);
    finish(op, report, ElementwiseOp::Compare(comparison))
}

fn verify_complex(op: &RawOp, report: &mut Report) -> Verdict {
    let ports = all_ports(op);
    let (lhs, result) = (ports[0], ports[2]);
    if one_baseline(rule::chlo::same_element_type, &ports[..2], report) {
        match lhs.element.as_scalar().and_then(Scalar::complex) {
            Some(complex) => derived_element(
                rule::chlo::result_element_type,
                lhs,
                &complex.into(),
                result,
                report,
            ),
            None => {
                let message =
                    format!("expected the parts to be `f32` or `f64`, found `{}`", lhs.element);
                report.error(rule::chlo::result_element_type, lhs.span, message).emit();
            }
        }
    }
    finish(op, report, ElementwiseOp::Complex)
}

fn verify_select(op: &RawOp, report: &mut Report) -> Verdict {
    let (on_true, on_false, result) =
        (Port::operand(op, 1), Port::operand(op, 2), Port::result(op));
    if one_element(rule::chlo::same_element_type, &[on_true, on_false], PartialEq::eq, report)
        && !elements_compatible(on_true.element, result.element)
    {
        let message = format!(
            "expected `result` to have `{}` elements, found `{}`",
            on_true.element, result.element
        );
        report
            .unrunnable(rule::chlo::result_element_type, result.span, message)
            .label(on_true.span, format!("`on_true` has `{}` elements", on_true.element))
            .emit();
    }
    finish(op, report, ElementwiseOp::Select)
}

fn finish(op: &RawOp, report: &mut Report, typed: ElementwiseOp) -> Verdict {
    let dimensions = verify_shapes(op, report)?;
    report.finish(ChloOp::Broadcast(Box::new(Broadcast { op: typed, dimensions })))
}
