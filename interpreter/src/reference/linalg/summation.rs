//! Sums of products, in the one order and precision that all products and convolutions use.

use bytemuck::Pod;
use kernels::budget::spend;
use kernels::simd::Level;
use num_complex::Complex;
use scalar::Scalar;

use super::{allocate, widened};
use crate::reference::Step;
use crate::reference::elementwise::convert;
use crate::runtime::process::Process;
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

    pub(super) fn factor(self, step: &Step, operand: &Tensor) -> Result<Tensor> {
        match self.accumulator {
            Scalar::U64 => widened(step, &widened(step, operand, self.result)?, Scalar::U64),
            accumulator => widened(step, operand, accumulator),
        }
    }

    pub(super) fn round(self, sums: &Tensor) -> Tensor {
        convert(sums, self.result)
    }

    /// `products` of operands and a result in their own types.
    pub(super) fn rounded_products(
        self,
        step: &mut Step,
        lhs: &Tensor,
        rhs: &Tensor,
    ) -> Result<Tensor> {
        let (lhs, rhs) = (self.factor(step, lhs)?, self.factor(step, rhs)?);
        Ok(self.round(&products(step, &lhs, &rhs)?))
    }
}

/// `sums[b, m, n] = sum over k of lhs[b, m, k] * rhs[b, n, k]`, all in one accumulator type.
pub(super) fn products(step: &mut Step, lhs: &Tensor, rhs: &Tensor) -> Result<Tensor> {
    let mut sums = allocate(step, lhs.scalar(), &[lhs.shape()[0], lhs.shape()[1], rhs.shape()[1]])?;
    let multiply = match lhs.scalar() {
        Scalar::F32 => multiply::<f32>,
        Scalar::F64 => multiply::<f64>,
        Scalar::C64 => multiply::<Complex<f32>>,
        Scalar::C128 => multiply::<Complex<f64>>,
        _ => multiply::<u64>,
    };
    multiply(step.process, lhs, rhs, &mut sums).map(|()| sums)
}

fn multiply<T: Accumulator>(
    process: &mut Process,
    lhs: &Tensor,
    rhs: &Tensor,
    sums: &mut Tensor,
) -> Result<()> {
    let (rows, columns, terms) = (lhs.shape()[1], rhs.shape()[1], lhs.shape()[2]);
    let (lhs, rhs, sums) = (lhs.as_slice::<T>(), rhs.as_slice::<T>(), sums.as_slice_mut::<T>());
    // Only so that `mul_add` is an instruction where the processor has one.
    Level::best().vectorize(
        #[inline(always)]
        || {
            for (position, sum) in sums.iter_mut().enumerate() {
                process.poll()?;
                spend(terms);
                let row = position / columns;
                let column = row / rows * columns + position % columns;
                for (&a, &b) in
                    lhs[row * terms..][..terms].iter().zip(&rhs[column * terms..][..terms])
                {
                    *sum = sum.plus_product(a, b);
                }
            }
            Ok(())
        },
    )
}

trait Accumulator: Pod {
    fn plus_product(self, a: Self, b: Self) -> Self;
}

impl Accumulator for u64 {
    #[inline(always)]
    fn plus_product(self, a: u64, b: u64) -> u64 {
        self.wrapping_add(a.wrapping_mul(b))
    }
}

macro_rules! float_accumulators {
    ($($float:ty),*) => {$(
        impl Accumulator for $float {
            #[inline(always)]
            fn plus_product(self, a: Self, b: Self) -> Self {
                a.mul_add(b, self)
            }
        }

        impl Accumulator for Complex<$float> {
            #[inline(always)]
            fn plus_product(self, a: Self, b: Self) -> Self {
                // Not fused, which gives the bits of XLA.
                self + a * b
            }
        }
    )*};
}

float_accumulators!(f32, f64);
