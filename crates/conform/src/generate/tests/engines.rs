//! Random programs whose values are shared at random, on any data. A plan that overwrote a live value, or changed the
//! order of a sum, would not give the reference engine's bits.
//!
//! A program is drawn as a list of choices, so a failure shrinks to few ops on small tensors.

use std::fmt;

use interpreter::{Engine, Layout, Random, Settings, Tensor};
use ir::display::Literal;
use kernels::parallel::with_eager_threads;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use scalar::Scalar::{self, BF16, F16, F32, F64, I32, U32};

use crate::generate::dice::Dice;
use crate::generate::domain::Domain;
use crate::generate::filter::{Kind, Size, Without, recipe_named};
use crate::generate::graph::{Built, Graph, Palette};
use crate::generate::ops::{self, Recipe};
use crate::generate::proposal::{Operand, Proposal, Var};

/// Fixed, so that work is shared out on a machine with one core too.
const THREADS: usize = 3;

const ARITHMETIC: [&str; 6] = ["add", "subtract", "multiply", "divide", "maximum", "minimum"];
const FUNCTIONS: [&str; 5] = ["tanh", "exponential", "logistic", "sqrt", "abs"];
const BITWISE: [&str; 6] =
    ["and", "or", "xor", "shift_left", "shift_right_logical", "shift_right_arithmetic"];
const VIEWS: [&str; 8] = [
    "pad",
    "transpose",
    "reshape",
    "slice",
    "reverse",
    "broadcast_in_dim",
    "concatenate",
    "dynamic_slice",
];

/// Groups of ops that the fast engine treats as one, and that single draws seldom make.
static PATTERNS: [Recipe; 2] =
    [Recipe::new("spread", |_| true, spread), Recipe::new("shift", |_| true, shift)];

/// A reduction whose result goes back over its input, as in a softmax.
fn spread(graph: &mut Graph, _: &'static str, scalar: Scalar) -> Option<Var> {
    let (input, shape) = graph.any_operand(scalar, 1..=5, Domain::ANY)?;
    let axes =
        if graph.dice.percent(40) { vec![shape.len() - 1] } else { graph.dice.axes(shape.len()) };
    let initial = graph.operand(scalar, &[], Domain::ANY)?;
    let body = graph.dice.pick(&["add", "add", "maximum", "minimum", "multiply"])?;
    let reduce = Proposal::new("reduce", [input.clone(), initial]).array("dimensions", &axes);
    let mut reduced = graph.emit(reduce.region(ops::combination(vec![(body, scalar)])))?;
    if graph.dice.percent(50) {
        reduced = graph.emit(Proposal::new("negate", [reduced.into()]))?;
    }
    let kept = Vec::from_iter((0..shape.len()).filter(|axis| !axes.contains(axis)));
    let broadcast = Proposal::new("broadcast_in_dim", [reduced.into()]).giving(scalar, &shape);
    let spread = graph.emit(broadcast.array("broadcast_dimensions", &kept))?;
    let name = graph.dice.pick(&ARITHMETIC)?;
    graph.emit(Proposal::new(name, [input, spread.into()]))
}

/// An update of a tensor by a part of its like, or of itself.
fn shift(graph: &mut Graph, _: &'static str, scalar: Scalar) -> Option<Var> {
    let (target, shape) = graph.any_operand(scalar, 1..=5, Domain::ANY)?;
    let source = graph.operand(scalar, &shape, Domain::ANY)?.var;
    let part = graph.attempt_with(recipe_named("slice").ok()?, &[source], |_| true)?;
    let start = graph.operand(I32, &[], Domain::ANY.within(-1, 3))?;
    let operands: Vec<Operand> = [vec![target, part.into()], vec![start; shape.len()]].concat();
    graph.emit(Proposal::new("dynamic_update_slice", operands))
}

/// One op, if it can be drawn.
struct Choice {
    recipe: &'static Recipe,
    /// Picks the tensor that it works on.
    subject: Index,
    seed: u64,
}

struct Outline {
    scalar: Scalar,
    shape: Vec<usize>,
    /// What the bodies of control flow are made of.
    recipes: Vec<&'static Recipe>,
    choices: Vec<Choice>,
    seed: u64,
}

impl Outline {
    fn program(&self) -> Built {
        let (recipes, types) = (self.recipes.clone(), vec![self.scalar]);
        let palette = Palette {
            recipes,
            types,
            without: Without::default(),
            kind: Kind::Graph,
            size: Size::Small,
            is_portable: false,
        };
        let mut graph = Graph::new(Dice::new(self.seed, 0), &palette, false);
        let (mut random, layout) = (Random::new(self.seed), Layout::new(self.scalar, &self.shape));
        for tensor in [(); 2].map(|()| random.tensor(layout.as_ref().unwrap())) {
            let input = graph.input(tensor).unwrap();
            graph.scope.pool.push(input.var);
        }
        // Results that other ops use too.
        let mut shown = Vec::new();
        for &Choice { recipe, subject, seed } in &self.choices {
            graph.dice = Dice::new(seed, 0);
            let mut pool = Vec::from_iter(
                graph.scope.pool.iter().filter(|var| var.tensor.scalar() == self.scalar),
            );
            // Recent values most often, so that chains form.
            if graph.dice.percent(66) {
                pool.drain(..pool.len() - 2);
            }
            let subject = Var::clone(subject.get::<&Var>(&pool));
            let result = graph.attempt_with(recipe, &[subject], |_| true);
            shown.extend(result.filter(|_| graph.dice.percent(10)).map(|result| result.value));
        }
        graph.unused.extend(shown);
        graph.finish().unwrap()
    }
}

fn check(program: &Built) -> Result<(), TestCaseError> {
    let run = |engine| {
        let settings = Settings { engine, threads: THREADS, ..Settings::default() };
        let (results, outfeed) = program.run(&settings).expect("the program runs");
        let bits = |tensor: &Tensor| (tensor.ty(), tensor.bytes().to_vec());
        Vec::from_iter(results.iter().chain(&outfeed).map(bits))
    };
    let expected = run(Engine::Reference);
    prop_assert!(run(Engine::Fast) == expected, "the engines differ");
    let eager = with_eager_threads(THREADS, || run(Engine::Fast));
    prop_assert!(eager == expected, "threads change the result");
    Ok(())
}

/// What a failure shows.
impl fmt::Debug for Built {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{}", self.text())?;
        self.inputs.iter().try_for_each(|input| {
            writeln!(f, "{}", Literal { ty: &input.ty(), bytes: input.bytes(), shortened: true })
        })
    }
}

impl fmt::Debug for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

fn programs(
    scalars: &[Scalar],
    shape: impl Strategy<Value = Vec<usize>>,
    recipes: Vec<&'static Recipe>,
    most_choices: usize,
) -> impl Strategy<Value = Built> {
    let choices =
        vec((select(recipes.clone()), any::<Index>(), any::<u64>()).no_shrink(), 1..=most_choices);
    (choices, select(scalars.to_vec()), shape, any::<u64>().no_shrink()).prop_map(
        move |(choices, scalar, shape, seed)| {
            let choices =
                choices.into_iter().map(|(recipe, subject, seed)| Choice { recipe, subject, seed });
            Outline { scalar, shape, recipes: recipes.clone(), choices: choices.collect(), seed }
                .program()
        },
    )
}

/// Small shapes, and those that are past a tile in either direction.
fn shapes() -> impl Strategy<Value = Vec<usize>> {
    prop_oneof![
        3 => vec(1..=6_usize, 1..=3),
        1 => vec(1..=20_usize, 2),
        1 => (1..=3_usize, 1..=680_usize).prop_map(|(rows, columns)| vec![rows, columns]),
        1 => (1..=400_usize, 1..=5_usize).prop_map(|(rows, columns)| vec![rows, columns]),
    ]
}

fn named(names: &[&[&str]]) -> Vec<&'static Recipe> {
    names.concat().into_iter().map(|name| recipe_named(name).unwrap()).collect()
}

fn layout_recipes() -> Vec<&'static Recipe> {
    let patterns = PATTERNS.iter().cycle().take(6);
    named(&[&ARITHMETIC, &VIEWS, &["while", "while", "case"]]).into_iter().chain(patterns).collect()
}

fn reduction_recipes() -> Vec<&'static Recipe> {
    let others = named(&[&["add", "multiply", "reduce", "reduce", "reshape", "broadcast_in_dim"]]);
    others.into_iter().chain([&PATTERNS[0]; 2]).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn views_updates_and_loops_give_the_reference_bits(
        program in programs(&[F32, F32, F64, BF16, I32], shapes(), layout_recipes(), 20),
    ) {
        check(&program)?;
    }

    #[test]
    fn reductions_of_reductions_give_the_reference_bits(
        program in programs(&[F32, I32], vec(select(vec![1, 2, 4, 8]), 2..=4), reduction_recipes(), 12),
    ) {
        check(&program)?;
    }

    #[test]
    fn chains_of_float_ops_give_the_reference_bits(
        program in programs(&[F32, F32, F64, BF16, F16], vec(1..=150_usize, 1), named(&[&ARITHMETIC, &ARITHMETIC, &FUNCTIONS]), 40),
    ) {
        check(&program)?;
    }

    #[test]
    fn chains_of_integer_ops_give_the_reference_bits(
        program in programs(&[I32, U32], vec(1..=150_usize, 1), named(&[&ARITHMETIC, &BITWISE, &["remainder"]]), 20),
    ) {
        check(&program)?;
    }

    #[test]
    fn any_ops_on_any_type_give_the_reference_bits(
        program in programs(Scalar::ALL, vec(1..=6_usize, 0..=4), ops::all().collect(), 30),
    ) {
        check(&program)?;
    }
}
