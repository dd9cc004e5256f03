//! Calls back into the Python process that exported the program, such as `jax.debug.print`.

use ir::Type;
use ir::diagnostic::Finding;
use spec::rule;

use super::{BuiltIn, Call, TargetClass, unknown_target};
use crate::{Result, Value, Values};

pub(super) fn is_callback(target: &str) -> bool {
    let name = target.strip_prefix("xla_").and_then(|name| name.strip_suffix("_callback"));
    name.is_some_and(|name| name.split('_').any(|word| word == "python"))
}

/// A callback that returns at most a token changes no value.
pub(super) fn can_be_skipped<'t>(results: impl IntoIterator<Item = &'t Type>) -> bool {
    results.into_iter().flat_map(Type::leaves).all(Type::is_token)
}

pub(super) fn find(target: &str) -> Option<BuiltIn> {
    is_callback(target).then_some((TargetClass::Marker, skip))
}

fn skip(call: &mut Call) -> Result<Values> {
    if !can_be_skipped(call.result_types()) {
        return Err(unknown_target(call.target()));
    }
    call.context.process.run.notice(call.context.id, || {
        Finding::notice(rule::custom_call::python_callback, "this call back into Python is skipped")
            .help("it has no results, as with `jax.debug.print`, so no value changes")
    });
    Ok(call.result_types().iter().map(|_| Value::Token).collect())
}
