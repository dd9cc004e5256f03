//! Between a whole tensor and the shards that the devices of a mesh hold.

use dialect::ops::sharding::{AxisPart, Spread};
use ir::diagnostic::Finding;
use spec::rule;

use super::unreduced;
use crate::reference::collective::parts::{join, part};
use crate::{Result, Tensor, Value};

/// The piece of `whole` that the device at `position` gets.
pub fn shard_of(whole: &Value, spread: &Spread, position: usize) -> Result<Value> {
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

/// Puts a tensor together from the shards of the devices that differ from `origin` only along the axes of `spread`.
pub fn whole_of<'t>(
    spread: &Spread,
    origin: usize,
    shard_at: &dyn Fn(usize) -> &'t Tensor,
) -> Result<Tensor> {
    let positions = AxisPart::positions_along(&spread.cuts.concat(), origin);
    let partials_at = |&position: &usize| -> Vec<&Tensor> {
        AxisPart::positions_along(&spread.unreduced, position).into_iter().map(shard_at).collect()
    };
    let partials: Vec<Vec<&Tensor>> = positions.iter().map(partials_at).collect();
    if partials.iter().flatten().any(|piece| piece.shape() != partials[0][0].shape()) {
        let message = "the devices return shards of different shapes";
        return Err(Finding::invalid(rule::sdy::shards, message));
    }
    let mut pieces: Vec<Tensor> =
        partials.iter().map(|partials| unreduced::reduce(partials, spread)).collect();
    let cuts = spread.cuts.iter().enumerate().rev().filter(|(_, axes)| !axes.is_empty());
    for (dimension, axes) in cuts {
        let rows = pieces.chunks(axes.iter().map(|axis| axis.size).product());
        pieces = rows
            .map(|row| join(&row.iter().collect::<Vec<_>>(), dimension))
            .collect::<Result<_>>()?;
    }
    Ok(pieces.swap_remove(0))
}
