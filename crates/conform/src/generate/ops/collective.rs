//! Collectives: on the one process that a program has, and on the partitions of a manual computation.

use dialect::build::NewOp;
use interpreter::Tensor;
use ir::{Attribute, Type};
use scalar::Scalar;

use super::reduction::Reducer;
use super::{Recipe, any, computable, op_and_form};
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
    Recipe::new("all_gather-sharded", any, collective).alone(),
    Recipe::new("all_reduce-sharded", computable, collective).alone(),
    Recipe::new("all_to_all-sharded", any, collective).alone(),
    Recipe::new("collective_broadcast-sharded", any, collective).alone(),
    Recipe::new("collective_permute-sharded", any, collective).alone(),
    Recipe::new("reduce_scatter-sharded", computable, collective).alone(),
];

fn id(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    graph.emit(Proposal::new(name, []).giving(scalar, &[]))
}

fn collective(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let (name, form) = op_and_form(name);
    let processes = if form.is_some() { graph.dice.pick(&[2, 3, 4, 4])? } else { 1 };
    let members = if processes == 4 && graph.dice.percent(50) { 2 } else { processes };
    let mut shard = graph.nonempty_shape(1..=3)?;
    let [split, joined] = [(); 2].map(|()| graph.dice.size(0, shard.len() - 1));
    let mut result = shard.clone();
    if matches!(name, "all_to_all" | "reduce_scatter") {
        shard[split] *= members;
    }
    if matches!(name, "all_to_all" | "all_gather") {
        result[joined] *= members;
    }
    let reducer = match name {
        "all_reduce" | "reduce_scatter" => Some(Reducer::draw(graph, scalar, members)?),
        _ => None,
    };
    let domain = reducer.as_ref().map_or(Domain::ANY, |reducer| reducer.domain);
    let op = Proposal::new(name, [graph.operand(scalar, &stacked(&shard, processes), domain)?]);

    let ids = Vec::from_iter(graph.dice.permutation(processes).into_iter().map(|id| id as i64));
    let op = match name {
        // A process to which nothing is sent gets zeros.
        "collective_permute" => {
            let pairs = Vec::from_iter((0..).zip(ids).map(|(from, to)| [from, to]));
            op.pairs("source_target_pairs", &pairs[..graph.dice.size(1, processes)])
        }
        _ => op.dense(
            "replica_groups",
            Tensor::from_vec(Scalar::I64, &[processes / members, members], ids),
        ),
    };
    let op = match name {
        "all_gather" => op.integer("all_gather_dim", joined),
        "reduce_scatter" => op.integer("scatter_dimension", split),
        "all_to_all" => op
            .integer("split_dimension", split)
            .integer("concat_dimension", joined)
            .integer("split_count", members),
        _ => op,
    };
    let op = match reducer {
        Some(reducer) => {
            op.region(Reducer::region(&[&reducer])).rounding(reducer.rounds && members > 1)
        }
        None => op,
    };
    // Sizes depend on the number of processes, which no op knows.
    let op = op.giving(scalar, &result);
    if processes == 1 {
        return graph.emit(op);
    }
    graph.partitions = processes;
    graph.emit(on_partitions(op, processes, scalar, [shard, result]))
}

/// The shape of a shard from each process, one after the other.
fn stacked(shard: &[usize], processes: usize) -> Vec<usize> {
    [&[shard[0] * processes], &shard[1..]].concat()
}

/// `op` as `jax.shard_map` would hold it, with its operand and its result cut along their first axis.
fn on_partitions(
    op: Proposal,
    count: usize,
    scalar: Scalar,
    [shard, result]: [Vec<usize>; 2],
) -> Proposal {
    let channel = [("handle", Attribute::i64(1)), ("type", Attribute::i64(1))];
    let mut op = op.with("channel_handle", Attribute::record("stablehlo.channel_handle", channel));
    if matches!(op.name, "all_gather" | "all_reduce" | "reduce_scatter") {
        op = op.with("use_global_device_ids", Attribute::Unit);
    }
    // The IR keeps Shardy's attributes as text.
    let whole_axes = ", {}".repeat(shard.len() - 1);
    let shardings =
        format!(r#"#sdy.sharding_per_value<[<mesh<["x"={count}]>, [{{"x"}}{whole_axes}]>]>"#);
    let shardings = Attribute::Opaque(shardings.into());
    op.within(move |builder, op, whole| {
        let block = builder.open_block();
        let shard = builder.argument(block, &Type::tensor(&shard, scalar))?;
        let results = builder.add(op.operands([shard]))?;
        let computation = NewOp::new("sdy.manual_computation", [whole[0]])
            .with("in_shardings", shardings.clone())
            .with("out_shardings", shardings.clone())
            .with("manual_axes", Attribute::Opaque(r#"#sdy<manual_axes{"x"}>"#.into()))
            .region(builder.close_with("sdy.return", &results));
        builder.add(computation.result(Type::tensor(&stacked(&result, count), scalar)))
    })
}
