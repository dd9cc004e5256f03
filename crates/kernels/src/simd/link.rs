//! The ops that a chain can hold.

use scalar::Scalar;

use super::Accumulator;
use crate::math::{Binary, Unary};

/// What the values of a chain are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lanes {
    F32,
    F64,
    /// Integers of 32 bits, with a sign or without.
    Words,
}

impl Lanes {
    pub fn of(scalar: Scalar) -> Option<Lanes> {
        match scalar {
            Scalar::F32 => Some(Lanes::F32),
            Scalar::F64 => Some(Lanes::F64),
            Scalar::I32 | Scalar::U32 => Some(Lanes::Words),
            _ => None,
        }
    }

    pub fn size(self) -> usize {
        if self == Lanes::F64 { 8 } else { 4 }
    }
}

/// What happens to the running value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// It becomes the value in the place.
    Load,
    /// It is copied to the place, which is not an operand's.
    Keep,
    /// It stays. The value in the place is a factor of the next link, which is `MultiplyAdd` or `AddProduct`.
    Factor,
    Add,
    Multiply,
    Subtract,
    SubtractFrom,
    Divide,
    DivideInto,
    Maximum,
    Minimum,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRightLogical,
    ShiftRightArithmetic,
    /// It is multiplied by the factor and the value in the place is added, with one rounding.
    MultiplyAdd,
    /// The factor times the value in the place is added to it, with one rounding.
    AddProduct,
    Square,
    Sqrt,
    /// This and the rest take `f32`, and overwrite the place, which is not an operand's.
    Tanh,
    Logistic,
    RoundToBf16,
    RoundToF16,
}

impl Link {
    pub fn of_binary(op: Binary, scalar: Scalar) -> Option<Link> {
        Some(match (op, Lanes::of(scalar)? == Lanes::Words) {
            (Binary::Add, _) => Link::Add,
            (Binary::Subtract, _) => Link::Subtract,
            (Binary::Multiply, _) => Link::Multiply,
            (Binary::Divide, false) => Link::Divide,
            (Binary::Maximum, false) => Link::Maximum,
            (Binary::Minimum, false) => Link::Minimum,
            (Binary::And, true) => Link::And,
            (Binary::Or, true) => Link::Or,
            (Binary::Xor, true) => Link::Xor,
            (Binary::ShiftLeft, true) => Link::ShiftLeft,
            (Binary::ShiftRightLogical, true) => Link::ShiftRightLogical,
            (Binary::ShiftRightArithmetic, true) => Link::ShiftRightArithmetic,
            _ => return None,
        })
    }

    /// `exp` has none: it is faster in a long loop of its own.
    pub fn of_unary(op: Unary, scalar: Scalar) -> Option<Link> {
        match (op, scalar) {
            (Unary::Square, Scalar::F32 | Scalar::F64) => Some(Link::Square),
            (Unary::Sqrt, Scalar::F32 | Scalar::F64) => Some(Link::Sqrt),
            (Unary::Tanh, Scalar::F32) => Some(Link::Tanh),
            (Unary::Logistic, Scalar::F32) => Some(Link::Logistic),
            _ => None,
        }
    }

    /// The link that rounds an `f32` to the nearest value of a narrower type.
    pub fn rounding_to(scalar: Scalar) -> Option<Link> {
        match scalar {
            Scalar::BF16 => Some(Link::RoundToBf16),
            Scalar::F16 => Some(Link::RoundToF16),
            _ => None,
        }
    }

    /// The link that gives the same result when the running value is the op's other operand.
    pub fn reversed(self) -> Option<Link> {
        Some(match self {
            Link::Subtract => Link::SubtractFrom,
            Link::SubtractFrom => Link::Subtract,
            Link::Divide => Link::DivideInto,
            Link::DivideInto => Link::Divide,
            Link::ShiftLeft | Link::ShiftRightLogical | Link::ShiftRightArithmetic => return None,
            other => other,
        })
    }
}

#[inline(always)]
pub(super) fn round_to_bf16(lanes: &mut [f32]) {
    for x in lanes {
        let bits = x.canonical().to_bits();
        *x = f32::from_bits(bits.wrapping_add(0x7FFF + (bits >> 16 & 1)) & 0xFFFF_0000);
    }
}

#[inline(always)]
pub(super) fn round_to_f16(lanes: &mut [f32]) {
    const fn power_of_two(exponent: i32) -> u32 {
        ((exponent + 127) as u32) << 23
    }
    for x in lanes {
        // The neighbours of this power of two are as far apart as those of `x` in `f16`.
        let scale =
            (x.to_bits() & f32::INFINITY.to_bits()).clamp(power_of_two(-14), power_of_two(16));
        let rounder = f32::from_bits(scale + (13 << 23));
        let size = x.abs() + rounder - rounder;
        *x = (if size > 65504.0 { f32::INFINITY } else { size }).copysign(*x);
    }
}
