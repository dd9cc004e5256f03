//! Complex numbers. Each op is computed with `f64` parts, by formulas that keep each part accurate on its own.

mod arithmetic;
mod exponential;
mod inverse;

use num_complex::Complex;

use super::float::Float;
use super::{Binary, Comparison, Direction, Native, Unary, undefined};

type C = Complex<f64>;

impl<T: Float> Native for Complex<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unary(op: Unary, bits: u32, z: Self) -> Self {
        let negate = |part| T::unary(Unary::Negate, bits / 2, part);
        match op {
            Unary::Negate => Self::new(negate(z.re), negate(z.im)),
            Unary::Conj => Self::new(z.re, negate(z.im)),
            _ => round(unary(op, widen(z))),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn binary(op: Binary, bits: u32, a: Self, b: Self) -> Self {
        let is = |direction| Self::compare(Comparison { direction, total_order: false }, a, b);
        match op {
            Binary::Add | Binary::Subtract => {
                Self::new(T::binary(op, bits / 2, a.re, b.re), T::binary(op, bits / 2, a.im, b.im))
            }
            Binary::Maximum => {
                if is(Direction::Gt) {
                    a
                } else {
                    b
                }
            }
            Binary::Minimum => {
                if is(Direction::Lt) {
                    a
                } else {
                    b
                }
            }
            // Products of `f32`s are exact in `f64`.
            Binary::Multiply if size_of::<T>() == 4 => round(widen(a) * widen(b)),
            Binary::Multiply => round(arithmetic::multiply(widen(a), widen(b))),
            Binary::Divide => round(arithmetic::divide(widen(a), widen(b))),
            Binary::Power => round(exponential::pow(widen(a), widen(b))),
            Binary::Atan2 => round(inverse::atan2(widen(a), widen(b))),
            _ => undefined(op),
        }
    }

    fn compare(comparison: Comparison, a: Self, b: Self) -> bool {
        if T::compare(Comparison { direction: Direction::Eq, ..comparison }, a.re, b.re) {
            T::compare(comparison, a.im, b.im)
        } else {
            T::compare(comparison, a.re, b.re)
        }
    }
}

#[inline(always)]
fn widen<T: Float>(z: Complex<T>) -> C {
    C::new(z.re.into(), z.im.into())
}

#[inline(always)]
fn round<T: Float>(z: C) -> Complex<T> {
    Complex::new(T::rounded(z.re), T::rounded(z.im))
}

fn times_i(z: C) -> C {
    C::new(-z.im, z.re)
}

fn over_i(z: C) -> C {
    C::new(z.im, -z.re)
}

/// The magnitude of the larger part.
fn extent(z: C) -> f64 {
    z.re.abs().max(z.im.abs())
}

fn unary(op: Unary, z: C) -> C {
    match op {
        Unary::Abs => C::new(arithmetic::abs(z), 0.0),
        Unary::Sign => arithmetic::sign(z),
        Unary::Square => arithmetic::square(z),
        Unary::Sqrt => arithmetic::sqrt(z),
        Unary::Rsqrt => arithmetic::rsqrt(z),
        Unary::Cbrt => arithmetic::cbrt(z),
        Unary::Exponential => exponential::exp(z),
        Unary::Exp2 => exponential::exp2(z),
        Unary::ExponentialMinusOne => exponential::expm1(z),
        Unary::Logistic => exponential::logistic(z),
        Unary::Sinh => exponential::sinh(z),
        Unary::Cosh => exponential::cosh(z),
        Unary::Tanh => exponential::tanh(z),
        Unary::Sine => over_i(exponential::sinh(times_i(z))),
        Unary::Cosine => exponential::cosh(times_i(z)),
        Unary::Tan => over_i(exponential::tanh(times_i(z))),
        Unary::Log => inverse::log(z),
        Unary::Log2 => inverse::log2(z),
        Unary::LogPlusOne => inverse::log1p(z),
        Unary::AsinAcosKernel => inverse::asin_acos_kernel(z),
        Unary::Asin => inverse::asin(z),
        Unary::Acos => inverse::acos(z),
        Unary::Atan => inverse::atan(z),
        Unary::Asinh => over_i(inverse::asin(times_i(z))),
        Unary::Acosh => inverse::acosh(z),
        Unary::Atanh => inverse::atanh(z),
        _ => undefined(op),
    }
}
