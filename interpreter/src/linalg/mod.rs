//! Matrix decompositions, on plain `f64` and complex numbers. Ops and custom calls share them, and so do the engines.
//!
//! The decompositions keep LAPACK's conventions and take its steps for small matrices, so that pivots, the order of
//! eigenvalues and the signs of vectors usually agree too. Their inner loops are those of `kernels::columns`.

mod batch;
mod bidiagonal;
mod eigen;
mod elimination;
mod field;
mod hermitian;
mod hessenberg;
mod jacobi;
mod matrix;
mod orthogonal;
mod problem;
mod qr;
mod reflector;
mod rotation;
mod routine;
mod schur;
mod small;
mod solve;
mod svd;
#[cfg(test)]
mod tests;
mod tridiagonal;

pub(crate) use batch::Batch;
pub(crate) use routine::Routine;
pub(crate) use solve::{Side, Transposition, Triangle, TriangularSystem};
pub(crate) use svd::{Driver, Vectors};
