//! Floats of 16 bits and fewer, given as codes: each op is computed in `f32` and rounded.

use scalar::FloatFormat;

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

pub(super) fn compare(comparison: Comparison, format: FloatFormat, a: u64, b: u64) -> bool {
    if comparison.total_order {
        comparison.direction.holds(codes::total_order(format, a), codes::total_order(format, b))
    } else {
        comparison.direction.holds(format.decode(a), format.decode(b))
    }
}
