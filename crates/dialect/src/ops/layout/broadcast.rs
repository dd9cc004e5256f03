//! `broadcast`, `broadcast_in_dim` and `dynamic_broadcast_in_dim`.

use spec::{Rule, rule};

use super::LayoutOp;
use super::quantization::{
    expect_quantization_dimension, quantization_dimensions, same_parameters,
};
use super::shape_operand::{OutputShape, STATIC_VECTOR};
use super::shared::{
    ANY_OPERAND, ANY_RESULT, OPERAND, declared_operand, dimensions_of, element_fault,
    expect_result, per_dimension, static_or_bounded,
};
use crate::definition::{AttributeKind, Definition, Field, Form, NumericClass, Slot, Types, Vhlo};
use crate::verify::{RawOp, Report, Reported, TensorValue, Verdict, elements_compatible};
use ir::diagnostic::Kind;
use ir::{Shape, Span, TensorType, dims_compatible};

#[derive(Clone, Debug)]
pub struct Broadcast {
    /// For each dimension of the operand, the dimension of the result that it lies along.
    pub dimensions: Vec<usize>,
}

const SIZES: Field = Field::required("broadcast_sizes", AttributeKind::I64_ARRAY);
const DIMENSIONS: Field = Field::required("broadcast_dimensions", AttributeKind::I64_ARRAY);
const EXPANDING: Field = Field::optional("known_expanding_dimensions", AttributeKind::I64_ARRAY);
const NONEXPANDING: Field =
    Field::optional("known_nonexpanding_dimensions", AttributeKind::I64_ARRAY);

pub(super) const BROADCAST: Definition = Definition::new(
    "stablehlo.broadcast",
    Form::Keywords(&[("sizes", SIZES)], Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_broadcast,
)
.operands(&[OPERAND])
.results(&[ANY_RESULT])
.attributes(&[SIZES]);

pub(super) const BROADCAST_IN_DIM: Definition = Definition::new(
    "stablehlo.broadcast_in_dim",
    Form::Keywords(&[("dims", DIMENSIONS)], Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_broadcast_in_dim,
)
.operands(&[ANY_OPERAND])
.results(&[ANY_RESULT])
.attributes(&[DIMENSIONS]);

pub(super) const DYNAMIC_BROADCAST_IN_DIM: Definition = Definition::new(
    "stablehlo.dynamic_broadcast_in_dim",
    Form::Keywords(&[("dims", DIMENSIONS)], Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_dynamic_broadcast_in_dim,
)
.operands(&[ANY_OPERAND, Slot::one("output_dimensions", STATIC_VECTOR)])
.results(&[ANY_RESULT])
.attributes(&[DIMENSIONS, EXPANDING, NONEXPANDING])
.reads_operand_values();

fn verify_broadcast(op: &RawOp, report: &mut Report) -> Verdict {
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    let sizes = op.integers(SIZES.name);
    report.same_element_type(rule::broadcast::element_type, operand, result);
    if let Some(size) = sizes.values.iter().find(|&&size| size < 0) {
        let message = format!("a size cannot be negative, found {size}");
        return Err(report.error(rule::broadcast::sizes, sizes.span, message).emit());
    }
    let shape: Shape =
        sizes.values.iter().copied().map(Some).chain(operand.shape.iter().copied()).collect();
    let dimensions = (sizes.values.len()..shape.rank()).collect();
    let expected = TensorType::new(shape, operand.element.clone());
    let origin = (sizes.span, || format!("these sizes go in front of {}", operand.shape));
    expect_result(op, report, rule::broadcast::result_shape, &expected, origin);
    report.finish(LayoutOp::Broadcast(Broadcast { dimensions }))
}

fn verify_broadcast_in_dim(op: &RawOp, report: &mut Report) -> Verdict {
    use rule::broadcast_in_dim::{C1, C5};
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    if report.compatible_element_type(C1, operand, result) && !is_per_axis(result) {
        same_parameters(report, Kind::Invalid, C1, operand, result);
    }
    let bounded = static_or_bounded(op, report, rule::broadcast_in_dim::static_result);
    let rules = (rule::broadcast_in_dim::C3, rule::broadcast_in_dim::C4);
    let dimensions = mapped_dimensions(op, report, rule::broadcast_in_dim::C2, rules)?;

    let mut shape = result.shape.clone();
    if let Some(axis) = bounded? {
        let source = dimensions.iter().position(|&target| target == axis);
        match source.map(|source| (source, declared_operand(op, 0).shape[source])) {
            Some((source, None)) => shape[axis] = operand.shape[source],
            None | Some((_, Some(1))) => shape[axis] = result.bound(axis),
            Some((source, Some(size))) => {
                let message = format!("expected size {size} in dimension {axis}, found `?`");
                let origin = format!("dimension {source} of this has the static size {size}");
                report.error(C5, result.span, message).label(operand.span, origin).emit();
            }
        }
    }
    if stretches_to(report, C5, operand, &dimensions, &shape, result.span).is_ok() {
        let expected = TensorType::new(shape, result.element.clone());
        let origin = (operand.span, || format!("this has shape {}", operand.shape));
        expect_result(op, report, C5, &expected, origin);
    }
    scales_follow(report, rule::broadcast_in_dim::C6, operand, result, &dimensions);
    report.finish(LayoutOp::Broadcast(Broadcast { dimensions }))
}

fn verify_dynamic_broadcast_in_dim(op: &RawOp, report: &mut Report) -> Verdict {
    use rule::dynamic_broadcast_in_dim::{C1, C2, C3, C4, C5, C6, C7};
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    if !elements_compatible(&operand.element, &result.element) {
        let is_quantized = operand.element.as_quantized().or(result.element.as_quantized());
        let is_checked = is_quantized.is_none() || is_per_axis(result) && !is_per_axis(operand);
        let kind = if is_checked { Kind::Invalid } else { Kind::Unrunnable };
        element_fault(report, kind, C1, operand, result);
    } else if !is_per_axis(result) {
        same_parameters(report, Kind::Warning, C1, operand, result);
    }
    verify_hints(op, report);
    let dimensions = mapped_dimensions(op, report, C2, (C3, C4))?;
    scales_follow(report, C6, operand, result, &dimensions);
    stretches_to(report, C5, operand, &dimensions, &result.shape, result.span)?;

    let output_shape = OutputShape {
        operand: 1,
        length: C7,
        always_checks_length: false,
        values: rule::dynamic_broadcast_in_dim::output_shape,
    };
    if let Some(shape) = output_shape.verify(op, report)?
        && operand.shape.is_static()
    {
        stretches_to(report, C5, operand, &dimensions, &shape, op.operands()[1].span)?;
    }
    report.finish(LayoutOp::Broadcast(Broadcast { dimensions }))
}

fn verify_hints(op: &RawOp, report: &mut Report) {
    use rule::dynamic_broadcast_in_dim::{C8, C9, C10};
    let [expanding, nonexpanding] = [(EXPANDING, C9), (NONEXPANDING, C10)].map(|(field, rule)| {
        let list = op.integers(field.name);
        (
            dimensions_of(report, (rule, C8), list, op.tensor_operand(0)).unwrap_or_default(),
            list.span,
        )
    });
    if let Some(axis) = nonexpanding.0.iter().find(|axis| expanding.0.contains(axis)) {
        let message = format!("dimension {axis} is said both to expand and not to");
        report.error(C8, nonexpanding.1, message).label(expanding.1, "it is named here too").emit();
    }
}

fn is_per_axis(tensor: TensorValue) -> bool {
    tensor.element.as_quantized().is_some_and(|quantized| quantized.is_per_axis())
}

fn mapped_dimensions(
    op: &RawOp,
    report: &mut Report,
    count: &'static Rule,
    in_range_and_distinct: (&'static Rule, &'static Rule),
) -> Result<Vec<usize>, Reported> {
    let [list] = per_dimension(op, report, count, [DIMENSIONS], op.tensor_operand(0))?;
    dimensions_of(report, in_range_and_distinct, list, op.tensor_result(0))
}

/// Fails unless each size of `operand` is 1, or can be the size of `shape` that it is mapped to.
fn stretches_to(
    report: &mut Report,
    rule: &'static Rule,
    operand: TensorValue,
    dimensions: &[usize],
    shape: &Shape,
    span: Span,
) -> Result<(), Reported> {
    let mut expected = shape.clone();
    for (&size, &target) in operand.shape.iter().zip(dimensions) {
        if size != Some(1) && !dims_compatible(size, shape[target]) {
            expected[target] = size;
        }
    }
    if expected == *shape {
        return Ok(());
    }
    let origin = format!("the sizes {} lie along dimensions {dimensions:?}", operand.shape);
    Err(report
        .error(rule, span, format!("expected a result of shape {expected}, found {shape}"))
        .label(operand.span, origin)
        .help("only a dimension of size 1 can be stretched")
        .emit())
}

fn scales_follow(
    report: &mut Report,
    rule: &'static Rule,
    operand: TensorValue,
    result: TensorValue,
    dimensions: &[usize],
) {
    let Some((from, to)) = quantization_dimensions(operand, result) else { return };
    if !expect_quantization_dimension(report, rule, (operand, from), (result, to), dimensions[from])
        || operand.shape[from] != Some(1)
    {
        return;
    }
    if let Some((one, many)) = operand.element.as_quantized().zip(result.element.as_quantized())
        && (many.scales.iter().any(|scale| *scale != one.scales[0])
            || many.zero_points.iter().any(|point| *point != one.zero_points[0]))
    {
        let message = format!(
            "expected every scale to be {} and every zero point {}",
            one.scales[0], one.zero_points[0]
        );
        let origin = "the one scale and zero point of this are repeated";
        report.error(rule, result.span, message).label(operand.span, origin).emit();
    }
}
