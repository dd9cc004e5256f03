//! SIMD kernels, and the scalar maths that both engines call.

pub mod budget;
pub mod columns;
pub mod copy;
pub mod elementwise;
pub mod fourier;
pub mod indexing;
pub mod math;
pub mod noise;
pub mod parallel;
pub mod product;
pub mod random;
pub mod reduce;
mod scratch;
pub mod simd;
pub mod sort;
mod storage;
#[cfg(test)]
mod testing;
pub mod tile;
pub mod view;
pub mod window;
