//! Sums of products: `dot_general` and `convolution`.
//!
//! Each result is one chain of fused multiply-adds from +0, in the order of the contracting index, rounded once at
//! the end. Vectors and threads only ever split the results, so the bits do not depend on either.
#![allow(unsafe_code)]

mod blocking;
mod complex;
mod convolution;
mod direct;
mod dot;
mod inner;
mod matrix;
mod multiply;
mod paired;
mod small;
#[cfg(test)]
mod tests;
mod tile;

pub use convolution::{Convolution, Spatial};
pub use dot::Dot;
use paired::Halves;
use scalar::Scalar;

use crate::elementwise::{self, UnaryKernel};

/// Called on finished runs of the result while they are in the cache, with the index of the run's first element.
/// Each element is in exactly one run. Runs come in any order, from any thread.
pub type Epilogue<'a> = &'a (dyn Fn(usize, &mut [u8]) + Sync);

/// The element types of a product.
#[derive(Clone, Copy)]
pub struct Types {
    accumulator: Scalar,
    lhs: Conversion,
    rhs: Conversion,
    result: Conversion,
    halves: Option<Halves>,
}

impl Types {
    /// `None` unless the types are all integers or all real floats.
    pub fn new(lhs: Scalar, rhs: Scalar, result: Scalar) -> Option<Self> {
        let all = [lhs, rhs, result];
        let accumulator = if all.iter().all(|scalar| scalar.is_float()) {
            if all.contains(&Scalar::F64) { Scalar::F64 } else { Scalar::F32 }
        } else if all.iter().all(|scalar| scalar.is_integer()) {
            if result.bits() > 32 { Scalar::U64 } else { Scalar::U32 }
        } else {
            return None;
        };
        Some(Self {
            accumulator,
            lhs: Conversion::new(lhs, lhs, accumulator)?,
            rhs: Conversion::new(rhs, rhs, accumulator)?,
            result: Conversion::new(result, accumulator, result)?,
            halves: Halves::new(lhs, rhs, accumulator),
        })
    }

    fn converts(&self) -> bool {
        [&self.lhs, &self.rhs, &self.result].iter().any(|way| way.kernel.is_some())
    }
}

/// The way between a tensor's stored elements and accumulators.
#[derive(Clone, Copy)]
struct Conversion {
    /// The bytes of a stored element.
    width: usize,
    /// `None` where the bits are the same.
    kernel: Option<UnaryKernel>,
}

impl Conversion {
    fn new(stored: Scalar, from: Scalar, to: Scalar) -> Option<Self> {
        let keeps_bits = from == to || from.is_integer() && from.bits() == to.bits();
        let kernel = if keeps_bits { None } else { Some(elementwise::convert(from, to)?) };
        Some(Self { width: stored.size(), kernel })
    }

    #[inline]
    fn run(&self, from: &[u8], to: &mut [u8]) {
        match &self.kernel {
            Some(kernel) => kernel.run(from, to),
            None => to.copy_from_slice(from),
        }
    }
}

/// Evaluates `$body` with `$accumulator` as the type in which `$types` are summed.
macro_rules! with_accumulator {
    ($types:expr, $accumulator:ident => $body:expr) => {
        with_accumulator!($types, $accumulator => $body; F32 f32, F64 f64, U32 u32, U64 u64)
    };
    ($types:expr, $accumulator:ident => $body:expr; $($scalar:ident $type:ty),*) => {
        match $types.accumulator {
            $(scalar::Scalar::$scalar => {
                type $accumulator = $type;
                $body
            })*
            _ => unreachable!("`Types::new` picks no other accumulator"),
        }
    };
}
use with_accumulator;

/// The result of a product that has no terms.
fn write_empty_sums(types: &Types, result: &mut [u8], epilogue: Option<Epilogue<'_>>) {
    let (zero, mut stored) = (0_u64, 0_u64);
    let element = &mut bytemuck::bytes_of_mut(&mut stored)[..types.result.width];
    types.result.run(&bytemuck::bytes_of(&zero)[..types.accumulator.size()], element);
    result.chunks_exact_mut(element.len()).for_each(|place| place.copy_from_slice(element));
    run_epilogue(types.result.width, result, epilogue);
}

/// Runs an epilogue over a whole result, for paths that do not finish it block by block.
fn run_epilogue(width: usize, result: &mut [u8], epilogue: Option<Epilogue<'_>>) {
    if let Some(epilogue) = epilogue {
        let nanoseconds = result.len() / width / 2;
        crate::parallel::for_each_chunk(result, 64 * width, nanoseconds, &|start, run| {
            epilogue(start / width, run)
        });
    }
}
