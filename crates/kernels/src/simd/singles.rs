//! Vectors of `f64` from and to `f32`s in memory. The compiler would convert them one at a time.

use crate::math::Float;

/// Every method needs the instruction set of its type, and room for one `f32` for each lane.
pub(crate) trait Singles: Copy {
    unsafe fn load_singles(from: *const f32) -> Self;
    /// Any NaN becomes the canonical one.
    unsafe fn store_singles(self, to: *mut f32);
}

impl<const N: usize> Singles for [f64; N] {
    #[inline(always)]
    unsafe fn load_singles(from: *const f32) -> Self {
        // SAFETY: the caller vouches for N elements.
        unsafe { *from.cast::<[f32; N]>() }.map(f64::from)
    }

    #[inline(always)]
    unsafe fn store_singles(self, to: *mut f32) {
        // SAFETY: the caller vouches for N elements.
        unsafe { *to.cast() = self.map(f32::rounded) }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::Singles;
    use crate::simd::Vector;

    impl Singles for __m256d {
        #[inline(always)]
        unsafe fn load_singles(from: *const f32) -> Self {
            // SAFETY: passed on from the caller.
            unsafe { _mm256_cvtps_pd(_mm_loadu_ps(from)) }
        }

        #[inline(always)]
        unsafe fn store_singles(self, to: *mut f32) {
            // SAFETY: passed on from the caller.
            unsafe {
                let singles =
                    Vector::<f32>::canonical(_mm256_zextps128_ps256(_mm256_cvtpd_ps(self)));
                _mm_storeu_ps(to, _mm256_castps256_ps128(singles));
            }
        }
    }

    impl Singles for __m512d {
        #[inline(always)]
        unsafe fn load_singles(from: *const f32) -> Self {
            // SAFETY: passed on from the caller.
            unsafe { _mm512_cvtps_pd(_mm256_loadu_ps(from)) }
        }

        #[inline(always)]
        unsafe fn store_singles(self, to: *mut f32) {
            // SAFETY: passed on from the caller.
            unsafe { _mm256_storeu_ps(to, Vector::<f32>::canonical(_mm512_cvtpd_ps(self))) }
        }
    }
}
