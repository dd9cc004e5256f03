//! What `--sanitize` says about open elements.

use dialect::ops::Op;

use super::OTHER_TRIANGLE;
use crate::runtime::context::OpContext;
use crate::runtime::observer::{Freedom, OpenElements};
use crate::runtime::uses::function_of;

/// Gives the run a notice for the first of `found` that may matter.
pub(crate) fn report(context: &OpContext, found: &[OpenElements]) {
    let (module, run) = (context.module(), context.process.run);
    let matters = |open: &&OpenElements| {
        let uses = run.loaded.uses();
        let is_meant =
            || function_of(module, context.id).is_some_and(|it| uses.bitwise.contains(&it));
        match module[context.id].results[..] {
            _ if open.freedom == Freedom::Wraparound && is_meant() => false,
            [factor] if open.reason.starts_with(OTHER_TRIANGLE) => {
                uses.used_whole.contains(&factor)
            }
            // A routine has results that nobody asked for.
            ref results if results.len() > 2 && matches!(module.op(context.id), Op::Control(_)) => {
                results.get(open.result).is_none_or(|result| uses.used.contains(result))
            }
            _ => true,
        }
    };
    if let Some(open) = found.iter().find(matters) {
        run.notice(context.id, || open.notice());
    }
}
