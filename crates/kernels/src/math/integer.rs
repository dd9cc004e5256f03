//! Integers of every width, and booleans as unsigned integers of one bit.

use super::{Binary, Comparison, Native, Unary, undefined};

macro_rules! integers {
    ($($type:ty: $signed:ty, $unsigned:ty, $wide:ty;)*) => {$(
        impl Native for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn unary(op: Unary, bits: u32, x: Self) -> Self {
                let unused = unused_bits(Self::BITS, bits);
                let own_bits = (x as $unsigned) << unused >> unused;
                let negative = Self::MIN != 0 && (x as $signed) < 0;
                let result = match op {
                    Unary::Abs => if negative { x.wrapping_neg() } else { x },
                    Unary::Negate => x.wrapping_neg(),
                    Unary::Sign => if negative { !0 } else { (x != 0).into() },
                    Unary::Square => x.wrapping_mul(x),
                    Unary::Not => !x,
                    Unary::Popcnt => own_bits.count_ones() as Self,
                    Unary::CountLeadingZeros => (own_bits.leading_zeros() - unused) as Self,
                    _ => undefined(op),
                };
                result << unused >> unused
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn binary(op: Binary, bits: u32, a: Self, b: Self) -> Self {
                let unused = unused_bits(Self::BITS, bits);
                let bits = Self::BITS - unused;
                // A negative amount counts as a huge one.
                let amount = (b as $unsigned).min(bits as $unsigned - 1);
                let shifts_all_out = b as $unsigned >= bits as $unsigned;
                let result = match op {
                    Binary::Maximum => return a.max(b),
                    Binary::Minimum => return a.min(b),
                    Binary::And => return a & b,
                    Binary::Or => return a | b,
                    Binary::Xor => return a ^ b,
                    Binary::Add => if bits == 1 { a | b } else { a.wrapping_add(b) },
                    Binary::Subtract => a.wrapping_sub(b),
                    Binary::Multiply => a.wrapping_mul(b),
                    Binary::Mulhi => ((<$wide>::from(a) * <$wide>::from(b)) >> bits) as Self,
                    Binary::Divide => if b == 0 { !0 } else { a.wrapping_div(b) },
                    Binary::Remainder => if b == 0 { a } else { a.wrapping_rem(b) },
                    Binary::Power => power(a.into(), b.into()) as Self,
                    Binary::ShiftLeft | Binary::ShiftRightLogical if shifts_all_out => 0,
                    Binary::ShiftLeft => a << amount,
                    Binary::ShiftRightLogical => ((a as $unsigned) << unused >> unused >> amount) as Self,
                    Binary::ShiftRightArithmetic => ((a as $signed) << unused >> unused >> amount) as Self,
                    _ => undefined(op),
                };
                result << unused >> unused
            }

            #[inline(always)]
            fn compare(comparison: Comparison, a: Self, b: Self) -> bool {
                comparison.direction.holds(a, b)
            }
        }
    )*};
}

integers! {
    i8: i8, u8, i16;
    i16: i16, u16, i32;
    i32: i32, u32, i64;
    i64: i64, u64, i128;
    u8: i8, u8, u16;
    u16: i16, u16, u32;
    u32: i32, u32, u64;
    u64: i64, u64, u128;
}

/// Only a byte ever stores a narrower integer, so for wider storage this is a constant.
#[inline(always)]
pub(crate) fn unused_bits(stored: u32, bits: u32) -> u32 {
    if stored == 8 { (8 - bits) % 8 } else { 0 }
}

/// The low 64 bits of the power, truncated towards zero when the exponent is negative.
fn power(base: i128, exponent: i128) -> u64 {
    if exponent < 0 && base.abs() != 1 {
        return 0;
    }
    let (mut result, mut square, mut rest) = (1_u64, base as u64, exponent.unsigned_abs());
    while rest != 0 {
        if rest % 2 == 1 {
            result = result.wrapping_mul(square);
        }
        square = square.wrapping_mul(square);
        rest /= 2;
    }
    result
}
