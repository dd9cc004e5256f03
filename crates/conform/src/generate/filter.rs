//! What a user asks of a suite, and what its cases must do without.

use std::collections::BTreeSet;

use dialect::suggest::did_you_mean;
use ir::diagnostic::Finding;
use ir::{Element, Module, OpId, Type};
use scalar::Scalar;
use spec::rule;

use super::ops::{self, Recipe};
use crate::Result;

/// Words that `without` takes for several ops. Each also stands for the special form of that name.
const GROUPS: [(&str, &str); 6] = [
    ("feeds", "infeed outfeed after_all create_token"),
    (
        "collectives",
        "all_gather all_reduce all_to_all collective_broadcast collective_permute reduce_scatter \
         partition_id replica_id",
    ),
    ("quantized", "uniform_quantize uniform_dequantize"),
    ("scaled", ""),
    ("sharded", ""),
    ("sparse", ""),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Kind {
    /// One op under test
    Single,
    /// A few ops that an optimiser would rewrite or fuse
    Pattern,
    /// Many ops, with control flow, calls and feeds
    Graph,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::Single => "single",
            Kind::Pattern => "pattern",
            Kind::Graph => "graph",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Size {
    /// Most dimensions are below 10
    #[default]
    Small,
    /// Dimensions lie at the usual tile and vector sizes, or one off
    Large,
}

/// An empty list of ops or types allows them all.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub ops: Vec<String>,
    pub types: Vec<Scalar>,
    /// Ops, element types and groups of ops that no case may hold.
    pub without: Vec<String>,
    pub kind: Option<Kind>,
    pub size: Size,
}

/// What no program may hold, not even in a region or as an index.
#[derive(Clone, Debug, Default)]
pub(super) struct Without {
    ops: Vec<String>,
    types: Vec<Scalar>,
}

impl Without {
    pub(super) fn new(words: &[String]) -> Result<Without> {
        let mut without = Without::default();
        for word in words.iter().map(|word| short_name(word)) {
            if let Some(scalar) = Scalar::from_name(word) {
                without.types.push(scalar);
            } else if let Some((_, ops)) = GROUPS.iter().find(|(name, _)| *name == word) {
                without.ops.extend(ops.split_whitespace().chain([word]).map(str::to_owned));
            } else if op_names().any(|op| op == word) {
                without.ops.push(word.to_owned());
            } else {
                let groups = || GROUPS.iter().map(|(name, _)| *name);
                let names =
                    op_names().chain(Scalar::ALL.iter().map(|it| it.name())).chain(groups());
                let known = || format!("the groups are {}", ir::display::list(groups()));
                let message = format!("`{word}` is no op, element type or group of ops");
                return Err(Finding::bad_data(rule::suite::filter, message)
                    .help(did_you_mean("", word, names).unwrap_or_else(known)));
            }
        }
        Ok(without)
    }

    /// A special form goes with its op, and with the other ops of that form.
    pub(super) fn bars_op(&self, name: &str) -> bool {
        let (op, form) = ops::op_and_form(name);
        self.ops.iter().any(|barred| [Some(name), Some(op), form].contains(&Some(barred)))
    }

    /// A complex type goes with its parts.
    pub(super) fn bars_type(&self, scalar: Scalar) -> bool {
        self.types.iter().any(|&barred| barred == scalar || barred == scalar.part())
    }

    /// Whether the op, or anything in it, is barred.
    pub(super) fn bars(&self, module: &Module, op: OpId) -> bool {
        let has_barred_type = |value| {
            let elements = module.type_of(value).leaves().filter_map(Type::element);
            elements.filter_map(Element::storage).any(|scalar| self.bars_type(scalar))
        };
        let is_barred = |op: OpId| {
            self.bars_op(short_name(&module[op].name)) || module.defined_by(op).any(has_barred_type)
        };
        !(self.ops.is_empty() && self.types.is_empty()) && module.walk(op).any(is_barred)
    }
}

pub(super) fn short_name(name: &str) -> &str {
    name.strip_prefix("stablehlo.").unwrap_or(name)
}

fn op_names() -> impl Iterator<Item = &'static str> + Clone {
    let defined = dialect::ops::definitions().map(|op| short_name(op.name));
    Vec::from_iter(defined.chain(ops::all().map(|recipe| recipe.name))).into_iter()
}

/// For a model, which may hold ops that have no recipe.
pub(super) fn check_op_name(name: &str) -> Result<()> {
    if op_names().any(|op| op == short_name(name)) {
        return Ok(());
    }
    Err(Finding::bad_data(rule::suite::filter, format!("there is no op `{name}`"))
        .maybe_help(did_you_mean("", short_name(name), op_names())))
}

pub(super) fn recipe_named(name: &str) -> Result<&'static Recipe> {
    let name = short_name(name);
    ops::named(name).ok_or_else(|| {
        let names = || ops::all().map(|recipe| recipe.name);
        let known = || format!("the ops are {}", ir::display::list(BTreeSet::from_iter(names())));
        Finding::bad_data(rule::suite::filter, format!("the generator has no op `{name}`"))
            .help(did_you_mean("", name, names()).unwrap_or_else(known))
    })
}
