//! Short programs in the shapes that optimisers match, and shapes that are just off those.

mod expressions;
mod idioms;
mod inverses;
mod loops;
mod producers;
mod steps;

use scalar::Scalar;

use super::domain::Domain;
use super::graph::Graph;
use super::proposal::Var;

/// Draws of one op before a pattern goes on without it.
const DRAWS: usize = 6;

const LAYOUT: [&str; 13] = [
    "transpose",
    "transpose",
    "reshape",
    "reshape",
    "broadcast_in_dim",
    "slice",
    "slice",
    "pad",
    "concatenate",
    "reverse",
    "dynamic_slice",
    "dynamic_update_slice",
    "gather",
];
/// What a compiler moves a layout op across, or fuses on to a larger op.
const LIGHT: [&str; 8] =
    ["add", "multiply", "subtract", "maximum", "negate", "convert", "select", "compare"];
/// What a compiler builds a fusion around, or hands to a library.
const HEAVY: [&str; 14] = [
    "dot_general",
    "dot_general",
    "dot_general",
    "dot",
    "convolution",
    "convolution",
    "reduce",
    "reduce",
    "reduce",
    "reduce_window",
    "reduce_window",
    "gather",
    "scatter",
    "sort",
];

pub(super) struct Family {
    pub(super) name: &'static str,
    pub(super) about: &'static str,
    /// So many stand side by side in one case, since compiling costs much the same.
    pub(super) count: usize,
    draw: fn(&mut Graph, Scalar) -> Option<Var>,
}

const IDENTITY: Family = Family {
    name: "identity",
    about: "Expressions with special constants and repeated operands",
    count: 4,
    draw: expressions::draw,
};
const CHAIN: Family =
    Family { name: "chain", about: "Chains of layout ops", count: 2, draw: chain };
const FUSION: Family = Family {
    name: "fusion",
    about: "A large op with its producers and consumers",
    count: 1,
    draw: fusion,
};

/// Pairs of cases take these in turn.
pub(super) const FAMILIES: [Family; 12] = [
    IDENTITY,
    FUSION,
    CHAIN,
    Family { name: "inverse", about: "Ops beside their inverses", count: 2, draw: inverses::draw },
    FUSION,
    IDENTITY,
    Family { name: "idiom", about: "An idiom of array programs", count: 1, draw: idioms::draw },
    Family { name: "siblings", about: "Like ops that are joined", count: 1, draw: siblings },
    FUSION,
    IDENTITY,
    CHAIN,
    Family { name: "loop", about: "A counted loop", count: 1, draw: loops::draw },
];

impl Graph<'_> {
    /// Adds a pattern beside those that the program has, if one of so many draws gives one.
    pub(super) fn add_pattern(&mut self, family: &Family, scalar: Scalar, draws: usize) {
        (0..draws).find_map(|_| {
            self.tentatively(|graph| {
                graph.edges = graph.dice.percent(55);
                graph.producers = usize::from(graph.dice.percent(50));
                (family.draw)(graph, scalar)
            })
        });
    }

    /// Adds the named op on these operands, by its recipe, or leaves the program as it is.
    fn apply(&mut self, name: &str, operands: &[Var]) -> Option<Var> {
        self.attempt_with(super::ops::named(name)?, operands, |_| true)
    }

    /// Adds one of the named ops on `var`. Now and then the program returns `var` too, which a rewrite must then keep.
    fn follow(&mut self, names: &[&str], var: &Var) -> Option<Var> {
        let result = (0..DRAWS).find_map(|_| {
            let name = self.dice.pick(names)?;
            self.apply(name, std::slice::from_ref(var)).filter(|it| !it.tensor.is_empty())
        })?;
        if self.dice.percent(8) {
            self.unused.insert(var.value);
        }
        Some(result)
    }

    /// As `follow`, `chance` times in a hundred.
    fn maybe_follow(&mut self, chance: usize, names: &[&str], var: Var) -> Var {
        self.dice.percent(chance).then(|| self.follow(names, &var)).flatten().unwrap_or(var)
    }

    /// A tensor to start from, on which a few steps of arithmetic are likely to be defined.
    fn start(&mut self, scalar: Scalar, shape: &[usize]) -> Option<Var> {
        let domains = match scalar.is_integer() {
            true => [
                Domain::ANY,
                Domain::for_sums(scalar, 2, 1),
                Domain::for_sums(scalar, 1, 2),
                Domain::ANY.within(-9, 9),
                Domain::POSITIVE,
            ],
            false if scalar.is_boolean() => [Domain::ANY; 5],
            false => [
                Domain::MODERATE,
                Domain::MODERATE.coarse(),
                Domain::MODERATE.coarse(),
                Domain::NONZERO.coarse(),
                Domain::POSITIVE,
            ],
        };
        let domain = self.dice.pick(&domains)?;
        Some(self.operand(scalar, shape, domain)?.var)
    }

    fn any_start(&mut self, scalar: Scalar, least_rank: usize) -> Option<Var> {
        let shape = self.nonempty_shape(least_rank..=4)?;
        self.start(scalar, &shape)
    }
}

/// An op is often followed by its like, which a compiler merges with it.
fn chain(graph: &mut Graph, scalar: Scalar) -> Option<Var> {
    let mut var = graph.any_start(scalar, 1)?;
    let mut name = graph.dice.pick(&LAYOUT)?;
    for _ in 0..graph.dice.size(2, 4) {
        var = graph.follow(&[name], &var)?;
        var = graph.maybe_follow(15, &LIGHT, var);
        if graph.dice.percent(70) {
            name = graph.dice.pick(&LAYOUT)?;
        }
    }
    Some(graph.maybe_follow(25, &["reduce", "reduce", "dot_general", "reduce_window"], var))
}

fn fusion(graph: &mut Graph, scalar: Scalar) -> Option<Var> {
    let recipe = super::ops::named(graph.dice.pick(&HEAVY)?)?;
    graph.producers = 2;
    let var = graph.draw(recipe, Some(scalar).filter(|&it| (recipe.takes)(it))?)?;
    graph.producers = 1;
    let var = graph.maybe_follow(40, &LIGHT, var);
    let var = graph.maybe_follow(40, &LAYOUT, var);
    let var = graph.maybe_follow(25, &[recipe.name, "reduce"], var);
    Some(graph.maybe_follow(20, &LIGHT, var))
}

/// One op on two tensors, with the same attributes or not, and an op that joins the results. A compiler tries to join first.
fn siblings(graph: &mut Graph, scalar: Scalar) -> Option<Var> {
    let first = graph.any_start(scalar, 1)?;
    let second = match graph.dice.percent(40) {
        true => first.clone(),
        false => graph.start(scalar, first.tensor.shape())?,
    };
    let name = graph.dice.pick(&[&LAYOUT[..], &HEAVY].concat())?;
    let before = graph.dice.clone();
    let first = graph.follow(&[name], &first)?;
    if graph.dice.percent(65) {
        let after = std::mem::replace(&mut graph.dice, before);
        let second = graph.follow(&[name], &second);
        graph.dice = after;
        return join(graph, first, second?);
    }
    let recipe = super::ops::named(name)?;
    let is_like = |it: &Var| it.is(first.tensor.scalar(), first.tensor.shape());
    let second =
        (0..DRAWS).find_map(|_| graph.attempt_with(recipe, std::slice::from_ref(&second), is_like));
    join(graph, first, second?)
}

fn join(graph: &mut Graph, first: Var, second: Var) -> Option<Var> {
    let names = ["add", "add", "subtract", "multiply", "maximum", "compare", "concatenate"];
    let joined = match graph.dice.pick(&names)? {
        "concatenate" => {
            let axis = graph.dice.pick(&Vec::from_iter(0..first.tensor.rank()))?;
            graph.concatenate(vec![first, second], axis)?
        }
        name => graph.apply(name, &[first, second])?,
    };
    Some(graph.maybe_follow(30, &["reduce", "slice", "transpose", "reshape"], joined))
}
