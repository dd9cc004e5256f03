//! Ops that work element by element.

use ir::Attribute;
use scalar::Scalar;

use super::precise_or_complex;
use super::{ANY_RANK, Recipe, any, bits, computable, float, float_or_complex, number};
use crate::generate::domain::Domain;
use crate::generate::graph::Graph;
use crate::generate::proposal::{Operand, Proposal, Var};

pub(super) const RECIPES: &[Recipe] = &[
    Recipe::new("abs", signed, unary),
    Recipe::new("negate", signed, unary),
    Recipe::new("sign", signed, unary),
    Recipe::new("not", bits, unary),
    Recipe::new("popcnt", Scalar::is_integer, unary),
    Recipe::new("count_leading_zeros", counts_its_bits, unary),
    Recipe::new("ceil", float, unary),
    Recipe::new("floor", float, unary),
    Recipe::new("round_nearest_afz", float, unary),
    Recipe::new("round_nearest_even", float, unary),
    Recipe::new("is_finite", float, unary),
    Recipe::new("real", precise_or_complex, unary),
    Recipe::new("imag", precise_or_complex, unary),
    Recipe::new("sqrt", float_or_complex, function),
    Recipe::new("rsqrt", float_or_complex, function),
    Recipe::new("cbrt", float_or_complex, function),
    Recipe::new("exponential", float_or_complex, function),
    Recipe::new("exponential_minus_one", float_or_complex, function),
    Recipe::new("exp2", float_or_complex, function).rare(),
    Recipe::new("log2", float_or_complex, function).rare(),
    Recipe::new("log", float_or_complex, function),
    Recipe::new("log_plus_one", float_or_complex, function),
    Recipe::new("logistic", float_or_complex, function),
    Recipe::new("sine", float_or_complex, function),
    Recipe::new("cosine", float_or_complex, function),
    Recipe::new("tan", float_or_complex, function),
    Recipe::new("tanh", float_or_complex, function),
    Recipe::new("add", computable, binary),
    Recipe::new("subtract", number, binary),
    Recipe::new("multiply", computable, binary),
    Recipe::new("divide", number, binary),
    Recipe::new("remainder", |scalar| number(scalar) && !scalar.is_complex(), binary),
    Recipe::new("power", number, binary),
    Recipe::new("atan2", float_or_complex, binary),
    Recipe::new("maximum", computable, binary),
    Recipe::new("minimum", computable, binary),
    Recipe::new("and", bits, binary),
    Recipe::new("or", bits, binary),
    Recipe::new("xor", bits, binary),
    Recipe::new("shift_left", Scalar::is_integer, binary),
    Recipe::new("shift_right_arithmetic", Scalar::is_integer, binary),
    Recipe::new("shift_right_logical", Scalar::is_integer, binary),
    Recipe::new("fma", float, fma).rare(),
    Recipe::new("complex", |scalar| scalar.complex().is_some(), complex).rare(),
    Recipe::new("compare", computable, compare),
    Recipe::new("select", any, select),
    Recipe::new("clamp", computable, clamp),
    Recipe::new("convert", computable, convert),
    Recipe::new("bitcast_convert", |scalar| !scalar.is_complex(), bitcast_convert),
    Recipe::new(
        "reduce_precision",
        |scalar| float(scalar) && scalar.bits() >= 16,
        reduce_precision,
    ),
];

fn signed(scalar: Scalar) -> bool {
    scalar.is_signed() || float_or_complex(scalar)
}

fn counts_its_bits(scalar: Scalar) -> bool {
    scalar.is_integer() && scalar != Scalar::I2
}

/// Only the real types of IEEE 754 have agreed results for infinities and on overflow.
fn calm_unless_ieee(graph: &mut Graph, scalar: Scalar) {
    if scalar.is_complex() || scalar.bits() < 16 {
        graph.calm(scalar);
    }
}

/// At a pole or a jump, back ends agree only on operands that none of them has rounded.
fn takes_any_value(graph: &Graph) -> bool {
    graph.edges && graph.subjects.iter().all(|subject| subject.is_exact)
}

/// The order of complex numbers jumps where the real parts meet.
fn ordering_domain(graph: &mut Graph, scalar: Scalar) -> Domain {
    if scalar.is_complex() {
        graph.calm(scalar);
        return Domain::LEXICOGRAPHIC;
    }
    Domain::ANY
}

fn unary(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let rounds = scalar.is_complex() && matches!(name, "abs" | "sign");
    let domain = match (name, scalar.integer_range()) {
        ("abs" | "negate", Some((_, greatest))) => Domain::ANY.within(-greatest, greatest),
        ("abs" | "negate" | "is_finite" | "real" | "imag", _) => Domain::ANY,
        _ => Domain::EXACT,
    };
    if rounds || !matches!(name, "abs" | "negate" | "is_finite" | "real" | "imag" | "sign") {
        calm_unless_ieee(graph, scalar);
    }
    let (operand, _) = graph.any_operand(scalar, ANY_RANK, domain)?;
    graph.emit(Proposal::new(name, [operand]).rounding(rounds))
}

fn function(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    calm_unless_ieee(graph, scalar);
    let domain = match name {
        _ if takes_any_value(graph) => Domain::MODERATE.exact(),
        // Off both axes, where the branch cuts and the poles are.
        _ if scalar.is_complex() => Domain::NONZERO,
        "sqrt" | "rsqrt" | "log" | "log2" => Domain::POSITIVE,
        "log_plus_one" => Domain::MODERATE.within(0, i128::MAX),
        "cbrt" => Domain::NONZERO,
        "tan" => Domain::MODERATE.exact(),
        _ => Domain::MODERATE,
    };
    let (operand, _) = graph.any_operand(scalar, ANY_RANK, domain)?;
    graph.emit(Proposal::new(name, [operand]).rounding(true))
}

fn binary(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let selects = matches!(name, "maximum" | "minimum");
    let [lhs, rhs] = match scalar.integer_range() {
        _ if selects => [ordering_domain(graph, scalar); 2],
        Some((_, greatest)) => integer_domains(graph, name, scalar, greatest),
        None => float_domains(graph, name, scalar),
    };
    let (lhs, shape) = graph.any_operand(scalar, ANY_RANK, lhs)?;
    let rhs = graph.operand(scalar, &shape, rhs)?;
    graph.emit(Proposal::new(name, [lhs, rhs]).rounding(!selects))
}

fn integer_domains(graph: &mut Graph, name: &str, scalar: Scalar, greatest: i128) -> [Domain; 2] {
    let within = |least, greatest| Domain::ANY.within(least, greatest);
    match name {
        // Both operands are given, and the sanitizer says whether they suit.
        _ if graph.subjects.len() == 2 => [Domain::ANY; 2],
        "subtract" if scalar.is_unsigned() => {
            let border = graph.dice.between(1, if graph.edges { greatest } else { 3 });
            [within(border, greatest), within(0, border)]
        }
        "add" | "subtract" => [Domain::for_sums(scalar, 2, 1); 2],
        "multiply" => [Domain::for_sums(scalar, 1, 2); 2],
        "divide" | "remainder" => [Domain::ANY, Domain::NONZERO],
        "power" => {
            let exponent = graph.dice.size(1, if graph.edges { scalar.bits() as usize } else { 3 });
            [Domain::for_sums(scalar, 1, exponent), within(0, exponent as i128)]
        }
        _ if name.starts_with("shift") => [Domain::ANY, within(0, i128::from(scalar.bits()) - 1)],
        _ => [Domain::ANY; 2],
    }
}

fn float_domains(graph: &mut Graph, name: &str, scalar: Scalar) -> [Domain; 2] {
    calm_unless_ieee(graph, scalar);
    match name {
        _ if takes_any_value(graph) => [Domain::MODERATE.exact(); 2],
        "divide" => [Domain::MODERATE, Domain::NONZERO],
        "remainder" | "atan2" => [Domain::NONZERO.exact(); 2],
        "power" if scalar.is_complex() => [Domain::NONZERO, Domain::MODERATE],
        "power" => [Domain::POSITIVE, Domain::MODERATE],
        _ => [Domain::MODERATE; 2],
    }
}

fn fma(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    calm_unless_ieee(graph, scalar);
    let (a, shape) = graph.any_operand(scalar, ANY_RANK, Domain::MODERATE)?;
    let mut operand = || graph.operand(scalar, &shape, Domain::MODERATE);
    let op = Proposal::new(name, [a, operand()?, operand()?]);
    graph.emit(op.rounding(true))
}

fn complex(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let (lhs, shape) = graph.any_operand(scalar, ANY_RANK, Domain::ANY)?;
    let rhs = graph.operand(scalar, &shape, Domain::ANY)?;
    graph.emit(Proposal::new(name, [lhs, rhs]))
}

fn compare(graph: &mut Graph, _: &'static str, scalar: Scalar) -> Option<Var> {
    let is_total = scalar.is_float() && graph.dice.percent(25);
    let domain = if is_total { Domain::ORDERED } else { ordering_domain(graph, scalar).exact() };
    let (lhs, shape) = graph.any_operand(scalar, ANY_RANK, domain)?;
    let rhs = graph.operand(scalar, &shape, domain)?;
    let direction = graph.dice.pick(&["EQ", "NE", "LT", "LE", "GT", "GE"])?;
    graph.emit(comparison([lhs, rhs], direction, is_total))
}

pub(crate) fn comparison(sides: [Operand; 2], direction: &str, is_total: bool) -> Proposal {
    let order = order(sides[0].var.tensor.scalar(), is_total);
    Proposal::new("compare", sides)
        .with("comparison_direction", Attribute::case("stablehlo.comparison_direction", direction))
        .with("compare_type", order)
}

/// The direction that says the same with the sides changed.
pub(crate) fn mirrored(direction: &'static str) -> &'static str {
    let pairs = [("LT", "GT"), ("LE", "GE"), ("GT", "LT"), ("GE", "LE")];
    pairs.into_iter().find(|(it, _)| *it == direction).map_or(direction, |(_, mirror)| mirror)
}

/// A `compare_type`. Only floats have a total order of their own.
pub(super) fn order(scalar: Scalar, is_total: bool) -> Attribute {
    let order = match scalar.integer_range() {
        Some(_) if scalar.is_signed() => "SIGNED",
        Some(_) => "UNSIGNED",
        None if is_total => "TOTALORDER",
        None => "FLOAT",
    };
    Attribute::case("stablehlo.comparison_type", order)
}

fn whole_or_scalar<'s>(graph: &mut Graph, shape: &'s [usize]) -> &'s [usize] {
    if graph.dice.percent(30) { &[] } else { shape }
}

fn select(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let (on_true, shape) = graph.any_operand(scalar, ANY_RANK, Domain::ANY)?;
    let on_false = graph.operand(scalar, &shape, Domain::ANY)?;
    let pred_shape = whole_or_scalar(graph, &shape);
    let pred = graph.operand(Scalar::I1, pred_shape, Domain::ANY)?;
    graph.emit(Proposal::new(name, [pred, on_true, on_false]))
}

fn clamp(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let domain = ordering_domain(graph, scalar);
    let (operand, shape) = graph.any_operand(scalar, ANY_RANK, domain)?;
    let mut bound = || {
        let shape = whole_or_scalar(graph, &shape);
        graph.operand(scalar, shape, domain)
    };
    let op = Proposal::new(name, [bound()?, operand, bound()?]);
    graph.emit(op)
}

/// Another type if there is one that suits.
fn target(graph: &mut Graph, from: Scalar, suits: impl Fn(Scalar) -> bool) -> Scalar {
    let types = graph.palette.types.iter().copied().filter(|&to| to != from && suits(to));
    graph.dice.pick(&types.collect::<Vec<_>>()).unwrap_or(from)
}

fn convert(graph: &mut Graph, _: &'static str, from: Scalar) -> Option<Var> {
    let to = target(graph, from, |to| converts(from, to));
    conversion(graph, from, to)
}

fn converts(from: Scalar, to: Scalar) -> bool {
    computable(from) && computable(to) && !(from.is_complex() && to.is_boolean())
}

impl Graph<'_> {
    pub(crate) fn convert(&mut self, var: Var, to: Scalar) -> Option<Var> {
        let from = Some(var.tensor.scalar()).filter(|&from| converts(from, to))?;
        self.subjects.push_front(var);
        conversion(self, from, to)
    }
}

fn conversion(graph: &mut Graph, from: Scalar, to: Scalar) -> Option<Var> {
    let (domain, rounds) = match (from.part().float_format(), to.part().float_format()) {
        (_, None) if to.is_boolean() => (Domain::EXACT, false),
        (_, None) => {
            let (least, greatest) = to.integer_range()?;
            (Domain::EXACT.within(least, greatest), false)
        }
        // Only integers that the float type holds.
        (None, Some(format)) => {
            let greatest = format.decode(format.max_code()) as i128;
            let limit = greatest.min(2 << format.mantissa_bits);
            (Domain::ANY.within(-limit, limit), false)
        }
        (Some(_), Some(_)) => {
            if to.bits() < 16 {
                graph.calm(from);
            }
            let widens = from.part() == to.part() || (from.bits() <= 32 && to.part().bits() >= 32);
            (if widens { Domain::ANY } else { Domain::MODERATE }, !widens)
        }
    };
    let (operand, _) = graph.any_operand(from, ANY_RANK, domain)?;
    graph.emit(Proposal::new("convert", [operand]).rounding(rounds).giving_elements(to))
}

/// Between types of one width: the order of the pieces of a wider one is open.
fn bitcast_convert(graph: &mut Graph, name: &'static str, from: Scalar) -> Option<Var> {
    let to = target(graph, from, |to| to.bits() == from.bits() && !to.is_complex());
    let (operand, _) = graph.any_operand(from, ANY_RANK, Domain::ORDERED)?;
    let result = graph.emit(Proposal::new(name, [operand]).giving_elements(to))?;
    Domain::ORDERED.admits(&result.tensor, true).then_some(result)
}

fn reduce_precision(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let format = scalar.float_format()?;
    let (operand, _) = graph.any_operand(scalar, ANY_RANK, Domain::EXACT)?;
    let exponent = graph.dice.size(2, format.exponent_bits as usize + 1);
    let mantissa = graph.dice.size(1, format.mantissa_bits as usize + 1);
    let op = Proposal::new(name, [operand])
        .with("exponent_bits", Attribute::i32(exponent as i32))
        .with("mantissa_bits", Attribute::i32(mantissa as i32));
    graph.emit(op)
}
