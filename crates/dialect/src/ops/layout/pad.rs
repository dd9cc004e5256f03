//! `pad` and `dynamic_pad`.

use spec::{Rule, rule};

use super::LayoutOp;
use super::shape_operand::{STATIC_VECTOR, known_values, length, same_vector_types};
use super::shared::{
    OPERAND, RESULT, capacity, expect_result, one_for_each_dimension, per_dimension,
};
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, TypeClass, Types, Vhlo,
};
use crate::verify::{RawOp, Report, Reported, TensorValue, Verdict};
use ir::diagnostic::Kind;
use ir::limits::Limit;
use ir::{Shape, Span, TensorType};

/// The high padding follows from the result's shape.
#[derive(Clone, Debug)]
pub struct Pad {
    pub low: Box<[i64]>,
    /// Never negative.
    pub interior: Box<[i64]>,
}

/// The positions of one dimension of the operand that negative padding does not cut off, and where they land.
#[derive(Clone, Copy, Debug)]
pub struct Kept {
    pub first: usize,
    /// At least 1.
    pub count: usize,
    pub target: usize,
    /// The distance between neighbours in the result; 1 if there is only one.
    pub stride: usize,
}

impl Pad {
    /// One entry for each dimension, or `None` if the result is all padding.
    pub fn kept(&self, operand: &[usize], result: &[usize]) -> Option<Vec<Kept>> {
        let along = |axis: usize| {
            let (low, stride) = (i128::from(self.low[axis]), i128::from(self.interior[axis]) + 1);
            let landing_before = |position: usize| {
                ((position as i128 - low + stride - 1) / stride).clamp(0, operand[axis] as i128)
            };
            let first = landing_before(0);
            let count = (landing_before(result[axis]) - first) as usize;
            (count > 0).then(|| Kept {
                first: first as usize,
                count,
                target: (low + first * stride) as usize,
                stride: if count > 1 { stride as usize } else { 1 },
            })
        };
        (0..operand.len()).map(along).collect()
    }
}

const VALUE: Slot = Slot::one("padding_value", TypeClass::TENSOR.rank(0));
const LOW: Field = Field::required("edge_padding_low", AttributeKind::I64_ARRAY);
const HIGH: Field = Field::required("edge_padding_high", AttributeKind::I64_ARRAY);
const INTERIOR: Field = Field::required("interior_padding", AttributeKind::I64_ARRAY);

pub(super) const PAD: Definition = Definition::new(
    "stablehlo.pad",
    Form::Keywords(&[("low", LOW), ("high", HIGH), ("interior", INTERIOR)], Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_pad,
)
.operands(&[OPERAND, VALUE])
.results(&[RESULT])
.attributes(&[LOW, HIGH, INTERIOR]);

pub(super) const DYNAMIC_PAD: Definition = Definition::new(
    "stablehlo.dynamic_pad",
    Form::Plain(Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_dynamic_pad,
)
.operands(&[
    OPERAND,
    VALUE,
    Slot::one(LOW.name, STATIC_VECTOR),
    Slot::one(HIGH.name, STATIC_VECTOR),
    Slot::one(INTERIOR.name, STATIC_VECTOR),
])
.results(&[RESULT])
.reads_operand_values();

fn verify_pad(op: &RawOp, report: &mut Report) -> Verdict {
    let operand = op.tensor_operand(0);
    same_element_types(op, report, rule::pad::C1);
    let [low, high, interior] =
        per_dimension(op, report, rule::pad::C2, [LOW, HIGH, INTERIOR], operand)?;
    not_negative(report, rule::pad::C3, interior.values, interior.span)?;

    let amounts = Amounts { low: low.values, high: high.values, interior: interior.values };
    let expected = amounts.padded(report, Kind::Invalid, rule::pad::C4, operand, low.span)?;
    let origin = (operand.span, || amounts.describe(operand));
    expect_result(op, report, rule::pad::C4, &expected, origin);
    report.finish(amounts.typed())
}

fn verify_dynamic_pad(op: &RawOp, report: &mut Report) -> Verdict {
    use rule::dynamic_pad::{C1, C2, C3, C4};
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    let span = |index: usize| op.operands()[index].span;
    same_element_types(op, report, C1);
    same_vector_types(op, report, C2, 2)?;
    one_for_each_dimension(report, C2, (LOW.name, length(op, 2), span(2)), operand)?;
    not_negative(report, C3, &known_values(op, 4).unwrap_or_default(), span(4))?;
    if result.rank() != operand.rank() {
        let message = format!("expected rank {}, found {}", operand.rank(), result.rank());
        let origin = format!("this has rank {}", operand.rank());
        return Err(report.error(C4, result.span, message).label(operand.span, origin).emit());
    }

    let is_checked = operand.shape.is_static() && result.shape.is_static();
    let values =
        |index| if is_checked { known_values(op, index) } else { op.operand_values(index) };
    let [Some(low), Some(high), Some(interior)] = [2, 3, 4].map(values) else {
        return report.finish(LayoutOp::Deferred);
    };
    let kind = if is_checked { Kind::Invalid } else { Kind::Unrunnable };
    let amounts = Amounts { low: &low, high: &high, interior: &interior };
    let expected = amounts.padded(report, kind, C4, operand, span(2))?;
    if let Some(fault) = report.result_type(C4, 0, result, &expected) {
        fault.kind(kind).label(operand.span, amounts.describe(operand)).emit();
    }
    report.finish(amounts.typed())
}

fn same_element_types(op: &RawOp, report: &mut Report, rule: &'static Rule) {
    let (operand, value, result) =
        (op.tensor_operand(0), op.tensor_operand(1), op.tensor_result(0));
    if value.element == result.element {
        report.same_element_type(rule, value, operand);
    } else {
        report.same_element_type(rule, operand, value);
        report.same_element_type(rule, operand, result);
    }
}

fn not_negative(
    report: &mut Report,
    rule: &'static Rule,
    interior: &[i64],
    span: Span,
) -> Result<(), Reported> {
    let Some(axis) = interior.iter().position(|&amount| amount < 0) else { return Ok(()) };
    let message = format!(
        "interior padding cannot be negative, found {} in dimension {axis}",
        interior[axis]
    );
    Err(report.error(rule, span, message).emit())
}

/// One entry each for every dimension of the operand.
struct Amounts<'a> {
    low: &'a [i64],
    high: &'a [i64],
    interior: &'a [i64],
}

impl Amounts<'_> {
    /// The type of the result. A negative size or bound is a fault of the given `kind`.
    fn padded(
        &self,
        report: &mut Report,
        kind: Kind,
        rule: &'static Rule,
        operand: TensorValue,
        span: Span,
    ) -> Result<TensorType, Reported> {
        let mut shape = operand.shape.clone();
        let mut bounds: Shape = shape.iter().map(|_| None).collect();
        for axis in 0..operand.rank() {
            let Some(size) = capacity(&operand, axis).map(i128::from) else { continue };
            let [low, high, interior] =
                [self.low, self.high, self.interior].map(|list| i128::from(list[axis]));
            let exact = low + size + (size - 1).max(0) * interior + high;
            // The official verifier judges by the low 64 bits.
            let wrapped = exact as i64;
            let is_static = shape[axis].is_some();
            if wrapped < 0 {
                let noun = if is_static { "size" } else { "bound" };
                let problem = if exact < 0 { "is negative" } else { "does not fit 64 bits" };
                let message =
                    format!("dimension {axis} would get the {noun} {exact}, which {problem}");
                let fault = report.draft(kind, rule, span, message);
                return Err(fault.label(operand.span, self.describe(operand)).emit());
            }
            if exact != wrapped.into() {
                let fault = report.add(Limit::Elements.at(span));
                return Err(fault.label(operand.span, self.describe(operand)).emit());
            }
            (if is_static { &mut shape } else { &mut bounds })[axis] = Some(wrapped);
        }
        Ok(TensorType::new(shape, operand.element.clone()).with_bounds(&bounds))
    }

    fn describe(&self, operand: TensorValue) -> String {
        let Amounts { low, high, interior } = self;
        format!("{} is padded by low {low:?}, high {high:?}, interior {interior:?}", operand.shape)
    }

    fn typed(&self) -> LayoutOp {
        LayoutOp::Pad(Pad { low: self.low.into(), interior: self.interior.into() })
    }
}
