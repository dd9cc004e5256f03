//! Copies of ops and regions, with their places in the source and their locations.

use ir::limits::with_stack;
use ir::{Block, OpId, Region, RegionId, ValueId};
use rustc_hash::FxHashMap;

use super::Builder;

/// The values that stand for others. A value that is not in it stands for itself.
#[derive(Clone, Debug, Default)]
pub struct Mapping(FxHashMap<ValueId, ValueId>);

impl Mapping {
    pub fn get(&self, value: ValueId) -> ValueId {
        *self.0.get(&value).unwrap_or(&value)
    }

    pub fn insert(&mut self, old: ValueId, new: ValueId) {
        self.0.insert(old, new);
    }
}

impl FromIterator<(ValueId, ValueId)> for Mapping {
    fn from_iter<I: IntoIterator<Item = (ValueId, ValueId)>>(pairs: I) -> Mapping {
        Mapping(pairs.into_iter().collect())
    }
}

impl Builder {
    /// Adds a copy of an op and all that is in it. The copy uses values through `mapping`, which learns its new ones.
    pub fn copy(&mut self, op: OpId, mapping: &mut Mapping) -> OpId {
        let copy = self.unplaced_copy(op, mapping);
        self.place(copy);
        copy
    }

    /// Adds copies of the ops in the region's first block, and gives what it would return. `mapping` says what stands
    /// for its arguments.
    pub fn copy_body(&mut self, region: RegionId, mapping: &mut Mapping) -> Vec<ValueId> {
        let mut ops = self.entry_block(region).map(|block| block.ops.clone()).unwrap_or_default();
        ops.pop();
        for op in ops {
            self.copy(op, mapping);
        }
        self.returned_by(region).into_iter().map(|value| mapping.get(value)).collect()
    }

    /// A copy for a new op to hold.
    pub fn copy_region(&mut self, region: RegionId, mapping: &mut Mapping) -> RegionId {
        let Region { blocks: originals, span } = self[region].clone();
        let blocks = originals.iter().map(|_| self.module.add_block(Block::default())).collect();
        let copy = Region { blocks, span };
        let like = FxHashMap::from_iter(originals.iter().copied().zip(copy.blocks.clone()));
        for original in originals {
            let mut block = self[original].clone();
            self.renew(&mut block.arguments, mapping);
            for op in &mut block.ops {
                *op = with_stack(|| self.unplaced_copy(*op, mapping));
                self.module[*op].successors.iter_mut().for_each(|next| *next = like[next]);
            }
            self.module[like[&original]] = block;
        }
        self.module.add_region(copy)
    }

    fn unplaced_copy(&mut self, id: OpId, mapping: &mut Mapping) -> OpId {
        let mut op = self[id].clone();
        op.operands.iter_mut().for_each(|operand| operand.value = mapping.get(operand.value));
        op.regions.iter_mut().for_each(|region| *region = self.copy_region(*region, mapping));
        self.renew(&mut op.results, mapping);
        let copy = self.module.add_op(op);
        self.facts.parents[copy] = self.home.into();
        self.record_parts(copy);
        copy
    }

    /// Puts a new value of the same type in the place of each.
    pub(crate) fn renew(&mut self, values: &mut [ValueId], mapping: &mut Mapping) {
        for value in values {
            let new = self.module.add_value(self.module[*value]);
            mapping.insert(std::mem::replace(value, new), new);
        }
    }
}
