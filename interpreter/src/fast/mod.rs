//! The fast engine: a plan for each function, made once, that gives the reference engine's bits.
//!
//! `builder` and `lower` turn ops into nodes over strided views, `schedule` fuses them and finds where each value dies,
//! and `frame` runs the result. An op without a kernel goes to the reference engine.

mod body;
mod branches;
mod builder;
mod chains;
mod cumulative;
mod dynamic;
mod expand;
mod fold;
mod frame;
mod fusion;
#[cfg(test)]
mod fusion_tests;
#[cfg(test)]
mod growth_tests;
mod hot;
#[cfg_attr(not(feature = "jit"), path = "no_jit.rs")]
mod jit;
mod kernel;
mod known;
mod lower;
mod movement;
mod operand;
mod plan;
mod reductions;
mod registers;
mod runs;
mod schedule;
#[cfg(test)]
mod tests;
mod tile;
mod tile_program;
mod unroll;

use dialect::ops::Op;
use dialect::verify::VerifiedModule;
use ir::RegionId;
use ir::limits::MAX_CALL_DEPTH;
use once_cell::race::OnceBox;

use crate::reference::Reference;
use crate::runtime::context::OpContext;
use crate::runtime::executor::{Executor, Shortcut};
use crate::runtime::process::Process;
use crate::{Result, Tensor, Values};
use plan::Plan;

/// The engine, with what it keeps from run to run.
pub(crate) struct Fast {
    /// By region; only the bodies of functions and other isolated regions get one.
    /// No thread waits for another's plan, which a forked child would do for ever.
    plans: Vec<OnceBox<Plan>>,
}

impl Fast {
    pub(crate) fn new(module: &VerifiedModule) -> Fast {
        Fast { plans: (0..module.region_count()).map(|_| Default::default()).collect() }
    }
}

impl Executor for Fast {
    fn run_isolated(
        &self,
        process: &mut Process,
        region: RegionId,
        arguments: Values,
    ) -> Result<Values> {
        // Plans serve every run, so a run with its own handler for a planned target goes op by op.
        if process.run.settings.custom_calls.replaces_planned() {
            let mut frame = crate::reference::Frame::new(dynamic::evaluate);
            return crate::reference::run_region(&mut frame, process, region, arguments);
        }
        let plan = self.plans[region.index()]
            .get_or_init(|| Box::new(builder::plan(process.module(), region)));
        // Near the limit, calls must be counted one by one, and inlined ones are not.
        if process.call_depth + plan.inlined_depth > MAX_CALL_DEPTH {
            return Reference.run_isolated(process, region, arguments);
        }
        frame::run(plan, process, arguments)
    }

    fn evaluate(&self, op: &Op, context: &mut OpContext) -> Result<Values> {
        dynamic::evaluate(op, context)
    }

    fn shortcut(
        &self,
        process: &Process,
        work: &Shortcut,
        operands: &[Tensor],
    ) -> Option<Vec<Tensor>> {
        kernel::shortcut(process, work, operands)
    }
}
