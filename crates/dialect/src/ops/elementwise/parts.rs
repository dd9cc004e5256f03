//! The ops that make complex numbers and take them apart.

use scalar::Scalar;
use spec::{Rule, rule};

use super::agreement::{
    Bounds, Port, all_ports, derived_element, one_baseline, one_shape, same_shape,
};
use super::maps::SIGNED_NUMBERS;
use super::{ElementwiseOp, Unary};
use crate::definition::elements::{self, FLOAT, HALF_FLOAT, PER_TENSOR, SIGNED, WIDE_FLOAT};
use crate::definition::{Definition, Form, NumericClass, Slot, Syntax, TypeClass, Types, Vhlo};
use crate::verify::{RawOp, Report, Verdict};
use ir::Element;

const WHOLE: &[Slot] = &[Slot::one("operand", TypeClass::tensor(FLOAT | elements::COMPLEX))];
const PART: &[Slot] = &[Slot::one("result", TypeClass::tensor(FLOAT))];

pub(super) const ABS: Definition = Definition::new(
    "stablehlo.abs",
    Form::Plain(Types::Shared),
    Vhlo::Versions(1),
    NumericClass::Exact,
    |op, report| {
        verify_part(op, report, (rule::abs::C1, rule::abs::C2), ElementwiseOp::Unary(Unary::Abs))
    },
)
.operands(&[Slot::one("operand", SIGNED_NUMBERS)])
.results(&[Slot::one("result", TypeClass::tensor(SIGNED | FLOAT | PER_TENSOR))]);

pub(super) const REAL: Definition = Definition::new(
    "stablehlo.real",
    Form::Plain(Types::Shared),
    Vhlo::Versions(1),
    NumericClass::Exact,
    |op, report| verify_part(op, report, (rule::real::C1, rule::real::C2), ElementwiseOp::Real),
)
.operands(WHOLE)
.results(PART);

pub(super) const IMAG: Definition = Definition::new(
    "stablehlo.imag",
    Form::Plain(Types::Shared),
    Vhlo::Versions(1),
    NumericClass::Exact,
    |op, report| verify_part(op, report, (rule::imag::C1, rule::imag::C2), ElementwiseOp::Imag),
)
.operands(WHOLE)
.results(PART);

pub(super) const COMPLEX: Definition = Definition::new(
    "stablehlo.complex",
    Form::Own(Syntax::complex_form, " %real, %imaginary : type"),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_complex,
)
.operands(&[
    Slot::one("lhs", TypeClass::tensor(HALF_FLOAT | WIDE_FLOAT)),
    Slot::one("rhs", TypeClass::tensor(HALF_FLOAT | WIDE_FLOAT)),
])
.results(&[Slot::one("result", TypeClass::tensor(elements::COMPLEX))]);

fn verify_part(
    op: &RawOp,
    report: &mut Report,
    (shape_rule, element_rule): (&'static Rule, &'static Rule),
    typed: ElementwiseOp,
) -> Verdict {
    let (operand, result) = (Port::operand(op, 0), Port::result(op));
    one_shape(shape_rule, &[operand, result], Bounds::OfResultAndFirst, report);
    let part = operand.element.as_scalar().map(|scalar| Element::from(scalar.part()));
    derived_element(
        element_rule,
        operand,
        part.as_ref().unwrap_or(operand.element),
        result,
        report,
    );
    report.finish(typed)
}

fn verify_complex(op: &RawOp, report: &mut Report) -> Verdict {
    let ports = all_ports(op);
    let (lhs, rhs, result) = (ports[0], ports[1], ports[2]);
    let parts_agree = one_baseline(rule::complex::C1, &[lhs, rhs], report);
    if same_shape(rule::complex::C1, lhs, rhs, report) {
        one_shape(rule::complex::C2, &ports, Bounds::OfResultAndFirst, report);
    }
    if let (true, Some(complex)) = (parts_agree, lhs.element.as_scalar().and_then(Scalar::complex))
    {
        derived_element(rule::complex::C3, lhs, &complex.into(), result, report);
    }
    report.finish(ElementwiseOp::Complex)
}
