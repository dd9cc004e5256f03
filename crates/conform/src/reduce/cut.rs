//! Makes a program of fewer ops.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use interpreter::Tensor;
use ir::limits::with_stack;
use ir::{Block, BlockId, Module, OpId, Region, ValueId};

use super::draft::Draft;

/// What each tensor of the entry's body held in our run.
pub(super) type Trace = HashMap<ValueId, Tensor>;

type Renaming = HashMap<ValueId, ValueId>;

impl Draft {
    /// Keeps the ops at the positions that `is_kept` picks. What they took from the others becomes an argument, and
    /// what they gave them a result. An op whose token or tuple is still needed stays.
    pub(super) fn keeping(&self, trace: &Trace, is_kept: impl Fn(usize) -> bool) -> Draft {
        let (mut draft, mut needed, mut shown) = (self.clone(), HashSet::new(), HashSet::new());
        shown.extend(self.returned.iter().copied());
        draft.ops.clear();
        draft.returned.clear();
        let mut cut = Vec::new();
        for (position, &op) in self.ops.iter().enumerate().rev() {
            let results = self.module[op].results.iter().copied().rev();
            let wanted = results.clone().filter(|result| needed.contains(result));
            let traced: Option<Vec<_>> =
                wanted.map(|result| Some((result, trace.get(&result)?.clone().into()))).collect();
            match traced.filter(|_| !is_kept(position)) {
                Some(traced) => {
                    cut.extend(traced);
                    shown.extend(self.uses(op).filter(|value| trace.contains_key(value)));
                }
                None => {
                    draft.ops.push(op);
                    draft.returned.extend(results.filter(|result| shown.contains(result)));
                    needed.extend(self.uses(op));
                }
            }
        }
        draft.ops.reverse();
        draft.returned.reverse();
        draft.arguments.extend(cut.into_iter().rev());
        draft
    }

    pub(super) fn without_results(&self, positions: Range<usize>) -> Draft {
        let mut draft = self.clone();
        draft.returned.drain(positions);
        draft
    }

    /// The programs in which the op at `position` gives way to what is in it: a function's body, one branch, or one
    /// trip of a loop.
    pub(super) fn opened(&self, position: usize) -> Vec<Draft> {
        let op = &self.module[self.ops[position]];
        let callee = |attribute| {
            let function = self.function(op.attribute(attribute)?.as_symbol()?)?;
            Some(self.module[function].regions.to_vec())
        };
        let regions = match op.name.as_str() {
            "func.call" => callee("callee"),
            "stablehlo.composite" => callee("decomposition"),
            "stablehlo.if" | "stablehlo.case" => Some(op.regions.to_vec()),
            "stablehlo.while" => Some(op.regions[1..].to_vec()),
            _ => None,
        };
        let blocks = regions.into_iter().flatten().map(|region| &self.module[region].blocks[..]);
        let blocks = blocks.filter(|blocks| blocks.len() == 1);
        blocks.filter_map(|blocks| self.spliced(position, blocks[0])).collect()
    }

    fn spliced(&self, position: usize, block: BlockId) -> Option<Draft> {
        let (op, block) = (&self.module[self.ops[position]], &self.module[block]);
        let mut draft = self.clone();
        let mut renaming: Renaming =
            block.arguments.iter().copied().zip(op.operand_values()).collect();
        let mut copies: Vec<OpId> =
            block.ops.iter().map(|&op| copy(&mut draft.module, op, &mut renaming)).collect();
        let given = draft.module[copies.pop()?].operand_values();
        let renaming: Renaming = op.results.iter().copied().zip(given).collect();
        for user in self.ops[position + 1..].iter().flat_map(|&op| self.module.walk(op)) {
            draft.module[user]
                .operands
                .iter_mut()
                .for_each(|used| rename(&mut used.value, &renaming));
        }
        draft.returned.iter_mut().for_each(|value| rename(value, &renaming));
        draft.ops.splice(position..=position, copies);
        Some(draft)
    }
}

fn rename(value: &mut ValueId, renaming: &Renaming) {
    *value = *renaming.get(value).unwrap_or(value);
}

/// A copy of an op and all that is in it, with values of its own.
fn copy(module: &mut Module, id: OpId, renaming: &mut Renaming) -> OpId {
    let renew = |module: &mut Module, values: &mut [ValueId], renaming: &mut Renaming| {
        for value in values {
            let new = module.add_value(module[*value]);
            renaming.insert(std::mem::replace(value, new), new);
        }
    };
    let mut op = module[id].clone();
    op.operands.iter_mut().for_each(|used| rename(&mut used.value, renaming));
    for region in &mut op.regions {
        let mut blocks = module[*region].blocks.clone();
        for block in &mut blocks {
            let Block { mut arguments, ops } = module[*block].clone();
            renew(module, &mut arguments, renaming);
            let ops = ops.into_iter().map(|op| with_stack(|| copy(module, op, renaming))).collect();
            *block = module.add_block(Block { arguments, ops });
        }
        *region = module.add_region(Region { blocks, ..Region::default() });
    }
    renew(module, &mut op.results, renaming);
    module.add_op(op)
}
