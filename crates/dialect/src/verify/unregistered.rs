//! The verdict on an op that has no definition here.

use spec::rule;

use crate::{ops, suggest};
use ir::diagnostic::Finding;

/// Every op of these dialects is defined here, so any other name is a mistake, unless it is of a later release.
const COMPLETE_DIALECTS: &[&str] = &["stablehlo", "chlo", "sdy", "check", "interpreter", "builtin"];

/// Dialects that the official tools load and can judge, while we know few of their ops or none.
const FOREIGN_DIALECTS: &[&str] = &[
    "acc",
    "affine",
    "amdgpu",
    "arith",
    "async",
    "bufferization",
    "cf",
    "complex",
    "emitc",
    "func",
    "gpu",
    "index",
    "linalg",
    "llvm",
    "math",
    "memref",
    "mhlo",
    "ml_program",
    "mpi",
    "mpmd",
    "nvgpu",
    "nvvm",
    "omp",
    "ptr",
    "quant",
    "rocdl",
    "scf",
    "shape",
    "shard",
    "sparse_tensor",
    "spirv",
    "tensor",
    "tosa",
    "transform",
    "ub",
    "vector",
    "vhlo",
];

/// Whether a later release of StableHLO, CHLO or Shardy may have added this op.
pub(crate) fn may_be_newer(name: &str) -> bool {
    let Some((dialect @ ("stablehlo" | "chlo" | "sdy"), own_name)) = name.split_once('.') else {
        return false;
    };
    let known = ops::definitions().map(|definition| definition.name);
    let known: Vec<_> = known.filter(|known| known.starts_with(dialect)).collect();
    !own_name.is_empty()
        && !known.contains(&name)
        && !suggest::is_near_miss(name, known.into_iter())
}

/// The finding for an op that [`may_be_newer`].
pub(crate) fn newer_op(name: &str) -> Finding {
    let [major, minor] = ops::NEWEST_RELEASE;
    let message = format!(
        "cannot judge `{}`: this tool knows no such op, and its newest StableHLO is {major}.{minor}",
        crate::text::shortened(name)
    );
    let own_name = name.split_once('.').map_or(name, |(_, own_name)| own_name);
    let elsewhere = ["stablehlo", "chlo"]
        .iter()
        .find_map(|dialect| ops::definition(&format!("{dialect}.{own_name}")));
    Finding::cannot_judge(rule::structure::newer_op, message)
        .help("if it is of a later version, update this tool")
        .maybe_help(elsewhere.map(|known| format!("did you mean `{}`?", known.name)))
}

/// What to report about an op called `name`, if anything.
pub fn unregistered_op(name: &str, allowed: bool) -> Option<Finding> {
    if may_be_newer(name) {
        return Some(newer_op(name));
    }
    let (dialect, own_name) = name.split_once('.').unwrap_or(("", name));
    let in_stablehlo = format!("stablehlo.{own_name}");
    let suggestion =
        suggest::did_you_mean("", name, ops::definitions().map(|definition| definition.name))
            .or_else(|| {
                ops::definition(&in_stablehlo).map(|_| format!("did you mean `{in_stablehlo}`?"))
            });
    if COMPLETE_DIALECTS.contains(&dialect) {
        let message = format!("the `{dialect}` dialect has no op `{own_name}`");
        return Some(Finding::invalid(rule::structure::unknown_op, message).maybe_help(suggestion));
    }
    let diagnostic = match FOREIGN_DIALECTS.contains(&dialect) {
        _ if allowed => return None,
        true => Finding::cannot_judge(
            rule::structure::foreign_op,
            format!("cannot judge `{name}`: it is not supported"),
        ),
        false => Finding::invalid(
            rule::structure::unknown_op,
            format!("`{name}` belongs to no known dialect"),
        ),
    };
    Some(
        diagnostic
            .help("`--allow-unregistered-dialect` skips ops of other dialects")
            .maybe_help(suggestion),
    )
}
