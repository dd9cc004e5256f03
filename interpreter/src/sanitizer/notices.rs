//! What `--sanitize` says about open elements.

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::ops::function::FunctionOp;
use dialect::ops::linalg::LinalgOp;
use dialect::verify::VerifiedModule;
use ir::{OpId, ValueId};
use once_cell::race::OnceBox;
use rustc_hash::FxHashSet;

use super::OTHER_TRIANGLE;
use crate::reference::Step;
use crate::runtime::observer::{Freedom, OpenElements};

/// What the text of a program says about open elements that are harmless in it.
#[derive(Default)]
pub(crate) struct Context(OnceBox<Uses>);

#[derive(Default)]
struct Uses {
    used: FxHashSet<ValueId>,
    /// By an op other than those that can leave out a triangle.
    used_whole: FxHashSet<ValueId>,
    /// The functions that work on the bits of unsigned integers, and so mean them to wrap around.
    bitwise: FxHashSet<OpId>,
}

impl Uses {
    fn of(module: &VerifiedModule) -> Uses {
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

fn function_of(module: &VerifiedModule, id: OpId) -> Option<OpId> {
    std::iter::successors(Some(id), |&op| module.parent(op))
        .find(|&op| matches!(module.op(op), Op::Function(FunctionOp::Function)))
}

/// Gives the run a notice for the first of `found` that may matter.
pub(crate) fn report(step: &Step, found: &[OpenElements]) {
    let (module, run) = (step.module(), step.process.run);
    let matters = |open: &&OpenElements| {
        let uses = run.executable.sanitizer.0.get_or_init(|| Box::new(Uses::of(module)));
        let is_meant = || function_of(module, step.id).is_some_and(|it| uses.bitwise.contains(&it));
        match module[step.id].results[..] {
            _ if open.freedom == Freedom::Wraparound && is_meant() => false,
            [factor] if open.reason.starts_with(OTHER_TRIANGLE) => {
                uses.used_whole.contains(&factor)
            }
            // A routine has results that nobody asked for.
            ref results if results.len() > 2 && matches!(module.op(step.id), Op::Control(_)) => {
                results.get(open.result).is_none_or(|result| uses.used.contains(result))
            }
            _ => true,
        }
    };
    if let Some(open) = found.iter().find(matters) {
        run.notice(step.id, || open.notice());
    }
}
