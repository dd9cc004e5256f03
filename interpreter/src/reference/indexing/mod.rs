//! Ops that read or write at positions which a tensor of indices gives.

mod gather;
mod locator;
mod scatter;

use dialect::ops::indexing::IndexingOp;

use super::Step;
use crate::runtime::value::one;
use crate::{Result, Values};

pub(super) fn evaluate(op: &IndexingOp, step: &mut Step) -> Result<Values> {
    match op {
        IndexingOp::Gather(op) => gather::gather(op, step).map(one),
        IndexingOp::Scatter(op) => scatter::scatter(op, step),
        IndexingOp::Deferred => Err(step.unsupported()),
    }
}
