//! Sums of products, in the one order and precision that all products and convolutions use.

use bytemuck::Pod;
use num_complex::Complex;
use scalar::Scalar;

use super::widened;
use crate::reference::elementwise::convert;
use crate::runtime::context::OpContext;
use crate::{Result, Tensor};

#[derive(Clone, Copy)]
pub(super) struct Summation {
    pub(super) accumulator: Scalar,
    result: Scalar,
}

impl Summation {
    pub(super) fn new(factors: &[Scalar], result: Scalar) -> Summation {
        let is_wide = factors.iter().chain([&result]).any(|scalar| scalar.part() == Scalar::F64);
        let accumulator = match (result.is_float(), result.is_complex(), is_wide) {
            (true, _, false) => Scalar::F32,
            (true, _, true) => Scalar::F64,
            (_, true, false) => Scalar::C64,
            (_, true, true) => Scalar::C128,
            // The low bits of a sum depend only on the low bits of its factors; a count of true terms is their *or*.
            _ => Scalar::U64,
        };
        Summation { accumulator, result }
    }

    pub(super) fn factor(self, context: &OpContext, operand: &Tensor) -> Result<Tensor> {
        match self.accumulator {
            Scalar::U64 => widened(context, &widened(context, operand, self.result)?, Scalar::U64),
            accumulator => widened(context, operand, accumulator),
        }
    }

    pub(super) fn round(self, sums: &Tensor) -> Tensor {
        convert(sums, self.result)
    }
}

/// Evaluates `$body` with `$T` as the `Accumulator` of a summation.
macro_rules! by_accumulator {
    ($summation:expr, $T:ident => $body:expr) => {
        match $summation.accumulator {
            ::scalar::Scalar::F32 => {
                type $T = f32;
                $body
            }
            ::scalar::Scalar::F64 => {
                type $T = f64;
                $body
            }
            ::scalar::Scalar::C64 => {
                type $T = ::num_complex::Complex<f32>;
                $body
            }
            ::scalar::Scalar::C128 => {
                type $T = ::num_complex::Complex<f64>;
                $body
            }
            _ => {
                type $T = u64;
                $body
            }
        }
    };
}
pub(super) use by_accumulator;

pub(super) trait Accumulator: Pod {
    fn plus_product(self, a: Self, b: Self) -> Self;
}

impl Accumulator for u64 {
    fn plus_product(self, a: u64, b: u64) -> u64 {
        self.wrapping_add(a.wrapping_mul(b))
    }
}

macro_rules! float_accumulators {
    ($($float:ty),*) => {$(
        impl Accumulator for $float {
            fn plus_product(self, a: Self, b: Self) -> Self {
                a.mul_add(b, self)
            }
        }

        impl Accumulator for Complex<$float> {
            fn plus_product(self, a: Self, b: Self) -> Self {
                // Not fused, which gives the bits of XLA.
                self + a * b
            }
        }
    )*};
}

float_accumulators!(f32, f64);
