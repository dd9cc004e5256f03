//! What becomes of scales and zero points when elements move.

use spec::Rule;

use super::shared::element_fault;
use crate::verify::{Report, TensorValue};
use ir::Quantized;
use ir::diagnostic::Kind;

/// Both quantized types, if the two have the same granularity.
pub(super) fn quantized_alike<'a>(
    operand: TensorValue<'a>,
    result: TensorValue<'a>,
) -> Option<(&'a Quantized, &'a Quantized)> {
    let (from, to) = (operand.ty.element.as_quantized()?, result.ty.element.as_quantized()?);
    (from.is_per_axis() == to.is_per_axis()).then_some((from, to))
}

/// The two quantization dimensions, if both types are quantized per axis.
pub(super) fn quantization_dimensions(
    operand: TensorValue,
    result: TensorValue,
) -> Option<(usize, usize)> {
    let (from, to) = quantized_alike(operand, result)?;
    Some((from.dimension? as usize, to.dimension? as usize))
}

/// Reports a `kind` of fault unless `result` has the scales and zero points of `operand`.
pub(super) fn same_parameters(
    report: &mut Report,
    kind: Kind,
    rule: &'static Rule,
    operand: TensorValue,
    result: TensorValue,
) {
    let Some((from, to)) = quantized_alike(operand, result) else { return };
    // The official verifier compares only as many as both types have.
    let shared = from.scales.len().min(to.scales.len());
    if from.scales[..shared] != to.scales[..shared]
        || from.zero_points[..shared] != to.zero_points[..shared]
    {
        element_fault(report, kind, rule, operand, result);
    } else if from.scales.len() != to.scales.len() && !operand.shape.is_static() {
        element_fault(report, Kind::Warning, rule, operand, result);
    }
}

/// Reports unless the quantization dimension of `result` is `expected`.
pub(super) fn expect_quantization_dimension(
    report: &mut Report,
    rule: &'static Rule,
    (operand, from): (TensorValue, usize),
    (result, found): (TensorValue, usize),
    expected: usize,
) -> bool {
    if found != expected {
        let message = format!("expected quantization dimension {expected}, found {found}");
        let origin = format!("this is quantized along dimension {from}, which becomes {expected}");
        report.error(rule, result.span, message).label(operand.span, origin).emit();
    }
    found == expected
}
