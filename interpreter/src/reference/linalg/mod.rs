//! Products, convolutions, decompositions, Fourier transforms and batch normalization.

mod algorithm;
mod batch_norm;
mod convolution;
mod dot;
mod einsum;
mod fft;
mod ragged_dot;
mod scaled_dot;
mod steps;
mod summation;
mod triangular;

use dialect::ops::linalg::LinalgOp;
use scalar::Scalar;

pub(crate) use self::fft::fourier;
use super::elementwise::convert;
use super::quantized::in_floats;
use crate::runtime::context::OpContext;
use crate::runtime::value::one;
use crate::{Layout, Result, Tensor, Values};

pub(super) fn evaluate(op: &LinalgOp, context: &mut OpContext) -> Result<Values> {
    in_floats(context, |context| {
        let result = context.result(0)?;
        match op {
            LinalgOp::BatchNorm(op) => return batch_norm::evaluate(op, context),
            // The other sizes of an empty tensor may be far too large to loop over.
            _ if result.count() == 0 => Ok(Tensor::zeros(result.scalar, &result.shape)),
            LinalgOp::DotGeneral(op) => dot::evaluate(op, context, &result),
            LinalgOp::ScaledDot(op) => scaled_dot::evaluate(op, context, &result),
            LinalgOp::Einsum(op) => einsum::evaluate(op, context, &result),
            LinalgOp::RaggedDot(op) => ragged_dot::evaluate(op, context, &result),
            LinalgOp::Convolution(op) | LinalgOp::DynamicConv(op) => {
                convolution::evaluate(op, context, &result)
            }
            LinalgOp::Cholesky(_) | LinalgOp::TriangularSolve(_) => {
                triangular::evaluate(op, context, &result)
            }
            LinalgOp::Fft(op) => fft::evaluate(*op, context, &result),
        }
        .map(one)
    })
}

/// `tensor` in the type that an op computes in.
fn widened(context: &OpContext, tensor: &Tensor, scalar: Scalar) -> Result<Tensor> {
    if tensor.scalar() == scalar {
        return Ok(tensor.clone());
    }
    context.process.run.check_memory(Layout::new(scalar, tensor.shape())?.byte_count())?;
    Ok(convert(tensor, scalar))
}

/// `scalar` if its parts are `f32` or `f64`. A narrower type is computed in `f64`, so that it is rounded only once.
fn computed_in(scalar: Scalar) -> Scalar {
    match scalar.part() {
        Scalar::F32 | Scalar::F64 => scalar,
        _ if scalar.is_complex() => Scalar::C128,
        _ => Scalar::F64,
    }
}
