//! Shardy's ops. Outside a manual computation a value is always whole, whatever its sharding.

mod shards;
#[cfg(test)]
mod tests;
mod unreduced;

use dialect::ops::collective::IdSpace;
use dialect::ops::sharding::{AxisPart, Manual, ShardingOp, Spread};
use dialect::verify::VerifiedModule;
use ir::OpId;

use super::collective::meet;
use super::control::require_types;
use crate::grid::{GridSize, Origin};
use crate::runtime::context::OpContext;
use crate::runtime::launch::Launch;
use crate::runtime::process::Process;
use crate::{Feeds, Result, Tensor, Value, Values};
pub use shards::{shard_of, whole_of};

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
        let shards = operands
            .iter()
            .zip(&op.operands)
            .map(|(whole, spread)| shard_of(whole, spread, position));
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
        assemble(op, &own, peers[0], &shards_at)?
    } else {
        let size = GridSize { replicas: 1, partitions: op.mesh.size() };
        let launch = Launch::inside(context.process, size, Origin::ManualComputation)?;
        let Feeds { infeed, outfeed } = &mut context.process.feeds;
        let returned =
            launch.run_sharing(Feeds { infeed: *infeed, outfeed: *outfeed }, &run_body)?;
        let shards: Vec<Vec<Tensor>> = returned.iter().map(|values| tensors(values)).collect();
        assemble(op, &returned[0], 0, &|position| &shards[op.mesh.device_at(position)][..])?
    };
    require_types(module, &results, &module[context.id].results).map(|()| results)
}

fn tensors(values: &[Value]) -> Vec<Tensor> {
    values.iter().filter_map(Value::as_tensor).cloned().collect()
}

/// Puts each result together. `model` is what one device returned, and `origin` the first position along every
/// manual axis.
fn assemble<'t>(
    op: &Manual,
    model: &[Value],
    origin: usize,
    shards_at: &dyn Fn(usize) -> &'t [Tensor],
) -> Result<Values> {
    let mut tensor_indices = 0..;
    let result = |(value, spread): (&Value, &Spread)| match value
        .as_tensor()
        .and_then(|_| tensor_indices.next())
    {
        Some(index) => {
            whole_of(spread, origin, &|position| &shards_at(position)[index]).map(Value::from)
        }
        None => Ok(value.clone()),
    };
    model.iter().zip(&op.results).map(result).collect()
}
