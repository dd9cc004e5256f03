//! Shardy's collectives. Each takes a whole tensor from one sharding to another, and changes none of its values.

use spec::rule;

use super::axis::{self, Axis};
use super::change::{Change, Unsharded};
use super::{OUT_SHARDING, Reduction, SHAPED, ShardingOp, optional, required, syntax, unreduced};
use crate::definition::{AttributeKind, Definition, Field, Form, NumericClass, Slot, Syntax, Vhlo};
use crate::verify::{RawOp, Report, Reported, Verdict};
use ir::diagnostic::counted;

const GATHERING_AXES: Field = required("gathering_axes", AttributeKind::Any);
const SLICING_AXES: Field = required("slicing_axes", AttributeKind::Any);
const PARAMS: Field = required("params", AttributeKind::Any);
const REDUCTION_AXES: Field = required("reduction_axes", AttributeKind::Any);
const SCATTER_AXES: Field = required("reduce_scatter_axes", AttributeKind::Any);
const AXES: Field = required("axes", AttributeKind::Any);
const REDUCTION: Field = optional(required(
    "reduction_op",
    AttributeKind::Custom("0 (`sum`), 1 (`max`) or 2 (`min`) of type `i32`", |found| {
        AttributeKind::I32.accepts(found) && matches!(found.as_integer(), Some(0..=2))
    }),
))
.late();

const TENSOR: &[Slot] = &[Slot::one("tensor", SHAPED)];
const RESULT: &[Slot] = &[Slot::one("result", SHAPED)];

const AXIS_LIST: &str = " {...} %x out_sharding=<...> : type";
const AXIS_LISTS: &str = " [{...}, ...] %x out_sharding=<...> : type";

const fn collective(
    name: &'static str,
    form: Form,
    attributes: &'static [Field],
    verify: fn(&RawOp, &mut Report) -> Verdict,
) -> Definition {
    Definition::new(name, form, Vhlo::Absent, NumericClass::Exact, verify)
        .operands(TENSOR)
        .results(RESULT)
        .attributes(attributes)
}

pub(super) const ALL_GATHER: Definition = collective(
    "sdy.all_gather",
    Form::Own(Syntax::all_gather_form, AXIS_LISTS),
    &[GATHERING_AXES, OUT_SHARDING],
    verify_all_gather,
);
pub(super) const ALL_SLICE: Definition = collective(
    "sdy.all_slice",
    Form::Own(Syntax::all_slice_form, AXIS_LISTS),
    &[SLICING_AXES, OUT_SHARDING],
    verify_all_slice,
);
pub(super) const ALL_TO_ALL: Definition = collective(
    "sdy.all_to_all",
    Form::Own(Syntax::all_to_all_form, " [{...}: 0->1, ...] %x out_sharding=<...> : type"),
    &[PARAMS, OUT_SHARDING],
    verify_all_to_all,
);
pub(super) const PERMUTE: Definition = collective(
    "sdy.collective_permute",
    Form::Own(Syntax::collective_permute_form, " %x out_sharding=<...> : type"),
    &[OUT_SHARDING],
    verify_permute,
);
pub(super) const ALL_REDUCE: Definition = collective(
    "sdy.all_reduce",
    Form::Own(Syntax::all_reduce_form, AXIS_LIST),
    &[REDUCTION_AXES, REDUCTION, OUT_SHARDING],
    verify_all_reduce,
);
pub(super) const REDUCE_SCATTER: Definition = collective(
    "sdy.reduce_scatter",
    Form::Own(Syntax::reduce_scatter_form, AXIS_LISTS),
    &[SCATTER_AXES, REDUCTION, OUT_SHARDING],
    verify_reduce_scatter,
);
pub(super) const SHARDED_TO_UNREDUCED: Definition = collective(
    "sdy.sharded_to_unreduced",
    Form::Own(Syntax::sharded_to_unreduced_form, AXIS_LISTS),
    &[AXES, OUT_SHARDING],
    verify_sharded_to_unreduced,
);
pub(super) const REPLICATED_TO_UNREDUCED: Definition = collective(
    "sdy.replicated_to_unreduced",
    Form::Own(Syntax::replicated_to_unreduced_form, AXIS_LIST),
    &[AXES, OUT_SHARDING],
    verify_replicated_to_unreduced,
);

pub(super) fn is_collective(name: &str) -> bool {
    let has_out_sharding = |definition: &Definition| {
        definition.attributes.iter().any(|field| field.name == OUT_SHARDING.name)
    };
    super::DEFINITIONS
        .iter()
        .any(|definition| definition.name == name && has_out_sharding(definition))
}

fn verify_all_gather(op: &RawOp, report: &mut Report) -> Verdict {
    let change = Change::new(op, Unsharded::Refused, report)?;
    change.require_one_mesh(report)?;
    change.verify_gathered(GATHERING_AXES, report)?;
    report.finish(ShardingOp::Identity)
}

fn verify_all_slice(op: &RawOp, report: &mut Report) -> Verdict {
    let change = Change::new(op, Unsharded::Replicated, report)?;
    if !change.operand.is_fully_replicated() {
        change.require_one_mesh(report)?;
    }
    change.verify_sliced(SLICING_AXES, report)?;
    report.finish(ShardingOp::Identity)
}

fn verify_all_to_all(op: &RawOp, report: &mut Report) -> Verdict {
    let change = Change::new(op, Unsharded::Refused, report)?;
    change.require_one_mesh(report)?;
    let (moves, mesh) = (change.read(PARAMS, syntax::MOVES, report)?, &change.result.mesh);
    axis::verify_lists(moves.iter().map(|moved| &moved.axes[..]), mesh, report)?;
    let mut fail =
        |span, message: String| Err(report.error(rule::sdy::moves, span, message).emit());
    if moves.is_empty() {
        return fail(
            op.attribute(PARAMS.name).span,
            "expected at least one move, such as `{\"x\"}: 0->1`".to_owned(),
        );
    }
    let rank = change.result.dimensions.len();
    let mut is_taken = vec![false; rank];
    for (moved, dimension) in
        moves.iter().flat_map(|moved| [(moved, moved.source), (moved, moved.target)])
    {
        match usize::try_from(dimension).ok().and_then(|dimension| is_taken.get_mut(dimension)) {
            None => {
                return fail(
                    moved.span,
                    format!("there is no dimension {dimension}: the tensor has rank {rank}"),
                );
            }
            Some(true) => {
                return fail(
                    moved.span,
                    format!("dimension {dimension} is a source or target twice"),
                );
            }
            Some(taken) => *taken = true,
        }
    }
    if let Some(pair) = moves.windows(2).find(|pair| pair[0].source > pair[1].source) {
        return fail(
            pair[1].span,
            "moves must be in the order of their source dimensions".to_owned(),
        );
    }
    let mut expected = change.operand_axes();
    for moved in &moves {
        change.gather(&mut expected, moved.source as usize, &moved.axes, report)?;
        moved
            .axes
            .iter()
            .for_each(|next| axis::append(&mut expected[moved.target as usize], next, mesh));
    }
    change.require_result(&expected, report)?;
    report.finish(ShardingOp::Identity)
}

fn verify_permute(op: &RawOp, report: &mut Report) -> Verdict {
    let change = Change::new(op, Unsharded::Refused, report)?;
    let Change { operand, result, .. } = &change;
    if operand.sharding.mesh != result.sharding.mesh
        && (!operand.mesh.has_axes_of(&result.mesh) || operand.mesh == result.mesh)
    {
        let message =
            "expected the operand's mesh, or one with the same axes and another order of devices";
        return Err(change.fail(rule::sdy::collective, result.span, message.to_owned(), report));
    }
    for (index, (before, after)) in operand.dimensions.iter().zip(&result.dimensions).enumerate() {
        let (expected, found) = (
            axis::shard_count(&before.axes, &operand.mesh),
            axis::shard_count(&after.axes, &result.mesh),
        );
        if expected != found {
            let message = format!(
                "expected dimension {index} to keep its {}, found {found}",
                counted(expected as usize, "shard")
            );
            change.fail(rule::sdy::out_sharding, after.span, message, report);
        }
    }
    report.finish(ShardingOp::Identity)
}

fn verify_all_reduce(op: &RawOp, report: &mut Report) -> Verdict {
    let change = Change::new(op, Unsharded::Replicated, report)?;
    change.require_one_mesh(report)?;
    let Change { operand, result, .. } = &change;
    let axes = change.sorted_axes(REDUCTION_AXES, report)?;
    change.require_result(&change.operand_axes(), report)?;
    if operand.cutting_axes().next().is_some() && operand.sharding.mesh != result.sharding.mesh {
        let message =
            "an operand that is cut and its result must name their mesh in the same way".to_owned();
        return Err(change.fail(rule::sdy::collective, result.span, message, report));
    }
    require_apart(&axes, operand.cutting_axes(), "cuts the operand", report)?;
    require_apart(&axes, &operand.replicated, "is listed as replicated in the operand", report)?;
    require_apart(&axes, &result.unreduced, "stays unreduced in the result", report)?;
    finish_reducing(op, &change, &axes, report)
}

fn verify_reduce_scatter(op: &RawOp, report: &mut Report) -> Verdict {
    let change = Change::new(op, Unsharded::Replicated, report)?;
    change.require_one_mesh(report)?;
    let axes = change.verify_sliced(SCATTER_AXES, report)?;
    finish_reducing(op, &change, &axes, report)
}

fn verify_sharded_to_unreduced(op: &RawOp, report: &mut Report) -> Verdict {
    let change = Change::new(op, Unsharded::Refused, report)?;
    change.require_one_mesh(report)?;
    let axes = change.verify_gathered(AXES, report)?;
    unreduced::verify_added(&change.operand, &change.result, &axes, report)?;
    report.finish(ShardingOp::Identity)
}

fn verify_replicated_to_unreduced(op: &RawOp, report: &mut Report) -> Verdict {
    let change = Change::new(op, Unsharded::Refused, report)?;
    change.require_one_mesh(report)?;
    let Change { operand, result, .. } = &change;
    let axes = change.sorted_axes(AXES, report)?;
    if axes.is_empty() {
        return Err(report
            .error(
                rule::sdy::reduction_axes,
                op.attribute(AXES.name).span,
                "expected at least one axis",
            )
            .emit());
    }
    change.require_result(&change.operand_axes(), report)?;
    for (before, after) in operand.dimensions.iter().zip(&result.dimensions) {
        if (before.is_open, before.priority) != (after.is_open, after.priority) {
            let message = "this dimension must keep the operand's `?` and priority".to_owned();
            return Err(change.fail(rule::sdy::out_sharding, after.span, message, report));
        }
    }
    require_apart(&axes, operand.cutting_axes(), "cuts the operand", report)?;
    require_apart(&axes, &operand.unreduced, "is unreduced already", report)?;
    unreduced::verify_added(operand, result, &axes, report)?;
    report.finish(ShardingOp::Identity)
}

fn finish_reducing(op: &RawOp, change: &Change, axes: &[Axis], report: &mut Report) -> Verdict {
    let number = op.attribute(REDUCTION.name);
    let reduction = Reduction::ALL[number.integer().unwrap_or(0) as usize];
    unreduced::verify_reduced(&change.operand, &change.result, reduction, number.span, report)?;
    let bound = op.site().bound_axes();
    if axes.iter().any(|axis| bound.iter().any(|manual| manual.overlaps(axis))) {
        return report.finish(ShardingOp::Unsupported("a reduction of Shardy along a manual axis"));
    }
    report.finish(ShardingOp::Identity)
}

/// `role` says what one of `others` does.
fn require_apart<'a>(
    axes: &[Axis],
    others: impl IntoIterator<Item = &'a Axis>,
    role: &str,
    report: &mut Report,
) -> Result<(), Reported> {
    for other in others {
        if let Some(axis) = axes.iter().find(|axis| axis.overlaps(other)) {
            let draft = report.error(
                rule::sdy::reduction_axes,
                axis.span,
                format!("cannot use `{axis}` here, since `{other}` {role}"),
            );
            return Err(draft.label(other.span, "the other use").emit());
        }
    }
    Ok(())
}
