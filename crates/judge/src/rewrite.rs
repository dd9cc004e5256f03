//! Makes a variant of a program by putting ops before and after its own.

use std::sync::Arc;

use dialect::ops::Op;
use dialect::ops::check::CheckOp;
use dialect::ops::control::ControlOp;
use dialect::verify::{Options, VerifiedModule, verify};
use ir::{Module, OpId, Operand, Operation, Span, TypeId, Value, ValueId};

use interpreter::Executable;

/// A copy of a module, in which every op keeps its id.
pub(super) struct Rewriter {
    pub(super) module: Module,
    before: Vec<OpId>,
    after: Vec<OpId>,
}

impl Rewriter {
    /// Calls `rewrite` for each op. `None` if the variant is not a valid program.
    pub(super) fn apply(
        original: &VerifiedModule,
        copy: Module,
        mut rewrite: impl FnMut(&mut Rewriter, OpId),
    ) -> Option<Executable> {
        let mut rewriter = Rewriter { module: copy, before: Vec::new(), after: Vec::new() };
        let regions = original.walk(original.root()).flat_map(|op| &original[op].regions);
        for &block in regions.flat_map(|&region| &original[region].blocks) {
            let mut ops = Vec::new();
            for &op in original[block].ops.iter().filter(|&&op| !is_check(original, op)) {
                rewrite(&mut rewriter, op);
                ops.extend(rewriter.before.drain(..).chain([op]).chain(rewriter.after.drain(..)));
            }
            rewriter.module[block].ops = ops;
        }
        let verified =
            verify(rewriter.module, original.root(), Options::default(), &mut Vec::new()).ok()?;
        Some(Executable::new(Arc::new(verified)))
    }

    /// Passes an operand through `filter`, an op without operands or results so far, which gives it the type `ty`.
    pub(super) fn filter_operand(&mut self, op: OpId, index: usize, filter: Operation, ty: TypeId) {
        let (source, filtered) =
            (self.module[op].operands[index].value, self.module.add_value(Value::of_type(ty)));
        self.module[op].operands[index].value = filtered;
        let filter = self.connect(filter, source, filtered);
        self.before.push(filter);
    }

    /// The op gives a result of type `ty`, and its users get that through `filter`.
    pub(super) fn filter_result(&mut self, op: OpId, index: usize, filter: Operation, ty: TypeId) {
        let raw = self.module.add_value(Value::of_type(ty));
        let used = std::mem::replace(&mut self.module[op].results[index], raw);
        let filter = self.connect(filter, raw, used);
        self.after.push(filter);
    }

    fn connect(&mut self, mut filter: Operation, from: ValueId, to: ValueId) -> OpId {
        filter.operands.push(Operand {
            value: from,
            span: Span::UNKNOWN,
            type_span: Span::UNKNOWN,
        });
        filter.results.push(to);
        self.module.add_op(filter)
    }
}

/// A program's own checks are about its own rounding, so a variant leaves them out.
fn is_check(module: &VerifiedModule, op: OpId) -> bool {
    match module.op(op) {
        Op::Check(CheckOp::Expect(_)) => true,
        Op::Control(ControlOp::CustomCall(call)) => {
            call.target.starts_with("check.") && module[op].results.is_empty()
        }
        _ => false,
    }
}
