//! Masks on their way into and out of a manual computation.

use dialect::ops::sharding::{AxisPart, Manual, Spread};
use interpreter::Value;
use ndarray::Slice;

use super::mask::{Mark, Mask};

/// Where the shard of `process` lies in the whole, and the shape of the whole.
fn locate(
    op: &Manual,
    spread: &Spread,
    process: usize,
    shard: &[usize],
) -> (Vec<Slice>, Vec<usize>) {
    let position = op.mesh.position_of(process % op.mesh.size());
    let dimension = |(dimension, &size): (usize, &usize)| {
        let axes = spread.cuts.get(dimension).map_or(&[][..], |axes| axes);
        let (index, count) = (
            AxisPart::index_along(axes, position),
            axes.iter().map(|axis| axis.size).product::<usize>(),
        );
        (Slice::from(index * size..(index + 1) * size), count * size)
    };
    shard.iter().enumerate().map(dimension).unzip()
}

/// The masks of the `shards` that `process` gets. Several devices may get copies of one element.
pub(super) fn cut(op: &Manual, wholes: &[Mask], process: usize, shards: &[Value]) -> Vec<Mask> {
    let cut =
        |((whole, spread), shard): ((&Mask, &Spread), &Value)| match (whole, shard.as_tensor()) {
            (Mask::Elements(marks), Some(shard)) => {
                let (part, _) = locate(op, spread, process, shard.shape());
                Mask::new(
                    marks.slice_each_axis(|axis| part[axis.axis.index()]).mapv(Mark::computed),
                )
            }
            _ => whole.map(Mark::computed),
        };
    wholes.iter().zip(&op.operands).zip(shards).map(cut).collect()
}

/// Adds the masks of the shards that `process` returns to those of the results.
pub(super) fn place(
    op: &Manual,
    (masks, shards): (&[Mask], &[Value]),
    process: usize,
    wholes: &mut [Mask],
) {
    for (((whole, spread), mask), shard) in
        wholes.iter_mut().zip(&op.results).zip(masks).zip(shards)
    {
        if let Some(shard) = shard.as_tensor().filter(|_| mask.is_open()) {
            let (part, shape) = locate(op, spread, process, shard.shape());
            let mut marks = Mask::DETERMINED.array(&shape);
            marks
                .slice_each_axis_mut(|axis| part[axis.axis.index()])
                .assign(&mask.array(shard.shape()));
            let is_partial = !spread.unreduced.is_empty();
            *whole =
                whole.join(&Mask::new(if is_partial { marks.mapv(Mark::computed) } else { marks }));
        }
    }
}
