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
mod fold;
mod frame;
mod fusion;
#[cfg(test)]
mod growth_tests;
mod heavy;
mod lower;
mod movement;
mod operand;
mod plan;
mod reductions;
mod registers;
mod schedule;
#[cfg(test)]
mod tests;
mod tile_program;

use dialect::verify::VerifiedModule;
use ir::RegionId;
use ir::limits::MAX_CALL_DEPTH;
use once_cell::race::OnceBox;

use crate::runtime::process::Process;
use crate::{Result, Values, reference};
pub(crate) use dynamic::evaluate as evaluate_alone;
pub(crate) use heavy::shortcut;
use plan::Plan;

/// What the engine keeps from run to run.
pub(crate) struct Cache {
    /// By region; only the bodies of functions and other isolated regions get one.
    /// No thread waits for another's plan, which a forked child would do for ever.
    plans: Vec<OnceBox<Plan>>,
}

impl Cache {
    pub(crate) fn new(module: &VerifiedModule) -> Cache {
        Cache { plans: (0..module.region_count()).map(|_| Default::default()).collect() }
    }
}

pub(crate) fn run_isolated(
    process: &mut Process,
    region: RegionId,
    arguments: Values,
) -> Result<Values> {
    let (module, cache) = (process.module(), &process.run.executable.fast);
    let plan = cache.plans[region.index()].get_or_init(|| Box::new(builder::plan(module, region)));
    // Near the limit, calls must be counted one by one, and inlined ones are not.
    if process.call_depth + plan.inlined_depth > MAX_CALL_DEPTH {
        return reference::run_isolated(process, region, arguments);
    }
    frame::run(plan, process, arguments)
}
