//! Sums of products: `dot_general` and `convolution`.
//!
//! Each result is one chain of fused multiply-adds from +0, in the order of the contracting index, rounded once at
//! the end; only complex products are not fused. Vectors and threads only ever split the results, so the bits do not depend on either.
#![allow(unsafe_code)]

mod blocking;
mod convolution;
mod direct;
mod dot;
mod inner;
mod lookahead;
mod matrix;
mod multiply;
mod paired;
mod small;
mod streams;
#[cfg(test)]
mod tests;
mod tile;
mod zeros;

pub use convolution::{Convolution, Spatial};
pub use dot::Dot;
use paired::Halves;
use scalar::Scalar;

use crate::elementwise::{self, UnaryKernel};
use crate::parallel;
use crate::scratch::Scratch;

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
    /// `None` where an operand would first have to be rounded to an integer or a boolean.
    pub fn new(lhs: Scalar, rhs: Scalar, result: Scalar) -> Option<Self> {
        let is_wide = [lhs, rhs, result].iter().any(|scalar| scalar.part() == Scalar::F64);
        let is_whole = |scalar: Scalar| scalar.is_integer() || scalar.is_boolean();
        let accumulator = match result {
            _ if result.is_float() => [Scalar::F32, Scalar::F64][usize::from(is_wide)],
            _ if result.is_complex() => [Scalar::C64, Scalar::C128][usize::from(is_wide)],
            // A count of true terms is their *or*, and in floats it never wraps around to zero.
            Scalar::I1 if [lhs, rhs] == [result; 2] => Scalar::F32,
            _ if result.is_integer() && is_whole(lhs) && is_whole(rhs) => {
                [Scalar::U32, Scalar::U64][usize::from(result.bits() > 32)]
            }
            _ => return None,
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
    from: Scalar,
    to: Scalar,
    /// The bytes of a stored element.
    width: usize,
    /// `None` where the bits are the same.
    kernel: Option<UnaryKernel>,
}

impl Conversion {
    fn new(stored: Scalar, from: Scalar, to: Scalar) -> Option<Self> {
        let keeps_bits =
            from == to || from.is_integer() && to.is_integer() && from.bits() == to.bits();
        let kernel = if keeps_bits { None } else { Some(elementwise::convert(from, to)?) };
        Some(Self { from, to, width: stored.size(), kernel })
    }

    /// For elements that are stored as accumulators.
    fn none(scalar: Scalar) -> Self {
        Self { from: scalar, to: scalar, width: scalar.size(), kernel: None }
    }

    /// A converted copy of a dense tensor.
    fn copied(&self, elements: &[u8]) -> Scratch {
        let (count, [from, to]) =
            (elements.len() / self.from.size(), [self.from, self.to].map(Scalar::size));
        let mut copy = Scratch::new::<u8>(count * to);
        parallel::for_each_chunk(copy.get_mut(), 64 * to, count / 4, &|start, chunk| {
            self.run(&elements[start / to * from..][..chunk.len() / to * from], chunk);
        });
        copy
    }

    /// The same, or the tensor itself where the bits are the same.
    fn of_all(&self, elements: Scratch) -> Scratch {
        if self.kernel.is_some() { self.copied(elements.get()) } else { elements }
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
        with_accumulator!($types, $accumulator => $body; F32 f32, F64 f64, U32 u32, U64 u64,
            C64 num_complex::Complex<f32>, C128 num_complex::Complex<f64>)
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
    let (zero, mut stored) = ([0_u64; 2], [0_u64; 2]);
    let element = &mut bytemuck::bytes_of_mut(&mut stored)[..types.result.width];
    types.result.run(&bytemuck::bytes_of(&zero)[..types.accumulator.size()], element);
    result.chunks_exact_mut(element.len()).for_each(|place| place.copy_from_slice(element));
    run_epilogue(types.result.width, result, epilogue);
}

/// Runs an epilogue over a whole result, for paths that do not finish it block by block.
fn run_epilogue(width: usize, result: &mut [u8], epilogue: Option<Epilogue<'_>>) {
    if let Some(epilogue) = epilogue {
        let nanoseconds = result.len() / width / 2;
        parallel::for_each_chunk(result, 64 * width, nanoseconds, &|start, run| {
            epilogue(start / width, run)
        });
    }
}
