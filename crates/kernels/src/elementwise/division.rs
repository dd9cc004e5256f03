//! Division of 32-bit integers, which no processor does on vectors.

use scalar::Scalar;

use super::loops::{map, zip};
use super::{Function, Loop, Setting};
use crate::math::{Binary, Native, single};
use crate::simd::{Level, multiversion};

/// The loop for `divide` or `remainder`.
pub(super) fn select(level: Level, op: Binary, scalar: Scalar) -> Option<Loop<2>> {
    debug_assert!(matches!(op, Binary::Divide | Binary::Remainder));
    match scalar {
        Scalar::I32 => Some(division::<i32>(level)),
        Scalar::U32 => Some(division::<u32>(level)),
        _ => None,
    }
}

/// An integer type so short that the quotient of two in `f64` never rounds up to the next integer.
trait Short: Native + Into<f64> {
    /// All ones if it is negative, else zero.
    fn sign(self) -> u32;

    #[inline(always)]
    fn word(self) -> u32 {
        bytemuck::cast(self)
    }

    #[inline(always)]
    fn magnitude(self) -> u32 {
        with_sign(self.word(), self.sign())
    }
}

impl Short for i32 {
    #[inline(always)]
    fn sign(self) -> u32 {
        (self >> 31) as u32
    }
}

impl Short for u32 {
    #[inline(always)]
    fn sign(self) -> u32 {
        0
    }
}

#[inline(always)]
fn with_sign(word: u32, sign: u32) -> u32 {
    (word ^ sign).wrapping_sub(sign)
}

/// Divides by a multiplication and two shifts, after Granlund and Montgomery.
struct Reciprocal {
    factor: u32,
    shifts: [u32; 2],
}

impl Reciprocal {
    #[inline(always)]
    fn of(divisor: u32) -> Reciprocal {
        let (bits, wide) = (u32::BITS - (divisor - 1).leading_zeros(), u64::from(divisor));
        let factor = ((((1 << bits) - wide) << u32::BITS) / wide + 1) as u32;
        Reciprocal { factor, shifts: [bits.min(1), bits.saturating_sub(1)] }
    }

    #[inline(always)]
    fn divide(&self, word: u32) -> u32 {
        let high = ((u64::from(word) * u64::from(self.factor)) >> u32::BITS) as u32;
        (high + ((word - high) >> self.shifts[0])) >> self.shifts[1]
    }
}

multiversion! {
    fn division<T: Short>(setting: &Setting, operands: [&[u8]; 2], out: &mut [u8]) {
        let is_quotient = matches!(setting.function, Function::Binary(Binary::Divide));
        match bytemuck::cast_slice::<u8, T>(operands[1]) {
            &[b] if b.word() != 0 && operands[0].len() > size_of::<T>() => {
                let reciprocal = Reciprocal::of(b.magnitude());
                map!(operands, out, |a: T| -> u32 {
                    let quotient = with_sign(reciprocal.divide(a.magnitude()), a.sign() ^ b.sign());
                    if is_quotient { quotient } else { a.word().wrapping_sub(quotient.wrapping_mul(b.word())) }
                })
            }
            _ => zip!(operands, out, |a: T, b: T| -> u32 {
                let quotient = ((a.into() / b.into()).trunc() + single::WIDE_ROUNDER).to_bits() as u32;
                let quotient = if b.word() == 0 { u32::MAX } else { quotient };
                if is_quotient { quotient } else { a.word().wrapping_sub(quotient.wrapping_mul(b.word())) }
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reciprocal_divides_exactly() {
        let near_powers = (0..32).flat_map(|bit| [(1 << bit) - 1, 1 << bit, (1 << bit) + 1]);
        let edges = Vec::from_iter(near_powers.chain([7, 641, 1009, u32::MAX - 1, u32::MAX]));
        for &divisor in edges.iter().filter(|&&divisor| divisor != 0) {
            let last_multiple = u32::MAX / divisor * divisor;
            for &word in edges.iter().chain(&[last_multiple - 1, last_multiple]) {
                assert_eq!(
                    Reciprocal::of(divisor).divide(word),
                    word / divisor,
                    "{word} / {divisor}"
                );
            }
        }
    }
}
