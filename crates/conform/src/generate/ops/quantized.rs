//! Ops on quantized tensors. These live only inside a program, so that its data needs no quantized type.

use std::sync::Arc;

use dialect::build::NewOp;
use interpreter::Tensor;
use ir::{Element, Float, Quantized, ValueId};
use scalar::{Number, Scalar};

use super::linalg::{at_highest_precision, conv_dimensions, dot_dimensions};
use super::{Recipe, SOME_RANK};
use crate::generate::graph::Graph;
use crate::generate::proposal::{Operand, Proposal, Var};

pub(super) const RECIPES: &[Recipe] = &[
    Recipe::new("uniform_quantize", expressed, quantize).rare(),
    Recipe::new("uniform_dequantize", expressed, dequantize).rare(),
    Recipe::new("add-quantized", expressed, elementwise).rare(),
    Recipe::new("multiply-quantized", expressed, elementwise).rare(),
    Recipe::new("maximum-quantized", expressed, elementwise).rare(),
    Recipe::new("transpose-quantized", expressed, transpose).rare(),
    Recipe::new("dot_general-quantized", expressed, product).rare(),
    Recipe::new("convolution-quantized", expressed, product).rare(),
];

/// With these, and results that are no coarser than what is computed, nothing is ever rounded.
const SCALES: [f64; 3] = [0.25, 0.5, 2.0];
const FINEST_PRODUCT: f64 = SCALES[0] * SCALES[0];
const GREATEST_ZERO_POINT: i128 = 9;

fn expressed(scalar: Scalar) -> bool {
    scalar == Scalar::F32
}

fn element(quantized: &Quantized) -> Element {
    Element::Quantized(Arc::new(quantized.clone()))
}

/// `along` is the quantization dimension with its size.
fn draw_type(
    graph: &mut Graph,
    storage: Scalar,
    along: Option<(usize, usize)>,
) -> Option<Quantized> {
    let ((least, greatest), dice) = (storage.integer_range()?, &mut graph.dice);
    let count = along.map_or(1, |(_, size)| size);
    let middle = if storage.is_signed() { 0 } else { greatest / 2 };
    let reach = GREATEST_ZERO_POINT.min(greatest / 2);
    let is_narrowed = storage.is_signed() && dice.percent(20);
    Some(Quantized {
        storage,
        spelt_ui: false,
        storage_min: (least + i128::from(is_narrowed)) as i64,
        storage_max: greatest as i64,
        expressed: Scalar::F32,
        dimension: along.map(|(axis, _)| axis as i64),
        scales: (0..count).map(|_| dice.pick(&SCALES).map(Float)).collect::<Option<_>>()?,
        zero_points: (0..count).map(|_| (middle + dice.between(-reach, reach)) as i64).collect(),
    })
}

/// A type of any storage, per tensor or per axis.
fn any_type(graph: &mut Graph, shape: &[usize]) -> Option<Quantized> {
    let storage = graph.dice.pick(&[Scalar::I8, Scalar::I8, Scalar::U8, Scalar::I16])?;
    let axis = graph.dice.size(0, shape.len() - 1);
    let along = graph.dice.percent(40).then_some((axis, shape[axis]));
    draw_type(graph, storage, along)
}

/// Floats of up to `reach` steps, each a little off its step, but far from a tie.
fn floats(graph: &mut Graph, ty: &Quantized, shape: &[usize], reach: i128) -> Option<Operand> {
    let axis = ty.dimension.map_or(shape.len(), |axis| axis as usize + 1);
    let run: usize = shape[axis..].iter().product();
    let number = |at: usize| {
        let steps =
            graph.dice.between(-reach, reach) as f64 + graph.dice.between(-1, 1) as f64 / 4.0;
        Number::Float(steps * ty.scales[at / run % ty.scales.len()].0)
    };
    let tensor = Tensor::from_numbers(Scalar::F32, shape, (0..).map(number));
    graph.input(tensor)
}

/// `op` on operands that are first quantized to `types`, with its result dequantized if it has such a type.
fn between_floats(
    op: Proposal,
    types: Vec<Option<Quantized>>,
    result: Option<&Quantized>,
) -> Proposal {
    let result = result.map(element);
    op.within(move |builder, op, floats| {
        let mut quantized = |(&float, ty): (&ValueId, &Option<Quantized>)| match ty {
            Some(ty) => builder.one(NewOp::new("uniform_quantize", [float]).result_of(element(ty))),
            None => Ok(float),
        };
        let op = op.operands(
            floats.iter().zip(&types).map(&mut quantized).collect::<Result<Vec<_>, _>>()?,
        );
        let Some(result) = &result else { return builder.add(op.result_of(Scalar::F32)) };
        let value = builder.one(op.result_of(result.clone()))?;
        builder.add(NewOp::new("uniform_dequantize", [value]).result_of(Scalar::F32))
    })
}

/// Gives the stored integers. Some floats lie past the ends of the range.
fn quantize(graph: &mut Graph, name: &'static str, _: Scalar) -> Option<Var> {
    let shape = graph.nonempty_shape(SOME_RANK)?;
    let ty = any_type(graph, &shape)?;
    let op = Proposal::new(name, [floats(graph, &ty, &shape, 160)?]);
    graph.emit(op.within(move |builder, op, floats| {
        let value = builder.one(op.operands([floats[0]]).result_of(element(&ty)))?;
        builder.add(NewOp::new("bitcast_convert", [value]).result_of(ty.storage))
    }))
}

fn dequantize(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let shape = graph.nonempty_shape(SOME_RANK)?;
    let ty = any_type(graph, &shape)?;
    let (least, greatest) = (ty.storage_min.max(-400), ty.storage_max.min(400));
    let numbers = (0..).map(|_| Number::Integer(graph.dice.between(least.into(), greatest.into())));
    let stored = Tensor::from_numbers(ty.storage, &shape, numbers);
    let op = Proposal::new(name, [graph.input(stored)?]);
    graph.emit(op.within(move |builder, op, stored| {
        let cast = NewOp::new("bitcast_convert", [stored[0]]).result_of(element(&ty));
        let value = builder.one(cast)?;
        builder.add(op.operands([value]).result_of(scalar))
    }))
}

/// Each operand and the result has a scale and a zero point of its own. Some results are clamped.
fn elementwise(graph: &mut Graph, name: &'static str, _: Scalar) -> Option<Var> {
    let (name, shape) = (super::op_and_form(name).0, graph.nonempty_shape(SOME_RANK)?);
    let storage = graph.dice.pick(&[Scalar::I8, Scalar::U8, Scalar::I16])?;
    let first = draw_type(graph, storage, None)?;
    let mut like =
        || Some(Quantized { storage_min: first.storage_min, ..draw_type(graph, storage, None)? });
    let (second, mut result) = (like()?, like()?);
    let [lhs, rhs] = [&first, &second].map(|ty| ty.scales[0].0);
    result.scales = vec![Float(if name == "multiply" { lhs * rhs } else { lhs.min(rhs) })];
    let operands = [floats(graph, &first, &shape, 14)?, floats(graph, &second, &shape, 14)?];
    let op = Proposal::new(name, operands);
    graph.emit(between_floats(op, vec![Some(first), Some(second)], Some(&result)))
}

/// The quantization dimension moves with its axis.
fn transpose(graph: &mut Graph, _: &'static str, _: Scalar) -> Option<Var> {
    let shape = graph.nonempty_shape(2..=4)?;
    let (ty, permutation) = (any_type(graph, &shape)?, graph.dice.permutation(shape.len()));
    let moved =
        |axis: i64| permutation.iter().position(|&it| it as i64 == axis).map(|it| it as i64);
    let result = Quantized { dimension: ty.dimension.and_then(moved), ..ty.clone() };
    let op = Proposal::new("transpose", [floats(graph, &ty, &shape, 100)?]);
    graph.emit(between_floats(op.array("permutation", &permutation), vec![Some(ty)], Some(&result)))
}

/// Weights without zero points, per tensor or per output feature. The input is quantized too, or else it is hybrid.
fn product(graph: &mut Graph, name: &'static str, _: Scalar) -> Option<Var> {
    let name = super::op_and_form(name).0;
    let [rows, terms, columns] = [(); 3].map(|()| graph.extent(6, 64));
    let window = graph.dice.size(1, 3);
    let (lhs, rhs) = match name {
        "dot_general" => (vec![rows, terms], vec![terms, columns]),
        _ => (vec![1, rows + window, 2, terms], vec![window, 1, terms, columns]),
    };
    let along = graph.dice.percent(50).then_some((rhs.len() - 1, columns));
    let mut weights = draw_type(graph, Scalar::I8, along)?;
    weights.zero_points.fill(0);
    let input =
        Quantized { storage_min: weights.storage_min, ..draw_type(graph, Scalar::I8, None)? };
    let sums =
        Quantized { scales: vec![Float(FINEST_PRODUCT)], ..draw_type(graph, Scalar::I32, None)? };
    let op =
        Proposal::new(name, [floats(graph, &input, &lhs, 4)?, floats(graph, &weights, &rhs, 4)?]);
    let op = match name {
        "dot_general" => dot_dimensions(op, [&[], &[], &[1], &[0]]),
        _ => op
            .with(
                "dimension_numbers",
                conv_dimensions([&[0, 2, 3, 1], &[2, 3, 1, 0], &[0, 2, 3, 1]]),
            )
            .pairs("padding", &[[graph.dice.size(0, 1) as i64, 0], [0, 0]])
            .integer("batch_group_count", 1)
            .integer("feature_group_count", 1),
    };
    let is_hybrid = graph.dice.percent(35);
    let (input, sums) = if is_hybrid { (None, None) } else { (Some(input), Some(sums)) };
    graph.emit(between_floats(at_highest_precision(op), vec![input, Some(weights)], sums.as_ref()))
}
