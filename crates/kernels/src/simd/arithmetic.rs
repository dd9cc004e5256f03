//! Float arithmetic on the vectors of each instruction set.

use crate::math::{Binary, Native};

/// A vector of floats. Every method needs the instruction set of its type, and may give any NaN in place of another.
pub(crate) trait Arithmetic: Copy {
    unsafe fn add(self, other: Self) -> Self;
    unsafe fn subtract(self, other: Self) -> Self;
    unsafe fn multiply(self, other: Self) -> Self;
    unsafe fn divide(self, other: Self) -> Self;
    unsafe fn maximum(self, other: Self) -> Self;
    unsafe fn minimum(self, other: Self) -> Self;
    unsafe fn sqrt(self) -> Self;
}

macro_rules! arithmetic {
    (
        [$($generics:tt)*] $vector:ty,
        $add:expr, $subtract:expr, $multiply:expr, $divide:expr, $maximum:expr, $minimum:expr, $sqrt:expr
    ) => {
        impl<$($generics)*> Arithmetic for $vector {
            arithmetic!(@method add(self, other) $add);
            arithmetic!(@method subtract(self, other) $subtract);
            arithmetic!(@method multiply(self, other) $multiply);
            arithmetic!(@method divide(self, other) $divide);
            arithmetic!(@method maximum(self, other) $maximum);
            arithmetic!(@method minimum(self, other) $minimum);
            arithmetic!(@method sqrt(self) $sqrt);
        }
    };
    (@method $name:ident($own:ident $(, $other:ident)?) $function:expr) => {
        #[inline(always)]
        #[allow(unused_unsafe)]
        unsafe fn $name($own $(, $other: Self)?) -> Self {
            // SAFETY: the caller vouches for the instruction set.
            unsafe { $function($own $(, $other)?) }
        }
    };
}

macro_rules! portable {
    ($($float:ty),*) => {$(
        arithmetic!(
            [const N: usize] [$float; N],
            by_lane(|a, b| a + b), by_lane(|a, b| a - b), by_lane(|a, b| a * b), by_lane(|a, b| a / b),
            by_lane(|a, b| Native::binary(Binary::Maximum, 0, a, b)),
            by_lane(|a, b| Native::binary(Binary::Minimum, 0, a, b)),
            |lanes: Self| lanes.map(<$float>::sqrt)
        );
    )*};
}

#[inline(always)]
fn by_lane<T: Copy, const N: usize>(op: impl Fn(T, T) -> T) -> impl Fn([T; N], [T; N]) -> [T; N] {
    move |a, b| std::array::from_fn(|lane| op(a[lane], b[lane]))
}

portable!(f32, f64);

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::Arithmetic;

    /// x86's `min` gives its second operand for a NaN or two zeros. Asked in both orders and merged by *or*, a NaN
    /// stays one and -0 wins. The maximum is that of the negated operands, negated.
    macro_rules! x86 {
        ($vector:ty: $add:ident $sub:ident $mul:ident $div:ident $sqrt:ident $min:ident $or:ident $xor:ident $splat:ident) => {
            const _: () = {
                #[inline(always)]
                unsafe fn least(a: $vector, b: $vector) -> $vector {
                    // SAFETY: the caller vouches for the instruction set.
                    unsafe { $or($min(a, b), $min(b, a)) }
                }

                #[inline(always)]
                unsafe fn greatest(a: $vector, b: $vector) -> $vector {
                    // SAFETY: as above.
                    unsafe {
                        $xor(least($xor(a, $splat(-0.0)), $xor(b, $splat(-0.0))), $splat(-0.0))
                    }
                }

    arithmetic!([] $vector, $add, $sub, $mul, $div, greatest, least, $sqrt);
            };
        };
    }

    x86!(__m256: _mm256_add_ps _mm256_sub_ps _mm256_mul_ps _mm256_div_ps _mm256_sqrt_ps
        _mm256_min_ps _mm256_or_ps _mm256_xor_ps _mm256_set1_ps);
    x86!(__m256d: _mm256_add_pd _mm256_sub_pd _mm256_mul_pd _mm256_div_pd _mm256_sqrt_pd
        _mm256_min_pd _mm256_or_pd _mm256_xor_pd _mm256_set1_pd);
    x86!(__m512: _mm512_add_ps _mm512_sub_ps _mm512_mul_ps _mm512_div_ps _mm512_sqrt_ps
        _mm512_min_ps _mm512_or_ps _mm512_xor_ps _mm512_set1_ps);
    x86!(__m512d: _mm512_add_pd _mm512_sub_pd _mm512_mul_pd _mm512_div_pd _mm512_sqrt_pd
        _mm512_min_pd _mm512_or_pd _mm512_xor_pd _mm512_set1_pd);
}
