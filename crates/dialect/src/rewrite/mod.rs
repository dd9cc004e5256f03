//! Changes a copy of a verified program. Ops and values keep their ids, places in the source and locations.
//!
//! New ops are verified as they are added. Other changes may leave the program invalid for a while, and
//! [`Rewriter::finish`] verifies the whole.

mod expose;
mod functions;

use std::ops::Deref;

use ir::{Attribute, BlockId, Module, OpId, RegionId, Type, ValueId};

pub use expose::{Exposed, Passage};

use crate::build::{Builder, Mapping, Result, unfit};
use crate::verify::VerifiedModule;

/// It dereferences to the IR as it now is.
#[derive(Clone)]
pub struct Rewriter {
    builder: Builder,
}

impl Rewriter {
    pub fn new(original: &VerifiedModule) -> Rewriter {
        let (module, facts) = (Module::clone(original), original.facts().clone());
        Rewriter { builder: Builder::within(module, facts, original.root()) }
    }

    pub fn finish(self) -> Result<VerifiedModule> {
        self.builder.finish()
    }

    /// The outermost `builtin.module` op.
    pub fn root(&self) -> OpId {
        self.builder.root
    }

    pub fn parent(&self, op: OpId) -> Option<OpId> {
        self.builder.facts.parents[op].expand()
    }

    /// The op that defines a value; `None` for a block's argument.
    pub fn definer(&self, value: ValueId) -> Option<OpId> {
        self.builder.facts.definers[value].expand()
    }

    /// Puts what `fill` adds before `op`, with the location of `op`.
    pub fn before<T>(
        &mut self,
        op: OpId,
        fill: impl FnOnce(&mut Builder) -> Result<T>,
    ) -> Result<T> {
        self.insert(op, 0, fill)
    }

    /// Puts what `fill` adds right after `op`, with the location of `op`.
    pub fn after<T>(
        &mut self,
        op: OpId,
        fill: impl FnOnce(&mut Builder) -> Result<T>,
    ) -> Result<T> {
        self.insert(op, 1, fill)
    }

    /// Puts what `fill` adds in the place of `op`, whose users get the values that `fill` gives.
    pub fn replace(
        &mut self,
        op: OpId,
        fill: impl FnOnce(&mut Builder) -> Result<Vec<ValueId>>,
    ) -> Result<Vec<ValueId>> {
        let (parent, ..) = self.place_of(op)?;
        let values = self.before(op, fill)?;
        self.replace_uses(parent, &self[op].results.iter().copied().zip(values.clone()).collect());
        self.erase(op).map(|()| values)
    }

    /// The op gets what `filter` makes of an operand.
    pub fn filter_operand(
        &mut self,
        op: OpId,
        index: usize,
        filter: impl FnOnce(&mut Builder, ValueId) -> Result<ValueId>,
    ) -> Result<()> {
        let given = self[op].operands[index].value;
        self.builder.module[op].operands[index].value =
            self.before(op, |builder| filter(builder, given))?;
        Ok(())
    }

    /// The users of a result get what `filter` makes of it. The op itself gets a new value, which `filter` is given.
    pub fn filter_result(
        &mut self,
        op: OpId,
        index: usize,
        filter: impl FnOnce(&mut Builder, ValueId) -> Result<ValueId>,
    ) -> Result<()> {
        let used = self[op].results[index];
        let raw = self.builder.module.add_value(self.builder.module[used]);
        self.builder.facts.definers[raw] = op.into();
        let filtered = self.after(op, |builder| filter(builder, raw))?;
        // The last op takes over the value that is used, so that no user need be looked for.
        match self.definer(filtered).filter(|_| filtered > raw) {
            Some(last) => {
                let module = &mut self.builder.module;
                (module[op].results[index], module[used].ty) = (raw, module[filtered].ty);
                let results = module[last].results.iter_mut();
                results.filter(|result| **result == filtered).for_each(|result| *result = used);
                self.builder.record_parts(last);
                Ok(())
            }
            None if filtered == raw => Ok(()),
            None => Err(unfit("a filter gives the value that it was given, or a new one")),
        }
    }

    /// Puts a copy of `region` in the place of `op`, with the operands of `op` as its arguments: the body of the
    /// function that it calls, one of its branches, or one trip of its loop. Returns what stands for each value.
    pub fn inline(&mut self, op: OpId, region: RegionId) -> Result<Mapping> {
        let mut mapping = self.bound(op, region)?;
        let values = self.replace(op, |builder| Ok(builder.copy_body(region, &mut mapping)))?;
        self[op].results.iter().zip(values).for_each(|(&old, new)| mapping.insert(old, new));
        Ok(mapping)
    }

    /// Makes the first trip of a loop before it, without asking its condition. Returns what stands for each value of
    /// its body in that trip.
    pub fn peel(&mut self, op: OpId) -> Result<Mapping> {
        let body = *self[op].regions.last().ok_or_else(|| unfit("this op is no loop"))?;
        let mut mapping = self.bound(op, body)?;
        let state = self.before(op, |builder| Ok(builder.copy_body(body, &mut mapping)))?;
        self.set_operands(op, &state);
        Ok(mapping)
    }

    /// Takes an op out. Its results must lose their users before the end.
    pub fn erase(&mut self, op: OpId) -> Result<()> {
        let (_, block, position) = self.place_of(op)?;
        self.builder.module[block].ops.remove(position);
        Ok(())
    }

    /// In `op` and all that is nested in it. It takes time in proportion to that, so gather replacements first.
    pub fn replace_uses(&mut self, op: OpId, mapping: &Mapping) {
        for user in Vec::from_iter(self.walk(op)) {
            let operands = self.builder.module[user].operands.iter_mut();
            operands.for_each(|operand| operand.value = mapping.get(operand.value));
        }
    }

    pub fn set_operands(&mut self, op: OpId, values: &[ValueId]) {
        self.builder.module[op].operands = values.iter().map(|&value| value.into()).collect();
    }

    pub fn set_attribute(&mut self, op: OpId, name: &str, value: Attribute) {
        self.builder.module[op].set_attribute(name, value);
    }

    pub fn remove_attribute(&mut self, op: OpId, name: &str) {
        self.builder.module[op].attributes.retain(|named| named.name != name);
    }

    pub fn set_type(&mut self, value: ValueId, ty: &Type) -> Result<()> {
        self.builder.module[value].ty = self.builder.intern(ty)?;
        Ok(())
    }

    /// After a change of an op's operands or attributes, gives its results the shapes that now follow. Results that
    /// are dynamic, or that no rule gives a static shape, stay as they are.
    pub fn infer_shapes(&mut self, op: OpId) -> Result<()> {
        let types = self.builder.inferred_again(op);
        for (result, ty) in self[op].results.clone().into_iter().zip(types) {
            if ty.is_static() && self.type_of(result).is_static() {
                self.set_type(result, &ty)?;
            }
        }
        Ok(())
    }

    /// For a program that is to be short.
    pub fn remove_locations(&mut self) {
        for op in Vec::from_iter(self.walk(self.root())) {
            for value in Vec::from_iter(self.defined_by(op)) {
                self.builder.module[value].location = None;
            }
            self.builder.module[op].location = None;
        }
    }

    /// The region's arguments as the operands of `op`.
    fn bound(&self, op: OpId, region: RegionId) -> Result<Mapping> {
        let arguments = &self[self.only_block(region)?].arguments;
        Ok(arguments.iter().copied().zip(self[op].operand_values()).collect())
    }

    fn only_block(&self, region: RegionId) -> Result<BlockId> {
        match self[region].blocks[..] {
            [only] => Ok(only),
            _ => Err(unfit("cannot rewrite a body that is not one block")),
        }
    }

    /// The op around `op`, and its block and position there.
    fn place_of(&self, op: OpId) -> Result<(OpId, BlockId, usize)> {
        let place = self.parent(op).and_then(|parent| {
            let position = |block: BlockId| self[block].ops.iter().position(|&other| other == op);
            self.blocks(parent).find_map(|block| Some((parent, block, position(block)?)))
        });
        place.ok_or_else(|| unfit(format!("this `{}` stands in no block", self[op].name)))
    }

    fn insert<T>(
        &mut self,
        op: OpId,
        offset: usize,
        fill: impl FnOnce(&mut Builder) -> Result<T>,
    ) -> Result<T> {
        let (parent, block, position) = self.place_of(op)?;
        let mut around = std::iter::successors(Some(parent), |&inner| self.parent(inner));
        let home = around.find(|&outer| self[outer].name == "builtin.module");
        let builder = &mut self.builder;
        (builder.home, builder.model) = (home.unwrap_or(builder.root), Some(op));
        let added = builder.open_block();
        let filled = fill(builder);
        builder.open.clear();
        builder.model = None;
        filled.inspect(|_| {
            let ops = std::mem::take(&mut builder.module[added].ops);
            ops.iter().for_each(|&new| builder.facts.parents[new] = parent.into());
            builder.module[block].ops.splice(position + offset..position + offset, ops);
        })
    }
}

impl Deref for Rewriter {
    type Target = Module;

    fn deref(&self) -> &Module {
        &self.builder
    }
}
