//! `f32` and `f64`.

use super::{Binary, Comparison, Native, Unary, codes, double, single, special, undefined};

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
    ($($type:ty: $signed:ty, $format:expr, $unary:ident, $binary:ident;)*) => {$(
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
                    _ => $unary(op, x),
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
                    _ => $binary(op, a, b),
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
    f32: i32, codes::F32, single_unary, single_binary;
    f64: i64, codes::F64, double_unary, double_binary;
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn single_unary(op: Unary, x: f32) -> f32 {
    match op {
        Unary::Rsqrt => single::rsqrt(x),
        Unary::Cbrt => single::cbrt(x),
        Unary::Exponential => single::exp(x),
        Unary::ExponentialMinusOne => single::expm1(x),
        Unary::Exp2 => single::exp2(x),
        Unary::Log => single::log(x),
        Unary::Log2 => single::log2(x),
        Unary::LogPlusOne => single::log1p(x),
        Unary::Logistic => single::logistic(x),
        Unary::Tanh => single::tanh(x),
        Unary::Erf => single::erf(x),
        Unary::ErfInv => single::erf_inv(x),
        Unary::Erfc => single::erfc(x),
        Unary::Sine | Unary::Cosine | Unary::Tan if single::is_moderate(x) => {
            single::circular(op, x)
        }
        _ => rare_unary(op, x.into()) as f32,
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn single_binary(op: Binary, a: f32, b: f32) -> f32 {
    match op {
        Binary::Power => single::pow(a, b),
        Binary::Atan2 => single::atan2(a, b),
        _ => double_binary(op, a.into(), b.into()) as f32,
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn double_unary(op: Unary, x: f64) -> f64 {
    match op {
        Unary::Exponential => double::exp(x),
        Unary::Exp2 => double::exp2(x),
        Unary::Log => double::log(x),
        Unary::Log2 => double::log2(x),
        Unary::Tanh => double::tanh(x),
        _ => rare_unary(op, x),
    }
}

fn rare_unary(op: Unary, x: f64) -> f64 {
    match op {
        Unary::Rsqrt => pxfm::f_rsqrt(x),
        Unary::Cbrt => pxfm::f_cbrt(x),
        Unary::ExponentialMinusOne => pxfm::f_expm1(x),
        Unary::LogPlusOne => pxfm::f_log1p(x),
        Unary::Logistic => special::logistic(x),
        Unary::Sine => pxfm::f_sin(x),
        Unary::Cosine => pxfm::f_cos(x),
        Unary::Tan => pxfm::f_tan(x),
        Unary::Acos => pxfm::f_acos(x),
        Unary::Acosh => pxfm::f_acosh(x),
        Unary::Asin => pxfm::f_asin(x),
        Unary::Asinh => pxfm::f_asinh(x),
        Unary::Atan => pxfm::f_atan(x),
        Unary::Atanh => pxfm::f_atanh(x),
        Unary::Sinh => special::sinh(x),
        Unary::Cosh => pxfm::f_cosh(x),
        Unary::Erf => pxfm::f_erf(x),
        Unary::Erfc => pxfm::f_erfc(x),
        Unary::ErfInv => pxfm::f_erfinv(x).copysign(x),
        Unary::Lgamma => special::lgamma(x),
        Unary::Digamma => special::digamma(x),
        Unary::BesselI1e => special::bessel_i1e(x),
        _ => undefined(op),
    }
}

fn double_binary(op: Binary, a: f64, b: f64) -> f64 {
    match op {
        Binary::Remainder => libm::fmod(a, b),
        // `pxfm`'s is slow, and gives NaN for some huge bases.
        Binary::Power => libm::pow(a, b),
        Binary::Atan2 => pxfm::f_atan2(a, b),
        Binary::Polygamma => special::polygamma(a, b),
        Binary::Zeta => special::zeta(a, b),
        _ => undefined(op),
    }
}
