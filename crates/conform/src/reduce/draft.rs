//! A copy of a program that is being changed, and its way back to text.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use interpreter::{Tensor, Value};
use ir::limits::with_stack;
use ir::{Attribute, BlockId, FunctionType, OpId, Operand, Span, Type, ValueId};

use crate::oracle::{Oracle, tensors};

/// A program to try. It need not be valid.
#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) text: String,
    pub(super) inputs: Vec<Tensor>,
    pub(super) infeed: Vec<Tensor>,
}

/// The entry's body, taken apart.
#[derive(Clone)]
pub(super) struct Draft {
    pub(super) module: ir::Module,
    pub(super) arguments: Vec<(ValueId, Value)>,
    /// Without the `return`.
    pub(super) ops: Vec<OpId>,
    pub(super) returned: Vec<ValueId>,
    pub(super) infeed: Vec<Tensor>,
    root: OpId,
    entry: OpId,
    body: BlockId,
    terminator: OpId,
    /// The module that the entry stands in.
    parent: OpId,
}

impl Draft {
    /// `None` unless the entry is one block.
    pub(super) fn of(oracle: &Oracle) -> Option<Draft> {
        let (verified, entry) = (oracle.program.module.verified(), oracle.program.entry);
        let [body] = verified[verified[entry].regions[0]].blocks[..] else { return None };
        let (&terminator, ops) = verified[body].ops.split_last()?;
        let arguments = verified[body].arguments.iter().copied();
        Some(Draft {
            module: ir::Module::clone(verified),
            arguments: arguments.zip(oracle.arguments.iter().cloned()).collect(),
            ops: ops.to_vec(),
            returned: verified[terminator].operand_values().collect(),
            infeed: oracle.arrays.infeed.clone(),
            root: verified.root(),
            entry,
            body,
            terminator,
            parent: verified.parent(entry)?,
        })
    }

    /// Each tensor that one of `ops` gives, in order.
    pub(super) fn tensor_results(&self) -> Vec<(OpId, ValueId)> {
        let results = |&op: &OpId| self.module[op].results.iter().map(move |&result| (op, result));
        let results = self.ops.iter().flat_map(results);
        results.filter(|&(_, result)| self.module.type_of(result).is_tensor()).collect()
    }

    /// The same program, returning all of `tensor_results`.
    pub(super) fn exposed(&self) -> Draft {
        let returned = self.tensor_results().into_iter().map(|(_, result)| result).collect();
        Draft { returned, ..self.clone() }
    }

    /// The values that an op and its regions use.
    pub(super) fn uses(&self, op: OpId) -> impl Iterator<Item = ValueId> {
        self.module.walk(op).flat_map(|op| self.module[op].operand_values())
    }

    pub(super) fn every_op(&self) -> Vec<OpId> {
        self.module.walk(self.root).collect()
    }

    /// The arguments of an op's regions, and its results.
    pub(super) fn defined_by(&self, op: OpId) -> Vec<ValueId> {
        let module = &self.module;
        let blocks = module[op].regions.iter().flat_map(|&region| &module[region].blocks);
        let arguments = blocks.flat_map(|&block| &module[block].arguments);
        arguments.chain(&module[op].results).copied().collect()
    }

    pub(super) fn function(&self, name: &str) -> Option<OpId> {
        let is_named = |&op: &OpId| {
            self.module[op].name == "func.func" && self.module[op].symbol_name() == Some(name)
        };
        self.module.children(self.parent).find(is_named)
    }

    pub(super) fn set_type(&mut self, value: ValueId, ty: Type) {
        if let Ok(ty) = self.module.intern(ty) {
            self.module[value].ty = ty;
        }
    }

    pub(super) fn finish(mut self) -> Candidate {
        let used: HashSet<_> =
            self.ops.iter().flat_map(|&op| self.uses(op)).chain(self.returned.clone()).collect();
        self.arguments.retain(|(argument, _)| used.contains(argument));
        let (arguments, values): (Vec<_>, Vec<_>) = self.arguments.iter().cloned().unzip();
        let types = |values: &[ValueId]| {
            values.iter().map(|&value| self.module.type_of(value).clone()).collect()
        };
        let signature = FunctionType { inputs: types(&arguments), results: types(&self.returned) };
        let attributes = &mut self.module[self.entry].attributes;
        attributes.retain(|named| !matches!(named.name.as_str(), "arg_attrs" | "res_attrs"));
        for named in attributes.iter_mut().filter(|named| named.name == "function_type") {
            named.value = Attribute::Type(Arc::new(Type::Function(Arc::new(signature.clone()))));
        }
        let operand = |&value| Operand { value, span: Span::UNKNOWN, type_span: Span::UNKNOWN };
        self.module[self.terminator].operands = self.returned.iter().map(operand).collect();
        let ops = [&self.ops[..], &[self.terminator]].concat();
        self.module[self.body] = ir::Block { arguments, ops };

        self.drop_unused_functions();
        for op in self.every_op() {
            self.module[op].location = None;
            self.defined_by(op).into_iter().for_each(|value| self.module[value].location = None);
        }
        let text = dialect::print::module(&self.module, self.root);
        Candidate { text, inputs: tensors(&values), infeed: self.infeed }
    }

    fn drop_unused_functions(&mut self) {
        let module = &self.module;
        let functions = module.children(self.parent).filter(|&op| module[op].name == "func.func");
        let mut unused: HashMap<&str, OpId> =
            functions.filter_map(|op| Some((module[op].symbol_name()?, op))).collect();
        unused.retain(|_, function| *function != self.entry);
        let mut pending = vec![self.entry];
        while let Some(function) = pending.pop() {
            for named in module.walk(function).flat_map(|op| &module[op].attributes) {
                symbols(&named.value, &mut |name| pending.extend(unused.remove(name)));
            }
        }
        let unused: HashSet<OpId> = unused.into_values().collect();
        let block = module[module[self.parent].regions[0]].blocks[0];
        self.module[block].ops.retain(|op| !unused.contains(op));
    }
}

fn symbols(attribute: &Attribute, found: &mut dyn FnMut(&str)) {
    attribute.as_symbol().into_iter().for_each(&mut *found);
    let fields = attribute.fields().iter().map(|field| &field.value);
    for part in attribute.as_array().unwrap_or(&[]).iter().chain(fields) {
        with_stack(|| symbols(part, found));
    }
}
