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
mod window;

use dialect::ops::Op;
use dialect::ops::function::FunctionOp;
use ir::RegionId;

pub(crate) use frame::{Frame, run_region};

use crate::runtime::context::OpContext;
use crate::runtime::executor::{Executor, Shortcut};
use crate::runtime::process::Process;
use crate::{Result, Tensor, Values};

pub(crate) struct Reference;

impl Executor for Reference {
    fn run_isolated(
        &self,
        process: &mut Process,
        region: RegionId,
        arguments: Values,
    ) -> Result<Values> {
        run_region(&mut Frame::default(), process, region, arguments)
    }

    fn evaluate(&self, op: &Op, context: &mut OpContext) -> Result<Values> {
        evaluate(op, context)
    }

    fn shortcut(&self, _: &Process, _: &Shortcut, _: &[Tensor]) -> Option<Vec<Tensor>> {
        None
    }
}

pub(crate) fn evaluate(op: &Op, context: &mut OpContext) -> Result<Values> {
    match op {
        Op::Elementwise(op) => elementwise::evaluate(op, context),
        Op::Chlo(op) => chlo::evaluate(op, context),
        Op::Layout(op) => layout::evaluate(op, context),
        Op::Indexing(op) => indexing::evaluate(op, context),
        Op::Interop(op) => interop::evaluate(op, context),
        Op::Linalg(op) => linalg::evaluate(op, context),
        Op::Reduction(op) => reduction::evaluate(op, context),
        Op::Random(op) => random::evaluate(op, context),
        Op::Control(op) => control::evaluate(op, context),
        Op::Collective(op) => collective::evaluate(op, context),
        Op::Check(op) => check::evaluate(op, context),
        Op::Sharding(op) => sharding::evaluate(op, context),
        Op::Function(FunctionOp::Call { callee }) => {
            let arguments = context.take_operands();
            context.process.call(*callee, arguments)
        }
        Op::Function(_) | Op::Unverified => Err(context.unsupported()),
    }
}
