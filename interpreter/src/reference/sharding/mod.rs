//! Shardy's ops. Outside a manual computation a value is always whole, whatever its sharding.

#[cfg(test)]
mod tests;
mod unreduced;

use dialect::ops::collective::IdSpace;
use dialect::ops::sharding::{AxisPart, Manual, ShardingOp, Spread};
use dialect::verify::VerifiedModule;
use ir::OpId;
use ir::diagnostic::Finding;
use spec::rule;

use super::collective::meet;
use super::collective::parts::{join, part};
use super::control::require_types;
use crate::grid::{GridSize, Origin};
use crate::runtime::context::OpContext;
use crate::runtime::launch::Launch;
use crate::runtime::process::Process;
use crate::{Feeds, Result, Tensor, Value, Values};

pub(super) fn evaluate(op: &ShardingOp, context: &mut OpContext) -> Result<Values> {
    match op {
        ShardingOp::Declaration => Ok(Values::new()),
        ShardingOp::Identity => Ok(context.take_operands()),
        ShardingOp::Computation => {
            let (body, operands) =
                (context.module()[context.id].regions[0], context.take_operands());
            context.process.run_isolated(body, operands)
        }
        ShardingOp::Manual(manual) if obstacle(context.module(), context.id, op).is_none() => {
            manual_computation(manual, context)
        }
        ShardingOp::Manual(_) | ShardingOp::Return | ShardingOp::Unsupported(_) => {
            Err(context.unsupported())
        }
    }
}

/// Why a valid op cannot be run, in words that complete "cannot run ...".
pub(crate) fn obstacle(module: &VerifiedModule, id: OpId, op: &ShardingOp) -> Option<&'static str> {
    match op {
        ShardingOp::Unsupported(what) => Some(what),
        ShardingOp::Manual(manual) => unreduced::obstacle(module, id, manual),
        _ => None,
    }
}

fn manual_computation(op: &Manual, context: &mut OpContext) -> Result<Values> {
    let (module, operands) = (context.module(), context.take_operands());
    let body = module[context.id].regions[0];
    let run_body = |process: &mut Process| {
        let position = op.mesh.position_of(process.member.partition());
        let shards =
            operands.iter().zip(&op.operands).map(|(whole, spread)| shard(whole, spread, position));
        process.run_isolated(body, shards.collect::<Result<_>>()?)
    };

    let member = context.process.member.clone();
    let results = if member.size().partitions == op.mesh.size() {
        // Every device is here already, as inside another manual computation.
        let own = run_body(context.process)?;
        let position = op.mesh.position_of(member.partition());
        let peers = AxisPart::positions_along(&op.manual_axes, position);
        let devices: Vec<usize> =
            peers.iter().map(|&position| op.mesh.device_at(position)).collect();
        let group = member.processes(IdSpace::Partitions, &devices);
        let offers = meet(0, &group, tensors(&own), context)?;
        let shards_at = |position| &offers[AxisPart::index_along(&op.manual_axes, position)][..];
        assemble(op, &own, peers[0], &shards_at, context)?
    } else {
        let size = GridSize { replicas: 1, partitions: op.mesh.size() };
        let launch = Launch::inside(context.process, size, Origin::ManualComputation)?;
        let Feeds { infeed, outfeed } = &mut context.process.feeds;
        let returned =
            launch.run_sharing(Feeds { infeed: *infeed, outfeed: *outfeed }, &run_body)?;
        let shards: Vec<Vec<Tensor>> = returned.iter().map(|values| tensors(values)).collect();
        assemble(
            op,
            &returned[0],
            0,
            &|position| &shards[op.mesh.device_at(position)][..],
            context,
        )?
    };
    require_types(module, &results, &module[context.id].results).map(|()| results)
}

fn tensors(values: &[Value]) -> Vec<Tensor> {
    values.iter().filter_map(Value::as_tensor).cloned().collect()
}

/// The piece of `whole` that the device at `position` gets.
fn shard(whole: &Value, spread: &Spread, position: usize) -> Result<Value> {
    let Value::Tensor(whole) = whole else { return Ok(whole.clone()) };
    let cut = |piece: Tensor, (dimension, axes): (usize, &Vec<AxisPart>)| {
        let (size, count) = (piece.shape()[dimension], axes.iter().map(|axis| axis.size).product());
        if !size.is_multiple_of(count) {
            let message = format!(
                "cannot cut dimension {dimension}, of size {size}, into {count} equal shards"
            );
            return Err(Finding::invalid(rule::sdy::shards, message));
        }
        Ok(part(&piece, dimension, AxisPart::index_along(axes, position), count))
    };
    let piece = spread.cuts.iter().enumerate().try_fold(whole.clone(), cut)?;
    Ok(unreduced::split(piece, spread, position).into())
}

/// Puts each result together. `model` is what one device returned, and `origin` the first position along every
/// manual axis.
fn assemble<'t>(
    op: &Manual,
    model: &[Value],
    origin: usize,
    shards_at: &dyn Fn(usize) -> &'t [Tensor],
    context: &OpContext,
) -> Result<Values> {
    let mut tensor_indices = 0..;
    let result = |(value, spread): (&Value, &Spread)| {
        let cuts = &spread.cuts;
        let Some(index) = value.as_tensor().and_then(|_| tensor_indices.next()) else {
            return Ok(value.clone());
        };
        let positions = AxisPart::positions_along(&cuts.concat(), origin);
        let partials_at = |&position: &usize| -> Vec<&Tensor> {
            let holders = AxisPart::positions_along(&spread.unreduced, position);
            holders.into_iter().map(|holder| &shards_at(holder)[index]).collect()
        };
        let partials: Vec<Vec<&Tensor>> = positions.iter().map(partials_at).collect();
        if partials.iter().flatten().any(|piece| piece.shape() != partials[0][0].shape()) {
            return Err(Finding::invalid(
                rule::sdy::shards,
                "the devices return shards of different shapes",
            ));
        }
        let mut pieces: Vec<Tensor> =
            partials.iter().map(|partials| unreduced::reduce(partials, spread)).collect();
        for (dimension, axes) in cuts.iter().enumerate().rev().filter(|(_, axes)| !axes.is_empty())
        {
            let rows = pieces.chunks(axes.iter().map(|axis| axis.size).product());
            pieces = rows
                .map(|row| join(&row.iter().collect::<Vec<_>>(), dimension, context))
                .collect::<Result<_>>()?;
        }
        Ok(pieces.swap_remove(0).into())
    };
    model.iter().zip(&op.results).map(result).collect()
}
