//! How to draw each op.

mod collective;
mod control;
mod elementwise;
mod indexing;
mod layout;
mod linalg;
mod quantized;
mod random;
mod reduction;
mod scaled_dot;

use std::ops::RangeInclusive;

use scalar::Scalar;

pub(super) use elementwise::{comparison, mirrored};
pub(super) use indexing::part_of;
pub(super) use layout::{counting, regrouped};
pub(super) use linalg::dominant;
#[cfg(test)]
pub(super) use reduction::combination;
pub(super) use reduction::{Reducer, comparator};

use super::graph::Graph;
use super::proposal::Var;

const ANY_RANK: RangeInclusive<usize> = 0..=5;
const SOME_RANK: RangeInclusive<usize> = 1..=5;

/// Adds the named op on that element type to the graph, and returns its first result.
type Draw = fn(&mut Graph, &'static str, Scalar) -> Option<Var>;

pub(super) struct Recipe {
    /// The op's, and after a hyphen that of a special form of it.
    pub(super) name: &'static str,
    pub(super) takes: fn(Scalar) -> bool,
    pub(super) role: Role,
    pub(super) draw: Draw,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Plain,
    /// Plain, but many back ends lack it.
    Rare,
    /// It shapes the whole program, so it has a case to itself.
    Alone,
    /// As `Alone`, but a right back end may fail it, so only a filter that names it draws it.
    OnRequest,
    /// It holds or calls other ops.
    Nesting,
    Feed,
}

impl Recipe {
    pub(super) const fn new(name: &'static str, takes: fn(Scalar) -> bool, draw: Draw) -> Recipe {
        Recipe { name, takes, role: Role::Plain, draw }
    }

    const fn role(self, role: Role) -> Recipe {
        Recipe { role, ..self }
    }

    const fn rare(self) -> Recipe {
        self.role(Role::Rare)
    }

    const fn alone(self) -> Recipe {
        self.role(Role::Alone)
    }
}

pub(super) fn all() -> impl Iterator<Item = &'static Recipe> {
    [
        elementwise::RECIPES,
        layout::RECIPES,
        indexing::RECIPES,
        reduction::RECIPES,
        linalg::RECIPES,
        scaled_dot::RECIPES,
        quantized::RECIPES,
        random::RECIPES,
        control::RECIPES,
        collective::RECIPES,
    ]
    .into_iter()
    .flatten()
}

pub(super) fn named(name: &str) -> Option<&'static Recipe> {
    all().find(|recipe| recipe.name == name)
}

pub(super) fn op_and_form(name: &str) -> (&str, Option<&str>) {
    name.split_once('-').map_or((name, None), |(op, form)| (op, Some(form)))
}

fn any(_: Scalar) -> bool {
    true
}

/// Back ends agree on no arithmetic in floats without a sign or complex numbers of 32 bits, so those are only moved about.
fn computable(scalar: Scalar) -> bool {
    scalar.float_format().is_none_or(|format| format.is_signed())
        && !matches!(scalar, Scalar::BC32 | Scalar::C32)
}

fn number(scalar: Scalar) -> bool {
    computable(scalar) && !scalar.is_boolean()
}

fn float(scalar: Scalar) -> bool {
    computable(scalar) && scalar.is_float()
}

fn float_or_complex(scalar: Scalar) -> bool {
    computable(scalar) && scalar.part().is_float()
}

fn bits(scalar: Scalar) -> bool {
    scalar.is_integer() || scalar.is_boolean()
}

/// Wide enough that the order of a sum makes only a small difference.
fn summable(scalar: Scalar) -> bool {
    computable(scalar) && scalar.bits() >= if scalar.is_integer() { 8 } else { 16 }
}

/// `f32` or `f64`.
fn precise(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::F32 | Scalar::F64)
}

fn precise_or_complex(scalar: Scalar) -> bool {
    precise(scalar.part())
}

pub(super) fn select<T: Copy>(items: &[T], positions: &[usize]) -> Vec<T> {
    positions.iter().map(|&position| items[position]).collect()
}

fn sorted(mut axes: Vec<usize>) -> Vec<usize> {
    axes.sort_unstable();
    axes
}
