//! The reference engine: each op as its spec page says, with no threads and no special cases.
//!
//! Evaluation trusts the verifier. The fast engine comes here for every op that it has no kernel for.

pub(crate) mod arrays;
pub(crate) mod check;
pub(crate) mod chlo;
pub(crate) mod collective;
pub(crate) mod control;
pub(crate) mod elementwise;
mod frame;
pub(crate) mod indexing;
pub(crate) mod interop;
pub(crate) mod layout;
pub(crate) mod linalg;
pub(crate) mod quantized;
pub(crate) mod random;
pub(crate) mod reduction;
pub(crate) mod sharding;
mod step;
mod window;

use dialect::ops::Op;
use dialect::ops::function::FunctionOp;

pub(crate) use frame::{Frame, Lifetimes, run_isolated, run_region};
pub(crate) use step::{Evaluator, Regions, Step, execute};

use crate::{Result, Values};

pub(crate) fn evaluate(op: &Op, step: &mut Step) -> Result<Values> {
    match op {
        Op::Elementwise(op) => elementwise::evaluate(op, step),
        Op::Chlo(op) => chlo::evaluate(op, step),
        Op::Layout(op) => layout::evaluate(op, step),
        Op::Indexing(op) => indexing::evaluate(op, step),
        Op::Interop(op) => interop::evaluate(op, step),
        Op::Linalg(op) => linalg::evaluate(op, step),
        Op::Reduction(op) => reduction::evaluate(op, step),
        Op::Random(op) => random::evaluate(op, step),
        Op::Control(op) => control::evaluate(op, step),
        Op::Collective(op) => collective::evaluate(op, step),
        Op::Check(op) => check::evaluate(op, step),
        Op::Sharding(op) => sharding::evaluate(op, step),
        Op::Function(FunctionOp::Call { callee }) => {
            let arguments = step.take_operands();
            step.process.call(*callee, arguments)
        }
        Op::Function(_) | Op::Unverified => Err(step.unsupported()),
    }
}
