//! `dot_general` on operands with block scales, zero points or structured sparsity.

use interpreter::Tensor;
use ir::Attribute;
use scalar::{Number, Scalar};

use super::linalg::{at_highest_precision, dot_dimensions};
use super::{Recipe, float};
use crate::generate::graph::Graph;
use crate::generate::proposal::{Operand, Proposal, Var};

pub(super) const RECIPES: &[Recipe] = &[
    Recipe::new("dot_general-scaled", float, product).rare(),
    Recipe::new("dot_general-sparse", float, product).rare(),
];

/// Elements and scales are so plain that no back end rounds, in whatever type it dequantizes and sums.
const SCALES: [f64; 3] = [0.5, 1.0, 2.0];
const GREATEST_ELEMENT: i128 = 2;

/// A matrix product into `f32`. One side or both have the form, and a sparse side may be scaled too.
fn product(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let free = [(); 2].map(|()| graph.extent(4, 128));
    // The formats of microscaling have blocks of 16 and 32.
    let block_sizes: &[usize] = if graph.is_large() { &[16, 32] } else { &[2, 4, 8, 32] };
    let dice = &mut graph.dice;
    let (block, group) = (dice.pick(block_sizes)?, dice.pick(&[2, 4])?);
    let blocks = dice.size(1, 3);
    let has_form = dice.pick(&[[true, false], [false, true], [true, true]])?;
    let is_sparse = has_form.map(|has| has && name.ends_with("sparse"));
    let is_scaled = has_form.map(|has| has && (name.ends_with("scaled") || dice.percent(30)));
    let terms = blocks * block * if is_sparse.contains(&true) { group } else { 1 };
    let axes = dice.sizes(2, 0, 1);

    let (mut operands, mut extras) = (Vec::new(), Vec::new());
    let (mut scaling, mut sparsity) = (Vec::new(), Vec::new());
    for (side, field) in ["lhs", "rhs"].into_iter().enumerate() {
        let shape = |length: usize| {
            let mut shape = [free[side]; 2];
            shape[axes[side]] = length;
            shape
        };
        let stored = shape(if is_sparse[side] { terms / group } else { terms });
        operands.push(whole_numbers(graph, scalar, &stored, -GREATEST_ELEMENT, GREATEST_ELEMENT)?);
        let mut extra = |operand: Operand| {
            extras.push(operand);
            Attribute::i64(extras.len() as i64 + 1)
        };
        if is_scaled[side] {
            let mut fields = vec![("scale_idx", extra(scales(graph, &shape(blocks))?))];
            if graph.dice.percent(30) {
                fields.push((
                    "zero_idx",
                    extra(whole_numbers(graph, scalar, &shape(blocks), -1, 1)?),
                ));
            }
            scaling
                .push((field, Attribute::record("stablehlo.tensor_block_scaling_config", fields)));
        }
        if is_sparse[side] {
            let slots = whole_numbers(graph, Scalar::I8, &stored, 0, group as i128 - 1)?;
            let fields = [
                ("num_non_zero", Attribute::i64(1)),
                ("block_size", Attribute::i64(group as i64)),
                ("dimension", Attribute::i64(axes[side] as i64)),
                ("stride", Attribute::i64(graph.dice.size(1, 2) as i64)),
                ("idx", extra(slots)),
            ];
            sparsity.push((field, Attribute::record("stablehlo.tensor_sparsity_config", fields)));
        }
    }
    let op = at_highest_precision(Proposal::new("dot_general", [operands, extras].concat()));
    let mut op = dot_dimensions(op, [&[], &[], &axes[..1], &axes[1..]]);
    if !scaling.is_empty() {
        op = op.with(
            "block_scaling_config",
            Attribute::record("stablehlo.block_scaling_config", scaling),
        );
    }
    if !sparsity.is_empty() {
        op = op.with("sparsity_config", Attribute::record("stablehlo.sparsity_config", sparsity));
    }
    graph.emit(op.rounding(true).giving_elements(if scalar == Scalar::F64 {
        scalar
    } else {
        Scalar::F32
    }))
}

fn whole_numbers(
    graph: &mut Graph,
    scalar: Scalar,
    shape: &[usize],
    least: i128,
    greatest: i128,
) -> Option<Operand> {
    let numbers = (0..).map(|_| Number::Integer(graph.dice.between(least, greatest)));
    let tensor = Tensor::from_numbers(scalar, shape, numbers);
    graph.input(tensor)
}

fn scales(graph: &mut Graph, shape: &[usize]) -> Option<Operand> {
    let types = [Scalar::F8E8M0FNU, Scalar::F8E8M0FNU, Scalar::F8E4M3FN, Scalar::F32];
    let scalar = graph.dice.pick(&types)?;
    let numbers = std::iter::from_fn(|| graph.dice.pick(&SCALES).map(Number::Float));
    let tensor = Tensor::from_numbers(scalar, shape, numbers);
    graph.input(tensor)
}
