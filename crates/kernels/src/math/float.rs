//! `f32` and `f64`.

use super::functions::Functions;
use super::{Binary, Comparison, Native, Unary, codes};

/// A float type, which may also be the parts of a complex type.
pub(crate) trait Float: Native + PartialOrd + Into<f64> {
    /// The nearest value; any NaN becomes the canonical one.
    fn rounded(value: f64) -> Self;

    /// The same value, or the canonical NaN for any NaN.
    fn canonical(self) -> Self;

    /// `a * b + c`, rounded once.
    fn fma(a: Self, b: Self, c: Self) -> Self;
}

macro_rules! floats {
    ($($type:ty: $signed:ty, $format:expr;)*) => {$(
        impl Float for $type {
            #[inline(always)]
            fn rounded(value: f64) -> Self {
                (value as Self).canonical()
            }

            #[inline(always)]
            fn canonical(self) -> Self {
                // The optimiser may take one NaN for another, but not one integer for another.
                Self::from_bits(if self.is_nan() { const { $format.nan_code() as _ } } else { self.to_bits() })
            }

            #[inline(always)]
            fn fma(a: Self, b: Self, c: Self) -> Self {
                a.mul_add(b, c).canonical()
            }
        }

        impl Native for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn unary(op: Unary, _: u32, x: Self) -> Self {
                let result = match op {
                    Unary::Abs => return x.abs(),
                    Unary::Negate => return -x,
                    Unary::Conj => return x,
                    Unary::Sign => if x.abs() > 0.0 { Self::copysign(1.0, x) } else { x },
                    Unary::Square => x * x,
                    Unary::Ceil => x.ceil(),
                    Unary::Floor => x.floor(),
                    Unary::RoundNearestAfz => x.round(),
                    Unary::RoundNearestEven => x.round_ties_even(),
                    // LLVM drops a test for NaN around the root of `x` itself, and x86 then gives a negative NaN.
                    Unary::Sqrt => if x < 0.0 { Self::NAN } else { x.abs().sqrt().copysign(x) },
                    _ => Self::function(op, x),
                };
                result.canonical()
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn binary(op: Binary, _: u32, a: Self, b: Self) -> Self {
                let result = match op {
                    Binary::Add => a + b,
                    Binary::Subtract => a - b,
                    Binary::Multiply => a * b,
                    Binary::Divide => a / b,
                    Binary::Maximum | Binary::Minimum if a.is_nan() | b.is_nan() => Self::NAN,
                    // Asking in both orders and merging the signs puts -0 below +0.
                    Binary::Maximum => {
                        let (first, second) = (if a > b { a } else { b }, if b > a { b } else { a });
                        Self::from_bits(first.to_bits() & second.to_bits())
                    }
                    Binary::Minimum => {
                        let (first, second) = (if a < b { a } else { b }, if b < a { b } else { a });
                        Self::from_bits(first.to_bits() | second.to_bits())
                    }
                    Binary::NextAfter => {
                        Self::from_bits(codes::next_after($format, a.to_bits().into(), b.to_bits().into()) as _)
                    }
                    _ => Self::function_of_two(op, a, b),
                };
                result.canonical()
            }

            #[inline(always)]
            fn compare(comparison: Comparison, a: Self, b: Self) -> bool {
                if comparison.total_order {
                    let key = |x: Self| codes::total_order($format, x.to_bits().into()) as $signed;
                    comparison.direction.holds(key(a), key(b))
                } else {
                    comparison.direction.holds(a, b)
                }
            }
        }
    )*};
}

floats! {
    f32: i32, codes::F32;
    f64: i64, codes::F64;
}
