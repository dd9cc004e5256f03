//! A changed copy of a program, with the data that it is run on.

use std::collections::HashSet;

use dialect::rewrite::Rewriter;
use interpreter::{Tensor, Value};
use ir::{Block, OpId, ValueId};

use crate::Result;
use crate::oracle::{Oracle, tensors};

/// A valid variant as a back end gets it.
pub(super) struct Printed {
    pub(super) text: String,
    pub(super) inputs: Vec<Tensor>,
    pub(super) infeed: Vec<Tensor>,
}

/// It need not be valid. Its entry is one block.
#[derive(Clone)]
pub(super) struct Variant {
    pub(super) program: Rewriter,
    pub(super) entry: OpId,
    /// One for each argument of the entry.
    pub(super) inputs: Vec<Value>,
    pub(super) infeed: Vec<Tensor>,
}

impl Variant {
    /// `None` unless the entry is one block.
    pub(super) fn of(oracle: &Oracle) -> Option<Variant> {
        let (verified, entry) = (oracle.program.module.verified(), oracle.program.entry);
        (verified.blocks(entry).count() == 1).then(|| Variant {
            program: Rewriter::new(verified),
            entry,
            inputs: oracle.arguments.to_vec(),
            infeed: oracle.arrays.infeed.clone(),
        })
    }

    fn body(&self) -> &Block {
        &self.program[self.program[self.program[self.entry].regions[0]].blocks[0]]
    }

    /// The entry's own, without its `return`.
    pub(super) fn ops(&self) -> &[OpId] {
        self.body().ops.split_last().map_or(&[], |(_, ops)| ops)
    }

    pub(super) fn arguments(&self) -> Vec<(ValueId, Value)> {
        self.body().arguments.iter().copied().zip(self.inputs.iter().cloned()).collect()
    }

    pub(super) fn returned(&self) -> Vec<ValueId> {
        self.program.returned_by(self.program[self.entry].regions[0])
    }

    /// Each tensor that one of `ops` gives, in order.
    pub(super) fn tensor_results(&self) -> Vec<(OpId, ValueId)> {
        let results = |&op: &OpId| self.program[op].results.iter().map(move |&result| (op, result));
        let results = self.ops().iter().flat_map(results);
        results.filter(|&(_, result)| self.program.type_of(result).is_tensor()).collect()
    }

    pub(super) fn with_body(
        &self,
        arguments: Vec<(ValueId, Value)>,
        ops: &[OpId],
        returned: &[ValueId],
    ) -> Variant {
        let (arguments, inputs): (Vec<_>, _) = arguments.into_iter().unzip();
        let mut program = self.program.clone();
        program.set_body(self.entry, &arguments, ops, returned).expect("the entry is one block");
        Variant { program, entry: self.entry, inputs, infeed: self.infeed.clone() }
    }

    pub(super) fn returning(&self, returned: &[ValueId]) -> Variant {
        self.with_body(self.arguments(), self.ops(), returned)
    }

    /// The same program, returning all of `tensor_results`.
    pub(super) fn exposed(&self) -> Variant {
        self.returning(&Vec::from_iter(self.tensor_results().into_iter().map(|(_, result)| result)))
    }

    /// Without the arguments and functions that nothing uses, and without locations.
    pub(super) fn print(&self) -> Result<Printed> {
        let used: HashSet<_> = self.program.used_by(self.entry).collect();
        let mut arguments = self.arguments();
        arguments.retain(|(argument, _)| used.contains(argument));
        let Variant { mut program, entry, inputs, infeed } =
            self.with_body(arguments, self.ops(), &self.returned());
        program.remove_unused_functions(entry)?;
        let module = program.finish()?;
        let text = dialect::print::module(&module, module.root());
        Ok(Printed { text, inputs: tensors(&inputs), infeed })
    }

    pub(super) fn without_locations(&self) -> Variant {
        let mut variant = self.clone();
        variant.program.remove_locations();
        variant
    }
}
