//! The one registry of custom calls. Both engines use it, for our targets and for a user's own.

mod call;
mod dynamic;
pub mod lapack;
mod noise;
mod simple;
mod sparse;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use dialect::ops::control::CustomCall;
use ir::diagnostic::Finding;
use rustc_hash::FxHashMap;
use spec::rule;

pub use call::Call;
pub use noise::noise_attributes;
pub(crate) use noise::noise_of;

use crate::reference::Step;
use crate::{Result, Values};

/// Computes the results of a call, with tuples flattened. They are checked against the declared types afterwards.
type Handler = dyn Fn(&mut Call) -> Result<Values> + Send + Sync;
type BuiltIn = fn(&mut Call) -> Result<Values>;

/// Each family of built-in targets finds its handler for a name.
const FAMILIES: &[fn(&str) -> Option<BuiltIn>] =
    &[simple::find, lapack::find, dynamic::find, sparse::find, noise::find];

/// The targets that a run knows: the built-in ones, and those added with `register`.
#[derive(Clone, Default)]
pub struct CustomCalls {
    added: FxHashMap<String, Arc<Handler>>,
}

impl CustomCalls {
    /// Adds a target, or replaces one, a built-in one too.
    pub fn register(
        &mut self,
        target: impl Into<String>,
        handler: impl Fn(&mut Call) -> Result<Values> + Send + Sync + 'static,
    ) {
        self.added.insert(target.into(), Arc::new(handler));
    }

    pub fn knows(&self, target: &str) -> bool {
        self.added.contains_key(target) || built_in(target).is_some()
    }
}

fn built_in(target: &str) -> Option<BuiltIn> {
    FAMILIES.iter().find_map(|find| find(target))
}

pub(crate) fn unknown_target(target: &str) -> Finding {
    let help = match target {
        _ if target.contains("python") => {
            "it calls back into Python; export without `jax.debug` and other callbacks"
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

pub(crate) fn evaluate(op: &CustomCall, step: &mut Step) -> Result<Values> {
    let added = step.process.run.settings.custom_calls.added.get(op.target.as_str());
    let mut call = Call::new(op, step)?;
    let results = match (added, built_in(&op.target)) {
        (Some(handler), _) => handler(&mut call)?,
        (None, Some(handler)) => handler(&mut call)?,
        (None, None) => return Err(unknown_target(&op.target)),
    };
    call.finish(results)
}
