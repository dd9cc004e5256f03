//! `sdy.manual_computation`: a body that is written for one device of a mesh.

use spec::rule;

use super::placement::{self, Placement};
use super::{AxisPart, Mesh, RETURN, ShardingOp, required, syntax};
use crate::ops::control::{Agreement, Models};
use crate::verify::{
    AttributeKind, Definition, Field, RawOp, Report, Reported, Slot, TypeClass, Typed, Verdict,
};
use ir::diagnostic::counted;
use ir::{Span, Type};

/// For each dimension of a value, the manual axes that cut it, slowest first.
pub type Cuts = Vec<Vec<AxisPart>>;

#[derive(Clone, Debug)]
pub struct Manual {
    pub mesh: Mesh,
    pub manual_axes: Vec<AxisPart>,
    pub operands: Vec<Cuts>,
    pub results: Vec<Cuts>,
    /// Some value is a partial sum along a manual axis.
    pub has_unreduced: bool,
}

const IN_SHARDINGS: Field = required("in_shardings", AttributeKind::Any);
const OUT_SHARDINGS: Field = required("out_shardings", AttributeKind::Any);
const MANUAL_AXES: Field = required("manual_axes", AttributeKind::Any);

pub(super) const DEFINITION: Definition = Definition::new("sdy.manual_computation", verify)
    .operands(&[Slot::many("tensors", TypeClass::ANY)])
    .results(&[Slot::many("results", TypeClass::ANY)])
    .attributes(&[IN_SHARDINGS, OUT_SHARDINGS, MANUAL_AXES])
    .regions(&["body"])
    .terminated_by(RETURN)
    .isolated();

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let inputs = placements(IN_SHARDINGS, "operand", op.operands(), op, report);
    let outputs = placements(OUT_SHARDINGS, "result", op.results(), op, report);
    let names = syntax::read(op, MANUAL_AXES, syntax::MANUAL_AXES, report)?;
    let (inputs, outputs) = (inputs?, outputs?);

    let mut fail = |message: String| {
        report.error(rule::sdy::manual_axes, op.attribute(MANUAL_AXES.name).span, message).emit()
    };
    let all = || inputs.iter().chain(&outputs);
    let mut meshes = all().map(|placement| &placement.mesh).filter(|mesh| mesh.has_axes());
    let mesh = meshes.next().cloned().map_or_else(|| Mesh::new(&[], &[]), Ok).map_err(&mut fail)?;
    if meshes.any(|other| *other != mesh) {
        return Err(fail("the shardings of a manual computation must all use one mesh".to_owned()));
    }
    let manual_axes = placement::parts(&mesh, &names).map_err(&mut fail)?;
    mesh.require_disjoint(&manual_axes).map_err(&mut fail)?;
    let is_manual = |part: &AxisPart| manual_axes.iter().any(|manual| manual.axis == part.axis);
    if all()
        .flat_map(|placement| &placement.dimensions)
        .any(|axes| !axes.is_sorted_by_key(|part| !is_manual(part)))
    {
        return Err(fail("within a dimension, manual axes must come before the others".to_owned()));
    }

    let cuts = |placement: &Placement| -> Cuts {
        placement
            .dimensions
            .iter()
            .map(|axes| axes.iter().copied().filter(is_manual).collect())
            .collect()
    };
    let (operands, results): (Vec<_>, Vec<_>) =
        (inputs.iter().map(cuts).collect(), outputs.iter().map(cuts).collect());
    let body = op.region(0);
    verify_shards(
        op.operands(),
        &operands,
        ("operand shard", "argument"),
        (&body.arguments, body.span),
        report,
    );
    let returned = (&body.results[..], body.terminator_span);
    verify_shards(op.results(), &results, ("result shard", "returned value"), returned, report);
    let has_unreduced = all().flat_map(|placement| &placement.unreduced).any(is_manual);
    report.finish(ShardingOp::Manual(Box::new(Manual {
        mesh,
        manual_axes,
        operands,
        results,
        has_unreduced,
    })))
}

fn placements(
    field: Field,
    noun: &str,
    values: &[Typed],
    op: &RawOp,
    report: &mut Report,
) -> Result<Vec<Placement>, Reported> {
    let (texts, span) =
        (syntax::read(op, field, syntax::SHARDINGS, report)?, op.attribute(field.name).span);
    if texts.len() != values.len() {
        let expected = counted(values.len(), "sharding");
        let message = format!("expected {expected}, one for each {noun}, found {}", texts.len());
        return Err(report.error(rule::sdy::manual_axes, span, message).emit());
    }
    texts
        .iter()
        .zip(values)
        .map(|(text, &value)| placement::resolve(text, value, span, op, report))
        .collect()
}

fn verify_shards(
    wholes: &[Typed],
    cuts: &[Cuts],
    (model_noun, noun): (&str, &str),
    (found, span): (&[Typed], Span),
    report: &mut Report,
) {
    let shards = wholes.iter().zip(cuts).map(|(&whole, cuts)| shard_type(whole, cuts, report));
    let Ok(shards) = shards.collect::<Result<Vec<_>, _>>() else { return };
    let values: Vec<Typed> =
        shards.iter().zip(wholes).map(|(ty, whole)| Typed { ty, ..*whole }).collect();
    let models = Models { values: &values, span, noun: model_noun, agreement: Agreement::Exact };
    models.require(rule::sdy::shards, noun, found, span, report);
}

fn shard_type(whole: Typed, cuts: &Cuts, report: &mut Report) -> Result<Type, Reported> {
    let Type::Tensor(mut shard) = whole.ty.clone() else { return Ok(whole.ty.clone()) };
    for (dimension, (size, axes)) in shard.shape.iter_mut().zip(cuts).enumerate() {
        let Some(size) = size else { continue };
        let count: usize = axes.iter().map(|axis| axis.size).product();
        if !(*size as usize).is_multiple_of(count) {
            let message = format!(
                "cannot cut dimension {dimension}, of size {size}, into {count} equal shards"
            );
            return Err(report.error(rule::sdy::shards, whole.span, message).emit());
        }
        *size = (*size as usize / count) as i64;
    }
    Ok(shard.into())
}
