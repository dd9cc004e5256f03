//! The casts of MLIR's `quant` dialect.

use std::mem::discriminant;

use spec::rule;

use super::ElementwiseOp;
use super::agreement::{Port, derived_element};
use super::casts::storage_as_written;
use crate::definition::{Definition, Form, NumericClass, Slot, TypeClass, Vhlo, axis_flaw};
use crate::verify::{RawOp, Report, Reported, Verdict};
use ir::diagnostic::Finding;
use ir::{Element, Quantized, Type};

const FLOATS: TypeClass = TypeClass::custom("a float, or a tensor of floats", |ty| {
    element(ty).and_then(Element::as_scalar).is_some_and(|scalar| scalar.is_float())
});
const QUANTIZED: TypeClass = TypeClass::custom("a quantized value, or a tensor of them", |ty| {
    element(ty).is_some_and(is_quantized)
});
const EITHER: TypeClass =
    TypeClass::custom("a quantized value or a signless integer, or a tensor of them", |ty| {
        element(ty).is_some_and(|element| match element {
            Element::Scalar(scalar) => scalar.is_signed() || scalar.is_boolean(),
            Element::Other(name) if name.starts_with('i') => true,
            other => is_quantized(other),
        })
    });

macro_rules! cast {
    ($name:literal, $input:expr, $result:expr, $class:ident, $verify:expr) => {
        Definition::new($name, Form::CAST, Vhlo::Absent, NumericClass::$class, $verify)
            .operands(&[Slot::one("input", $input).rule(rule::quant::types)])
            .results(&[Slot::one("result", $result).rule(rule::quant::types)])
    };
}

pub(super) const QCAST: Definition =
    cast!("quant.qcast", FLOATS, QUANTIZED, RoundedOnce, verify_value_cast);
pub(super) const DCAST: Definition =
    cast!("quant.dcast", QUANTIZED, FLOATS, RoundedOnce, verify_value_cast);
pub(super) const SCAST: Definition =
    cast!("quant.scast", EITHER, EITHER, Exact, verify_storage_cast);

fn element(ty: &Type) -> Option<&Element> {
    ty.element().filter(|_| !matches!(ty, Type::Buffer(_)))
}

fn is_quantized(element: &Element) -> bool {
    matches!(element, Element::Quantized(_))
        || matches!(element, Element::Other(name) if name.starts_with("!quant."))
}

fn verify_value_cast(op: &RawOp, report: &mut Report) -> Verdict {
    let (port, quantized, floats) = verify_cast(op, report)?;
    derived_element(rule::quant::expressed_type, port, &quantized.expressed.into(), floats, report);
    report.finish(ElementwiseOp::Convert)
}

fn verify_storage_cast(op: &RawOp, report: &mut Report) -> Verdict {
    let (port, quantized, integers) = verify_cast(op, report)?;
    derived_element(
        rule::quant::storage_type,
        port,
        &storage_as_written(quantized).into(),
        integers,
        report,
    );
    report.finish(ElementwiseOp::BitcastConvert)
}

/// Checks what all casts share. Gives the quantized side, its element type, and the other side.
fn verify_cast<'a>(
    op: &RawOp<'a>,
    report: &mut Report,
) -> Result<(Port<'a>, &'a Quantized, Port<'a>), Reported> {
    let (input, result) = (Port::operand(op, 0), Port::result(op));
    let shape = |port: Port<'a>| (discriminant(port.ty), port.ranked().map(|tensor| &tensor.shape));
    if let Some(input) = input.ranked() {
        report.infer(0, &input.shape);
    }
    if !op.at_run_time() && shape(input) != shape(result) {
        let message = format!(
            "expected `result` to have exactly the shape of `{}`, found `{}`",
            input.ty, result.ty
        );
        report
            .error(rule::quant::same_shape, result.span, message)
            .label(input.span, "the type of `input`")
            .emit();
    }

    let (port, other) = match (is_quantized(input.element), is_quantized(result.element)) {
        (true, false) => (input, result),
        (false, true) => (result, input),
        (both, _) => {
            let found = if both { "both are" } else { "neither is" };
            let message =
                format!("expected one of `input` and `result` to be quantized, but {found}");
            return Err(report.error(rule::quant::types, result.span, message).emit());
        }
    };
    let Some(quantized) = port.element.as_quantized() else {
        let message = format!(
            "`{}` is not a quantized type of StableHLO, so this cast is not checked",
            port.element
        );
        return Err(report
            .add(Finding::cannot_judge(rule::run::unsupported, message).at(port.span))
            .emit());
    };
    let flaw = match port.ty {
        Type::Tensor(tensor) => axis_flaw(quantized, &tensor.shape),
        Type::Element(_) if quantized.is_per_axis() => {
            Some("a scalar cannot be quantized per axis".to_owned())
        }
        _ => None,
    };
    if let Some(flaw) = flaw {
        report.error(rule::quant::per_axis, port.span, flaw).emit();
    }
    Ok((port, quantized, other))
}
