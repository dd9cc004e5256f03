//! A layout op, and one that undoes it or nearly does.

use scalar::Scalar;

use super::LIGHT;
use super::steps::{Span, inverse};
use crate::generate::domain::Domain;
use crate::generate::graph::Graph;
use crate::generate::ops;
use crate::generate::proposal::Var;

const PAIRS: [fn(&mut Graph, Var) -> Option<Var>; 8] = [
    transposed_back,
    reshaped_back,
    reversed_back,
    padded_and_cut,
    joined_and_cut,
    cut_and_joined,
    written_and_read,
    spread_and_reduced,
];

pub(super) fn draw(graph: &mut Graph, scalar: Scalar) -> Option<Var> {
    let start = graph.any_start(scalar, 1)?;
    graph.dice.pick(&PAIRS)?(graph, start)
}

/// What may stand between the two ops.
fn between(graph: &mut Graph, var: Var) -> Var {
    graph.maybe_follow(30, &LIGHT, var)
}

/// `value`, or now and then one more or less.
fn nearly(graph: &mut Graph, value: usize) -> usize {
    if graph.dice.percent(25) { (value + graph.dice.size(0, 2)).saturating_sub(1) } else { value }
}

fn transposed_back(graph: &mut Graph, start: Var) -> Option<Var> {
    let permutation = graph.dice.permutation(start.tensor.rank());
    let turned = graph.transpose(start, &permutation)?;
    let turned = graph.maybe_follow(40, &["reverse", "slice", "pad", "add", "concatenate"], turned);
    let back = if graph.dice.percent(70) { inverse(&permutation) } else { permutation };
    graph.transpose(turned, &back)
}

fn reshaped_back(graph: &mut Graph, start: Var) -> Option<Var> {
    let (shape, other) =
        (start.tensor.shape(), ops::regrouped(&mut graph.dice, start.tensor.shape()));
    let reshaped = graph.reshape(start.clone(), &other)?;
    let reshaped = graph.maybe_follow(70, &["transpose", "transpose", "reverse", "add"], reshaped);
    graph.reshape(reshaped, shape)
}

fn reversed_back(graph: &mut Graph, start: Var) -> Option<Var> {
    let mut axes = graph.dice.axes(start.tensor.rank());
    let reversed = graph.reverse(start, &axes)?;
    let reversed = graph.maybe_follow(50, &["transpose", "slice", "pad", "add"], reversed);
    if graph.dice.percent(40) {
        axes = graph.dice.axes(reversed.tensor.rank());
    }
    graph.reverse(reversed, &axes)
}

fn padded_and_cut(graph: &mut Graph, start: Var) -> Option<Var> {
    let (scalar, mut spans) = (start.tensor.scalar(), Span::whole(start.tensor.shape()));
    let amount = |_| {
        let is_padded = graph.dice.percent(60);
        [3, 3, 1].map(|most| graph.dice.size(0, if is_padded { most } else { 0 }) as i64)
    };
    let amounts = Vec::from_iter(spans.iter().map(amount));
    let value = graph.start(scalar, &[])?;
    let padded = graph.pad(start, value.clone(), &amounts)?;
    if graph.dice.percent(35) {
        let mut cut = |amount: i64| -(nearly(graph, amount as usize) as i64).min(amount);
        let cuts = Vec::from_iter(amounts.iter().map(|&[low, high, _]| [cut(low), cut(high), 0]));
        let grows = |&[low, high, _]: &[i64; 3]| [high, low, 0];
        let cut = graph.pad(padded, value.clone(), &cuts)?;
        return graph.pad(cut, value, &Vec::from_iter(amounts.iter().map(grows)));
    }
    for (span, [low, _, interior]) in spans.iter_mut().zip(amounts) {
        span.start = nearly(graph, low as usize);
        span.stride = nearly(graph, interior as usize + 1).max(1);
        span.count = if graph.dice.percent(20) { 1 } else { span.count };
    }
    let padded = between(graph, padded);
    graph.slice(padded, &spans)
}

fn joined_and_cut(graph: &mut Graph, start: Var) -> Option<Var> {
    let (scalar, shape) = (start.tensor.scalar(), start.tensor.shape().to_vec());
    let (axis, mut parts) = (graph.dice.size(0, shape.len() - 1), vec![start]);
    for _ in 0..graph.dice.size(1, 3) {
        parts.push(graph.start(scalar, &shape)?);
    }
    let (mut spans, place) = (Span::whole(&shape), graph.dice.size(0, parts.len() - 1));
    spans[axis].start = nearly(graph, place * shape[axis]);
    spans[axis].stride = graph.dice.pick(&[1, 1, 2, parts.len()])?;
    spans[axis].count = nearly(graph, shape[axis]).max(1);
    let joined = graph.concatenate(parts, axis)?;
    let joined = between(graph, joined);
    graph.slice(joined, &spans)
}

/// The parts go back in their order, or rolled, reversed or shuffled.
fn cut_and_joined(graph: &mut Graph, start: Var) -> Option<Var> {
    let shape = start.tensor.shape();
    let (axis, stride) = (graph.dice.size(0, shape.len() - 1), graph.dice.pick(&[1, 1, 1, 2])?);
    let (mut at, mut parts) = (0, Vec::new());
    while at < shape[axis] && parts.len() < 4 {
        let (mut spans, most) = (Span::whole(shape), (shape[axis] - at).div_ceil(stride));
        spans[axis] = Span { start: at, count: graph.dice.size(1, most), stride };
        at = nearly(graph, spans[axis].limit());
        parts.push(graph.slice(start.clone(), &spans)?);
    }
    match graph.dice.size(0, 5) {
        0 => parts.reverse(),
        1 => parts.rotate_left(1),
        2 => parts = graph.dice.shuffled(parts),
        _ => {}
    }
    let along = if graph.dice.percent(20) { graph.dice.size(0, shape.len() - 1) } else { axis };
    let fits = |part: &Var| along == axis || part.tensor.shape() == parts[0].tensor.shape();
    parts.iter().all(fits).then_some(())?;
    graph.concatenate(parts, along)
}

/// Reads and writes at the same indices. Parts of other sizes are clamped to other places.
fn written_and_read(graph: &mut Graph, start: Var) -> Option<Var> {
    let (scalar, shape) = (start.tensor.scalar(), start.tensor.shape().to_vec());
    let index_type = graph.index_type();
    let index = |&size: &usize| {
        Some(graph.operand(index_type, &[], Domain::ANY.within(-2, size as i128 + 1))?.var)
    };
    let at: Vec<_> = shape.iter().map(index).collect::<Option<_>>()?;
    let mut sizes = ops::part_of(&mut graph.dice, &shape);
    let (mut whole, mut part) = (start, graph.start(scalar, &sizes)?);
    for _ in 0..graph.dice.size(2, 4) {
        if graph.dice.percent(50) {
            let operands = [vec![whole, part.clone()], at.clone()].concat();
            whole = graph.exact("dynamic_update_slice", &operands)?;
            continue;
        }
        if graph.dice.percent(40) {
            sizes = ops::part_of(&mut graph.dice, &shape);
        }
        part = graph.dynamic_slice(whole.clone(), &at, &sizes)?;
        part = graph.maybe_follow(30, &["negate", "add", "reverse"], part);
    }
    Some(whole)
}

fn spread_and_reduced(graph: &mut Graph, start: Var) -> Option<Var> {
    let mut shape = start.tensor.shape().to_vec();
    let added = graph.dice.size(0, shape.len());
    shape.insert(added, graph.extent(5, 64));
    let kept = Vec::from_iter((0..shape.len()).filter(|&axis| axis != added));
    let spread = graph.broadcast(start, &kept, &shape)?;
    let spread = between(graph, spread);
    let axes = if graph.dice.percent(60) { vec![added] } else { graph.dice.axes(shape.len()) };
    let name = graph.dice.pick(&["add", "add", "multiply", "maximum", "xor", "and"])?;
    graph.reduce(name, spread, &axes)
}
