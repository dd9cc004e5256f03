//! Floats of 16 bits and fewer, given as codes: each op is computed in `f32` and rounded.

use scalar::FloatFormat;

use super::exact::two_sum;
use super::{Binary, Comparison, Native, Unary, codes};

/// The exact value of a code.
fn widen(format: FloatFormat, code: u64) -> f32 {
    format.decode(code) as f32
}

pub(super) fn unary(op: Unary, format: FloatFormat, x: u64) -> u64 {
    match op {
        Unary::Abs => codes::abs(format, x),
        Unary::Negate => codes::negate(format, x),
        Unary::Conj => x,
        _ => format.encode(Native::unary(op, 32, widen(format, x)).into()),
    }
}

pub(super) fn binary(op: Binary, format: FloatFormat, a: u64, b: u64) -> u64 {
    match op {
        Binary::NextAfter => codes::next_after(format, a, b),
        _ => format.encode(Native::binary(op, 32, widen(format, a), widen(format, b)).into()),
    }
}

pub(super) fn fma(format: FloatFormat, a: u64, b: u64, c: u64) -> u64 {
    format.encode(fma_to_odd(widen(format, a), widen(format, b), widen(format, c)).into())
}

/// `a * b + c`, cut to `f32` with the last bit set if anything was cut. Rounding that to a narrow float gives what
/// rounding the exact value would.
#[inline(always)]
pub(crate) fn fma_to_odd(a: f32, b: f32, c: f32) -> f32 {
    let (sum, lost) = two_sum(f64::from(a) * f64::from(b), c.into());
    let nearest = sum as f32;
    let rest = (sum - f64::from(nearest)) + lost;
    let is_beyond = rest.is_sign_negative() != nearest.is_sign_negative();
    let odd = nearest.to_bits().wrapping_sub(is_beyond.into()) | 1;
    if rest.abs() > 0.0 { f32::from_bits(odd) } else { nearest }
}

pub(super) fn compare(comparison: Comparison, format: FloatFormat, a: u64, b: u64) -> bool {
    if comparison.total_order {
        comparison.direction.holds(codes::total_order(format, a), codes::total_order(format, b))
    } else {
        comparison.direction.holds(format.decode(a), format.decode(b))
    }
}
