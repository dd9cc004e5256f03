//! Makes a program of fewer ops.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use interpreter::Tensor;
use ir::ValueId;

use super::variant::Variant;

/// What each tensor of the entry's body held in our run.
pub(super) type Trace = HashMap<ValueId, Tensor>;

impl Variant {
    /// Keeps the ops at the positions that `is_kept` picks. What they took from the others becomes an argument, and
    /// what they gave them a result. An op whose token or tuple is still needed stays.
    pub(super) fn keeping(&self, trace: &Trace, is_kept: impl Fn(usize) -> bool) -> Variant {
        let (mut needed, mut shown) = (HashSet::new(), HashSet::<_>::from_iter(self.returned()));
        let (mut ops, mut returned, mut cut) = (Vec::new(), Vec::new(), Vec::new());
        for (position, &op) in self.ops().iter().enumerate().rev() {
            let results = self.program[op].results.iter().copied().rev();
            let wanted = results.clone().filter(|result| needed.contains(result));
            let traced: Option<Vec<_>> =
                wanted.map(|result| Some((result, trace.get(&result)?.clone().into()))).collect();
            match traced.filter(|_| !is_kept(position)) {
                Some(traced) => {
                    cut.extend(traced);
                    shown.extend(self.program.used_by(op).filter(|used| trace.contains_key(used)));
                }
                None => {
                    ops.push(op);
                    returned.extend(results.filter(|result| shown.contains(result)));
                    needed.extend(self.program.used_by(op));
                }
            }
        }
        ops.reverse();
        returned.reverse();
        let arguments = self.arguments().into_iter().chain(cut.into_iter().rev()).collect();
        self.with_body(arguments, &ops, &returned)
    }

    pub(super) fn without_results(&self, positions: Range<usize>) -> Variant {
        let mut returned = self.returned();
        returned.drain(positions);
        self.returning(&returned)
    }

    /// The programs in which the op at `position` gives way to what is in it: a function's body, one branch, or one
    /// trip of a loop.
    pub(super) fn opened(&self, position: usize) -> Vec<Variant> {
        let (program, op) = (&self.program, self.ops()[position]);
        let regions = match (program[op].name.as_str(), program.callee(op)) {
            (_, Some(callee)) => &program[callee].regions[..],
            ("stablehlo.if" | "stablehlo.case", _) => &program[op].regions[..],
            ("stablehlo.while", _) => &program[op].regions[1..],
            _ => &[],
        };
        let inlined = |&region| {
            let mut variant = self.clone();
            variant.program.inline(op, region).is_ok().then_some(variant)
        };
        regions.iter().filter_map(inlined).collect()
    }
}
