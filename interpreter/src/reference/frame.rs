//! Runs a region op by op, with its values in a map.

use std::borrow::BorrowMut;

use dialect::verify::VerifiedModule;
use ir::{OpId, RegionId, ValueId};
use rustc_hash::FxHashMap;

use crate::runtime::context::{Evaluator, Regions, execute};
use crate::runtime::process::Process;
use crate::runtime::statistics::Manner;
use crate::{Result, Value, Values};

/// The values of one call of a function.
pub(crate) struct Frame(FxHashMap<ValueId, Value>, Evaluator);

impl Default for Frame {
    fn default() -> Self {
        Self::new(super::evaluate)
    }
}

/// `scope` holds the values, and runs the regions of the ops.
pub(crate) fn run_region(
    scope: &mut (impl Regions + BorrowMut<Frame>),
    process: &mut Process,
    region: RegionId,
    arguments: Values,
) -> Result<Values> {
    let (module, lifetimes) = (process.module(), process.run.loaded.lifetimes());
    let block = module.entry_block(region).expect("a verified region has a block");
    let (&terminator, ops) = block.ops.split_last().expect("a verified block has a terminator");
    scope.borrow_mut().0.extend(block.arguments.iter().copied().zip(arguments));
    for &id in ops {
        process.poll().map_err(|fault| fault.in_op(module, id))?;
        let operands = scope.borrow_mut().operands(module, id);
        let results =
            process.timed(id, Manner::Alone, |process| execute(process, scope, id, operands))?;
        let frame = scope.borrow_mut();
        frame.0.extend(module[id].results.iter().copied().zip(results));
        frame.forget(lifetimes.ending_at(id));
    }
    let frame = scope.borrow_mut();
    let results = frame.operands(module, terminator);
    frame.forget(lifetimes.ending_at(terminator));
    Ok(results)
}

impl Frame {
    pub(crate) fn new(evaluator: Evaluator) -> Self {
        Self(FxHashMap::default(), evaluator)
    }

    fn operands(&self, module: &VerifiedModule, id: OpId) -> Values {
        module[id].operand_values().map(|value| self.0[&value].clone()).collect()
    }

    fn forget(&mut self, values: &[ValueId]) {
        for value in values {
            self.0.remove(value);
        }
    }
}

impl Regions for Frame {
    fn run(
        &mut self,
        process: &mut Process,
        op: OpId,
        index: usize,
        arguments: Values,
    ) -> Result<Values> {
        run_region(self, process, process.module()[op].regions[index], arguments)
    }

    fn evaluator(&self, _: bool) -> Evaluator {
        self.1
    }
}
