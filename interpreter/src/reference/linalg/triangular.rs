//! `cholesky` and `triangular_solve`, by the routines that also serve LAPACK's custom calls.

use dialect::ops::linalg::LinalgOp;

use super::{computed_in, widened};
use crate::linalg::{Batch, Routine};
use crate::reference::elementwise::convert;
use crate::runtime::context::OpContext;
use crate::{Layout, Result, Tensor};

pub(super) fn evaluate(op: &LinalgOp, context: &mut OpContext, result: &Layout) -> Result<Tensor> {
    let (routine, scalar) =
        (Routine::of_op(op).expect("the op has a routine"), computed_in(result.scalar));
    let operands = context
        .tensors()
        .iter()
        .map(|operand| widened(context, operand, scalar))
        .collect::<Result<Vec<_>>>()?;
    let layouts = operands
        .iter()
        .map(|operand| Layout::new(scalar, operand.shape()))
        .collect::<Result<Vec<_>>>()?;
    let batch = Batch::new(
        routine,
        result.shape.len() - 2,
        &layouts,
        &[Layout::new(scalar, &result.shape)?],
    );
    let solution = batch.on_tensors(&operands).swap_remove(0);
    Ok(if scalar == result.scalar { solution } else { convert(&solution, result.scalar) })
}
