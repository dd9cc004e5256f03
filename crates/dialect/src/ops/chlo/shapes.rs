//! The `chlo.broadcast_*` ops: the shape that their operands broadcast to.

use std::cmp::Reverse;

use spec::rule;

use super::broadcast::DIMENSIONS;
use crate::verify::{AxisFlaw, RawOp, Report, Reported, TensorValue, Typed, distinct_axes};
use ir::{Dim, Shape, TensorType};

/// Checks the result's shape, and says where each dimension of each operand goes in it.
/// While a rank is unknown there is nothing to check or to say.
pub(super) fn verify_shapes(op: &RawOp, report: &mut Report) -> Result<Vec<Vec<usize>>, Reported> {
    let Some(operands) = op.operands().iter().map(Typed::as_tensor).collect::<Option<Vec<_>>>()
    else {
        return Ok(Vec::new());
    };
    let rank = operands.iter().map(|operand| operand.rank()).max().unwrap_or(0);
    let mut placements: Vec<Vec<usize>> =
        operands.iter().map(|operand| (rank - operand.rank()..rank).collect()).collect();
    let is_binary = operands.len() == 2;
    let is_placed = is_binary && op.attribute(DIMENSIONS.name).value.is_some();
    if is_placed {
        let lower = usize::from(operands[0].rank() > operands[1].rank());
        placements[lower] = given_placement(op, operands[lower], rank, report)?;
    }

    let result = op.results()[0];
    let shape = broadcast_shape(&operands, &placements, rank, report)?;
    let mut expected =
        TensorType::new(shape, result.ty.element().expect("a tensor has elements").clone());
    report.infer(0, &expected.shape);
    if !is_placed && is_bounded(&operands) {
        // Where bounds do not line up, the official verifier gives up, and only a run can tell.
        let Some((shape, bounds)) = bounded_shape(&operands, rank) else { return Ok(placements) };
        expected = TensorType { shape, ..expected }.with_bounds(&bounds);
    }
    let Some(result) = result.as_tensor() else { return Ok(placements) };
    // It does not hold `broadcast_select` to bounds either.
    let is_checked =
        is_binary || op.at_run_time() || !expected.shape.is_compatible_with(&result.shape);
    if is_checked
        && let Some(mut error) =
            report.result_type(rule::chlo::broadcast_shape, 0, result, &expected)
    {
        for operand in &operands {
            error = error.label(operand.span, format!("this has shape {}", operand.shape));
        }
        error.emit();
    }
    Ok(placements)
}

fn given_placement(
    op: &RawOp,
    lower: TensorValue,
    rank: usize,
    report: &mut Report,
) -> Result<Vec<usize>, Reported> {
    let given = op.integers(DIMENSIONS.name);
    let mut fault = |flaw: AxisFlaw| {
        report
            .unrunnable(rule::chlo::broadcastable, given.span, flaw.to_string())
            .label(
                lower.span,
                format!("`{}` places the dimensions of this operand", DIMENSIONS.name),
            )
            .emit()
    };
    if given.values.len() != lower.rank() {
        return Err(fault(AxisFlaw::WrongCount { count: given.values.len(), rank: lower.rank() }));
    }
    // The official verifier still infers a shape when a dimension is named twice.
    let placement =
        given.values.iter().map(|&axis| distinct_axes(&[axis], rank).map(|axes| axes[0]));
    let placement = placement.collect::<Result<_, _>>().map_err(&mut fault)?;
    if let Err(repeated) = distinct_axes(given.values, rank) {
        fault(repeated);
    }
    Ok(placement)
}

fn broadcast_shape(
    operands: &[TensorValue],
    placements: &[Vec<usize>],
    rank: usize,
    report: &mut Report,
) -> Result<Shape, Reported> {
    // Each size, and the operand that set it.
    let mut sizes: Vec<(Dim, &TensorValue)> = vec![(Some(1), &operands[0]); rank];
    // An operand that `broadcast_dimensions` places is laid over the other, so it comes last.
    let mut layers: Vec<_> = operands.iter().zip(placements).rev().collect();
    layers.sort_by_key(|(operand, _)| Reverse(operand.rank()));
    for (operand, placement) in layers {
        let beneath = sizes.clone();
        for (&size, &axis) in operand.shape.iter().zip(placement) {
            let (so_far, origin) = beneath[axis];
            sizes[axis] = match (so_far, size) {
                (Some(1), _) | (None, Some(2..)) | (Some(0), None) => (size, operand),
                (Some(a), Some(b)) if a != b && b != 1 => {
                    let message = format!(
                        "cannot broadcast shapes {} and {}: size {a} meets size {b}",
                        origin.shape, operand.shape
                    );
                    return Err(report
                        .unrunnable(rule::chlo::broadcastable, operand.span, message)
                        .label(origin.span, format!("this has shape {}", origin.shape))
                        .help("sizes that meet must be equal, or one of them 1")
                        .emit());
                }
                _ => (so_far, origin),
            };
        }
    }
    Ok(sizes.into_iter().map(|(size, _)| size).collect())
}

/// Some operand has bounds, and each of the others has bounds or a static shape.
fn is_bounded(operands: &[TensorValue]) -> bool {
    operands.iter().any(|operand| operand.bounds().is_some())
        && operands.iter().all(|operand| operand.bounds().is_some() || operand.shape.is_static())
}

/// The shape and bounds of the result, if each dimension is alike in all operands where it can exceed 1.
fn bounded_shape(operands: &[TensorValue], rank: usize) -> Option<(Shape, Vec<Dim>)> {
    let is_unit = |(size, bound): (Dim, Dim)| size.or(bound) == Some(1);
    let mut extents: Vec<(Dim, Dim)> = vec![(Some(1), None); rank];
    for operand in operands {
        for (axis, so_far) in extents[rank - operand.rank()..].iter_mut().enumerate() {
            let extent = (operand.shape[axis], operand.bound(axis));
            if is_unit(*so_far) {
                *so_far = extent;
            } else if !is_unit(extent) && extent != *so_far {
                return None;
            }
        }
    }
    let shape = extents.iter().map(|&(size, _)| size).collect();
    Some((shape, extents.iter().map(|&(_, bound)| bound).collect()))
}
