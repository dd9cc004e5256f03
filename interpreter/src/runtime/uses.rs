//! How a program uses its values.

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::ops::function::FunctionOp;
use dialect::ops::linalg::LinalgOp;
use dialect::verify::VerifiedModule;
use ir::{OpId, ValueId};
use rustc_hash::FxHashSet;

use super::observer::Freedom;

/// What the text of a program says about open elements that are harmless in it.
#[derive(Default)]
pub(crate) struct Uses {
    pub(crate) used: FxHashSet<ValueId>,
    /// By an op other than those that can leave out a triangle.
    pub(crate) used_whole: FxHashSet<ValueId>,
    /// The functions that work on the bits of unsigned integers, and so mean them to wrap around.
    pub(crate) bitwise: FxHashSet<OpId>,
}

impl Uses {
    pub(super) fn of(module: &VerifiedModule) -> Uses {
        let mut uses = Uses::default();
        for id in module.walk(module.root()) {
            uses.used.extend(module[id].operand_values());
            let guarded = match module.op(id) {
                Op::Elementwise(ElementwiseOp::Select) => 3,
                Op::Linalg(LinalgOp::TriangularSolve(_)) => 1,
                _ => 0,
            };
            uses.used_whole.extend(module[id].operand_values().skip(guarded));
            let is_unsigned = |&result| {
                let storage =
                    module.type_of(result).element().and_then(|element| element.storage());
                storage.is_some_and(|scalar| scalar.is_unsigned())
            };
            if Freedom::means_wraparound(module.op(id))
                && module[id].results.iter().all(is_unsigned)
            {
                uses.bitwise.extend(function_of(module, id));
            }
        }
        uses
    }
}

pub(crate) fn function_of(module: &VerifiedModule, id: OpId) -> Option<OpId> {
    std::iter::successors(Some(id), |&op| module.parent(op))
        .find(|&op| matches!(module.op(op), Op::Function(FunctionOp::Function)))
}
