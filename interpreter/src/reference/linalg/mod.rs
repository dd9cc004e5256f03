//! Products, convolutions, decompositions, Fourier transforms and batch normalization.

mod algorithm;
mod batch_norm;
mod convolution;
mod dft;
mod dot;
mod einsum;
mod fft;
mod ragged_dot;
mod scaled_dot;
mod summation;
mod triangular;

use dialect::ops::Op;
use dialect::ops::linalg::LinalgOp;
use ir::{Shape, TensorType, Type};
use scalar::Scalar;

use super::Step;
use super::elementwise::convert;
use super::quantized::in_floats;
use crate::runtime::value::one;
use crate::{Layout, Result, Tensor, Values};

pub(super) fn evaluate(op: &LinalgOp, step: &mut Step) -> Result<Values> {
    in_floats(step, |step| {
        let result = step.result(0)?;
        match op {
            LinalgOp::BatchNorm(op) => return batch_norm::evaluate(op, step),
            // The other sizes of an empty tensor may be far too large to loop over.
            _ if result.count() == 0 => Ok(Tensor::zeros(result.scalar, &result.shape)),
            LinalgOp::DotGeneral(op) => dot::evaluate(op, step, &result),
            LinalgOp::ScaledDot(op) => scaled_dot::evaluate(op, step, &result),
            LinalgOp::Einsum(op) => einsum::evaluate(op, step, &result),
            LinalgOp::RaggedDot(op) => ragged_dot::evaluate(op, step, &result),
            LinalgOp::Convolution(op) | LinalgOp::DynamicConv(op) => {
                convolution::evaluate(op, step, &result)
            }
            LinalgOp::Cholesky(op) => triangular::cholesky(*op, step),
            LinalgOp::TriangularSolve(op) => triangular::solve(*op, step),
            LinalgOp::Fft(op) => fft::evaluate(*op, step, &result),
        }
        .map(one)
    })
}

impl Step<'_, '_> {
    /// The one result of another op that has no regions, from the engine in charge.
    fn compute(&mut self, op: &Op, operands: &[Tensor], result: &Layout) -> Result<Tensor> {
        self.process.run.check_memory(result.byte_count())?;
        let types: Vec<Type> = operands.iter().map(|operand| operand.ty().into()).collect();
        let result = Type::from(TensorType::new(Shape::of_sizes(&result.shape), result.scalar));
        let (operand_types, result_types) = (Vec::from_iter(&types), [&result]);
        let operands = operands.iter().cloned().map(Into::into).collect();
        let mut step = self.retyped(operands, &operand_types, &result_types);
        Ok(step.regions.evaluator()(op, &mut step)?.remove(0).into_tensor())
    }
}

/// `tensor` in the type that an op computes in.
fn widened(step: &Step, tensor: &Tensor, scalar: Scalar) -> Result<Tensor> {
    if tensor.scalar() == scalar {
        return Ok(tensor.clone());
    }
    step.process.run.check_memory(Layout::new(scalar, tensor.shape())?.byte_count())?;
    Ok(convert(tensor, scalar))
}
