//! Ops that apply a region to elements.

use std::rc::Rc;

use dialect::build::NewOp;
use interpreter::Tensor;
use ir::{Attribute, Type};
use scalar::{Number, Scalar, Specials};

use super::elementwise::{mirrored, order};
use super::{ANY_RANK, Recipe, SOME_RANK, computable, summable};
use crate::generate::domain::Domain;
use crate::generate::filter::Kind;
use crate::generate::graph::Graph;
use crate::generate::proposal::{Body, Operand, Proposal, Var};

pub(super) const RECIPES: &[Recipe] = &[
    Recipe::new("reduce", computable, reduce),
    Recipe::new("reduce_window", computable, reduce_window),
    Recipe::new("select_and_scatter", |it| summable(it) && !it.is_complex(), select_and_scatter)
        .rare(),
    Recipe::new("sort", |scalar| computable(scalar) && !scalar.is_complex(), sort),
    Recipe::new("map", computable, map).rare(),
];

/// An associative and commutative op with its identity, so that neither the order of a reduction matters, nor how
/// often it takes in the initial value.
pub(crate) struct Reducer {
    pub(crate) name: &'static str,
    pub(crate) identity: Tensor,
    pub(crate) domain: Domain,
    pub(crate) rounds: bool,
}

impl Reducer {
    /// The ops that suit up to `terms` elements, each as often as it should be drawn.
    fn names(scalar: Scalar, terms: usize) -> Vec<&'static str> {
        let mut names = Vec::new();
        if summable(scalar) {
            names.extend(["add", "add"]);
            names.extend((scalar.is_integer() || terms <= 4).then_some("multiply"));
        }
        if computable(scalar) && !scalar.is_complex() {
            names.extend(["maximum", "minimum"]);
        }
        if scalar.integer_range().is_some() {
            names.extend(["and", "or", "xor"]);
        }
        names
    }

    pub(crate) fn draw(graph: &mut Graph, scalar: Scalar, terms: usize) -> Option<Reducer> {
        let name = graph.dice.pick(&Reducer::names(scalar, terms))?;
        Reducer::named(graph, name, scalar, terms)
    }

    pub(crate) fn named(
        graph: &mut Graph,
        name: &'static str,
        scalar: Scalar,
        terms: usize,
    ) -> Option<Reducer> {
        Reducer::names(scalar, terms).contains(&name).then_some(())?;
        let end = |sign: f64| match (scalar.integer_range(), scalar.float_format()) {
            (Some((least, greatest)), _) => {
                Number::Integer(if sign < 0.0 { least } else { greatest })
            }
            (_, Some(format)) if format.specials != Specials::Ieee => {
                Number::Float(sign * format.decode(format.max_code()))
            }
            _ => Number::Float(sign * f64::INFINITY),
        };
        let (identity, domain) = match name {
            "add" => (Number::Integer(0), Domain::for_accumulation(scalar, terms, 1)),
            "multiply" if scalar.is_integer() => {
                (Number::Integer(1), Domain::for_sums(scalar, 1, terms))
            }
            "multiply" => (Number::Integer(1), Domain::NONZERO),
            "maximum" => (end(-1.0), Domain::ANY),
            "minimum" => (end(1.0), Domain::ANY),
            "and" => (Number::Integer(-1), Domain::ANY),
            _ => (Number::Integer(0), Domain::ANY),
        };
        let rounds = matches!(name, "add" | "multiply");
        if rounds {
            graph.calm(scalar);
        }
        let identity = Tensor::from_number(scalar, identity);
        (!domain.is_only_zero()).then_some(Reducer { name, identity, domain, rounds })
    }

    /// A `reduce` or a `reduce_window` of `var`, which still lacks its attributes.
    pub(crate) fn over(&self, graph: &mut Graph, op: &'static str, var: Var) -> Option<Proposal> {
        let operands =
            [Operand { var, domain: self.domain }, graph.constant(self.identity.clone())?];
        Some(Proposal::new(op, operands).region(Reducer::region(&[self])).rounding(self.rounds))
    }

    /// Reduces one input with each of `reducers`.
    pub(super) fn region(reducers: &[&Reducer]) -> Body {
        combination(reducers.iter().map(|it| (it.name, it.identity.scalar())).collect())
    }
}

/// Combines the two elements of each input with the op of that name.
pub(crate) fn combination(inputs: Vec<(&'static str, Scalar)>) -> Body {
    let side = inputs.iter().map(|&(_, scalar)| Type::tensor(&[], scalar));
    let types = Vec::from_iter(side.clone().chain(side));
    Rc::new(move |builder| {
        builder.region(&types, |builder, arguments| {
            let pairs = arguments.iter().zip(&arguments[inputs.len()..]);
            let ops = inputs
                .iter()
                .zip(pairs)
                .map(|((name, _), (&lhs, &rhs))| NewOp::new(name, [lhs, rhs]));
            ops.map(|op| builder.one(op)).collect()
        })
    })
}

/// Applies the op `name` to two elements in the order of `picks`. Without an op, it gives the first pick.
pub(super) fn lopsided(scalar: Scalar, name: Option<&'static str>, picks: [usize; 2]) -> Body {
    let types = [scalar; 2].map(|scalar| Type::tensor(&[], scalar));
    Rc::new(move |builder| {
        builder.region(&types, |builder, arguments| match name {
            Some(name) => builder.add(NewOp::new(name, picks.map(|it| arguments[it]))),
            None => Ok(vec![arguments[picks[0]]]),
        })
    })
}

/// One input or two, with their initial values and region.
fn reduction(
    graph: &mut Graph,
    name: &'static str,
    scalar: Scalar,
    shape: &[usize],
    terms: usize,
) -> Option<Proposal> {
    let count = if graph.dice.percent(15) { 2 } else { 1 };
    let reducers: Vec<_> =
        (0..count).map(|_| Reducer::draw(graph, scalar, terms)).collect::<Option<_>>()?;
    let inputs = reducers.iter().map(|reducer| graph.operand(scalar, shape, reducer.domain));
    let mut operands: Vec<_> = inputs.collect::<Option<_>>()?;
    for reducer in &reducers {
        operands.push(graph.constant(reducer.identity.clone())?);
    }
    let op = Proposal::new(name, operands)
        .region(Reducer::region(&Vec::from_iter(&reducers)))
        .rounding(reducers.iter().any(|reducer| reducer.rounds));
    Some(op)
}

fn reduce(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let shape = graph.shape(SOME_RANK)?;
    let axes = graph.dice.axes(shape.len());
    let terms = axes.iter().map(|&axis| shape[axis]).product();
    let op = reduction(graph, name, scalar, &shape, terms)?;
    graph.emit(op.array("dimensions", &axes))
}

struct Window {
    sizes: Vec<usize>,
    strides: Vec<usize>,
    padding: Vec<[i64; 2]>,
}

impl Window {
    fn draw(graph: &mut Graph, shape: &[usize]) -> Window {
        let (long, dice) = (graph.extent(9, 64), &mut graph.dice);
        let mut sizes: Vec<_> = shape.iter().map(|&size| dice.size(1, size.clamp(1, 3))).collect();
        if dice.percent(30) {
            let axis = dice.size(0, shape.len() - 1);
            sizes[axis] = long.min(shape[axis]).max(1);
        }
        let is_padded = dice.percent(65);
        let pad = |&size: &usize| {
            [(); 2].map(|()| dice.size(0, if is_padded { size - 1 } else { 0 }) as i64)
        };
        let padding = sizes.iter().map(pad).collect();
        // Windows that tile their operand become a plain reduction.
        let strides = if dice.percent(20) { sizes.clone() } else { dice.sizes(shape.len(), 1, 2) };
        Window { strides, sizes, padding }
    }

    fn onto(&self, op: Proposal) -> Proposal {
        op.array("window_dimensions", &self.sizes)
            .array("window_strides", &self.strides)
            .pairs("padding", &self.padding)
    }
}

fn reduce_window(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let shape = graph.shape(1..=4)?;
    let window = Window::draw(graph, &shape);
    let terms = window.sizes.iter().product();
    let mut op = window.onto(reduction(graph, name, scalar, &shape, terms)?);
    for dilations in ["base_dilations", "window_dilations"] {
        if graph.palette.kind != Kind::Graph && graph.dice.percent(25) {
            op = op.array(dilations, &graph.dice.sizes(shape.len(), 1, 2));
        }
    }
    graph.emit(op).filter(|result| graph.palette.kind == Kind::Single || !result.tensor.is_empty())
}

/// Takes two elements of each of `inputs`, and compares those of the first. It may say so with the sides changed.
pub(crate) fn comparator(graph: &mut Graph, inputs: &[Scalar], direction: &'static str) -> Body {
    let order = order(inputs[0], graph.dice.percent(40));
    let (direction, sides) = match graph.dice.percent(25) {
        true => (mirrored(direction), [1, 0]),
        false => (direction, [0, 1]),
    };
    let types = inputs.iter().flat_map(|&scalar| [scalar; 2]);
    let types = Vec::from_iter(types.map(|scalar| Type::tensor(&[], scalar)));
    Rc::new(move |builder| {
        builder.region(&types, |builder, keys| {
            let compare = NewOp::compare(direction, keys[sides[0]], keys[sides[1]]);
            builder.add(compare.with("compare_type", order.clone()))
        })
    })
}

fn select_and_scatter(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let shape = graph.nonempty_shape(1..=4)?;
    // No two elements tie, since the order in which a window is searched is open.
    let most = if scalar.bits() < 32 { 128 } else { usize::MAX };
    let count = Some(shape.iter().product::<usize>()).filter(|&count| count < most)?;
    let ranks = graph.dice.permutation(count).into_iter().map(|rank| Number::Integer(rank as i128));
    let operand = graph.input(Tensor::from_numbers(scalar, &shape, ranks))?;
    let window = Window::draw(graph, &shape);
    let reducer = Reducer::draw(graph, scalar, window.sizes.iter().product())?;
    let (init, scatter) = (graph.constant(reducer.identity.clone())?, Reducer::region(&[&reducer]));

    let zeros = Var { tensor: Tensor::zeros(scalar, &shape), ..operand.var.clone() };
    let windows = Proposal::new("reduce_window", [Operand::from(zeros), init.clone()])
        .region(scatter.clone());
    let windows = window.onto(windows).portable_results(true, graph.palette.size)?;
    let source = graph.operand(scalar, windows[0].shape(), reducer.domain)?;

    let direction = graph.dice.pick(&["GE", "LE", "GT", "LT"])?;
    let select = comparator(graph, &[scalar], direction);
    let op = Proposal::new(name, [operand, source, init]).region(select).region(scatter);
    graph.emit(window.onto(op).rounding(reducer.rounds))
}

fn sort(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let (keys, shape) = graph.any_operand(scalar, SOME_RANK, Domain::ORDERED)?;
    let (mut inputs, mut types) = (vec![keys], vec![scalar]);
    if graph.dice.percent(40) {
        inputs.push(graph.operand(Scalar::I32, &shape, Domain::ANY)?);
        types.push(Scalar::I32);
    }
    let axis = graph.dice.between(-1, shape.len() as i128 - 1);
    let direction = graph.dice.pick(&["LT", "GT"])?;
    let op = Proposal::new(name, inputs)
        .with("dimension", Attribute::i64(axis as i64))
        .flag("is_stable", graph.dice.percent(60))
        .region(comparator(graph, &types, direction));
    graph.emit(op)
}

fn map(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let reducer = Reducer::draw(graph, scalar, 2)?;
    let (lhs, shape) = graph.any_operand(scalar, ANY_RANK, reducer.domain)?;
    let rhs = graph.operand(scalar, &shape, reducer.domain)?;
    let op = Proposal::new(name, [lhs, rhs])
        .array("dimensions", &Vec::from_iter(0..shape.len()))
        .region(Reducer::region(&[&reducer]));
    graph.emit(op.rounding(reducer.rounds))
}
