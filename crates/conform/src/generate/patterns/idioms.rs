//! What front ends make of common array functions, which compilers recognise and replace.

use std::rc::Rc;

use dialect::build::NewOp;
use ir::Type;
use scalar::{Number, Scalar};

use super::LIGHT;
use super::steps::Span;
use crate::generate::domain::Domain;
use crate::generate::graph::Graph;
use crate::generate::ops::{self, Reducer};
use crate::generate::proposal::{Body, Operand, Proposal, Var};

/// Each works along one axis of a tensor of that type and shape.
type Idiom = fn(&mut Graph, Scalar, &[usize], usize) -> Option<Var>;

const IDIOMS: [Idiom; 7] = [argmax, cumulative, cumulative, top_k, normalised, softmax, one_hot];

pub(super) fn draw(graph: &mut Graph, scalar: Scalar) -> Option<Var> {
    let shape = graph.nonempty_shape(1..=3).filter(|_| !scalar.is_complex())?;
    let last = shape.len() - 1;
    let axis = if graph.dice.percent(50) { last } else { graph.dice.size(0, last) };
    let result = graph.dice.pick(&IDIOMS)?(graph, scalar, &shape, axis)?;
    Some(graph.maybe_follow(25, &LIGHT, result))
}

/// Of two values with their indices, keeps the better. Of equal ones it keeps the index that is `tie` the other.
fn better(scalar: Scalar, direction: &'static str, tie: &'static str) -> Body {
    let types = [scalar, Scalar::I32, scalar, Scalar::I32].map(|it| Type::tensor(&[], it));
    Rc::new(move |builder| {
        builder.region(&types, |builder, it| {
            let wins = builder.one(NewOp::compare(direction, it[0], it[2]))?;
            let ties = builder.one(NewOp::compare("EQ", it[0], it[2]))?;
            let is_preferred = builder.one(NewOp::compare(tie, it[1], it[3]))?;
            let wins_tie = builder.one(NewOp::new("and", [ties, is_preferred]))?;
            let keeps = builder.one(NewOp::new("or", [wins, wins_tie]))?;
            let value = builder.one(NewOp::new("select", [keeps, it[0], it[2]]))?;
            Ok(vec![value, builder.one(NewOp::new("select", [keeps, it[1], it[3]]))?])
        })
    })
}

fn argmax(graph: &mut Graph, scalar: Scalar, shape: &[usize], axis: usize) -> Option<Var> {
    let (name, direction) = graph.dice.pick(&[("maximum", "GT"), ("minimum", "LT")])?;
    let (tie, worst_index) = graph.dice.pick(&[("LT", i32::MAX), ("LT", i32::MAX), ("GT", -1)])?;
    let worst = Reducer::named(graph, name, scalar, 1)?.identity;
    let operands = [
        graph.operand(scalar, shape, Domain::ORDERED)?,
        graph.iota(Scalar::I32, shape, axis)?.into(),
        graph.constant(worst)?,
        graph.integers(&[], [worst_index.into()])?,
    ];
    let op = Proposal::new("reduce", operands).array("dimensions", &[axis]);
    let best = graph.emit(op.region(better(scalar, direction, tie)))?;
    if graph.dice.percent(50) {
        graph.using(&best);
    }
    graph.scope.pool.last().cloned()
}

/// A window as long as the axis, which slides in from one side. It may leave out the element itself.
fn cumulative(graph: &mut Graph, scalar: Scalar, shape: &[usize], axis: usize) -> Option<Var> {
    let length = Some(shape[axis]).filter(|&length| length < 600)?;
    let reducer = Reducer::draw(graph, scalar, length)?;
    let input = graph.operand(scalar, shape, reducer.domain)?.var;
    let (mut window, mut padding) = (vec![1; shape.len()], vec![[0; 2]; shape.len()]);
    window[axis] = length;
    padding[axis][graph.dice.size(0, 1)] = length as i64 - graph.dice.pick(&[1, 1, 1, 0])?;
    let op = reducer.over(graph, "reduce_window", input)?;
    graph.emit(op.array("window_dimensions", &window).pairs("padding", &padding))
}

fn top_k(graph: &mut Graph, scalar: Scalar, shape: &[usize], axis: usize) -> Option<Var> {
    let mut operands = vec![graph.operand(scalar, shape, Domain::ORDERED)?];
    if graph.dice.percent(75) {
        let along = if graph.dice.percent(85) { axis } else { 0 };
        operands.push(graph.iota(Scalar::I32, shape, along)?.into());
    }
    let types = Vec::from_iter(operands.iter().map(|it| it.var.tensor.scalar()));
    let direction = graph.dice.pick(&["GT", "GT", "LT"])?;
    let comparator = ops::comparator(graph, &types, direction);
    let op = Proposal::new("sort", operands).integer("dimension", axis).flag("is_stable", true);
    graph.emit(op.region(comparator))?;
    let mut spans = Span::whole(shape);
    spans[axis].count = graph.dice.size(1, shape[axis].min(9));
    spans[axis].start = usize::from(graph.dice.percent(10));
    spans[axis].stride = 1 + usize::from(graph.dice.percent(10));
    let sorted = graph.scope.pool[graph.scope.pool.len() - types.len()..].to_vec();
    let tops: Option<Vec<_>> = sorted.into_iter().map(|it| graph.slice(it, &spans)).collect();
    tops?.pop()
}

/// A reduction along `axis`, broadcast back over it.
fn spread(graph: &mut Graph, name: &'static str, var: &Var, axis: usize) -> Option<Var> {
    let shape = var.tensor.shape();
    let reduced = graph.reduce(name, var.clone(), &[axis])?;
    let kept = Vec::from_iter((0..shape.len()).filter(|&other| other != axis));
    graph.broadcast(reduced, &kept, shape)
}

fn normalised(graph: &mut Graph, scalar: Scalar, shape: &[usize], axis: usize) -> Option<Var> {
    let domain = Domain::for_accumulation(scalar, shape[axis], 1);
    let mut var = graph.operand(scalar, shape, domain)?.var;
    for round in 0..graph.dice.size(1, 2) {
        let name = graph.dice.pick(&["add", "maximum", "minimum"])?;
        let along = if round > 0 { graph.dice.size(0, shape.len() - 1) } else { axis };
        let statistic = spread(graph, name, &var, along)?;
        let name = graph.dice.pick(&["subtract", "subtract", "multiply", "maximum", "compare"])?;
        var = graph.apply(name, &[var, statistic])?;
    }
    Some(var)
}

fn softmax(graph: &mut Graph, scalar: Scalar, shape: &[usize], axis: usize) -> Option<Var> {
    let scores = graph.operand(scalar, shape, Domain::MODERATE)?.var;
    let greatest = spread(graph, "maximum", &scores, axis)?;
    let shifted = graph.apply("subtract", &[scores, greatest])?;
    let weights = graph.apply("exponential", &[shifted])?;
    let total = spread(graph, "add", &weights, axis)?;
    let shares = graph.apply("divide", &[weights, total])?;
    Some(graph.maybe_follow(40, &["dot_general"], shares))
}

/// Picks elements by a mask and a sum. An index that is out of range picks nothing.
fn one_hot(graph: &mut Graph, scalar: Scalar, shape: &[usize], axis: usize) -> Option<Var> {
    let kept = Vec::from_iter((0..shape.len()).filter(|&other| other != axis));
    let range = Domain::ANY.within(-1, shape[axis] as i128);
    let indices = graph.operand(Scalar::I32, &ops::select(shape, &kept), range)?.var;
    let sides = [graph.broadcast(indices, &kept, shape)?, graph.iota(Scalar::I32, shape, axis)?];
    let mask = graph.emit(ops::comparison(sides.map(Operand::from), "EQ", false))?;
    let table = graph.operand(scalar, shape, Domain::for_accumulation(scalar, shape[axis], 1))?.var;
    let picked = if graph.dice.percent(50) {
        let ones = graph.convert(mask, scalar)?;
        graph.apply("multiply", &[table, ones])?
    } else {
        let zeros = graph.splat(scalar, shape, Number::Integer(0))?;
        graph.exact("select", &[mask, table, zeros])?
    };
    graph.reduce("add", picked, &[axis])
}
