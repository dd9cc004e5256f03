//! Ops that read or write at positions which a tensor of indices gives.

mod gather;
mod scatter;
mod starts;

use dialect::ops::indexing::IndexingOp;

use super::Step;
use crate::runtime::value::one;
use crate::{Result, Values};

pub(super) fn evaluate(op: &IndexingOp, step: &mut Step) -> Result<Values> {
    match op {
        IndexingOp::Gather(op) => gather::evaluate(op, step).map(one),
        IndexingOp::Scatter(op) => scatter::evaluate(op, step),
        IndexingOp::Deferred => Err(step.unsupported()),
    }
}
