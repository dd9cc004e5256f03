//! SIMD kernels, and the scalar maths that both engines call.
