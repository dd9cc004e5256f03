//! What each elementwise op means for one element. Both engines call this code, so they give the same bits.
//!
//! Nothing here traps, and nothing takes an inexact function from the platform's maths library.

pub(crate) mod codes;
mod complex;
mod double;
mod element;
pub(crate) mod encoding;
mod exact;
mod float;
mod functions;
mod integer;
mod narrow;
pub(crate) mod single;
mod special;
#[cfg(test)]
mod tests;

pub use element::Element;
pub(crate) use float::Float;
pub(crate) use functions::Functions;
pub(crate) use integer::unused_bits;
pub(crate) use narrow::fma_to_odd;
pub use scalar::{Binary, Comparison, Direction, Number, Predicate, Unary};

/// Arithmetic on a Rust number type. With a constant `op`, each method folds down to that op alone.
///
/// `bits` is the width of the element type; an integer type may be narrower than its storage.
pub(crate) trait Native: bytemuck::Pod {
    fn unary(op: Unary, bits: u32, x: Self) -> Self;
    fn binary(op: Binary, bits: u32, a: Self, b: Self) -> Self;
    fn compare(comparison: Comparison, a: Self, b: Self) -> bool;

    #[inline(always)]
    fn clamp_between(bits: u32, min: Self, x: Self, max: Self) -> Self {
        Self::binary(Binary::Minimum, bits, Self::binary(Binary::Maximum, bits, x, min), max)
    }
}

/// Callers ask `accepts` first, so only an op whose formula has been forgotten gets here.
#[cold]
#[track_caller]
fn undefined(op: impl std::fmt::Debug) -> ! {
    unreachable!("{op:?} has no formula here, though it accepts the type")
}
