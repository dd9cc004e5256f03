//! Makes up cases on which a back end has no freedom but rounding. docs/conformance.md has the method.

mod dice;
mod domain;
mod graph;
mod ops;
mod proposal;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use dialect::suggest::did_you_mean;
use ir::diagnostic::Finding;
use scalar::Scalar;
use spec::rule;

use super::Result;
use super::suite::{Arrays, Contents, Description};
use dice::Dice;
use graph::{Graph, Palette};
use ops::{Recipe, Role};

const MAX_GRAPH_OPS: usize = 45;
/// One case in so many is a graph.
const GRAPH_PERIOD: u64 = 5;
const DRAWS_FOR_A_TYPE: usize = 40;
const TYPES_FOR_A_CASE: usize = 25;
/// What the body of control flow under test is made of.
const BODY_OPS: [&str; 5] = ["add", "multiply", "maximum", "xor", "select"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Kind {
    /// One op under test
    Single,
    /// Many ops, with control flow, calls and feeds
    Graph,
}

/// An empty list allows everything.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub ops: Vec<String>,
    pub types: Vec<Scalar>,
    pub kind: Option<Kind>,
}

pub struct Generator {
    seed: u64,
    kind: Option<Kind>,
    /// Single cases take these in turn.
    recipes: Vec<&'static Recipe>,
    graph_recipes: Vec<&'static Recipe>,
    types: Vec<Scalar>,
    graph_types: Vec<Scalar>,
}

impl Generator {
    pub fn new(seed: u64, filter: &Filter) -> Result<Generator> {
        let named = filter.ops.iter().map(|name| recipe_named(name)).collect::<Result<Vec<_>>>()?;
        let allowed = |scalar: &Scalar| filter.types.is_empty() || filter.types.contains(scalar);
        let weighted = |&scalar: &Scalar| std::iter::repeat_n(scalar, weight(scalar));
        let types: Vec<_> = Scalar::ALL.iter().flat_map(weighted).filter(allowed).collect();
        let recipes: Vec<_> = ops::all()
            .filter(|recipe| named.is_empty() || named.iter().any(|it| it.name == recipe.name))
            .filter(|recipe| types.iter().copied().any(recipe.takes))
            .collect();
        if recipes.is_empty() {
            let message = "none of these ops is generated for any of these element types";
            return Err(Finding::bad_data(rule::suite::filter, message));
        }
        // Unless asked for, what many back ends lack stays out of graphs: one such op would hide all the others.
        let mut graph_recipes = recipes.clone();
        graph_recipes.retain(|recipe| recipe.role != Role::Rare || !named.is_empty());
        let mut graph_types = types.clone();
        graph_types.retain(|&scalar| graph_recipes.iter().any(|recipe| (recipe.takes)(scalar)));
        if filter.types.is_empty() && named.is_empty() {
            graph_types.retain(|&scalar| weight(scalar) > 1 && !scalar.is_complex());
        }
        Ok(Generator {
            seed,
            kind: filter.kind,
            graph_recipes,
            recipes: Dice::new(seed, u64::MAX).shuffled(recipes),
            types,
            graph_types,
        })
    }

    /// A case with the name of its folder. It depends only on the seed, the filter and `number`.
    pub fn case(&self, number: u64) -> Result<(String, Contents)> {
        let mut dice = Dice::new(self.seed, number);
        let turn = match self.kind {
            Some(Kind::Single) => Some(number),
            Some(Kind::Graph) => None,
            None => {
                (number % GRAPH_PERIOD != GRAPH_PERIOD - 1).then(|| number - number / GRAPH_PERIOD)
            }
        };
        let recipe = turn.map(|turn| self.recipes[(turn % self.recipes.len() as u64) as usize]);
        let contents = (0..TYPES_FOR_A_CASE).find_map(|_| match recipe {
            Some(recipe) => self.single(&mut dice, recipe),
            None => self.graph(&mut dice),
        });
        let label = recipe.map_or("graph", |recipe| recipe.name.trim_start_matches("func."));
        let contents = contents.ok_or_else(|| {
            let message = format!("found no `{label}` case of these types without open behaviour");
            Finding::bad_data(rule::suite::filter, message).help("allow more ops or element types")
        })?;
        Ok((format!("{number:05}_{label}"), contents))
    }

    fn single(&self, dice: &mut Dice, recipe: &'static Recipe) -> Option<Contents> {
        let recipes = ops::all().filter(|recipe| BODY_OPS.contains(&recipe.name)).collect();
        let palette =
            Palette { recipes, types: self.types.clone(), is_single: true, is_portable: true };
        let types: Vec<_> = self.types.iter().copied().filter(|&ty| (recipe.takes)(ty)).collect();
        let scalar = dice.pick(&types)?;
        (0..DRAWS_FOR_A_TYPE).find_map(|_| {
            let edges = dice.percent(50) && recipe.role != Role::Nesting;
            let mut graph = Graph::new(dice.fork(), &palette, edges);
            graph.draw(recipe, scalar)?;
            graph.drawn = vec![(recipe.name, scalar)];
            describe(graph, format!("`{}` on {scalar}", recipe.name), "single")
        })
    }

    fn graph(&self, dice: &mut Dice) -> Option<Contents> {
        let has_feeds =
            dice.percent(20) || self.graph_recipes.iter().all(|it| it.role == Role::Feed);
        let recipes = self.graph_recipes.iter().flat_map(|&recipe| {
            let weight = match recipe.role {
                Role::Feed => 2 * usize::from(has_feeds),
                _ if BODY_OPS.contains(&recipe.name) => 3,
                _ => 1,
            };
            std::iter::repeat_n(recipe, weight)
        });
        // With few types, more tensors fit together.
        let mut types = dice.shuffled(self.graph_types.clone());
        types.truncate(3);
        types.extend(self.graph_types.iter().find(|&&scalar| scalar == Scalar::F32));
        let palette =
            Palette { recipes: recipes.collect(), types, is_single: false, is_portable: true };
        let mut graph = Graph::new(dice.fork(), &palette, false);
        graph.grow(dice.size(3, MAX_GRAPH_OPS));
        describe(graph, "A random graph".to_owned(), "graph")
    }
}

fn describe(graph: Graph, about: String, kind: &str) -> Option<Contents> {
    let names = graph.drawn.iter().map(|(name, _)| ops::op_and_form(name));
    let ops: BTreeSet<_> = names.clone().map(|(op, _)| op.to_owned()).collect();
    let forms: BTreeSet<_> = names.filter_map(|(_, form)| form).collect();
    let types: BTreeSet<_> = graph.drawn.iter().map(|(_, scalar)| scalar.to_string()).collect();
    let tags = std::iter::once(kind).chain(graph.token.as_ref().map(|_| "feed")).chain(forms);
    let description = Description {
        about,
        tags: tags.map(str::to_owned).collect(),
        ops: ops.into_iter().collect(),
        types: types.into_iter().collect(),
        ..Description::default()
    };
    let built = graph.finish()?;
    let (program, (results, outfeed)) = (built.text(), built.run(&proposal::sanitized())?);
    let arrays = Arrays { inputs: built.inputs, infeed: built.infeed, results, outfeed };
    Some(Contents { program, description, arrays })
}

fn recipe_named(name: &str) -> Result<&'static Recipe> {
    let name = name.strip_prefix("stablehlo.").unwrap_or(name);
    ops::all().find(|recipe| recipe.name == name).ok_or_else(|| {
        let names = || ops::all().map(|recipe| recipe.name);
        let known = || format!("the ops are {}", ir::display::list(BTreeSet::from_iter(names())));
        Finding::bad_data(rule::suite::filter, format!("the generator has no op `{name}`"))
            .help(did_you_mean("", name, names()).unwrap_or_else(known))
    })
}

/// The types that real programs use are drawn most.
fn weight(scalar: Scalar) -> usize {
    match scalar {
        Scalar::F32 => 16,
        Scalar::I32 => 8,
        Scalar::F16 | Scalar::BF16 | Scalar::F64 | Scalar::I1 | Scalar::C64 => 5,
        Scalar::BC32 | Scalar::C32 => 1,
        _ if scalar.bits() < if scalar.is_float() { 16 } else { 8 } => 1,
        _ => 3,
    }
}
