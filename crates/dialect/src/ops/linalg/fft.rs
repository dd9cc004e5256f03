use spec::rule;

use super::LinalgOp;
use crate::definition::elements::{COMPLEX, FLOAT};
use crate::definition::{
    AttributeKind, Definition, Enumeration, Field, Form, NumericClass, Slot, TypeClass, Types, Vhlo,
};
use crate::verify::{Integers, RawOp, Report, Reported, TensorValue, Verdict};
use ir::{Dim, Element, Shape, TensorType, dims_compatible};

#[derive(Clone, Copy, Debug)]
pub struct Fft {
    pub fft_type: FftType,
    /// How many of the last dimensions are transformed. The types give their lengths.
    pub rank: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FftType {
    Fft,
    Ifft,
    Rfft,
    Irfft,
}

const FFT_TYPES: Enumeration = Enumeration {
    name: "stablehlo.fft_type",
    code: Some(6),
    vhlo_code: Some(7),
    first: 0,
    cases: &["FFT", "IFFT", "RFFT", "IRFFT"],
};

const TYPE: Field = Field::required("fft_type", AttributeKind::Enum(&FFT_TYPES));
const LENGTH: Field = Field::required("fft_length", AttributeKind::I64_ARRAY);

pub(super) const DEFINITION: Definition = Definition::new(
    "stablehlo.fft",
    Form::Keywords(&[("type", TYPE), ("length", LENGTH)], Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Sum,
    verify,
)
.operands(&[Slot::one("operand", TypeClass::tensor(FLOAT | COMPLEX))])
.results(&[Slot::one("result", TypeClass::tensor(FLOAT | COMPLEX))])
.attributes(&[TYPE, LENGTH]);

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    let fft_type = match op.attribute(TYPE.name).text() {
        Some("FFT") => FftType::Fft,
        Some("IFFT") => FftType::Ifft,
        Some("RFFT") => FftType::Rfft,
        _ => FftType::Irfft,
    };
    let types = verify_element_types(op, report, fft_type);

    let lengths = op.integers(LENGTH.name);
    let rank = lengths.values.len();
    if !(1..=3).contains(&rank) {
        let message = format!("expected 1, 2 or 3 lengths, found {rank}");
        return Err(report.error(rule::fft::C3, lengths.span, message).emit());
    }
    if rank > operand.rank() {
        let message =
            format!("expected no more lengths than `operand` has dimensions, found {rank}");
        let origin = format!("this has rank {}", operand.rank());
        return Err(report
            .error(rule::fft::C1, lengths.span, message)
            .label(operand.span, origin)
            .emit());
    }
    // An operand of the wrong kind suggests that `fft_type` is what is wrong, and the shape follows from that.
    types?;

    let mut expected = TensorType { element: result.element.clone(), ..operand.ty.clone() };
    let is_real = matches!(fft_type, FftType::Rfft | FftType::Irfft);
    if is_real {
        let last = operand.rank() - 1;
        expected.shape[last] = last_result_size(report, fft_type, operand, lengths)?;
        let bounds: Shape =
            (0..=last).map(|axis| operand.bound(axis).filter(|_| axis < last)).collect();
        expected = expected.with_bounds(&bounds);
    }
    if let Some(error) = report.result_type(rule::fft::C5, 0, result, &expected) {
        let origin = match fft_type {
            FftType::Rfft => {
                "the result has the shape of this, with the last size n cut to n / 2 + 1"
            }
            FftType::Irfft => {
                "the result has the shape of this, with the last of `fft_length` as its last size"
            }
            FftType::Fft | FftType::Ifft => "the result has the shape of this",
        };
        error.label(operand.span, origin).emit();
    }
    report.checkpoint()?;
    if let Some(negative) = lengths.values.iter().find(|&&length| is_real && length < 0) {
        let message = format!("expected each length to be at least 0, found {negative}");
        report.unrunnable(rule::fft::C4, lengths.span, message).emit();
    }
    report.finish(LinalgOp::Fft(Fft { fft_type, rank }))
}

/// Fails only if the operand's type is wrong.
fn verify_element_types(
    op: &RawOp,
    report: &mut Report,
    fft_type: FftType,
) -> Result<(), Reported> {
    let (operand, result, attribute) =
        (op.tensor_operand(0), op.tensor_result(0), op.attribute(TYPE.name));
    let name = attribute.text().unwrap_or_default();
    let expected = operand.element.as_scalar().and_then(|scalar| match fft_type {
        FftType::Rfft => scalar.complex(),
        FftType::Irfft => scalar.is_complex().then_some(scalar.part()),
        FftType::Fft | FftType::Ifft => scalar.is_complex().then_some(scalar),
    });
    let Some(expected) = expected.map(Element::from) else {
        let wanted =
            if fft_type == FftType::Rfft { "`f16`, `bf16`, `f32` or `f64`" } else { "complex" };
        let message = format!("expected {wanted} elements, found `{}`", operand.element);
        let origin = format!("this is what `{name}` takes");
        return Err(report
            .error(rule::fft::C2, operand.span, message)
            .label(attribute.span, origin)
            .emit());
    };
    if result.element != expected {
        let message = format!("expected elements of type `{expected}`, found `{}`", result.element);
        let origin = format!("`{name}` turns `{}` into `{expected}`", operand.element);
        report.error(rule::fft::C2, result.span, message).label(operand.span, origin).emit();
    }
    Ok(())
}

/// For a transform from or to real numbers.
fn last_result_size(
    report: &mut Report,
    fft_type: FftType,
    operand: TensorValue,
    lengths: Integers,
) -> Result<Dim, Reported> {
    let first = operand.rank() - lengths.values.len();
    let (&length, leading) = lengths.values.split_last().unwrap_or((&0, &[]));
    let mut expect = |rule, axis: usize, size: i64, origin: &str| {
        if dims_compatible(operand.shape[axis], Some(size)) {
            return Ok(());
        }
        let message =
            format!("expected size {size} in dimension {axis}, found shape {}", operand.shape);
        Err(report.error(rule, operand.span, message).label(lengths.span, origin).emit())
    };
    let origin = "these are the last sizes of the real tensor";
    for (axis, &length) in (first..).zip(leading) {
        expect(rule::fft::C4, axis, length, origin)?;
    }
    let last = operand.rank() - 1;
    if fft_type == FftType::Rfft {
        expect(rule::fft::C4, last, length, origin)?;
        return Ok(if length == 0 { operand.shape[last] } else { Some(length / 2 + 1) });
    }
    if (length, operand.shape[last]) != (0, Some(0)) {
        expect(
            rule::fft::C5,
            last,
            length / 2 + 1,
            "a real line of length n comes from n / 2 + 1 complex numbers",
        )?;
    }
    Ok(Some(length))
}
