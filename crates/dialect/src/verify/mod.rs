//! From generic IR to a verified module of typed ops.
//!
//! `structure` walks the module. For each op it checks the op's `Definition` in shared code, then calls the op's own
//! verifier with a `RawOp` and a `Report`. Engines call the same verifier again on run-time shapes.

mod alone;
mod axes;
mod compatibility;
mod raw_op;
mod report;
mod signature;
mod structure;
mod symbols;
mod unregistered;
mod verified;

pub use crate::definition::NumericClass;
pub(crate) use alone::Alone;
pub use axes::{AxisFlaw, distinct_axes, permutation};
pub use compatibility::{elements_compatible, shapes_compatible, types_compatible};
pub use raw_op::{Attr, Integers, RawOp, RawRegion, TensorValue, Typed};
pub(crate) use raw_op::{typed_definition, typed_operands};
pub use report::{Draft, Report, Reported};
pub(crate) use structure::Facts;
pub use symbols::Callee;
pub use unregistered::unregistered_op;
pub(crate) use unregistered::{may_be_newer, newer_op};
pub use verified::{Refined, RunTimeOperand, VerifiedModule};

use ir::diagnostic::Finding;
use ir::{Module, OpId};

/// What an op's verifier returns.
pub type Verdict = Result<crate::ops::Op, Reported>;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Accept ops of other dialects without checking them.
    pub allow_unregistered: bool,
}

/// Verifies the `builtin.module` op `root`, and adds what it finds to `diagnostics`, which may hold a reader's.
///
/// # Errors
/// Gives the module back when `diagnostics` ends up with an error.
pub fn verify(
    module: Module,
    root: OpId,
    options: Options,
    diagnostics: &mut Vec<Finding>,
) -> Result<VerifiedModule, Box<Module>> {
    let (ops, facts) = structure::verify(&module, root, options, diagnostics);
    if diagnostics.iter().any(|diagnostic| diagnostic.kind.is_error()) {
        return Err(Box::new(module));
    }
    Ok(VerifiedModule::new(module, root, ops, facts))
}
