//! Ops that make tensors, or move elements without changing them.

use scalar::Scalar;

use super::{ANY_RANK, Recipe, SOME_RANK, any, number};
use crate::generate::dice::Dice;
use crate::generate::domain::Domain;
use crate::generate::graph::Graph;
use crate::generate::proposal::{Proposal, Var};

pub(super) const RECIPES: &[Recipe] = &[
    Recipe::new("constant", any, constant),
    Recipe::new("iota", number, iota),
    Recipe::new("dynamic_iota", number, iota).rare(),
    Recipe::new("broadcast", any, broadcast).rare(),
    Recipe::new("broadcast_in_dim", any, broadcast_in_dim),
    Recipe::new("dynamic_broadcast_in_dim", any, broadcast_in_dim).rare(),
    Recipe::new("reshape", any, reshape),
    Recipe::new("dynamic_reshape", any, reshape).rare(),
    Recipe::new("transpose", any, transpose),
    Recipe::new("reverse", any, reverse),
    Recipe::new("concatenate", any, concatenate),
    Recipe::new("pad", any, pad),
    Recipe::new("dynamic_pad", any, pad).rare(),
    Recipe::new("slice", any, slice),
    Recipe::new("real_dynamic_slice", any, slice).rare(),
    Recipe::new("get_dimension_size", any, get_dimension_size).rare(),
    Recipe::new("optimization_barrier", any, optimization_barrier),
];

fn constant(graph: &mut Graph, _: &'static str, scalar: Scalar) -> Option<Var> {
    let shape = graph.shape(ANY_RANK)?;
    let tensor = Domain::ANY.draw(&mut graph.dice, scalar, &shape, graph.edges)?;
    let var = graph.constant(tensor)?.var;
    graph.scope.pool.push(var.clone());
    Some(var)
}

fn iota(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let shape = graph.shape(SOME_RANK)?;
    let axis = graph.dice.size(0, shape.len() - 1);
    let operands = if name == "iota" { Vec::new() } else { vec![graph.sizes(&shape)?] };
    counting(graph, Proposal::new(name, operands), scalar, &shape, axis)
}

/// Adds `op`, which is an `iota` of either kind.
pub(crate) fn counting(
    graph: &mut Graph,
    op: Proposal,
    scalar: Scalar,
    shape: &[usize],
    axis: usize,
) -> Option<Var> {
    number(scalar).then_some(())?;
    let result = graph.emit(op.integer("iota_dimension", axis).giving(scalar, shape))?;
    // The spec does not say what becomes of an index that the type cannot hold.
    let stride: usize = shape[axis + 1..].iter().product();
    let mut numbers = result.tensor.numbers().enumerate();
    let counts = numbers.all(|(at, number)| number.parts().0 == (at / stride % shape[axis]) as f64);
    drop(numbers);
    counts.then_some(result)
}

fn broadcast(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let (operand, _) = graph.any_operand(scalar, 0..=3, Domain::ANY)?;
    let added = graph.dice.size(0, 2);
    let sizes = Vec::from_iter((0..added).map(|_| graph.extent(4, 64)));
    let op = Proposal::new(name, [operand]).array("broadcast_sizes", &sizes);
    graph.emit(op)
}

fn broadcast_in_dim(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let (operand, shape) = graph.any_operand(scalar, 0..=4, Domain::ANY)?;
    let rank = (shape.len() + graph.dice.size(0, 2)).min(5);
    let mut result = Vec::from_iter((0..rank).map(|_| graph.extent(4, 64)));
    let mut axes = graph.dice.permutation(rank);
    axes.truncate(shape.len());
    if graph.dice.percent(70) {
        axes.sort_unstable();
    }
    axes.iter()
        .zip(&shape)
        .filter(|(_, size)| **size != 1)
        .for_each(|(&to, &size)| result[to] = size);
    let mut operands = vec![operand];
    if name != "broadcast_in_dim" {
        operands.push(graph.sizes(&result)?);
    }
    graph.emit(
        Proposal::new(name, operands).array("broadcast_dimensions", &axes).giving(scalar, &result),
    )
}

/// Another shape with as many elements: any at all, or with axes merged, split, added or dropped.
pub(crate) fn regrouped(dice: &mut Dice, shape: &[usize]) -> Vec<usize> {
    if dice.percent(30) {
        let (mut left, mut result) = (shape.iter().product::<usize>(), Vec::new());
        for _ in 0..dice.size(0, 3) {
            let size = dice.divisor(left);
            left /= size;
            result.push(size);
        }
        result.extend((left != 1).then_some(left));
        return dice.shuffled(result);
    }
    let mut result = shape.to_vec();
    for _ in 0..dice.size(1, 2) {
        let (rank, axis) = (result.len(), dice.size(0, result.len()));
        match dice.size(0, 3) {
            0 if axis + 1 < rank => result[axis] *= result.remove(axis + 1),
            1 if axis < rank && rank < 5 => {
                let outer = dice.divisor(result[axis]);
                result[axis] /= outer;
                result.insert(axis, outer);
            }
            2 if result.contains(&1) => result.retain(|&size| size != 1),
            _ if rank < 5 => result.insert(axis, 1),
            _ => {}
        }
    }
    result
}

fn reshape(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let (operand, shape) = graph.any_operand(scalar, ANY_RANK, Domain::ANY)?;
    let result = regrouped(&mut graph.dice, &shape);
    let mut operands = vec![operand];
    if name != "reshape" {
        operands.push(graph.sizes(&result)?);
    }
    graph.emit(Proposal::new(name, operands).giving(scalar, &result))
}

fn transpose(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let (operand, shape) = graph.any_operand(scalar, SOME_RANK, Domain::ANY)?;
    let permutation = graph.dice.permutation(shape.len());
    let op = Proposal::new(name, [operand]).array("permutation", &permutation);
    graph.emit(op)
}

fn reverse(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let (operand, shape) = graph.any_operand(scalar, ANY_RANK, Domain::ANY)?;
    let axes = graph.dice.axes(shape.len());
    graph.emit(Proposal::new(name, [operand]).array("dimensions", &axes))
}

fn concatenate(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let (first, mut shape) = graph.any_operand(scalar, SOME_RANK, Domain::ANY)?;
    let (axis, mut inputs) = (graph.dice.size(0, shape.len() - 1), vec![first]);
    for _ in 0..graph.dice.pick(&[0, 1, 1, 1, 2, 3])? {
        if graph.dice.percent(60) {
            shape[axis] =
                if graph.edges && graph.dice.percent(20) { 0 } else { graph.extent(4, 128) };
        }
        inputs.push(graph.operand(scalar, &shape, Domain::ANY)?);
    }
    graph.emit(Proposal::new(name, inputs).integer("dimension", axis))
}

fn pad(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let (operand, shape) = graph.any_operand(scalar, 1..=4, Domain::ANY)?;
    let mut operands = vec![operand, graph.operand(scalar, &[], Domain::ANY)?];
    let (mut low, mut high, mut interior) = (Vec::new(), Vec::new(), Vec::new());
    let has_holes = graph.dice.percent(50);
    for &size in &shape {
        // Many rewrites hold only where the other axes are left alone.
        let (size, reach) = (size as i128, if graph.dice.percent(70) { 3 } else { 0 });
        let holes = if has_holes { graph.dice.between(0, reach.min(2)) } else { 0 };
        let spread = size + (size - 1).max(0) * holes;
        let before = graph.dice.between(-reach.min((spread - 1).max(0)), reach);
        high.push(graph.dice.between(-reach.min((spread + before.min(0) - 1).max(0)), reach));
        low.push(before);
        interior.push(holes);
    }
    let op = if name == "pad" {
        Proposal::new(name, operands)
            .array("edge_padding_low", &low)
            .array("edge_padding_high", &high)
            .array("interior_padding", &interior)
    } else {
        for values in [low, high, interior] {
            operands.push(graph.integers(&[shape.len()], values)?);
        }
        Proposal::new(name, operands)
    };
    graph.emit(op)
}

fn slice(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let (operand, shape) = graph.any_operand(scalar, SOME_RANK, Domain::ANY)?;
    let least = usize::from(!(graph.edges && graph.dice.percent(20)));
    let (mut starts, mut limits, mut strides) = (Vec::new(), Vec::new(), Vec::new());
    for &size in &shape {
        let is_whole = graph.dice.percent(30);
        let length = graph.dice.size(if is_whole { size } else { least.min(size) }, size);
        let start = graph.dice.size(0, size - length);
        starts.push(start);
        limits.push(start + length);
        strides.push(graph.dice.pick(&[1, 1, 1, 2, 3])?);
    }
    let op = if name == "slice" {
        Proposal::new(name, [operand])
            .array("start_indices", &starts)
            .array("limit_indices", &limits)
            .array("strides", &strides)
    } else {
        Proposal::new(
            name,
            [operand, graph.sizes(&starts)?, graph.sizes(&limits)?, graph.sizes(&strides)?],
        )
    };
    graph.emit(op)
}

fn get_dimension_size(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let (operand, shape) = graph.any_operand(scalar, SOME_RANK, Domain::ANY)?;
    let axis = graph.dice.size(0, shape.len() - 1);
    graph.emit(Proposal::new(name, [operand]).integer("dimension", axis))
}

fn optimization_barrier(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let (operand, _) = graph.any_operand(scalar, ANY_RANK, Domain::ANY)?;
    graph.emit(Proposal::new(name, [operand]))
}
