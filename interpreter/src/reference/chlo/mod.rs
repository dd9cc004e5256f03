//! The CHLO ops that are more than an elementwise op.

use dialect::ops::chlo::{Broadcast, ChloOp};

use super::layout::broadcast_in_dim;
use super::quantized::in_floats;
use super::{Step, elementwise};
use crate::runtime::value::one;
use crate::{Layout, Result, Tensor, Values};

pub(super) fn evaluate(op: &ChloOp, step: &mut Step) -> Result<Values> {
    match op {
        ChloOp::Broadcast(op) => in_floats(step, |step| broadcast(op, step)),
        ChloOp::ConstantLike(number) => {
            let Layout { scalar, shape } = step.result(0)?;
            Ok(one(Tensor::from_number(scalar, *number).splat(&shape)))
        }
    }
}

fn broadcast(op: &Broadcast, step: &mut Step) -> Result<Values> {
    let shape = step.result(0)?.shape;
    for (operand, dimensions) in step.operands.iter_mut().zip(&op.dimensions) {
        let stretched = Layout::new(operand.tensor().scalar(), &shape)?;
        step.process.run.check_memory(stretched.byte_count())?;
        *operand = broadcast_in_dim(operand.tensor(), dimensions, &shape).into();
    }
    elementwise::compute(&op.op, step).map(one)
}
