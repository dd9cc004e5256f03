//! Products, factorisations, transforms and normalisation, all on well-conditioned operands.

use interpreter::Tensor;
use ir::Attribute;
use scalar::{Number, Scalar};

use super::{Recipe, precise, precise_or_complex, select, summable};
use crate::generate::dice::Dice;
use crate::generate::domain::Domain;
use crate::generate::filter::Kind;
use crate::generate::graph::Graph;
use crate::generate::proposal::{Operand, Proposal, Var};

pub(super) const RECIPES: &[Recipe] = &[
    Recipe::new("dot", summable, dot),
    Recipe::new("einsum", summable, dot).rare(),
    Recipe::new("dot_general", summable, dot_general),
    Recipe::new("convolution", summable, convolution),
    Recipe::new("dynamic_conv", summable, convolution).rare(),
    Recipe::new("cholesky", precise_or_complex, cholesky).rare(),
    Recipe::new("triangular_solve", precise_or_complex, triangular_solve).rare(),
    Recipe::new("fft", precise_or_complex, fft).rare(),
    Recipe::new("batch_norm_inference", precise, batch_norm).rare(),
    Recipe::new("batch_norm_training", precise, batch_norm).rare(),
    Recipe::new("batch_norm_grad", precise, batch_norm).rare(),
];

/// Back ends take a variance as a difference of two means, which leaves only rounding error of a smaller one.
const LEAST_VARIANCE: f64 = 1.0 / 64.0;

/// At the default precision a back end may round the operands to a narrower type.
pub(super) fn at_highest_precision(op: Proposal) -> Proposal {
    let highest = Attribute::case("stablehlo.precision", "HIGHEST");
    op.with("precision_config", Attribute::Array([highest.clone(), highest].into()))
}

/// The batching dimensions of `lhs` and `rhs`, then their contracting ones.
pub(super) fn dot_dimensions(op: Proposal, axes: [&[usize]; 4]) -> Proposal {
    let names = [
        "lhs_batching_dimensions",
        "rhs_batching_dimensions",
        "lhs_contracting_dimensions",
        "rhs_contracting_dimensions",
    ];
    let fields = names.into_iter().zip(axes.map(Attribute::integers));
    op.with("dot_dimension_numbers", Attribute::record("stablehlo.dot", fields))
}

/// Mostly `scalar`. A product of a narrow type may be summed into a wide one.
fn product_type(graph: &mut Graph, scalar: Scalar) -> Scalar {
    let wider = if scalar.is_integer() { Scalar::I32 } else { Scalar::F32 };
    let widens = scalar.bits() < 32 && graph.palette.types.contains(&wider);
    if widens && graph.dice.percent(40) { wider } else { scalar }
}

/// The operands of sums of `terms` products in the type `result`.
fn factors(
    graph: &mut Graph,
    [scalar, result]: [Scalar; 2],
    shapes: [&[usize]; 2],
    terms: usize,
) -> Option<Vec<Operand>> {
    graph.calm(scalar);
    let domain =
        Some(Domain::for_accumulation(result, terms, 2)).filter(|it| !it.is_only_zero())?;
    shapes.iter().map(|shape| graph.operand(scalar, shape, domain)).collect()
}

fn dot(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let lhs = graph.shape(1..=2)?;
    let terms = *lhs.last()?;
    let mut rhs = vec![terms];
    rhs.extend(graph.dice.percent(70).then(|| graph.extent(6, 256)));
    let op = Proposal::new(name, factors(graph, [scalar; 2], [&lhs, &rhs], terms)?);
    let (row, column) = (&"i"[..lhs.len() - 1], &"k"[..rhs.len() - 1]);
    let op = match name {
        "dot" => at_highest_precision(op),
        _ => {
            op.with("einsum_config", Attribute::string(&format!("{row}j,j{column}->{row}{column}")))
        }
    };
    graph.emit(op.rounding(true))
}

fn dot_general(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let lhs = graph.shape(1..=4)?;
    let mut shared = graph.dice.axes(lhs.len());
    // Libraries take products that have rows and columns.
    if lhs.len() > 1 && graph.dice.percent(60) {
        shared.truncate(lhs.len() - 1);
    }
    let batch_rank = graph.dice.size(0, shared.len()).min(graph.dice.size(0, shared.len()));
    let free_rank = graph.dice.pick(&[0, 1, 1, 1, 2])?;
    let rank = shared.len() + free_rank;
    let mut rhs = Vec::from_iter((0..rank).map(|_| graph.extent(4, 256)));
    let places = graph.dice.permutation(rank);
    places.iter().zip(&shared).for_each(|(&place, &axis)| rhs[place] = lhs[axis]);
    let (lhs_batching, lhs_contracting) = shared.split_at(batch_rank);
    let (rhs_batching, rhs_contracting) = places[..shared.len()].split_at(batch_rank);
    let terms = select(&lhs, lhs_contracting).iter().product();
    let result = product_type(graph, scalar);
    let op = at_highest_precision(Proposal::new(
        name,
        factors(graph, [scalar, result], [&lhs, &rhs], terms)?,
    ));
    let op = dot_dimensions(op, [lhs_batching, rhs_batching, lhs_contracting, rhs_contracting]);
    graph.emit(op.rounding(true).giving_elements(result))
}

/// The role of each axis of a convolution's tensor: 0 and 1 are the two that are not spatial.
fn roles(graph: &mut Graph, rank: usize) -> Vec<usize> {
    match graph.dice.size(0, 5) {
        0 | 1 => graph.dice.permutation(rank),
        2 => (0..rank).collect(),
        3 => (2..rank).chain([1, 0]).collect(),
        _ => [0].into_iter().chain(2..rank).chain([1]).collect(),
    }
}

/// From the roles of the input, the kernel and the output. Role 0 of the kernel is its output feature.
pub(super) fn conv_dimensions([input, kernel, output]: [&[usize]; 3]) -> Attribute {
    let axes = |roles: &[usize]| {
        let mut axes = Vec::from_iter(0..roles.len());
        axes.sort_by_key(|&axis| roles[axis]);
        axes
    };
    let (input, kernel, output) = (axes(input), axes(kernel), axes(output));
    let axis = |axis: usize| Attribute::i64(axis as i64);
    let fields = [
        ("input_batch_dimension", axis(input[0])),
        ("input_feature_dimension", axis(input[1])),
        ("input_spatial_dimensions", Attribute::integers(&input[2..])),
        ("kernel_input_feature_dimension", axis(kernel[1])),
        ("kernel_output_feature_dimension", axis(kernel[0])),
        ("kernel_spatial_dimensions", Attribute::integers(&kernel[2..])),
        ("output_batch_dimension", axis(output[0])),
        ("output_feature_dimension", axis(output[1])),
        ("output_spatial_dimensions", Attribute::integers(&output[2..])),
    ];
    Attribute::record("stablehlo.conv", fields)
}

fn convolution(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let least_rank = if name == "convolution" && graph.dice.percent(10) { 2 } else { 3 };
    let lhs = graph.nonempty_shape(least_rank..=5)?;
    let (rank, spatial_rank) = (lhs.len(), lhs.len() - 2);
    let [mut input, mut kernel, mut output] = [(); 3].map(|()| roles(graph, rank));
    // Features come last in the layout that libraries take.
    if graph.dice.percent(35) {
        input = [0].into_iter().chain(2..rank).chain([1]).collect();
        (kernel, output) = ((2..rank).chain([1, 0]).collect(), input.clone());
    }
    let mut sizes = vec![0; rank];
    input.iter().zip(&lhs).for_each(|(&role, &size)| sizes[role] = size);
    let (features, dice) = (graph.extent(3, 64), &mut graph.dice);
    let (batch_groups, feature_groups) = match dice.size(0, 5) {
        0 => (dice.divisor(sizes[0]), 1),
        1 => (1, dice.divisor(sizes[1])),
        2 => (1, sizes[1]),
        _ => (1, 1),
    };
    let groups = batch_groups * feature_groups;
    let features = if groups > 1 { dice.size(1, 3) } else { features };
    let mut weights = vec![groups * features, sizes[1] / feature_groups];
    // A window of one element, or one as large as the input, makes it a plain product.
    let reach = dice.pick(&[1, 3, 3, 3, 5])?;
    weights.extend(sizes[2..].iter().map(|&size| dice.size(1, (size + 1).min(reach))));
    let is_padded = dice.percent(65);
    let mut pad =
        |size: usize| i64::from(is_padded) * dice.between(-i128::from(size > 2), 2) as i64;
    let padding: Vec<_> = sizes[2..].iter().map(|&size| [pad(size), pad(size)]).collect();

    let terms = weights[1..].iter().product();
    let result = product_type(graph, scalar);
    let mut operands = factors(graph, [scalar, result], [&lhs, &select(&weights, &kernel)], terms)?;
    let mut op = if name == "convolution" {
        Proposal::new(name, operands).pairs("padding", &padding)
    } else {
        operands.push(
            graph.integers(&[spatial_rank, 2], padding.concat().into_iter().map(i128::from))?,
        );
        Proposal::new(name, operands)
    };
    for attribute in ["window_strides", "lhs_dilation", "rhs_dilation"] {
        let greatest = if graph.dice.percent(30) { 2 } else { 1 };
        op = op.array(attribute, &graph.dice.sizes(spatial_rank, 1, greatest));
    }
    if graph.palette.kind != Kind::Graph && graph.dice.percent(15) {
        let flags = (0..spatial_rank).map(|_| i64::from(graph.dice.percent(50))).collect();
        op = op.with("window_reversal", Attribute::IntegerArray(Scalar::I1, flags));
    }
    let op = op
        .with("dimension_numbers", conv_dimensions([&input, &kernel, &output]))
        .integer("batch_group_count", batch_groups)
        .integer("feature_group_count", feature_groups);
    let result = graph.emit(at_highest_precision(op).rounding(true).giving_elements(result))?;
    (!result.tensor.is_empty()).then_some(result)
}

/// Hermitian matrices in which `diagonal`, which is 1 at least, outweighs the rest of its row.
pub(crate) fn dominant(
    dice: &mut Dice,
    scalar: Scalar,
    batch: &[usize],
    order: usize,
    diagonal: f64,
) -> Tensor {
    let mut numbers = Vec::new();
    for _ in 0..batch.iter().product() {
        let mut matrix = vec![Number::Float(diagonal); order * order];
        for (row, column) in (0..order).flat_map(|row| (0..row).map(move |column| (row, column))) {
            let [re, im] = [(); 2].map(|()| dice.float() / (2 * order) as f64);
            matrix[row * order + column] = Number::Complex(re, im);
            matrix[column * order + row] = Number::Complex(re, -im);
        }
        numbers.append(&mut matrix);
    }
    Tensor::from_numbers(scalar, &[batch, &[order, order]].concat(), numbers)
}

fn cholesky(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let (batch, order) = (graph.dice.pick(&[&[][..], &[2], &[2, 3]])?, graph.extent(6, 192));
    let (diagonal, lower) = (2.0 + graph.dice.float(), graph.dice.percent(50));
    let a = dominant(&mut graph.dice, scalar, batch, order, diagonal);
    let a = graph.input(a)?;
    let shape = a.var.tensor.shape().to_vec();
    let op = Proposal::new(name, [a]).flag("lower", lower);
    let factor = graph.emit(op.rounding(true))?;
    // The other triangle is open, so it is masked.
    let is_defined = |at: usize| {
        let (row, column) = (at / order % order, at % order);
        Number::Integer((row == column || (row > column) == lower).into())
    };
    let mask = graph.constant(Tensor::from_numbers(Scalar::I1, &shape, (0..).map(is_defined)))?;
    let zeros = graph.constant(Tensor::zeros(scalar, &shape))?;
    graph.scope.pool.pop();
    graph.emit(Proposal::new("select", [mask, factor.into(), zeros]))
}

fn triangular_solve(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    graph.calm(scalar);
    let (b, shape) = graph.any_operand(scalar, 2..=4, Domain::MODERATE)?;
    let [left_side, lower, unit_diagonal] = [50, 50, 25].map(|chance| graph.dice.percent(chance));
    let (batch, matrix) = shape.split_at(shape.len() - 2);
    let order = Some(matrix[usize::from(!left_side)])
        .filter(|&order| order < if graph.is_large() { 200 } else { 20 })?;
    let diagonal = if unit_diagonal { 1.0 } else { 2.0 + graph.dice.float() };
    (batch.iter().product::<usize>() * order * order <= graph.palette.size.most_elements())
        .then_some(())?;
    let a = dominant(&mut graph.dice, scalar, batch, order, diagonal);
    let a = graph.input(a)?;
    let transpose = graph.dice.pick(&["NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"])?;
    let op = Proposal::new(name, [a, b])
        .flag("left_side", left_side)
        .flag("lower", lower)
        .flag("unit_diagonal", unit_diagonal)
        .with("transpose_a", Attribute::case("stablehlo.transpose", transpose));
    graph.emit(op.rounding(true))
}

fn fft(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    graph.calm(scalar);
    let shape = graph.nonempty_shape(1..=4)?;
    let operand = graph.operand(scalar, &shape, Domain::MODERATE)?;
    let length = &shape[shape.len() - graph.dice.size(1, shape.len().min(3))..];
    let transform = |operand: Operand, kind: &str, result: Scalar| {
        Proposal::new(name, [operand])
            .with("fft_type", Attribute::case("stablehlo.fft_type", kind))
            .array("fft_length", length)
            .rounding(true)
            .giving_elements(result)
    };
    let inverse = graph.dice.percent(40);
    if scalar.is_complex() {
        return graph.emit(transform(operand, if inverse { "IFFT" } else { "FFT" }, scalar));
    }
    // Only the spectrum of a real signal has a real inverse.
    let spectrum = graph.emit(transform(operand, "RFFT", scalar.complex()?))?;
    if inverse { graph.emit(transform(spectrum.into(), "IRFFT", scalar)) } else { Some(spectrum) }
}

fn batch_norm(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    graph.calm(scalar);
    let shape = graph.nonempty_shape(1..=4)?;
    let axis = graph.dice.size(0, shape.len() - 1);
    let (whole, feature) =
        ((&shape[..], Domain::MODERATE), (&shape[axis..=axis], Domain::MODERATE));
    let variance = (feature.0, Domain::POSITIVE);
    let operands = match name {
        "batch_norm_inference" => vec![whole, feature, feature, feature, variance],
        "batch_norm_training" => vec![whole, feature, feature],
        _ => vec![whole, feature, feature, variance, whole],
    };
    let operands = operands.into_iter().map(|(shape, domain)| graph.operand(scalar, shape, domain));
    // A large epsilon keeps a variance near zero from magnifying its own rounding.
    let op = Proposal::new(name, operands.collect::<Option<Vec<_>>>()?)
        .with("epsilon", Attribute::f32(graph.dice.pick(&[0.125, 0.5])?))
        .integer("feature_index", axis)
        .rounding(true);
    let output = graph.emit(op)?;
    let variances = graph.scope.pool.last().filter(|_| name == "batch_norm_training");
    let mut variances = variances.into_iter().flat_map(|last| last.tensor.numbers());
    variances.all(|variance| variance.parts().0 >= LEAST_VARIANCE).then_some(output)
}
