//! `sdy.manual_computation`: a body that is written for one device of a mesh.

use std::sync::Arc;

use spec::rule;

use super::axis::{self, Axis};
use super::site::Placement;
use super::{
    AxisPart, IN_SHARDINGS, MANUAL_AXES, MANUAL_COMPUTATION, Mesh, OUT_SHARDINGS, RESULTS, RETURN,
    Reduction, ShardingOp, placement, syntax,
};
use crate::definition::{Definition, Form, NumericClass, Slot, Syntax, TypeClass, Vhlo};
use crate::ops::control::{Agreement, Models};
use crate::verify::{RawOp, Report, Reported, Typed, Verdict};
use ir::{Span, TensorType, Type};

/// How a value is spread along the manual axes.
#[derive(Clone, Debug)]
pub struct Spread {
    /// For each dimension, the axes that cut it, slowest first.
    pub cuts: Vec<Vec<AxisPart>>,
    /// Along these, each device has a partial value, and `reduction` makes the whole of them.
    pub unreduced: Vec<AxisPart>,
    pub reduction: Reduction,
}

#[derive(Clone, Debug)]
pub struct Manual {
    pub mesh: Arc<Mesh>,
    pub manual_axes: Vec<AxisPart>,
    pub operands: Vec<Spread>,
    pub results: Vec<Spread>,
}

const FORM: Form = Form::Own(
    Syntax::manual_computation_form,
    "(%operands) in_shardings=[...] out_shardings=[...] manual_axes={...} (%x: type) {...} : (types) -> types",
);

pub(super) const DEFINITION: Definition =
    Definition::new(MANUAL_COMPUTATION, FORM, Vhlo::Absent, NumericClass::Exact, verify)
        .operands(&[Slot::many("tensors", TypeClass::ANY)])
        .results(RESULTS)
        .attributes(&[IN_SHARDINGS, OUT_SHARDINGS, MANUAL_AXES])
        .regions(&["body"])
        .terminated_by(RETURN)
        .isolated();

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let [inputs, outputs] =
        [(IN_SHARDINGS, ("operand", op.operands())), (OUT_SHARDINGS, ("result", op.results()))]
            .map(|(field, values)| {
                placement::verify_each(
                    op.site(),
                    op.attribute(field.name),
                    field.name,
                    values,
                    report,
                )
            });
    let axes =
        syntax::MANUAL_AXES.read(op.attribute(MANUAL_AXES.name), MANUAL_AXES.name, report)?;
    placement::require_free(op.site(), &axes, report)?;
    let (mut inputs, mut outputs) = (inputs?, outputs?);
    inputs.iter_mut().chain(&mut outputs).for_each(|placed| placed.split_at(&axes));
    let all: Vec<&Placement> = inputs.iter().chain(&outputs).collect();
    let mesh = verify_axes(&axes, &all, report)?;

    let body = op.region(0);
    let arguments = (&body.arguments[..], body.span);
    verify_shards(op.operands(), &inputs, &axes, ("operand shard", "argument"), arguments, report);
    let returned = (&body.results[..], body.terminator_span);
    verify_shards(
        op.results(),
        &outputs,
        &axes,
        ("result shard", "returned value"),
        returned,
        report,
    );

    let manual = mesh.map_or(Some(ShardingOp::Computation), |mesh| {
        let operands = spreads(op.operands(), &inputs, &axes, mesh)?;
        let results = spreads(op.results(), &outputs, &axes, mesh)?;
        let manual_axes =
            parts(&axes, mesh).filter(|parts| mesh.require_disjoint(parts).is_ok())?;
        Some(ShardingOp::Manual(Box::new(Manual {
            mesh: mesh.clone(),
            manual_axes,
            operands,
            results,
        })))
    });
    report.finish(manual.unwrap_or(ShardingOp::Unsupported(
        "a manual computation whose shards are not plain tensors of a known mesh",
    )))
}

/// The mesh of the manual axes, if there are such axes and a sharding to give their mesh.
fn verify_axes<'p>(
    axes: &[Axis],
    all: &[&'p Placement],
    report: &mut Report,
) -> Result<Option<&'p Arc<Mesh>>, Reported> {
    let with_mesh = || all.iter().filter(|placed| !placed.mesh.is_empty());
    let Some(&first) = with_mesh().next().or(all.first()).filter(|_| !axes.is_empty()) else {
        return Ok(None);
    };
    if let Some(other) = with_mesh().find(|other| other.mesh != first.mesh) {
        let draft = report.error(
            rule::sdy::manual_axes,
            other.span,
            "the shardings of a manual computation must all use one mesh",
        );
        return Err(draft.label(first.span, "this uses another").emit());
    }
    let mut sorted = axes.to_vec();
    sorted.sort_by_key(|axis| axis.mesh_order(&first.mesh));
    axis::verify_lists([&sorted[..]], &first.mesh, report)?;
    axis::verify_sub_axes(axes.iter(), &first.mesh, report)?;
    for dimension in all.iter().flat_map(|placed| &placed.dimensions) {
        if let Some(pair) = dimension
            .axes
            .windows(2)
            .find(|pair| !is_manual(&pair[0], axes) && is_manual(&pair[1], axes))
        {
            let message = format!(
                "the manual axis `{}` must come before `{}`, which is not manual",
                pair[1], pair[0]
            );
            return Err(report.error(rule::sdy::manual_axes, pair[1].span, message).emit());
        }
    }
    Ok(Some(&first.mesh))
}

fn is_manual(axis: &Axis, manual: &[Axis]) -> bool {
    manual.iter().any(|manual| manual.contains(axis))
}

fn verify_shards(
    wholes: &[Typed],
    placements: &[Placement],
    axes: &[Axis],
    (model_noun, noun): (&str, &str),
    (found, span): (&[Typed], Span),
    report: &mut Report,
) {
    let shards = wholes
        .iter()
        .zip(placements)
        .map(|(&whole, placed)| shard_type(whole, placed, axes, report));
    let Ok(shards) = shards.collect::<Result<Vec<_>, _>>() else { return };
    let values: Vec<Typed> =
        shards.iter().zip(wholes).map(|(ty, whole)| Typed { ty, ..*whole }).collect();
    let models = Models { values: &values, span, noun: model_noun, agreement: Agreement::Exact };
    if !models.require_count(rule::sdy::shards, noun, found.len(), span, report) {
        return;
    }
    for (index, (model, &value)) in values.iter().zip(found).enumerate() {
        if model.ty.is_tensor() {
            models.require_one(rule::sdy::shards, index, value, report);
        } else if model.ty != value.ty {
            let message = format!("expected `{}`, found `{}`", model.ty, value.ty);
            report
                .unrunnable(rule::sdy::shards, value.span, message)
                .label(model.span, "the type of the whole")
                .emit();
        }
    }
}

fn shard_type(
    whole: Typed,
    placed: &Placement,
    axes: &[Axis],
    report: &mut Report,
) -> Result<Type, Reported> {
    let Some((shape, element)) = placement::shape(whole.ty).zip(whole.ty.element()) else {
        return Ok(whole.ty.clone());
    };
    let mut shape = shape.clone();
    for (index, (size, dimension)) in shape.iter_mut().zip(&placed.dimensions).enumerate() {
        let Some(size) = size else { continue };
        let count = axis::shard_count(
            dimension.axes.iter().filter(|axis| is_manual(axis, axes)),
            &placed.mesh,
        );
        if *size % count != 0 {
            let message =
                format!("cannot cut dimension {index}, of size {size}, into {count} equal shards");
            return Err(report
                .error(rule::sdy::shards, whole.span, message)
                .label(dimension.span, "cut along these axes")
                .emit());
        }
        *size /= count;
    }
    Ok(TensorType::new(shape, element.clone()).into())
}

pub(super) fn parts<'a>(
    axes: impl IntoIterator<Item = &'a Axis>,
    mesh: &Mesh,
) -> Option<Vec<AxisPart>> {
    axes.into_iter().map(|axis| mesh.part(&axis.name, axis.factor).ok()).collect()
}

/// `None` if a run could not cut or join one of the values.
fn spreads(
    values: &[Typed],
    placements: &[Placement],
    manual: &[Axis],
    mesh: &Mesh,
) -> Option<Vec<Spread>> {
    let spread = |(value, placed): (&Typed, &Placement)| {
        let is_manual_in_part = |axis: &Axis| {
            !is_manual(axis, manual) && manual.iter().any(|manual| manual.overlaps(axis))
        };
        let manual_parts =
            |axes: &[Axis]| parts(axes.iter().filter(|axis| is_manual(axis, manual)), mesh);
        let cuts = placed
            .dimensions
            .iter()
            .map(|dimension| manual_parts(&dimension.axes))
            .collect::<Option<Vec<_>>>()?;
        let unreduced = manual_parts(&placed.unreduced)?;
        let is_whole = cuts.iter().all(Vec::is_empty) && unreduced.is_empty();
        let is_plain = (is_whole || value.ty.is_tensor()) && !placed.axes().any(is_manual_in_part);
        is_plain.then_some(Spread { cuts, unreduced, reduction: placed.reduction })
    };
    values.iter().zip(placements).map(spread).collect()
}
