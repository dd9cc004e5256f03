//! The CHLO ops that are more than an elementwise op.

use dialect::ops::chlo::{Broadcast, ChloOp};

use super::elementwise;
use super::layout::broadcast_in_dim;
use super::quantized::in_floats;
use crate::runtime::context::OpContext;
use crate::runtime::value::one;
use crate::{Layout, Result, Tensor, Values};

pub(super) fn evaluate(op: &ChloOp, context: &mut OpContext) -> Result<Values> {
    match op {
        ChloOp::Broadcast(op) => in_floats(context, |context| broadcast(op, context)),
        ChloOp::ConstantLike(number) => {
            let Layout { scalar, shape } = context.result(0)?;
            Ok(one(Tensor::from_number(scalar, *number).splat(&shape)))
        }
    }
}

fn broadcast(op: &Broadcast, context: &mut OpContext) -> Result<Values> {
    let shape = context.result(0)?.shape;
    for (operand, dimensions) in context.operands.iter_mut().zip(&op.dimensions) {
        let stretched = Layout::new(operand.tensor().scalar(), &shape)?;
        context.process.run.check_memory(stretched.byte_count())?;
        *operand = broadcast_in_dim(operand.tensor(), dimensions, &shape).into();
    }
    elementwise::compute(&op.op, context).map(one)
}
