use spec::rule;

use super::LayoutOp;
use super::shared::{RESULT, capacity, dimension_of, expect_result};
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, TypeClass, Types, Vhlo,
};
use crate::verify::{RawOp, Report, Reported, TensorValue, Verdict};
use ir::diagnostic::Kind;
use ir::{Dim, Shape, TensorType, dims_compatible};

#[derive(Clone, Debug)]
pub struct Concatenate {
    pub dimension: usize,
}

const DIMENSION: Field = Field::required("dimension", AttributeKind::I64);

pub(super) const DEFINITION: Definition = Definition::new(
    "stablehlo.concatenate",
    Form::Keywords(&[("dim", DIMENSION)], Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify,
)
.operands(&[Slot::many("inputs", TypeClass::TENSOR)])
.results(&[RESULT])
.attributes(&[DIMENSION]);

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let (inputs, result) = (op.tensor_operands(), op.tensor_result(0));
    let Some(&first) = inputs.first() else {
        let message = "expected at least one input, found none";
        return Err(report.error(rule::concatenate::C3, op.span(), message).emit());
    };
    if inputs.iter().all(|&input| report.same_element_type(rule::concatenate::C1, first, input)) {
        report.same_element_type(rule::concatenate::C5, first, result);
    }
    let dimension = dimension_of(op, report, rule::concatenate::C4, DIMENSION, first)?;
    let (mut shape, mut bounds) = common_sizes(report, &inputs, dimension)?;

    let sum = |size: &dyn Fn(&TensorValue) -> Dim| -> Option<i128> {
        inputs.iter().map(|input| size(input).map(i128::from)).sum()
    };
    match sum(&|input| input.shape[dimension]).map(i64::try_from) {
        Some(Ok(size)) => shape[dimension] = Some(size),
        Some(Err(_)) => {
            let is_static = result.shape.get(dimension).is_some_and(Option::is_some);
            let kind = if is_static { Kind::Invalid } else { Kind::Unrunnable };
            let message = format!("the sizes of dimension {dimension} add up to 2^63 or more");
            report.draft(kind, rule::concatenate::C6, result.span, message).emit();
        }
        None => {
            let bound = sum(&|input| capacity(input, dimension));
            bounds[dimension] = bound.and_then(|bound| i64::try_from(bound).ok());
        }
    }
    let expected = TensorType::new(shape, first.element.clone()).with_bounds(&bounds);
    let origin = (op.attribute(DIMENSION.name).span, || {
        format!("the sizes of the inputs add up along dimension {dimension}")
    });
    expect_result(op, report, rule::concatenate::C6, &expected, origin);
    report.finish(LayoutOp::Concatenate(Concatenate { dimension }))
}

/// What the inputs together say about each size and bound. Both stay unknown for `dimension`.
fn common_sizes(
    report: &mut Report,
    inputs: &[TensorValue],
    dimension: usize,
) -> Result<(Shape, Shape), Reported> {
    let rank = inputs[0].rank();
    let mut shape: Shape = std::iter::repeat_n(None, rank).collect();
    let mut bounds = shape.clone();
    for input in inputs {
        let mut fault = |message: String| {
            report
                .error(rule::concatenate::C2, input.span, message)
                .label(inputs[0].span, format!("the first input has shape {}", inputs[0].shape))
                .help(format!("the inputs may differ only in the size of dimension {dimension}"))
                .emit()
        };
        if input.rank() != rank {
            return Err(fault(format!("expected rank {rank}, found {}", input.rank())));
        }
        for axis in (0..rank).filter(|&axis| axis != dimension) {
            if !dims_compatible(shape[axis], input.shape[axis]) {
                shape[dimension] = input.shape[dimension];
                let expected = shape.refined_by(&input.shape);
                return Err(fault(format!("expected shape {expected}, found {}", input.shape)));
            }
            shape[axis] = shape[axis].or(input.shape[axis]);
            bounds[axis] = bounds[axis].into_iter().chain(input.bound(axis)).min();
            if let Some(size) = shape[axis]
                && let Some(bound) = bounds[axis].take().filter(|&bound| size > bound)
            {
                return Err(fault(format!(
                    "dimension {axis} has size {size} in one input, but the bound {bound} in another"
                )));
            }
        }
    }
    Ok((shape, bounds))
}
