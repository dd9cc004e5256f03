//! Changes of whole functions.

use ir::limits::with_stack;
use ir::{Attribute, Block, EntitySet, OpId, ValueId};

use super::Rewriter;
use crate::build::{Mapping, Result, unfit};

impl Rewriter {
    /// The function that a `func.call` or a `composite` runs.
    pub fn callee(&self, op: OpId) -> Option<OpId> {
        self.builder.facts.callee(self, op)
    }

    /// After a change of a function's arguments or of what it returns, gives it the type that follows.
    pub fn update_signature(&mut self, function: OpId) {
        self.builder.update_signature(function);
    }

    /// Makes `ops` the whole body of a function, and gives it the type that follows. Each of them must stand in that
    /// body already, or no longer stand anywhere else. What it said of its arguments and results is dropped.
    pub fn set_body(
        &mut self,
        function: OpId,
        arguments: &[ValueId],
        ops: &[OpId],
        results: &[ValueId],
    ) -> Result<()> {
        let body = self.only_block(self[function].regions[0])?;
        let terminator = *self[body].ops.last().ok_or_else(|| unfit("the body is empty"))?;
        self.set_operands(terminator, results);
        let ops = [ops, &[terminator]].concat();
        self.builder.module[body] = Block { arguments: arguments.to_vec(), ops };
        arguments.iter().for_each(|&argument| self.builder.facts.definers[argument] = None.into());
        self.builder.record_parts(function);
        self.builder.update_signature(function);
        self.remove_attribute(function, "arg_attrs");
        self.remove_attribute(function, "res_attrs");
        Ok(())
    }

    /// Cuts ops out, from any depth of any function, as a program of their own: `entry` then holds only copies of
    /// `ops`, and returns the results that no other of them uses. Returns the values that they took from elsewhere,
    /// for which `entry` now has arguments, in that order. A constant among `ops` stays a constant.
    pub fn isolate(&mut self, entry: OpId, ops: &[OpId]) -> Result<Vec<ValueId>> {
        let (mut known, mut used) = (EntitySet::new(), EntitySet::new());
        let nested = ops.iter().flat_map(|&op| self.walk(op));
        known.extend(nested.flat_map(|op| self.defined_by(op)));
        used.extend(ops.iter().flat_map(|&op| self.used_by(op)));
        let uses = ops.iter().flat_map(|&op| self.used_by(op));
        let taken = Vec::from_iter(uses.filter(|&value| known.insert(value)));

        let (mut arguments, mut mapping) = (taken.clone(), Mapping::default());
        self.builder.renew(&mut arguments, &mut mapping);
        self.builder.open_block();
        let copies = Vec::from_iter(ops.iter().map(|&op| self.builder.copy(op, &mut mapping)));
        self.builder.open.clear();
        let results = ops.iter().flat_map(|&op| &self[op].results);
        let results = results.filter(|&&result| !used.contains(result));
        let results = Vec::from_iter(results.map(|&result| mapping.get(result)));
        self.set_body(entry, &arguments, &copies, &results)?;
        self.remove_unused_functions(entry).map(|()| taken)
    }

    /// Removes the functions beside `entry` that nothing names on the way from it.
    pub fn remove_unused_functions(&mut self, entry: OpId) -> Result<()> {
        let (module, block, _) = self.place_of(entry)?;
        let (mut reached, mut pending) = (EntitySet::new(), vec![entry]);
        while let Some(op) = pending.pop() {
            if reached.insert(op) {
                for named in self.walk(op).flat_map(|op| &self[op].attributes) {
                    symbols(&named.value, &mut |name| pending.extend(self.symbol(entry, name)));
                }
            }
        }
        let mut ops = self[block].ops.clone();
        ops.retain(|&op| reached.contains(op) || self[op].name != "func.func");
        reached.extend(ops.iter().copied());
        self.builder.module[block].ops = ops;
        self.builder.facts.symbols.entry(module).or_default().retain(|_, op| reached.contains(*op));
        Ok(())
    }

    fn symbol(&self, user: OpId, name: &str) -> Option<OpId> {
        self.builder.facts.symbols_seen_by(user)?.get(name).copied()
    }
}

fn symbols(attribute: &Attribute, found: &mut dyn FnMut(&str)) {
    attribute.as_symbol().into_iter().for_each(&mut *found);
    let fields = attribute.fields().iter().map(|field| &field.value);
    for part in attribute.as_array().unwrap_or(&[]).iter().chain(fields) {
        with_stack(|| symbols(part, found));
    }
}
