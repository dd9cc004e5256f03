//! The ops that change the element type.

use scalar::Scalar;
use spec::rule;

use super::ElementwiseOp;
use super::agreement::{Bounds, Port, all_ports, derived_element, one_shape};
use crate::definition::elements::{FLOAT, QUANTIZED, UNQUANTIZED};
use crate::definition::{Definition, Form, NumericClass, Slot, TypeClass, Types, Vhlo};
use crate::verify::{RawOp, Report, Reported, TensorValue, Verdict};
use ir::{Element, Quantized, Shape, TensorType, dims_compatible};

pub(super) const CONVERT: Definition = Definition::new(
    "stablehlo.convert",
    Form::Plain(Types::Shared),
    Vhlo::Versions(1),
    NumericClass::RoundedOnce,
    verify_convert,
)
.operands(&[Slot::one("operand", TypeClass::tensor(UNQUANTIZED))])
.results(&[Slot::one("result", TypeClass::tensor(UNQUANTIZED))]);

pub(super) const UNIFORM_QUANTIZE: Definition = Definition::new(
    "stablehlo.uniform_quantize",
    Form::Plain(Types::Shared),
    Vhlo::Versions(1),
    NumericClass::RoundedOnce,
    verify_quantize,
)
.operands(&[Slot::one("operand", TypeClass::tensor(FLOAT | QUANTIZED))])
.results(&[Slot::one("result", TypeClass::tensor(QUANTIZED))]);

pub(super) const UNIFORM_DEQUANTIZE: Definition = Definition::new(
    "stablehlo.uniform_dequantize",
    Form::Plain(Types::Shared),
    Vhlo::Versions(1),
    NumericClass::RoundedOnce,
    verify_dequantize,
)
.operands(&[Slot::one("operand", TypeClass::tensor(QUANTIZED))])
.results(&[Slot::one("result", TypeClass::tensor(FLOAT))]);

pub(super) const BITCAST_CONVERT: Definition = Definition::new(
    "stablehlo.bitcast_convert",
    Form::Plain(Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_bitcast,
)
.operands(&[Slot::one("operand", TypeClass::ANY_TENSOR)])
.results(&[Slot::one("result", TypeClass::ANY_TENSOR)]);

/// The storage type as MLIR compares it: `u8` is `i8` with a flag, and only `ui8` is a type of its own.
pub(crate) fn storage_as_written(quantized: &Quantized) -> Scalar {
    Scalar::integer(!quantized.spelt_ui, quantized.storage.bits()).unwrap_or(quantized.storage)
}

/// The type of the numbers that the elements stand for.
fn expressed(element: &Element) -> Element {
    element.as_quantized().map_or_else(|| element.clone(), |quantized| quantized.expressed.into())
}

fn verify_convert(op: &RawOp, report: &mut Report) -> Verdict {
    one_shape(rule::convert::C1, &all_ports(op), bounds_left_to_the_run(op), report);
    report.finish(ElementwiseOp::Convert)
}

fn bounds_left_to_the_run(op: &RawOp) -> Bounds {
    if op.at_run_time() { Bounds::OfResult } else { Bounds::Ignored }
}

fn verify_quantize(op: &RawOp, report: &mut Report) -> Verdict {
    let (operand, result) = (Port::operand(op, 0), Port::result(op));
    one_shape(rule::uniform_quantize::C1, &[operand, result], bounds_left_to_the_run(op), report);
    let (expected, found) = (expressed(operand.element), expressed(result.element));
    if expected != found {
        let message =
            format!("expected `result` to have the expressed type `{expected}`, found `{found}`");
        report
            .error(rule::uniform_quantize::C2, result.span, message)
            .label(operand.span, format!("`operand` holds `{expected}` values"))
            .emit();
    }
    report.finish(ElementwiseOp::Convert)
}

fn verify_dequantize(op: &RawOp, report: &mut Report) -> Verdict {
    let (operand, result) = (Port::operand(op, 0), Port::result(op));
    one_shape(rule::uniform_dequantize::C1, &[operand, result], Bounds::OfResult, report);
    derived_element(
        rule::uniform_dequantize::C2,
        operand,
        &expressed(operand.element),
        result,
        report,
    );
    report.finish(ElementwiseOp::Convert)
}

fn verify_bitcast(op: &RawOp, report: &mut Report) -> Verdict {
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    let [from, to] = [operand, result].map(|value| {
        value.element.storage().expect("the op's definition admits only stored types")
    });
    if from.is_complex() != to.is_complex() {
        let (expected, help) = if from.is_complex() {
            ("complex", "`stablehlo.real` and `stablehlo.imag` take complex numbers apart")
        } else {
            ("real", "`stablehlo.complex` makes complex numbers")
        };
        let message =
            format!("expected `result` to have {expected} elements, found `{}`", result.element);
        return Err(report
            .error(rule::bitcast_convert::C2, result.span, message)
            .label(operand.span, format!("`operand` has {expected} elements"))
            .help(help)
            .emit());
    }

    let expected = bitcast_shape(operand, result, (from.bits(), to.bits()), report)?;
    report.infer(0, &expected);
    if !expected.is_compatible_with(&result.shape) {
        // For types of one width, the official verifier compares only the dimensions that both shapes have.
        let passes = from.bits() == to.bits()
            && expected.iter().zip(result.shape.iter()).all(|(&a, &b)| dims_compatible(a, b));
        let message = format!("expected `result` to have shape {expected}, found {}", result.shape);
        let draft = if passes { Report::unrunnable } else { Report::error };
        let origin =
            format!("`operand` has shape {} and {}-bit elements", operand.shape, from.bits());
        draft(report, rule::bitcast_convert::C1, result.span, message)
            .label(operand.span, origin)
            .help(format!(
                "the result type would be `{}`",
                TensorType::new(expected, result.element.clone())
            ))
            .emit();
    }
    report.finish(ElementwiseOp::BitcastConvert)
}

/// The shape of `operand` once its elements of `from` bits are cut or joined into elements of `to` bits.
fn bitcast_shape(
    operand: TensorValue,
    result: TensorValue,
    (from, to): (u32, u32),
    report: &mut Report,
) -> Result<Shape, Reported> {
    let rule = rule::bitcast_convert::C1;
    let mut shape = operand.shape.clone();
    if from == to {
        return Ok(shape);
    }
    let (narrow, wide, pieces) = if from < to { (from, to, operand) } else { (to, from, result) };
    let mut count = Some(i64::from(wide / narrow));
    if !wide.is_multiple_of(narrow) {
        let message = format!("{narrow}-bit elements cannot make up one of {wide} bits");
        // A dynamic count of pieces passes the official verifier, although no count is right.
        if pieces.shape.last() != Some(&None) {
            return Err(report.error(rule, pieces.span, message).emit());
        }
        report.unrunnable(rule, pieces.span, message).emit();
        count = None;
    }
    if from > to {
        shape.push(count);
        return Ok(shape);
    }
    match shape.split_last() {
        Some((&last, outer)) if dims_compatible(last, count) => Ok(outer.iter().copied().collect()),
        _ => {
            let ratio = wide / narrow;
            let message = format!(
                "expected `operand` to have a last dimension of size {ratio}, found shape {shape}"
            );
            Err(report
                .error(rule, operand.span, message)
                .label(result.span, format!("each of these is made of {ratio} {from}-bit elements"))
                .emit())
        }
    }
}
