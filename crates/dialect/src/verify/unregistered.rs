//! The verdict on an op that has no definition here.

use spec::rule;

use crate::{ops, suggest};
use ir::diagnostic::Finding;

/// Every op of these dialects is defined here, so any other name is a mistake.
const COMPLETE_DIALECTS: &[&str] = &["stablehlo", "chlo", "check", "interpreter", "builtin"];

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
    "nvgpu",
    "nvvm",
    "omp",
    "ptr",
    "quant",
    "rocdl",
    "scf",
    "sdy",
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

/// What to report about an op called `name`, if anything.
pub fn unregistered_op(name: &str, allowed: bool) -> Option<Finding> {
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
