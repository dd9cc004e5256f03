//! `reshape` and `dynamic_reshape`.

use spec::{Rule, rule};

use super::LayoutOp;
use super::quantization::{quantization_dimensions, quantized_alike, same_parameters};
use super::shape_operand::{OutputShape, STATIC_VECTOR};
use super::shared::{ANY_OPERAND, ANY_RESULT, element_fault, static_or_bounded};
use crate::definition::{Definition, Form, NumericClass, Slot, Types, Vhlo};
use crate::verify::{RawOp, Report, Reported, TensorValue, Verdict, elements_compatible};
use ir::diagnostic::Kind;
use ir::limits::Limit;
use ir::{Dim, Shape, Span, TensorType, dims_compatible};

pub(super) const RESHAPE: Definition = Definition::new(
    "stablehlo.reshape",
    Form::Plain(Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_reshape,
)
.operands(&[ANY_OPERAND])
.results(&[ANY_RESULT]);

pub(super) const DYNAMIC_RESHAPE: Definition = Definition::new(
    "stablehlo.dynamic_reshape",
    Form::Plain(Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_dynamic_reshape,
)
.operands(&[ANY_OPERAND, Slot::one("output_shape", STATIC_VECTOR)])
.results(&[ANY_RESULT])
.reads_operand_values();

fn verify_reshape(op: &RawOp, report: &mut Report) -> Verdict {
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    let is_static = operand.shape.is_static() && result.shape.is_static() && !op.at_run_time();
    let quantization_fault = if is_static { Kind::Invalid } else { Kind::Warning };
    if report.compatible_element_type(rule::reshape::C1, operand, result) {
        same_parameters(report, quantization_fault, rule::reshape::C1, operand, result);
    }

    let mut shape = result.shape.clone();
    if let Some(axis) = static_or_bounded(op, report, rule::reshape::static_result)?
        && op.at_run_time()
    {
        shape[axis] = Some(1);
        let counts = operand.shape.element_count().zip(shape.element_count());
        shape[axis] = counts.and_then(|(all, rest)| all.checked_div(rest)).or(Some(0));
    }
    same_count(report, rule::reshape::C2, operand, &shape, result.span)?;
    if op.at_run_time() {
        let expected = TensorType::new(shape, result.element.clone());
        if let Some(error) = report.result_type(rule::reshape::C2, 0, result, &expected) {
            error.emit();
        }
    }
    scales_stay(report, quantization_fault, rule::reshape::C3, operand, result);
    report.finish(LayoutOp::Reshape)
}

fn verify_dynamic_reshape(op: &RawOp, report: &mut Report) -> Verdict {
    use rule::dynamic_reshape::{C1, C2, C3};
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    if !elements_compatible(&operand.element, &result.element) {
        let is_quantized = operand.element.as_quantized().or(result.element.as_quantized());
        let is_per_tensor = quantized_alike(operand, result).is_some_and(|(q, _)| !q.is_per_axis());
        let is_checked = is_quantized.is_none() || is_per_tensor;
        let kind = if is_checked { Kind::Invalid } else { Kind::Unrunnable };
        element_fault(report, kind, C1, operand, result);
    }
    if report.checkpoint().is_ok() {
        same_parameters(report, Kind::Invalid, C1, operand, result);
    }

    same_count(report, C2, operand, &result.shape, result.span)?;
    let output_shape = OutputShape {
        operand: 1,
        length: rule::dynamic_reshape::C4,
        always_checks_length: true,
        values: rule::dynamic_reshape::output_shape,
    };
    if let Some(shape) = output_shape.verify(op, report)? {
        same_count(report, C2, operand, &shape, op.operands()[1].span)?;
    }
    scales_stay(report, Kind::Invalid, C3, operand, result);
    report.finish(LayoutOp::Reshape)
}

/// The product of static sizes as the official verifier has it, wrapped to 64 bits.
fn wrapped_count(sizes: &[Dim]) -> Option<i64> {
    sizes.iter().try_fold(1_i64, |count, size| Some(count.wrapping_mul((*size)?)))
}

fn same_count(
    report: &mut Report,
    rule: &'static Rule,
    operand: TensorValue,
    shape: &Shape,
    span: Span,
) -> Result<(), Reported> {
    match wrapped_count(&operand.shape).zip(wrapped_count(shape)) {
        Some((from, to)) if from != to => {}
        Some(_) if operand.shape.element_count().and(shape.element_count()).is_none() => {
            return Err(report.add(Limit::Elements.at(span)).emit());
        }
        _ => return Ok(()),
    }
    let [from, to] = [&operand.shape, shape].map(|shape| {
        shape.element_count().map_or("2^63 or more".to_owned(), |count| count.to_string())
    });
    let message = format!("expected a shape with {from} elements, found {shape}, which has {to}");
    let origin = format!("this has shape {}", operand.shape);
    Err(report.error(rule, span, message).label(operand.span, origin).emit())
}

/// Under per-axis quantization, each element must stay with its scale.
fn scales_stay(
    report: &mut Report,
    kind: Kind,
    rule: &'static Rule,
    operand: TensorValue,
    result: TensorValue,
) {
    let Some((from, to)) = quantization_dimensions(operand, result) else { return };
    let is_static = operand.shape.is_static() && result.shape.is_static();
    let (what, expected, found) = if !dims_compatible(operand.shape[from], result.shape[to]) {
        ("the size of", operand.shape[from], result.shape[to])
    } else if is_static {
        let before = |tensor: TensorValue, axis| wrapped_count(&tensor.shape[..axis]);
        ("the product of the sizes before", before(operand, from), before(result, to))
    } else {
        return;
    };
    if let Some((expected, found)) = expected.zip(found).filter(|(a, b)| a != b) {
        let message =
            format!("expected {what} the quantization dimension to be {expected}, found {found}");
        report
            .draft(kind, rule, result.span, message)
            .label(operand.span, format!("this is quantized along dimension {from}"))
            .emit();
    }
}
