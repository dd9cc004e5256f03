//! StableHLO's element types and their number formats.
//!
//! Elements are stored little-endian, one to a byte at least: `i1` as 0 or 1, narrow signed integers sign-extended,
//! narrow unsigned integers zero-extended, and narrow floats as their codes.

mod float;
mod function;
mod number;
mod scalar;
mod simd_mode;

pub use float::{FloatFormat, Specials};
pub use function::{Binary, Comparison, Direction, Predicate, Unary};
pub use number::Number;
pub use scalar::{Class, Scalar};
pub use simd_mode::{FloatMode, with_standard_mode};
