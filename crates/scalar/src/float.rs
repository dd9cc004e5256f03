//! Binary float formats, and the one routine that rounds to them.

/// How a format spends the codes that IEEE 754 keeps for infinities, NaNs and negative zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Specials {
    Ieee,
    /// No infinity; all ones is NaN.
    NanOnly,
    /// No infinity; the code of negative zero is NaN.
    UnsignedZero,
    /// Neither infinity nor NaN.
    Finite,
    /// No sign or infinity; all ones is NaN.
    Unsigned,
    /// No sign, mantissa or zero; all ones is NaN.
    PowersOfTwo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatFormat {
    pub exponent_bits: u32,
    pub mantissa_bits: u32,
    pub bias: i32,
    pub specials: Specials,
}

const F64_MANTISSA_BITS: u32 = 52;

impl FloatFormat {
    #[inline]
    pub const fn is_signed(self) -> bool {
        !matches!(self.specials, Specials::Unsigned | Specials::PowersOfTwo)
    }

    /// The bit that holds the sign; for a format without one, a bit that no code has.
    #[inline]
    pub const fn sign_bit(self) -> u64 {
        1 << (self.exponent_bits + self.mantissa_bits)
    }

    #[inline]
    const fn top_exponent(self) -> u64 {
        ((1 << self.exponent_bits) - 1) << self.mantissa_bits
    }

    /// The code of the greatest finite value.
    #[inline]
    pub const fn max_code(self) -> u64 {
        match self.specials {
            Specials::Ieee => self.top_exponent() - 1,
            Specials::NanOnly | Specials::Unsigned | Specials::PowersOfTwo => self.sign_bit() - 2,
            Specials::UnsignedZero | Specials::Finite => self.sign_bit() - 1,
        }
    }

    /// The code of the canonical NaN. A format without NaN gives negative zero, as XLA does.
    #[inline]
    pub const fn nan_code(self) -> u64 {
        match self.specials {
            Specials::Ieee => self.top_exponent() | 1 << (self.mantissa_bits - 1),
            Specials::NanOnly | Specials::Unsigned | Specials::PowersOfTwo => self.sign_bit() - 1,
            Specials::UnsignedZero | Specials::Finite => self.sign_bit(),
        }
    }

    /// The exact value of a code. A NaN keeps its sign and loses its payload.
    #[inline(always)]
    pub const fn decode(self, code: u64) -> f64 {
        if self.mantissa_bits == F64_MANTISSA_BITS {
            return f64::from_bits(code);
        }
        let (negative, magnitude) = (code & self.sign_bit() != 0, code & (self.sign_bit() - 1));
        let exponent = (magnitude >> self.mantissa_bits) as i32;
        let mantissa = magnitude & ((1 << self.mantissa_bits) - 1);
        let value = match self.specials {
            Specials::UnsignedZero if negative && magnitude == 0 => return f64::NAN,
            Specials::Ieee if magnitude == self.top_exponent() => f64::INFINITY,
            _ if magnitude > self.max_code() => f64::NAN,
            Specials::PowersOfTwo => power_of_two(exponent - self.bias),
            _ if exponent == 0 => {
                mantissa as f64 * power_of_two(1 - self.bias - self.mantissa_bits as i32)
            }
            _ => {
                let significand = mantissa | 1 << self.mantissa_bits;
                significand as f64 * power_of_two(exponent - self.bias - self.mantissa_bits as i32)
            }
        };
        if negative { -value } else { value }
    }

    /// The code nearest to `value`, ties to even. Too large a value gives infinity, else NaN, else the greatest value.
    /// A format without a sign gives NaN for a value below zero, and one without a zero for zero too.
    #[inline(always)]
    pub const fn encode(self, value: f64) -> u64 {
        if value.is_nan() || (value < 0.0 && !self.is_signed()) {
            return self.nan_code();
        }
        if self.mantissa_bits == F64_MANTISSA_BITS {
            return value.to_bits();
        }
        if matches!(self.specials, Specials::PowersOfTwo) {
            return self.encode_power_of_two(value);
        }
        let sign = if value.is_sign_negative() { self.sign_bit() } else { 0 };
        let magnitude = self.round_magnitude(value.abs());
        match self.specials {
            Specials::UnsignedZero | Specials::Unsigned if magnitude == 0 => 0,
            _ if magnitude <= self.max_code() => sign | magnitude,
            Specials::Ieee => sign | self.top_exponent(),
            Specials::Finite => sign | self.max_code(),
            _ => self.nan_code(),
        }
    }

    /// The code nearest to an integer, rounded once even where `f64` cannot hold the integer.
    pub const fn encode_integer(self, value: i128) -> u64 {
        if self.mantissa_bits == F64_MANTISSA_BITS {
            return (value as f64).to_bits();
        }
        // Folding the lost bits into the last kept one (round to odd) makes the second rounding harmless.
        let magnitude = value.unsigned_abs();
        let lost = (u128::BITS - magnitude.leading_zeros()).saturating_sub(F64_MANTISSA_BITS + 1);
        let sticky = (magnitude & ((1 << lost) - 1) != 0) as u128;
        let odd = ((magnitude >> lost | sticky) << lost) as f64;
        self.encode(if value < 0 { -odd } else { odd })
    }

    /// The code's place among the format's values, so that neighbours differ by one and both zeros are 0.
    pub const fn ordinal(self, code: u64) -> i64 {
        let magnitude = (code & (self.sign_bit() - 1)) as i64;
        if code & self.sign_bit() == 0 { magnitude } else { -magnitude }
    }

    /// The code that `magnitude` would have if exponents had no upper end.
    #[inline]
    const fn round_magnitude(self, magnitude: f64) -> u64 {
        let bits = magnitude.to_bits();
        let exponent = (bits >> F64_MANTISSA_BITS) as i32 - 1023 + self.bias;
        let significand = bits & ((1 << F64_MANTISSA_BITS) - 1) | 1 << F64_MANTISSA_BITS;
        let below_normal = if exponent < 1 { (1 - exponent) as u32 } else { 0 };
        let shift = F64_MANTISSA_BITS - self.mantissa_bits + below_normal;
        if shift > F64_MANTISSA_BITS + 1 {
            return 0;
        }
        let rounded = (significand + (1 << (shift - 1)) - 1 + (significand >> shift & 1)) >> shift;
        // The leading one of `rounded` adds the last unit of the exponent, and a carry one more.
        let base = if exponent < 1 { 0 } else { (exponent as u64 - 1) << self.mantissa_bits };
        base + rounded
    }

    #[inline]
    const fn encode_power_of_two(self, value: f64) -> u64 {
        let rounded = (value.abs().to_bits() + (1 << (F64_MANTISSA_BITS - 1))) >> F64_MANTISSA_BITS;
        let code = rounded as i64 - 1023 + self.bias as i64;
        if value == 0.0 || code > self.max_code() as i64 {
            self.nan_code()
        } else if code < 0 {
            0
        } else {
            code as u64
        }
    }
}

#[inline]
const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << F64_MANTISSA_BITS)
}

#[cfg(test)]
mod tests {
    use crate::{FloatFormat, Scalar, Specials};

    fn narrow_formats() -> impl Iterator<Item = FloatFormat> {
        Scalar::ALL
            .iter()
            .filter(|scalar| scalar.bits() <= 16)
            .filter_map(|scalar| scalar.float_format())
    }

    #[test]
    fn every_finite_code_survives_a_round_trip() {
        for format in narrow_formats() {
            for code in 0..=format.max_code() {
                assert_eq!(format.encode(format.decode(code)), code, "{format:?}");
            }
        }
    }

    #[test]
    fn halfway_goes_to_the_even_code_and_nothing_else_does() {
        for format in narrow_formats().filter(|format| format.specials != Specials::PowersOfTwo) {
            for code in 0..format.max_code() {
                let halfway = (format.decode(code) + format.decode(code + 1)) / 2.0;
                assert_eq!(format.encode(halfway), code + code % 2);
                assert_eq!(format.encode(halfway.next_down()), code);
                assert_eq!(format.encode(halfway.next_up()), code + 1);
            }
        }
    }

    #[test]
    fn overflow_follows_the_format() {
        let rounded = |scalar: Scalar, value| {
            scalar.float_format().map(|f| f.decode(f.encode(value))).unwrap()
        };
        assert_eq!(rounded(Scalar::F16, 65520.0), f64::INFINITY);
        assert_eq!(rounded(Scalar::F8E4M3FN, 464.0), 448.0);
        assert!(rounded(Scalar::F8E4M3FN, 465.0).is_nan());
        assert!(rounded(Scalar::F8E5M2FNUZ, f64::NEG_INFINITY).is_nan());
        assert_eq!(rounded(Scalar::F4E2M1FN, -100.0), -6.0);
    }

    #[test]
    fn a_format_without_a_sign_or_a_zero_gives_nan_for_them() {
        let codes = |scalar: Scalar| {
            [0.0, -0.0, -1e-30, 1e-60, 1.0].map(|x| scalar.float_format().unwrap().encode(x))
        };
        assert_eq!(codes(Scalar::F8E5M3FNU), [0, 0, 0xFF, 0, 0x78]);
        assert_eq!(codes(Scalar::F8E8M0FNU), [0xFF, 0xFF, 0xFF, 0, 0x7F]);
    }

    #[test]
    fn a_wide_integer_rounds_once() {
        let format = Scalar::F32.float_format().unwrap();
        let just_past_halfway = (1_i64 << 62) + (1 << 38) + 1;
        assert_eq!(
            format.encode_integer(just_past_halfway.into()),
            u64::from((just_past_halfway as f32).to_bits())
        );
    }
}
