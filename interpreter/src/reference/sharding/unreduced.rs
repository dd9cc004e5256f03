//! Values of which each device of a manual computation holds a partial result.

use dialect::ops::Op;
use dialect::ops::collective::{CollectiveOp, Groups, IdSpace, Pattern, Rows};
use dialect::ops::sharding::{AxisPart, Manual, Reduction, ShardingOp, Spread};
use dialect::verify::VerifiedModule;
use ir::limits::MAX_PROCESSES;
use ir::{Element, OpId, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};
use scalar::Binary;

use crate::Tensor;
use crate::reference::collective::combine::plain_function;
use crate::reference::elementwise::binary;

fn function(reduction: Reduction) -> Binary {
    match reduction {
        Reduction::Sum => Binary::Add,
        Reduction::Max => Binary::Maximum,
        Reduction::Min => Binary::Minimum,
    }
}

/// What the device at `position` gets of `whole`: of a sum, the first has all and the others nothing.
pub(super) fn split(whole: Tensor, spread: &Spread, position: usize) -> Tensor {
    let is_first = AxisPart::index_along(&spread.unreduced, position) == 0;
    if is_first || spread.reduction != Reduction::Sum {
        whole
    } else {
        Tensor::zeros(whole.scalar(), whole.shape())
    }
}

pub(super) fn reduce(partials: &[&Tensor], spread: &Spread) -> Tensor {
    let combine = |total, next: &&Tensor| binary(function(spread.reduction), &total, next);
    partials[1..].iter().fold(partials[0].clone(), combine)
}

pub(super) fn obstacle(module: &VerifiedModule, id: OpId, op: &Manual) -> Option<&'static str> {
    let values = module[id]
        .operand_values()
        .zip(&op.operands)
        .chain(module[id].results.iter().copied().zip(&op.results));
    for (value, spread) in values.filter(|(_, spread)| !spread.unreduced.is_empty()) {
        let scalar = module.type_of(value).element().and_then(Element::as_scalar);
        if !scalar.is_some_and(|scalar| function(spread.reduction).accepts(scalar)) {
            return Some("a manual computation with an unreduced value of this element type");
        }
    }
    (op.mesh.size() <= MAX_PROCESSES && !ignores_the_split(module, id, op))
        .then_some("a manual computation whose results may depend on how an unreduced operand is split among devices")
}

/// Whether the body only moves and combines its unreduced arguments, until it reduces them or returns them
/// unreduced. We keep only the whole of such a value, so anything else would show our choice in `split`.
fn ignores_the_split(module: &VerifiedModule, id: OpId, op: &Manual) -> bool {
    let body = module.entry_block(module[id].regions[0]).expect("a verified region has a block");
    let arguments = body.arguments.iter().copied().zip(&op.operands);
    let mut partial: FxHashMap<ValueId, &Spread> =
        arguments.filter(|(_, spread)| !spread.unreduced.is_empty()).collect();
    if partial.is_empty() {
        return true;
    }
    let alike = |a: &Spread, b: &Spread| a.unreduced == b.unreduced && a.reduction == b.reduction;
    body.ops.iter().all(|&inner| {
        let mut captured =
            module.walk(inner).skip(1).flat_map(|nested| module[nested].operand_values());
        if captured.any(|value| partial.contains_key(&value)) {
            return false;
        }
        let operands: Vec<Option<&Spread>> =
            module[inner].operand_values().map(|value| partial.get(&value).copied()).collect();
        let Some(&first) = operands.iter().flatten().next() else { return true };
        match module.op(inner) {
            Op::Sharding(ShardingOp::Return) => operands
                .iter()
                .zip(&op.results)
                .all(|(found, wanted)| found.is_none_or(|found| alike(found, wanted))),
            Op::Collective(CollectiveOp::Grouped(
                groups,
                Pattern::AllReduce | Pattern::ReduceScatter { .. },
            )) => {
                let reduces = |spread: &&Spread| {
                    plain_function(module, inner) == Some(function(spread.reduction))
                        && spans(groups, &spread.unreduced, op)
                };
                operands.iter().flatten().all(reduces)
            }
            typed => {
                partial.extend(module[inner].results.iter().map(|&result| (result, first)));
                let commutes = matches!(typed, Op::Sharding(ShardingOp::Identity))
                    || commutes(&module[inner].name, first.reduction);
                commutes
                    && operands
                        .iter()
                        .all(|spread| spread.is_some_and(|spread| alike(spread, first)))
            }
        }
    })
}

/// Whether an op gives the same before the reduction of all its operands as after it.
fn commutes(op: &str, reduction: Reduction) -> bool {
    match op.strip_prefix("stablehlo.") {
        Some(
            "broadcast_in_dim" | "concatenate" | "reshape" | "reverse" | "slice" | "transpose",
        ) => true,
        Some("add" | "negate" | "subtract") => reduction == Reduction::Sum,
        Some("maximum") => reduction == Reduction::Max,
        Some("minimum") => reduction == Reduction::Min,
        _ => false,
    }
}

/// Whether devices that differ only along `axes` are always in one group.
fn spans(groups: &Groups, axes: &[AxisPart], op: &Manual) -> bool {
    let is_closed = |row: &[usize]| {
        let positions: FxHashSet<usize> =
            row.iter().map(|&device| op.mesh.position_of(device)).collect();
        positions
            .iter()
            .flat_map(|&position| AxisPart::positions_along(axes, position))
            .all(|peer| positions.contains(&peer))
    };
    match (groups.ids, &groups.rows) {
        (IdSpace::Replicas, _) => false,
        (IdSpace::WholeReplicas, _) | (_, Rows::All) => true,
        (_, Rows::Listed(rows)) => rows.iter().all(|row| is_closed(row)),
        (_, Rows::Mesh(mesh, along)) => {
            *mesh == *op.mesh && axes.iter().all(|axis| along.contains(axis))
        }
    }
}
