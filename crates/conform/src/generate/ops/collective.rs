//! Collectives, on the one process that a case has.

use interpreter::Tensor;
use scalar::Scalar;

use super::reduction::Reducer;
use super::{Recipe, any, computable};
use crate::generate::domain::Domain;
use crate::generate::graph::Graph;
use crate::generate::proposal::{Proposal, Var};

pub(super) const RECIPES: &[Recipe] = &[
    Recipe::new("replica_id", |scalar| scalar == Scalar::U32, id).rare(),
    Recipe::new("partition_id", |scalar| scalar == Scalar::U32, id).rare(),
    Recipe::new("all_gather", any, collective).rare(),
    Recipe::new("all_reduce", computable, collective).rare(),
    Recipe::new("all_to_all", any, collective).rare(),
    Recipe::new("collective_broadcast", any, collective).rare(),
    Recipe::new("collective_permute", any, collective).rare(),
    Recipe::new("reduce_scatter", computable, collective).rare(),
];

fn id(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    graph.emit(Proposal::new(name, []).giving(scalar, &[]))
}

fn collective(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let shape = graph.nonempty_shape(1..=3)?;
    let op = Proposal::new(name, [graph.operand(scalar, &shape, Domain::ANY)?]);
    let mut op = match name {
        "collective_permute" => op.pairs("source_target_pairs", &[[0, 0]]),
        _ => op.dense("replica_groups", Tensor::zeros(Scalar::I64, &[1, 1])),
    };
    let axes: &[&str] = match name {
        "all_gather" => &["all_gather_dim"],
        "all_to_all" => &["split_dimension", "concat_dimension"],
        "reduce_scatter" => &["scatter_dimension"],
        _ => &[],
    };
    for axis in axes {
        op = op.integer(axis, graph.dice.size(0, shape.len() - 1));
    }
    op = match name {
        "all_to_all" => op.integer("split_count", 1),
        "all_reduce" | "reduce_scatter" => {
            op.region(Reducer::region(&[&Reducer::draw(graph, scalar, 1)?]))
        }
        _ => op,
    };
    // Sizes depend on the number of processes, which no op knows.
    graph.emit(op.giving(scalar, &shape))
}
