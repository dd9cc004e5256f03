//! Ops that read or write at positions which a tensor of indices gives.

mod gather;
mod scatter;
mod starts;

use dialect::ops::indexing::IndexingOp;

use crate::runtime::context::OpContext;
use crate::runtime::value::one;
use crate::{Result, Values};

pub(super) fn evaluate(op: &IndexingOp, context: &mut OpContext) -> Result<Values> {
    match op {
        IndexingOp::Gather(op) => gather::evaluate(op, context).map(one),
        IndexingOp::Scatter(op) => scatter::evaluate(op, context),
        IndexingOp::Deferred => Err(context.unsupported()),
    }
}
