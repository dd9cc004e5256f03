//! Ops that read or write at indices which are data. Indices go out of range wherever the spec defines the result.

use interpreter::Tensor;
use ir::Attribute;
use scalar::{Number, Scalar};

use super::reduction::{Reducer, lopsided};
use super::{Recipe, SOME_RANK, any, computable, select, sorted};
use crate::generate::dice::Dice;
use crate::generate::domain::Domain;
use crate::generate::graph::Graph;
use crate::generate::proposal::{Operand, Proposal, Var};

pub(super) const RECIPES: &[Recipe] = &[
    Recipe::new("dynamic_slice", any, dynamic_slice),
    Recipe::new("dynamic_update_slice", any, dynamic_update_slice),
    Recipe::new("gather", any, gather),
    Recipe::new("dynamic_gather", any, gather).rare(),
    Recipe::new("scatter", computable, scatter),
    Recipe::new("torch_index_select", any, torch_index_select).rare(),
];

/// For indices that are clamped.
fn clamped(graph: &mut Graph, size: usize) -> Domain {
    match graph.edges && graph.dice.percent(50) {
        true => Domain::ANY,
        false => Domain::ANY.within(-1, size as i128),
    }
}

fn starts(graph: &mut Graph, shape: &[usize]) -> Option<Vec<Operand>> {
    let scalar = graph.index_type();
    let start = |&size| {
        let domain = clamped(graph, size);
        graph.operand(scalar, &[], domain)
    };
    shape.iter().map(start).collect()
}

/// Often a whole axis or one element of it, which compilers treat apart.
pub(crate) fn part_of(dice: &mut Dice, shape: &[usize]) -> Vec<usize> {
    let part = |&size: &usize| match dice.size(0, 4) {
        0 => size,
        1 => size.min(1),
        _ => dice.size(size.min(1), size),
    };
    shape.iter().map(part).collect()
}

fn dynamic_slice(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let (operand, shape) = graph.any_operand(scalar, SOME_RANK, Domain::ANY)?;
    let sizes = part_of(&mut graph.dice, &shape);
    let operands = [vec![operand], starts(graph, &shape)?].concat();
    graph.emit(Proposal::new(name, operands).array("slice_sizes", &sizes))
}

fn dynamic_update_slice(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let (operand, shape) = graph.any_operand(scalar, SOME_RANK, Domain::ANY)?;
    let sizes = part_of(&mut graph.dice, &shape);
    let update = graph.operand(scalar, &sizes, Domain::ANY)?;
    let operands = [vec![operand, update], starts(graph, &shape)?].concat();
    graph.emit(Proposal::new(name, operands))
}

/// The dimension numbers that `gather` and `scatter` share, by `gather`'s names.
struct Windows {
    offset_dims: Vec<usize>,
    collapsed: Vec<usize>,
    batching: Vec<usize>,
    indices_batching: Vec<usize>,
    index_map: Vec<usize>,
    index_vector_dim: usize,
    slice_sizes: Vec<usize>,
    indices_shape: Vec<usize>,
    /// Of `gather`'s result and `scatter`'s updates.
    stack_shape: Vec<usize>,
}

impl Windows {
    fn draw(graph: &mut Graph, shape: &[usize]) -> Windows {
        let (longest, dice) = (graph.extent(4, 128), &mut graph.dice);
        let mut others = dice.permutation(shape.len());
        let batching =
            others.split_off(shape.len() - usize::from(shape.len() > 1 && dice.percent(25)));
        let index_map = others[..dice.size(1, others.len())].to_vec();
        let (collapsed, kept): (Vec<_>, Vec<_>) =
            sorted(others).iter().partition(|_| dice.percent(45));
        let mut slice_sizes = part_of(dice, shape);
        collapsed.iter().chain(&batching).for_each(|&axis| slice_sizes[axis] = 1);

        let free_rank = dice.size(0, 2);
        let mut batch_shape = dice.sizes(free_rank, 1, 4);
        batch_shape.iter_mut().take(1).for_each(|size| *size = longest);
        let batch_at = dice.size(0, free_rank);
        batch_shape.splice(batch_at..batch_at, select(shape, &batching));
        let index_vector_dim = dice.size(0, batch_shape.len());
        let mut indices_shape = batch_shape.clone();
        if index_map.len() > 1 || index_vector_dim < batch_shape.len() || dice.percent(50) {
            indices_shape.insert(index_vector_dim, index_map.len());
        }
        let indices_batching =
            vec![batch_at + usize::from(batch_at >= index_vector_dim); batching.len()];

        let places = dice.permutation(batch_shape.len() + kept.len());
        let (offset_dims, mut stack_shape) = (sorted(places[..kept.len()].to_vec()), batch_shape);
        for (&place, &axis) in offset_dims.iter().zip(&kept) {
            stack_shape.insert(place, slice_sizes[axis]);
        }
        Windows {
            offset_dims,
            collapsed,
            batching,
            indices_batching,
            index_map,
            index_vector_dim,
            slice_sizes,
            indices_shape,
            stack_shape,
        }
    }

    fn record(&self, name: &str, names: [&str; 5]) -> Attribute {
        let Windows { offset_dims, collapsed, batching, indices_batching, index_map, .. } = self;
        let lists =
            names.into_iter().zip([offset_dims, collapsed, batching, indices_batching, index_map]);
        let last = ("index_vector_dim", Attribute::i64(self.index_vector_dim as i64));
        Attribute::record(
            name,
            lists.map(|(name, axes)| (name, Attribute::integers(axes))).chain([last]),
        )
    }

    /// Each window lies wholly inside `shape` or wholly outside: back ends differ on one that sticks out.
    fn whole_windows(&self, dice: &mut Dice, scalar: Scalar, shape: &[usize]) -> Tensor {
        let stride: usize = self.indices_shape.iter().skip(self.index_vector_dim + 1).product();
        let start = |position: usize| {
            let axis = self.index_map[position / stride % self.index_map.len()];
            let (size, window) = (shape[axis] as i128, self.slice_sizes[axis] as i128);
            Number::Integer(match dice.size(0, 19) {
                0 => size + dice.between(0, 2),
                1 if scalar.is_signed() => -window - dice.between(0, 2),
                _ => dice.between(0, size - window),
            })
        };
        Tensor::from_numbers(scalar, &self.indices_shape, (0..).map(start))
    }
}

fn gather(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let shape = graph.nonempty_shape(1..=4)?;
    let operand = graph.operand(scalar, &shape, Domain::ANY)?;
    let windows = Windows::draw(graph, &shape);
    let (index_type, domain) = (graph.index_type(), clamped(graph, shape[windows.index_map[0]]));
    let indices = graph.operand(index_type, &windows.indices_shape, domain)?;
    let op = match name {
        "gather" => {
            Proposal::new(name, [operand, indices]).array("slice_sizes", &windows.slice_sizes)
        }
        _ => Proposal::new(name, [operand, indices, graph.sizes(&windows.slice_sizes)?]),
    };
    let numbers = windows.record(
        "stablehlo.gather",
        [
            "offset_dims",
            "collapsed_slice_dims",
            "operand_batching_dims",
            "start_indices_batching_dims",
            "start_index_map",
        ],
    );
    let op = promising(graph, op, "indices_are_sorted");
    graph.emit(op.with("dimension_numbers", numbers))
}

fn scatter(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let shape = graph.nonempty_shape(1..=4)?;
    let windows = Windows::draw(graph, &shape);
    let count = windows.indices_shape.iter().product::<usize>() / windows.index_map.len();
    let picks = graph.dice.pick(&[[1, 0], [1, 0], [0, 1]])?;
    let (region, domain, rounds) = if graph.dice.percent(35) {
        (lopsided(scalar, None, picks), Domain::ANY, false)
    } else if scalar.is_signed() && scalar.bits() >= 16 && graph.dice.percent(30) {
        (lopsided(scalar, Some("subtract"), picks), Domain::for_sums(scalar, count + 1, 1), false)
    } else {
        let reducer = Reducer::draw(graph, scalar, count + 1)?;
        (Reducer::region(&[&reducer]), reducer.domain, reducer.rounds)
    };
    let input = graph.operand(scalar, &shape, domain)?;
    let index_type = graph.index_type();
    let indices = windows.whole_windows(&mut graph.dice, index_type, &shape);
    let operands =
        [input, graph.input(indices)?, graph.operand(scalar, &windows.stack_shape, domain)?];
    let numbers = windows.record(
        "stablehlo.scatter",
        [
            "update_window_dims",
            "inserted_window_dims",
            "input_batching_dims",
            "scatter_indices_batching_dims",
            "scatter_dims_to_operand_dims",
        ],
    );
    let op =
        Proposal::new(name, operands).with("scatter_dimension_numbers", numbers).region(region);
    let op = promising(graph, op, "indices_are_sorted");
    let op = promising(graph, op, "unique_indices");
    graph.emit(op.rounding(rounds))
}

/// Now and then promises something of the indices. The sanitizer refuses the op if that is false.
fn promising(graph: &mut Graph, op: Proposal, promise: &str) -> Proposal {
    if graph.dice.percent(30) { op.flag(promise, true) } else { op }
}

fn torch_index_select(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let shape = graph.nonempty_shape(1..=4)?;
    let operand = graph.operand(scalar, &shape, Domain::ANY)?;
    let (axis, count) = (graph.dice.size(0, shape.len() - 1), graph.dice.size(1, 4));
    let index =
        graph.operand(Scalar::I32, &[count], Domain::ANY.within(0, shape[axis] as i128 - 1))?;
    let op = Proposal::new(name, [operand, index]).integer("dim", axis).integer("batch_dims", 0);
    graph.emit(op)
}
