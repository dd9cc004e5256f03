//! One op's own rules, applied while the program around it is still being made.

use crate::definition::Definition;
use ir::diagnostic::Finding;
use ir::{Module, OpId, Shape, Span, Type};

use super::raw_op::typed_operands;
use super::{Facts, RawOp, Report, RunTimeOperand, Typed, signature};

pub(crate) struct Alone<'a> {
    pub(crate) module: &'a Module,
    pub(crate) facts: &'a Facts,
    pub(crate) id: OpId,
    pub(crate) definition: &'static Definition,
}

impl Alone<'_> {
    /// What the verifier would find if the op had these results.
    pub(crate) fn findings(&self, results: &[Type]) -> Vec<Finding> {
        self.report(results, false).diagnostics
    }

    /// The shapes that the op's rule gives to results like these, by their index. A rule that is broken gives none.
    pub(crate) fn shapes(&self, results: &[Type]) -> Vec<(usize, Shape)> {
        // Some rules read the values of operands only in a run. Those of constants are known already.
        let is_static = |value| self.module.type_of(value).is_static();
        let as_in_a_run = self.definition.reads_operand_values
            && self.module[self.id].operand_values().all(is_static);
        self.report(results, as_in_a_run).inferred.unwrap_or_default().into_vec()
    }

    fn report(&self, results: &[Type], as_in_a_run: bool) -> Report {
        let Alone { module, facts, id, definition } = *self;
        let operands = &Vec::from_iter(typed_operands(module, &module[id]));
        let results = &Vec::from_iter(results.iter().map(|ty| Typed { ty, span: Span::UNKNOWN }));
        let op = RawOp { module, facts, id, definition, operands, results, run_time: None };
        let mut report = Report { inferred: Some(Default::default()), ..Report::default() };
        if signature::verify(&op, &mut report).is_ok() {
            let known = |index: usize| RunTimeOperand {
                ty: operands[index].ty.clone(),
                integers: op.operand_values(index),
            };
            let run_time = as_in_a_run.then(|| Vec::from_iter((0..operands.len()).map(known)));
            let op = RawOp { run_time: run_time.as_deref(), ..op };
            let _in_the_report = (definition.verify)(&op, &mut report);
        }
        report
    }
}
