//! Matrix decompositions and the Fourier transform, on plain `f64` and complex numbers. Ops and custom calls share them.
//!
//! The decompositions keep LAPACK's conventions and take its steps for small matrices, so that pivots, the order of
//! eigenvalues and the signs of vectors usually agree too.

mod bidiagonal;
pub(crate) mod dft;
pub(crate) mod eigen;
pub(crate) mod field;
pub(crate) mod hermitian;
pub(crate) mod hessenberg;
pub(crate) mod jacobi;
pub(crate) mod matrix;
pub(crate) mod qr;
pub(crate) mod reflector;
mod rotation;
pub(crate) mod schur;
pub(crate) mod solve;
pub(crate) mod svd;
#[cfg(test)]
mod tests;
