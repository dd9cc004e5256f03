//! SIMD kernels, and the scalar maths that both engines call.

pub mod copy;
pub mod elementwise;
pub mod math;
pub mod parallel;
mod scratch;
pub mod simd;
#[cfg(test)]
mod testing;
pub mod view;
