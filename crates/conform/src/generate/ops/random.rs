//! `rng_bit_generator`, whose bits the spec leaves to the back end, though they must follow from the state alone.

use dialect::build::NewOp;
use interpreter::Tensor;
use ir::{Attribute, Type};
use scalar::{Number, Scalar};

use super::{ANY_RANK, Recipe, Role};
use crate::generate::graph::Graph;
use crate::generate::proposal::{Proposal, Var};

pub(super) const RECIPES: &[Recipe] = &[
    Recipe::new("rng_bit_generator", word, twice).rare(),
    Recipe::new("rng_bit_generator-bits", word, bits).role(Role::OnRequest),
];

fn word(scalar: Scalar) -> bool {
    scalar.is_unsigned() && scalar.bits() >= 8
}

/// The algorithm and a state for it. Some counters are about to carry.
fn draw_state(graph: &mut Graph, algorithms: &[&str]) -> Option<(Attribute, Tensor)> {
    let algorithm = graph.dice.pick(algorithms)?;
    let length = if algorithm == "PHILOX" { graph.dice.size(2, 3) } else { 2 };
    let word = |_| {
        let any = graph.dice.between(0, u64::MAX.into());
        let near_carry = [u32::MAX.into(), u64::MAX.into()].map(|it: i128| it - any % 4);
        Number::Integer(
            graph.dice.pick(&[any, any, 0, near_carry[0], near_carry[1]]).unwrap_or(any),
        )
    };
    let state = Tensor::from_numbers(Scalar::U64, &[length], (0..).map(word));
    Some((Attribute::case("stablehlo.rng_algorithm", algorithm), state))
}

/// Two equal states must give equal bits and equal new states, on any back end.
fn twice(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let output = Type::tensor(&graph.nonempty_shape(ANY_RANK)?, scalar);
    let (algorithm, state) = draw_state(graph, &["DEFAULT", "THREE_FRY", "PHILOX"])?;
    let state_type = state.ty();
    let op = Proposal::new(name, [graph.input(state.clone())?, graph.input(state)?]);
    graph.emit(op.with("rng_algorithm", algorithm).within(move |builder, op, states| {
        let op = op.result(state_type.clone()).result(output.clone());
        let first = builder.add(op.clone().operands([states[0]]))?;
        let second = builder.add(op.operands([states[1]]))?;
        first
            .into_iter()
            .zip(second)
            .map(|(a, b)| builder.one(NewOp::compare("EQ", a, b)))
            .collect()
    }))
}

/// For a back end that means to give the bits of XLA.
fn bits(graph: &mut Graph, _: &'static str, scalar: Scalar) -> Option<Var> {
    let shape = graph.nonempty_shape(ANY_RANK)?;
    let (algorithm, state) = draw_state(graph, &["THREE_FRY", "PHILOX"])?;
    let length = state.len();
    let op =
        Proposal::new("rng_bit_generator", [graph.input(state)?]).with("rng_algorithm", algorithm);
    graph.emit(op.giving(Scalar::U64, &[length]).giving(scalar, &shape))
}
