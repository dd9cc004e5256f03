//! An operand of a given type, as the result of an op that a compiler would fuse or fold into its user.

use interpreter::Tensor;
use scalar::{Number, Scalar};

use super::steps::{Span, inverse};
use crate::generate::domain::Domain;
use crate::generate::graph::Graph;
use crate::generate::ops::{self, select};
use crate::generate::proposal::Var;

struct Wanted<'a> {
    scalar: Scalar,
    shape: &'a [usize],
    domain: Domain,
}

type Producer = fn(&mut Graph, &Wanted) -> Option<Var>;

const PRODUCERS: [Producer; 17] = [
    transposed,
    transposed,
    reshaped,
    reshaped,
    broadcast,
    broadcast,
    sliced,
    padded,
    padded,
    concatenated,
    reversed,
    converted,
    computed,
    splat,
    counted,
    masked,
    picked,
];

impl Graph<'_> {
    /// A tensor in `domain` that an op gives, or nothing, with the program as it was.
    pub(in crate::generate) fn produced(
        &mut self,
        scalar: Scalar,
        shape: &[usize],
        domain: Domain,
    ) -> Option<Var> {
        let producer = self.dice.pick(&PRODUCERS)?;
        self.tentatively(|graph| {
            let subjects = std::mem::take(&mut graph.subjects);
            graph.producers -= 1;
            let var = producer(graph, &Wanted { scalar, shape, domain })?;
            (graph.subjects, graph.producers) = (subjects, graph.producers + 1);
            (var.is(scalar, shape) && domain.admits(&var.tensor, var.is_exact)).then_some(var)
        })
    }
}

impl Wanted<'_> {
    fn source(&self, graph: &mut Graph, shape: &[usize]) -> Option<Var> {
        Some(graph.operand(self.scalar, shape, self.domain)?.var)
    }

    fn axis(&self, graph: &mut Graph) -> Option<usize> {
        graph.dice.pick(&Vec::from_iter(0..self.shape.len()))
    }
}

fn transposed(graph: &mut Graph, wanted: &Wanted) -> Option<Var> {
    let permutation = graph.dice.permutation(Some(wanted.shape.len()).filter(|&rank| rank > 1)?);
    let source = wanted.source(graph, &select(wanted.shape, &inverse(&permutation)))?;
    graph.transpose(source, &permutation)
}

fn reshaped(graph: &mut Graph, wanted: &Wanted) -> Option<Var> {
    let shape = ops::regrouped(&mut graph.dice, wanted.shape);
    let source = wanted.source(graph, &shape)?;
    graph.reshape(source, wanted.shape)
}

fn broadcast(graph: &mut Graph, wanted: &Wanted) -> Option<Var> {
    let mut axes = graph.dice.permutation(wanted.shape.len());
    axes.truncate(graph.dice.size(0, wanted.shape.len().checked_sub(1)? + 1));
    if graph.dice.percent(70) {
        axes.sort_unstable();
    }
    let size = |&axis: &usize| if graph.dice.percent(20) { 1 } else { wanted.shape[axis] };
    let shape = Vec::from_iter(axes.iter().map(size));
    let source = wanted.source(graph, &shape)?;
    graph.broadcast(source, &axes, wanted.shape)
}

fn sliced(graph: &mut Graph, wanted: &Wanted) -> Option<Var> {
    let (axis, mut spans) = (wanted.axis(graph)?, Span::whole(wanted.shape));
    spans[axis].start = graph.dice.size(0, 3);
    spans[axis].stride = graph.dice.pick(&[1, 1, 2, 3])?;
    let mut shape = wanted.shape.to_vec();
    shape[axis] = spans[axis].limit() + graph.dice.size(0, 2);
    let source = wanted.source(graph, &shape)?;
    graph.slice(source, &spans)
}

/// Mostly with zeros, which a window or a product can take over.
fn padded(graph: &mut Graph, wanted: &Wanted) -> Option<Var> {
    let (mut shape, mut amounts) = (wanted.shape.to_vec(), vec![[0; 3]; wanted.shape.len()]);
    for _ in 0..graph.dice.size(1, 2) {
        let axis = wanted.axis(graph)?;
        let (size, low) = (wanted.shape[axis] as i64, graph.dice.between(-1, 2) as i64);
        let interior = graph.dice.pick(&[0, 0, 0, 1, 2])?;
        let count = ((size - low - graph.dice.between(-1, 2) as i64) / (interior + 1)).max(1);
        amounts[axis] = [low, size - low - count - (count - 1) * interior, interior];
        shape[axis] = count as usize;
    }
    let source = wanted.source(graph, &shape)?;
    let value = match graph.dice.percent(60) {
        true => graph.constant(Tensor::zeros(wanted.scalar, &[]))?.var,
        false => wanted.source(graph, &[])?,
    };
    graph.pad(source, value, &amounts)
}

fn concatenated(graph: &mut Graph, wanted: &Wanted) -> Option<Var> {
    let (axis, mut shape, mut parts) = (wanted.axis(graph)?, wanted.shape.to_vec(), Vec::new());
    let mut left = Some(shape[axis]).filter(|&size| size > 1)?;
    while left > 0 {
        let most = if parts.is_empty() { left - 1 } else { left };
        shape[axis] = if parts.len() == 2 { left } else { graph.dice.size(1, most) };
        left -= shape[axis];
        parts.push(wanted.source(graph, &shape)?);
    }
    graph.concatenate(parts, axis)
}

fn reversed(graph: &mut Graph, wanted: &Wanted) -> Option<Var> {
    let (source, axes) = (wanted.source(graph, wanted.shape)?, graph.dice.axes(wanted.shape.len()));
    graph.reverse(source, &axes)
}

fn converted(graph: &mut Graph, wanted: &Wanted) -> Option<Var> {
    let is_usable = |from: &Scalar| *from != wanted.scalar && !from.is_complex();
    let from = graph.dice.pick(&graph.palette.types).filter(is_usable)?;
    let source = graph.operand(from, wanted.shape, wanted.domain)?.var;
    graph.convert(source, wanted.scalar)
}

fn computed(graph: &mut Graph, wanted: &Wanted) -> Option<Var> {
    let source = wanted.source(graph, wanted.shape)?;
    graph
        .follow(&["negate", "abs", "multiply", "add", "maximum", "select", "clamp", "not"], &source)
}

fn splat(graph: &mut Graph, wanted: &Wanted) -> Option<Var> {
    let number = Number::Integer(graph.dice.pick(&[0, 1, 1, -1, 2])?);
    graph.splat(wanted.scalar, wanted.shape, number)
}

fn counted(graph: &mut Graph, wanted: &Wanted) -> Option<Var> {
    let axis = wanted.axis(graph)?;
    graph.iota(wanted.scalar, wanted.shape, axis)
}

/// A diagonal or a triangle of ones, or of a tensor's elements.
fn masked(graph: &mut Graph, wanted: &Wanted) -> Option<Var> {
    let [rows, columns] = [wanted.axis(graph)?, wanted.axis(graph)?];
    let rows = graph.iota(Scalar::I32, wanted.shape, rows)?;
    let columns = graph.iota(Scalar::I32, wanted.shape, columns)?;
    let mask = graph.apply("compare", &[rows, columns])?;
    if graph.dice.percent(50) {
        return graph.convert(mask, wanted.scalar);
    }
    let kept = wanted.source(graph, wanted.shape)?;
    let zeros = graph.splat(wanted.scalar, wanted.shape, Number::Integer(0))?;
    graph.exact("select", &[mask, kept, zeros])
}

/// A part of a longer tensor, at an index that is data.
fn picked(graph: &mut Graph, wanted: &Wanted) -> Option<Var> {
    let (axis, mut shape) = (wanted.axis(graph)?, wanted.shape.to_vec());
    shape[axis] += graph.dice.size(1, 4);
    let source = wanted.source(graph, &shape)?;
    let mut at = vec![graph.integers(&[], [0])?.var; shape.len()];
    at[axis] = graph.operand(Scalar::I32, &[], Domain::ANY.within(-2, 6))?.var;
    graph.dynamic_slice(source, &at, wanted.shape)
}
