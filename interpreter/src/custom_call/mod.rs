//! The built-in targets of custom calls, and the way from a call to its handler. Both engines use them.

mod callback;
mod dynamic;
mod lapack;
mod noise;
mod simple;
mod sparse;
#[cfg(test)]
mod tests;

use dialect::ops::control::CustomCall;
use ir::Type;
use ir::diagnostic::Finding;
use spec::rule;

pub(crate) use lapack::batch_of;
pub use noise::noise_attributes;
pub(crate) use noise::noise_of;
pub(crate) use simple::function_of;

use crate::runtime::context::OpContext;
use crate::{Call, CustomCalls, Result, Values};

type BuiltIn = (TargetClass, fn(&mut Call) -> Result<Values>);

/// What kind of work a built-in target does, which says how far another back end's results may be from ours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TargetClass {
    /// It passes its operands on, or gives no values.
    Marker,
    /// A function of each element.
    Function,
    /// It picks elements by comparing them, as top-k does.
    Selection,
    /// It combines many elements into each result.
    Sum,
    /// Cholesky and LU factorizations, and triangular and tridiagonal solves.
    Elimination,
    /// Work by reflections or rotations: QR, eigenvalues, singular values, and the Schur and Hessenberg forms.
    Orthogonal,
    /// It fails the run if its operands are not as it expects.
    Check,
    Other,
}

/// `None` for a target that is not built in.
pub fn target_class(target: &str) -> Option<TargetClass> {
    built_in(target).map(|(class, _)| class)
}

/// Each family of built-in targets finds its handler for a name.
const FAMILIES: &[fn(&str) -> Option<BuiltIn>] =
    &[simple::find, lapack::find, dynamic::find, sparse::find, noise::find, callback::find];

impl CustomCalls {
    /// `None` for a target that is not built in, or has been replaced.
    pub fn class(&self, target: &str) -> Option<TargetClass> {
        target_class(target).filter(|_| !self.added.contains_key(target))
    }

    /// Whether a handler replaces one of the targets that the fast engine builds into its plans.
    pub(crate) fn replaces_planned(&self) -> bool {
        use TargetClass::{Elimination, Function, Orthogonal};
        self.added
            .keys()
            .any(|target| matches!(target_class(target), Some(Function | Elimination | Orthogonal)))
    }

    /// Whether there is a handler for a call of `target` with these results.
    pub(crate) fn knows<'t>(&self, target: &str, results: impl Iterator<Item = &'t Type>) -> bool {
        let needs_python = callback::is_callback(target) && !callback::can_be_skipped(results);
        self.added.contains_key(target) || (built_in(target).is_some() && !needs_python)
    }
}

fn built_in(target: &str) -> Option<BuiltIn> {
    FAMILIES.iter().find_map(|find| find(target))
}

pub(crate) fn unknown_target(target: &str) -> Finding {
    let help = match target {
        _ if target.contains("python") => {
            "it calls back into Python; export without it, or register a handler that gives its results"
        }
        "xla.sdy.GlobalToLocalShape" | "xla.sdy.LocalToGlobalShape" => {
            "the two can be run only around one call, with shardings that fit it: see spec/sharding.md"
        }
        "SPMDFullToShardShape" | "SPMDShardToFullShape" => {
            "export with Shardy (`jax_use_shardy_partitioner`), whose manual computations can be run"
        }
        _ => "docs/custom-calls.md lists the known targets, and shows how to add one",
    };
    Finding::cannot_judge(
        rule::run::unsupported,
        format!("cannot run the unknown custom call `@{target}`"),
    )
    .help(help)
}

pub(crate) fn evaluate(op: &CustomCall, context: &mut OpContext) -> Result<Values> {
    let added = context.process.run.settings.custom_calls.added.get(op.target.as_str());
    let mut call = Call::new(op, context)?;
    let results = match (added, built_in(&op.target)) {
        (Some(handler), _) => handler(&mut call)?,
        (None, Some((_, handler))) => handler(&mut call)?,
        (None, None) => return Err(unknown_target(&op.target)),
    };
    call.finish(results)
}
