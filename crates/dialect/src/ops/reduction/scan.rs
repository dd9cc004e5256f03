use scalar::Scalar;
use spec::rule;

use super::ReductionOp;
use super::reducer::{ranked, verify_arity};
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, Syntax, TypeClass, Vhlo,
};
use crate::verify::{
    RawOp, RawRegion, Report, Reported, TensorValue, Typed, Verdict, distinct_axes,
    types_compatible,
};
use ir::diagnostic::counted;
use ir::limits::MAX_RANK;
use ir::{Dim, Shape, TensorType, Type};

#[derive(Clone, Debug)]
pub struct Scan {
    /// The operands after these are the initial carries.
    pub input_count: usize,
    pub dimension: usize,
    /// Known at run time, unless there is neither an input nor a `scan_dim_size`.
    pub length: Option<usize>,
    pub is_reverse: bool,
}

const SEGMENTS: AttributeKind = AttributeKind::IntegerArray(Scalar::I32);
const OPERAND_SEGMENTS: Field =
    Field::required("operandSegmentSizes", SEGMENTS).rule(rule::scan::inputs);
const RESULT_SEGMENTS: Field =
    Field::required("resultSegmentSizes", SEGMENTS).rule(rule::scan::inputs);
const DIMENSION: Field = Field::required("dimension", AttributeKind::I64).rule(rule::scan::inputs);
const LENGTH: Field = Field::optional("scan_dim_size", AttributeKind::I64).rule(rule::scan::inputs);
const IS_REVERSE: Field =
    Field::optional("is_reverse", AttributeKind::Bool).rule(rule::scan::inputs);
const IS_ASSOCIATIVE: Field =
    Field::optional("is_associative", AttributeKind::Bool).rule(rule::scan::inputs);

pub(super) const DEFINITION: Definition = Definition::new(
    "chlo.scan",
    Form::Own(Syntax::scan_form, "(%inputs) inits(%inits) dimension = 0 {...} : (types) -> types"),
    Vhlo::Absent,
    NumericClass::Exact,
    verify,
)
.operands(&[Slot::many("inputs", TypeClass::ANY_TENSOR).rule(rule::scan::inputs)])
.results(&[Slot::many("results", TypeClass::ANY_TENSOR.or_unranked())])
.attributes(&[OPERAND_SEGMENTS, RESULT_SEGMENTS, DIMENSION, LENGTH, IS_REVERSE, IS_ASSOCIATIVE])
.regions(&["body"])
.isolated();

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let (operands, body) = (op.tensor_operands(), op.region(0));
    let input_count = first_segment(op, report, OPERAND_SEGMENTS, operands.len())?;
    if input_count + first_segment(op, report, RESULT_SEGMENTS, op.results().len())? == 0 {
        let message = "expected at least one input or output, found only carries";
        return Err(report.error(rule::scan::inputs, op.span(), message).emit());
    }
    let (inputs, inits) = operands.split_at(input_count);
    let dimension = verify_dimension(op, report, inputs.iter().map(|input| input.rank()))?;
    let length = verify_length(op, report, inputs, dimension)?;

    let parameters = (operands.len(), "a slice of each input, then each carry");
    verify_arity(report, rule::scan::body, &body, parameters, op.results().len())?;
    for (index, (operand, &parameter)) in operands.iter().zip(&body.arguments).enumerate() {
        let mut expected = operand.ty.clone();
        if index < input_count {
            let kept: Vec<usize> = (0..operand.rank()).filter(|&axis| axis != dimension).collect();
            // The official verifier leaves the bounds where they are, though a dimension is gone.
            expected.shape = operand.shape.select(&kept);
        }
        let model = Typed { ty: &expected.into(), span: operand.span };
        report.compatible_type(rule::scan::body, model, parameter, "the parameter comes from this");
    }
    let length = verify_results(op, report, &body, inits, dimension, length)?;
    let is_reverse = op.attribute(IS_REVERSE.name).is_set();
    let length = length.map(|length| length as usize);
    report.finish(ReductionOp::Scan(Scan { input_count, dimension, length, is_reverse }))
}

/// The first of two lengths that add up to `total`.
fn first_segment(
    op: &RawOp,
    report: &mut Report,
    field: Field,
    total: usize,
) -> Result<usize, Reported> {
    let sizes = op.integers(field.name);
    match *sizes.values {
        [first, second] if first >= 0 && second >= 0 && first + second == total as i64 => {
            Ok(first as usize)
        }
        _ => {
            let message =
                format!("expected `{}` to be two counts that add up to {total}", field.name);
            Err(report.error(rule::scan::inputs, sizes.span, message).emit())
        }
    }
}

fn verify_dimension(
    op: &RawOp,
    report: &mut Report,
    ranks: impl Iterator<Item = usize>,
) -> Result<usize, Reported> {
    let attribute = op.attribute(DIMENSION.name);
    let rank = ranks.min().unwrap_or(MAX_RANK);
    let axes = distinct_axes(&[attribute.integer().unwrap_or(0)], rank);
    let report =
        |flaw| report.error(rule::scan::dimension, attribute.span, format!("{flaw}")).emit();
    axes.map(|axes| axes[0]).map_err(report)
}

fn verify_length(
    op: &RawOp,
    report: &mut Report,
    inputs: &[TensorValue],
    dimension: usize,
) -> Result<Dim, Reported> {
    let attribute = op.attribute(LENGTH.name);
    let given = attribute.integer().map(|length| (length, attribute.span));
    let of_inputs = inputs.iter().filter_map(|input| Some((input.shape[dimension]?, input.span)));
    let mut lengths = given.into_iter().chain(of_inputs);
    let Some((length, origin)) = lengths.next() else { return Ok(None) };
    if length < 0 {
        let message = format!("expected `{}` to be at least 0, found {length}", LENGTH.name);
        return Err(report.error(rule::scan::length, origin, message).emit());
    }
    if let Some((found, span)) = lengths.find(|&(found, _)| found != length) {
        let message = format!("expected size {length} in dimension {dimension}, found {found}");
        let steps = format!("this makes the scan take {}", counted(length as usize, "step"));
        return Err(report.error(rule::scan::length, span, message).label(origin, steps).emit());
    }
    Ok(Some(length))
}

/// Gives the number of steps, which the outputs' types may be the only ones to know.
fn verify_results(
    op: &RawOp,
    report: &mut Report,
    body: &RawRegion,
    inits: &[TensorValue],
    dimension: usize,
    length: Dim,
) -> Result<Dim, Reported> {
    let Some(output_count) = body.results.len().checked_sub(inits.len()) else {
        let message = format!("expected the region to return at least its {} carries", inits.len());
        return Err(report.error(rule::scan::body, body.terminator_span, message).emit());
    };
    let mut steps = length;
    for (index, (&returned, &result)) in body.results.iter().zip(op.results()).enumerate() {
        let returned = ranked(report, rule::scan::body, returned)?;
        let mut sizes = returned.shape.to_vec();
        if index < output_count {
            verify_dimension(op, report, [returned.rank() + 1].into_iter())?;
            sizes.insert(dimension, length);
            report.infer(index, &sizes.iter().copied().collect());
            steps = steps.or(result.as_tensor().and_then(|result| *result.shape.get(dimension)?));
        } else if let init = inits[index - output_count]
            && !types_compatible(&init.ty.clone().into(), &returned.ty.clone().into())
        {
            let message =
                format!("expected a carry of type `{}`, found `{}`", init.ty, returned.ty);
            report
                .unrunnable(rule::scan::body, returned.span, message)
                .label(init.span, "it starts as this")
                .emit();
        }
        let expected = TensorType::new(Shape::from_iter(sizes), returned.element.clone());
        let shape_fits = result
            .as_tensor()
            .is_none_or(|result| result.shape.is_compatible_with(&expected.shape));
        let expected = Type::from(expected);
        let model = Typed { ty: &expected, span: returned.span };
        let message = format!("expected `{expected}`, found `{}`", result.ty);
        let origin = "the region returns this";
        if !shape_fits {
            report.type_mismatch(rule::scan::results, model, result, origin).emit();
        } else if !types_compatible(&expected, result.ty) {
            report
                .unrunnable(rule::scan::results, result.span, message)
                .label(model.span, origin)
                .emit();
        }
    }
    Ok(steps)
}
