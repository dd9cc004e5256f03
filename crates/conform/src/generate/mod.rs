//! Makes up cases on which a back end has no freedom but rounding. docs/conformance.md has the method.

mod dice;
mod domain;
mod filter;
mod graph;
mod model;
mod operands;
mod ops;
mod order;
mod patterns;
mod proposal;
mod shapes;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use ir::diagnostic::Finding;
use scalar::Scalar;
use spec::rule;

use super::Result;
use super::suite::{Contents, Description};
pub(crate) use dice::Dice;
pub use filter::{Filter, Kind, Size};
use filter::{Without, recipe_named};
use graph::{Graph, Palette};
pub use model::ModelCases;
use operands::Constants;
use ops::{Recipe, Role};
use order::{Turns, weight};
use patterns::{FAMILIES, Family};

const MAX_GRAPH_OPS: usize = 45;
const DRAWS_FOR_A_TYPE: usize = 40;
const TYPES_FOR_A_CASE: usize = 25;
/// An op that so often holds something barred cannot do without it.
const MOST_BARRED_DRAWS: usize = 20;
/// Where a filter leaves no case for a turn, so many later turns are tried.
const SPARE_TURNS: u64 = 12;
/// What the body of control flow under test is made of.
const BODY_OPS: [&str; 5] = ["add", "multiply", "maximum", "xor", "select"];

pub struct Generator {
    seed: u64,
    kind: Option<Kind>,
    turns: Turns,
    /// All that the filter allows.
    palette: Palette,
    graph_recipes: Vec<&'static Recipe>,
    /// For cases of several ops.
    usual_types: Vec<Scalar>,
}

impl Generator {
    pub fn new(seed: u64, filter: &Filter) -> Result<Generator> {
        let named = filter.ops.iter().map(|name| recipe_named(name)).collect::<Result<Vec<_>>>()?;
        let without = Without::new(&filter.without)?;
        let allowed = |scalar: &Scalar| {
            (filter.types.is_empty() || filter.types.contains(scalar))
                && !without.bars_type(*scalar)
        };
        let weighted = |&scalar: &Scalar| std::iter::repeat_n(scalar, weight(scalar));
        let types: Vec<_> = Scalar::ALL.iter().flat_map(weighted).filter(allowed).collect();
        let recipes: Vec<_> = ops::all()
            .filter(|recipe| match &named[..] {
                [] => recipe.role != Role::OnRequest,
                named => named.iter().any(|it| it.name == recipe.name),
            })
            .filter(|recipe| {
                !without.bars_op(recipe.name) && types.iter().copied().any(recipe.takes)
            })
            .collect();
        if recipes.is_empty() {
            let message = "none of these ops is generated for any of these element types";
            return Err(Finding::bad_data(rule::suite::filter, message));
        }
        // Unless asked for, what many back ends lack stays out of graphs: one such op would hide all the others.
        let mut graph_recipes = recipes.clone();
        graph_recipes.retain(|recipe| match recipe.role {
            Role::Rare => !named.is_empty(),
            role => !matches!(role, Role::Alone | Role::OnRequest),
        });
        let mut usual_types = types.clone();
        usual_types.retain(|&scalar| graph_recipes.iter().any(|recipe| (recipe.takes)(scalar)));
        if filter.types.is_empty() && usual_types.iter().any(|&scalar| weight(scalar) > 1) {
            usual_types.retain(|&scalar| weight(scalar) > 1);
        }
        let turns = Turns::new(&mut Dice::new(seed, u64::MAX), &recipes, &types);
        let (kind, size) = (Kind::Single, filter.size);
        let palette = Palette { recipes, types, without, kind, size, is_portable: true };
        Ok(Generator { seed, kind: filter.kind, turns, palette, graph_recipes, usual_types })
    }

    /// A case with the name of its folder. It depends only on the seed, the filter and `number`.
    pub fn case(&self, number: u64) -> Result<(String, Contents)> {
        let (kind, turn) = order::place(number, self.kind);
        let mut dice = Dice::new(self.seed, number);
        let mut of_kind = |kind| match kind {
            Kind::Single => (turn..turn + SPARE_TURNS).find_map(|it| self.single(&mut dice, it)),
            Kind::Pattern => self.pattern(turn),
            Kind::Graph => (0..TYPES_FOR_A_CASE).find_map(|_| self.graph(&mut dice)),
        };
        let others = [Kind::Graph, Kind::Single].into_iter().filter(|_| self.kind.is_none());
        let (label, contents) =
            [kind].into_iter().chain(others).find_map(&mut of_kind).ok_or_else(|| {
                let kind = kind.name();
                let message =
                    format!("found no `{kind}` case of these ops and types without open behaviour");
                Finding::bad_data(rule::suite::filter, message)
                    .help("allow more ops or element types")
            })?;
        Ok((format!("{number:05}_{label}"), contents))
    }

    fn single(&self, dice: &mut Dice, turn: u64) -> Option<(&'static str, Contents)> {
        let (recipe, fixed) = self.turns.get(turn);
        let recipes = ops::all().filter(|recipe| BODY_OPS.contains(&recipe.name)).collect();
        let palette = Palette { recipes, ..self.palette.clone() };
        let types: Vec<_> =
            palette.types.iter().copied().filter(|&ty| (recipe.takes)(ty)).collect();
        let others = Vec::from_iter((0..TYPES_FOR_A_CASE).filter_map(|_| dice.pick(&types)));
        let mut barred = 0;
        for scalar in fixed.into_iter().chain(others).flat_map(|it| [it; DRAWS_FOR_A_TYPE]) {
            let edges = dice.percent(50) && recipe.role != Role::Nesting;
            let mut graph = Graph::new(dice.fork(), &palette, edges);
            if graph.draw(recipe, scalar).is_none() {
                continue;
            }
            barred += usize::from(graph.is_barred_after(0));
            (barred < MOST_BARRED_DRAWS).then_some(())?;
            graph.drawn = vec![(recipe.name, scalar)];
            if let Some(contents) = describe(graph, format!("`{}` on {scalar}", recipe.name), &[]) {
                return Some((recipe.name.trim_start_matches("func."), contents));
            }
        }
        None
    }

    /// Two turns in a row give one program: first with its data as arguments, and then with constants among them.
    fn pattern(&self, turn: u64) -> Option<(&'static str, Contents)> {
        let mut dice = Dice::new(!self.seed, turn / 2);
        let constants = match (turn % 2, dice.percent(50), dice.fork()) {
            (0, ..) => Constants::None,
            (_, true, _) => Constants::All,
            (_, false, dice) => Constants::Some { chance: 50, dice },
        };
        let types = self.usual_types.clone();
        let palette = Palette { types, kind: Kind::Pattern, ..self.palette.clone() };
        let mut draw = |family: &Family| {
            let mut graph = Graph::new(dice.fork(), &palette, false);
            graph.constants = constants.clone();
            for _ in 0..family.count {
                let scalar = dice.pick(&palette.types)?;
                graph.add_pattern(family, scalar, DRAWS_FOR_A_TYPE);
            }
            (!graph.unused.is_empty()).then_some(())?;
            graph.drawn = graph.ops_of_main();
            Some((family.name, describe(graph, family.about.to_owned(), &[family.name])?))
        };
        let first = (turn / 2) as usize % FAMILIES.len();
        let families = FAMILIES.iter().cycle().skip(first).take(FAMILIES.len());
        families.flat_map(|family| [family; 3]).find_map(&mut draw)
    }

    fn graph(&self, dice: &mut Dice) -> Option<(&'static str, Contents)> {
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
        // With few types, more tensors fit together. A complex one would hide the others from many back ends.
        let mut types = dice.shuffled(self.usual_types.clone());
        types.sort_by_key(|scalar| scalar.is_complex());
        types.truncate(3);
        types.extend(self.usual_types.iter().find(|&&scalar| scalar == Scalar::F32));
        let palette = Palette {
            recipes: recipes.collect(),
            types,
            kind: Kind::Graph,
            ..self.palette.clone()
        };
        let mut graph = Graph::new(dice.fork(), &palette, false);
        graph.grow(dice.size(3, MAX_GRAPH_OPS));
        Some(("graph", describe(graph, "A random graph".to_owned(), &[])?))
    }
}

fn describe(graph: Graph, about: String, more_tags: &[&str]) -> Option<Contents> {
    let names = graph.drawn.iter().map(|(name, _)| ops::op_and_form(name));
    let ops: BTreeSet<_> = names.clone().map(|(op, _)| op.to_owned()).collect();
    let forms: BTreeSet<_> = names.filter_map(|(_, form)| form).collect();
    let types: BTreeSet<_> = graph.drawn.iter().map(|(_, scalar)| scalar.to_string()).collect();
    let tags = [graph.palette.kind.name()].into_iter().chain(more_tags.iter().copied());
    let tags = tags.chain(graph.token.as_ref().map(|_| "feed")).chain(forms);
    let description = Description {
        about,
        tags: tags.map(str::to_owned).collect(),
        ops: ops.into_iter().collect(),
        types: types.into_iter().collect(),
        ..Description::default()
    };
    graph.finish()?.case(description)
}
