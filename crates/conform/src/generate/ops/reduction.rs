//! Ops that apply a region to elements.

use interpreter::Tensor;
use scalar::{Number, Scalar, Specials};

use super::{ANY_RANK, Recipe, SOME_RANK, computable, summable};
use crate::generate::domain::Domain;
use crate::generate::graph::Graph;
use crate::generate::step::{Operand, Step, Var};
use crate::generate::text::{self, Typed};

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
pub(super) struct Reducer {
    name: &'static str,
    identity: Tensor,
    pub(super) domain: Domain,
    pub(super) rounds: bool,
}

impl Reducer {
    /// For up to `terms` elements.
    pub(super) fn draw(graph: &mut Graph, scalar: Scalar, terms: usize) -> Option<Reducer> {
        let mut names = Vec::new();
        if summable(scalar) {
            names.extend(["add", "add"]);
            names.extend((scalar.is_integer() || terms <= 4).then_some("multiply"));
        }
        if !scalar.is_complex() {
            names.extend(["maximum", "minimum"]);
        }
        if scalar.integer_range().is_some() {
            names.extend(["and", "or", "xor"]);
        }
        let name = graph.dice.pick(&names)?;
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
        Some(Reducer { name, identity: Tensor::from_number(scalar, identity), domain, rounds })
    }

    /// Reduces one input with each of `reducers`.
    pub(super) fn region(reducers: &[&Reducer]) -> String {
        let [lhs, rhs, results] = ["lhs", "rhs", "result"].map(|name| {
            let element = |(index, reducer): (usize, &&Reducer)| {
                text::element(format!("{name}{index}"), reducer.identity.scalar())
            };
            reducers.iter().enumerate().map(element).collect::<Vec<_>>()
        });
        let apply = |index: usize| {
            let operands = [lhs[index].clone(), rhs[index].clone()];
            text::op(reducers[index].name, &operands, &[], "", &results[index..=index])
        };
        let body: String = (0..reducers.len()).map(apply).collect();
        text::region(&[&lhs[..], &rhs].concat(), &body, &results)
    }
}

/// One input or two, with their initial values, region and results.
fn reduction(
    graph: &mut Graph,
    name: &'static str,
    scalar: Scalar,
    shape: &[usize],
    terms: usize,
    result_rank: usize,
) -> Option<Step> {
    let count = if graph.dice.percent(15) { 2 } else { 1 };
    let reducers: Vec<_> =
        (0..count).map(|_| Reducer::draw(graph, scalar, terms)).collect::<Option<_>>()?;
    let inputs = reducers.iter().map(|reducer| graph.operand(scalar, shape, reducer.domain));
    let mut operands: Vec<_> = inputs.collect::<Option<_>>()?;
    operands.extend(reducers.iter().map(|reducer| graph.constant(reducer.identity.clone())));
    let step = Step::new(name, operands)
        .region(Reducer::region(&Vec::from_iter(&reducers)))
        .rounding(reducers.iter().any(|reducer| reducer.rounds));
    Some((0..count).fold(step, |step, _| step.giving_rank(scalar, result_rank)))
}

fn reduce(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let shape = graph.shape(SOME_RANK)?;
    let axes = graph.dice.axes(shape.len());
    let terms = axes.iter().map(|&axis| shape[axis]).product();
    let step = reduction(graph, name, scalar, &shape, terms, shape.len() - axes.len())?;
    graph.emit(step.array("dimensions", &axes))
}

struct Window {
    sizes: Vec<usize>,
    strides: Vec<usize>,
    padding: Vec<[usize; 2]>,
}

impl Window {
    fn draw(graph: &mut Graph, shape: &[usize]) -> Window {
        let (dice, is_padded) = (&mut graph.dice, shape.len() < 4);
        let sizes: Vec<_> = shape.iter().map(|&size| dice.size(1, size.clamp(1, 3))).collect();
        let pad =
            |&size: &usize| [(); 2].map(|()| dice.size(0, if is_padded { size - 1 } else { 0 }));
        let padding = sizes.iter().map(pad).collect();
        Window { strides: dice.sizes(shape.len(), 1, 2), sizes, padding }
    }

    fn onto(&self, step: Step) -> Step {
        step.array("window_dimensions", &self.sizes).array("window_strides", &self.strides).with(
            format!("padding = dense<{:?}> : tensor<{}x2xi64>", self.padding, self.sizes.len()),
        )
    }
}

fn reduce_window(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let shape = graph.shape(1..=4)?;
    let window = Window::draw(graph, &shape);
    let terms = window.sizes.iter().product();
    let mut step = window.onto(reduction(graph, name, scalar, &shape, terms, shape.len())?);
    for dilations in ["base_dilations", "window_dilations"] {
        if graph.palette.is_single && graph.dice.percent(30) {
            step = step.array(dilations, &graph.dice.sizes(shape.len(), 1, 2));
        }
    }
    graph.emit(step).filter(|result| graph.palette.is_single || !result.tensor.is_empty())
}

/// Compares the first two of `arguments`.
fn comparator(arguments: &[Typed], direction: &str) -> String {
    let result = [text::element("holds", Scalar::I1)];
    let body = text::op("compare", &arguments[..2], &[], &text::comparison(direction), &result);
    text::region(arguments, &body, &result)
}

fn pair(name: &str, scalar: Scalar) -> [Typed; 2] {
    [0, 1].map(|side| text::element(format!("{name}{side}"), scalar))
}

fn select_and_scatter(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let shape = graph.nonempty_shape(1..=4)?;
    // No two elements tie, since the order in which a window is searched is open.
    let count = Some(shape.iter().product::<usize>()).filter(|&count| count < 128)?;
    let ranks = graph.dice.permutation(count).into_iter().map(|rank| Number::Integer(rank as i128));
    let operand = graph.input(Tensor::from_numbers(scalar, &shape, ranks));
    let window = Window::draw(graph, &shape);
    let reducer = Reducer::draw(graph, scalar, window.sizes.iter().product())?;
    let (init, scatter) = (graph.constant(reducer.identity.clone()), Reducer::region(&[&reducer]));

    let zeros = Var { tensor: Tensor::zeros(scalar, &shape), ..operand.var.clone() };
    let windows =
        Step::new("reduce_window", [Operand::from(zeros), init.clone()]).region(scatter.clone());
    let windows = window.onto(windows).giving_rank(scalar, shape.len()).evaluate(true)?;
    let source = graph.operand(scalar, windows[0].shape(), reducer.domain)?;

    let select = comparator(&pair("key", scalar), graph.dice.pick(&["GE", "LE"])?);
    let step = Step::new(name, [operand, source, init]).region(select).region(scatter);
    graph.emit(window.onto(step).rounding(reducer.rounds).giving(scalar, &shape))
}

fn sort(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let (keys, shape) = graph.any_operand(scalar, SOME_RANK, Domain::ORDERED)?;
    let (mut inputs, mut types) = (vec![keys], vec![scalar]);
    let mut arguments = pair("key", scalar).to_vec();
    if graph.dice.percent(40) {
        inputs.push(graph.operand(Scalar::I32, &shape, Domain::ANY)?);
        types.push(Scalar::I32);
        arguments.extend(pair("value", Scalar::I32));
    }
    let axis = graph.dice.between(-1, shape.len() as i128 - 1);
    let step = Step::new(name, inputs)
        .with(format!("dimension = {axis} : i64, is_stable = {}", graph.dice.percent(60)))
        .region(comparator(&arguments, graph.dice.pick(&["LT", "GT"])?));
    graph.emit(types.into_iter().fold(step, |step, scalar| step.giving(scalar, &shape)))
}

fn map(graph: &mut Graph, name: &'static str, scalar: Scalar) -> Option<Var> {
    let reducer = Reducer::draw(graph, scalar, 2)?;
    let (lhs, shape) = graph.any_operand(scalar, ANY_RANK, reducer.domain)?;
    let rhs = graph.operand(scalar, &shape, reducer.domain)?;
    let step = Step::new(name, [lhs, rhs])
        .array("dimensions", &Vec::from_iter(0..shape.len()))
        .region(Reducer::region(&[&reducer]));
    graph.emit(step.rounding(reducer.rounds).giving(scalar, &shape))
}
