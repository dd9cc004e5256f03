//! Products, convolutions, decompositions, Fourier transforms and batch normalization.

mod algorithm;
mod batch_norm;
mod convolution;
mod convolution_rules;
mod dot;
mod einsum;
mod fft;
mod precision;
mod quantization;
mod ragged_dot;
mod scaled_dot;
mod triangular;

pub use algorithm::{DotAlgorithm, PrecisionType};
pub use batch_norm::{BatchNorm, BatchNormKind};
pub use convolution::{Convolution, Layout};
pub use dot::{DotAxes, DotGeneral};
pub use einsum::Einsum;
pub use fft::{Fft, FftType};
pub use ragged_dot::{Ragged, RaggedDot};
pub use scaled_dot::{BlockScaling, Blocks, ScaledDot, Sparsity};
pub use triangular::{Cholesky, Transposition, TriangularSolve};

use crate::definition::Definition;

#[derive(Clone, Debug)]
pub enum LinalgOp {
    /// Also `dot`.
    DotGeneral(Box<DotGeneral>),
    /// A `dot_general` with block scaling or structured sparsity.
    ScaledDot(Box<ScaledDot>),
    /// Also `unary_einsum`.
    Einsum(Box<Einsum>),
    RaggedDot(Box<RaggedDot>),
    Convolution(Box<Convolution>),
    /// Its padding is right only once the op has been refined by a run.
    DynamicConv(Box<Convolution>),
    Cholesky(Cholesky),
    TriangularSolve(TriangularSolve),
    Fft(Fft),
    BatchNorm(BatchNorm),
}

pub(crate) static DEFINITIONS: &[Definition] = &[
    dot::DOT,
    dot::DOT_GENERAL,
    einsum::EINSUM,
    einsum::UNARY_EINSUM,
    ragged_dot::DEFINITION,
    convolution::CONVOLUTION,
    convolution::DYNAMIC_CONV,
    triangular::CHOLESKY,
    triangular::TRIANGULAR_SOLVE,
    fft::DEFINITION,
    batch_norm::INFERENCE,
    batch_norm::TRAINING,
    batch_norm::GRAD,
];
