//! Arithmetic on the vectors of 32-bit integers of each instruction set.

use crate::math::{Binary, Native};

/// Declares the trait, and gives each method's op and its intrinsics for AVX2 and AVX-512.
macro_rules! words {
    ($($name:ident: $op:ident $avx2:ident $avx512:ident;)*) => {
        /// A vector of integers, which wrap. Every method needs the instruction set of its type.
        pub(crate) trait Words: Copy {
            $(unsafe fn $name(self, other: Self) -> Self;)*
        }

        impl<const N: usize> Words for [u32; N] {
            $(#[inline(always)]
            unsafe fn $name(self, other: Self) -> Self {
                std::array::from_fn(|lane| u32::binary(Binary::$op, u32::BITS, self[lane], other[lane]))
            })*
        }

        words!(@x86 __m256i: $($name $avx2)*);
        words!(@x86 __m512i: $($name $avx512)*);
    };
    (@x86 $vector:ident: $($name:ident $intrinsic:ident)*) => {
        #[cfg(target_arch = "x86_64")]
        impl Words for std::arch::x86_64::$vector {
            $(#[inline(always)]
            unsafe fn $name(self, other: Self) -> Self {
                // SAFETY: the caller vouches for the instruction set.
                unsafe { std::arch::x86_64::$intrinsic(self, other) }
            })*
        }
    };
}

// x86 shifts everything out when the amount is too large, as we do.
words! {
    add: Add _mm256_add_epi32 _mm512_add_epi32;
    subtract: Subtract _mm256_sub_epi32 _mm512_sub_epi32;
    multiply: Multiply _mm256_mullo_epi32 _mm512_mullo_epi32;
    and: And _mm256_and_si256 _mm512_and_si512;
    or: Or _mm256_or_si256 _mm512_or_si512;
    xor: Xor _mm256_xor_si256 _mm512_xor_si512;
    shift_left: ShiftLeft _mm256_sllv_epi32 _mm512_sllv_epi32;
    shift_right_logical: ShiftRightLogical _mm256_srlv_epi32 _mm512_srlv_epi32;
    shift_right_arithmetic: ShiftRightArithmetic _mm256_srav_epi32 _mm512_srav_epi32;
}
