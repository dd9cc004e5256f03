//! SIMD kernels, and the scalar maths that both engines call.

pub mod parallel;
pub mod simd;
