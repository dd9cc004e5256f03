//! The ops of the `check` dialect.

use std::sync::Arc;

use scalar::Scalar;
use spec::rule;

use super::CheckOp;
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, Syntax, TypeClass, Vhlo,
};
use crate::verify::{RawOp, Report, TensorValue, Verdict};
use ir::{Attribute, Elements, Name};

/// A comparison of the op's first operand with something else.
#[derive(Clone, Debug)]
pub struct Expect {
    pub expected: Expected,
    pub closeness: Closeness,
}

#[derive(Clone, Debug)]
pub enum Expected {
    SecondOperand,
    Literal(Arc<Elements>),
    Probed { id: Name, iteration: usize },
}

/// How near two floats must be.
#[derive(Clone, Copy, Debug)]
pub enum Closeness {
    Equal,
    Absolute(f64),
    Ulps { least: u64, most: u64 },
}

impl Closeness {
    pub const DEFAULT_TOLERANCE: f64 = 1e-4;
}

const fn operand(name: &'static str) -> Slot {
    Slot::one(name, TypeClass::ANY_TENSOR).rule(rule::check::operands)
}

const fn optional(name: &'static str, kind: AttributeKind) -> Field {
    Field::optional(name, kind).rule(rule::check::attributes)
}

const ONE: &[Slot] = &[operand("lhs")];
const TWO: &[Slot] = &[operand("lhs"), operand("rhs")];
const COUNT: AttributeKind =
    AttributeKind::Custom("an integer of 0 or more", |attribute| count(attribute).is_some());
const VALUE: Field = Field { required: true, ..optional("value", AttributeKind::Elements) };
const TOLERANCE: Field = optional("tolerance", AttributeKind::Float(Scalar::F64));
const LEAST_ULPS: Field = optional("min_ulp_difference", COUNT);
const MOST_ULPS: Field = optional("max_ulp_difference", COUNT);
const PROBE_ID: Field = Field { required: true, ..optional("probe_id", AttributeKind::String) };
const ITERATION: Field = optional("iteration", COUNT);

pub(super) const EQ: Definition = Definition::new(
    "check.expect_eq",
    Form::Own(Syntax::expect_form, " %x, %y : type"),
    Vhlo::Absent,
    NumericClass::Exact,
    |op, report| verify_pair(Closeness::Equal, op, report),
)
.operands(TWO);

pub(super) const EQ_CONST: Definition = Definition::new(
    "check.expect_eq_const",
    Form::Own(Syntax::expect_const_form, " %x, dense<...> : type"),
    Vhlo::Absent,
    NumericClass::Exact,
    |op, report| verify_literal(Closeness::Equal, op, report),
)
.operands(ONE)
.attributes(&[VALUE]);

pub(super) const ALMOST_EQ: Definition = Definition::new(
    "check.expect_almost_eq",
    Form::Own(Syntax::expect_form, " %x, %y : type"),
    Vhlo::Absent,
    NumericClass::Exact,
    |op, report| verify_pair(tolerance(op), op, report),
)
.operands(TWO)
.attributes(&[TOLERANCE]);

pub(super) const ALMOST_EQ_CONST: Definition = Definition::new(
    "check.expect_almost_eq_const",
    Form::Own(Syntax::expect_const_form, " %x, dense<...> : type"),
    Vhlo::Absent,
    NumericClass::Exact,
    |op, report| verify_literal(tolerance(op), op, report),
)
.operands(ONE)
.attributes(&[VALUE, TOLERANCE]);

pub(super) const CLOSE: Definition = Definition::new(
    "check.expect_close",
    Form::Own(Syntax::expect_close_form, " %x, %y, max_ulp_difference = 1 : type, type"),
    Vhlo::Absent,
    NumericClass::Exact,
    verify_close,
)
.operands(TWO)
.attributes(&[LEAST_ULPS, MOST_ULPS]);

pub(super) const SERIALIZED_EQ: Definition = Definition::new(
    "check.expect_serialized_eq",
    Form::Own(Syntax::expect_serialized_form, " %x, probe_id = \"name\" : type"),
    Vhlo::Absent,
    NumericClass::Exact,
    verify_serialized,
)
.operands(ONE)
.attributes(&[PROBE_ID, ITERATION]);

fn count(attribute: &Attribute) -> Option<u64> {
    if let Attribute::Integer(value, _) = attribute { u64::try_from(*value).ok() } else { None }
}

fn tolerance(op: &RawOp) -> Closeness {
    Closeness::Absolute(
        op.attribute(TOLERANCE.name).float().unwrap_or(Closeness::DEFAULT_TOLERANCE),
    )
}

fn finish(expected: Expected, closeness: Closeness, report: &Report) -> Verdict {
    report.finish(CheckOp::Expect(Box::new(Expect { expected, closeness })))
}

fn verify_pair(closeness: Closeness, op: &RawOp, report: &mut Report) -> Verdict {
    let (lhs, rhs) = (op.tensor_operand(0), op.tensor_operand(1));
    report.same_element_type(rule::check::operands, lhs, rhs);
    report.same_shape(rule::check::operands, lhs, rhs);
    finish(Expected::SecondOperand, closeness, report)
}

fn verify_literal(closeness: Closeness, op: &RawOp, report: &mut Report) -> Verdict {
    let attribute = op.attribute(VALUE.name);
    let elements =
        attribute.value.and_then(Attribute::as_elements).ok_or(Report::already_reported())?;
    let (lhs, literal) =
        (op.tensor_operand(0), TensorValue { ty: &elements.ty, span: attribute.span });
    // A literal holds the storage integers of a quantized tensor.
    if lhs.element.storage() != literal.element.storage() {
        report.element_mismatch(rule::check::operands, lhs, literal).emit();
    }
    report.same_shape(rule::check::operands, lhs, literal);
    finish(Expected::Literal(elements.clone()), closeness, report)
}

fn verify_close(op: &RawOp, report: &mut Report) -> Verdict {
    let limit = |field: Field| op.attribute(field.name).value.and_then(count);
    let closeness = Closeness::Ulps {
        least: limit(LEAST_ULPS).unwrap_or(0),
        most: limit(MOST_ULPS).unwrap_or(1),
    };
    verify_pair(closeness, op, report)
}

fn verify_serialized(op: &RawOp, report: &mut Report) -> Verdict {
    let id = op.attribute(PROBE_ID.name).text().unwrap_or_default().into();
    let iteration = op.attribute(ITERATION.name).value.and_then(count).unwrap_or(0);
    let iteration = usize::try_from(iteration).unwrap_or(usize::MAX);
    finish(Expected::Probed { id, iteration }, Closeness::Equal, report)
}
