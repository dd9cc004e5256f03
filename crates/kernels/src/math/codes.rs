//! The float ops that work on a value's code, in any format.

use scalar::{FloatFormat, Scalar, Specials};

pub(crate) const BF16: FloatFormat = Scalar::BF16.float_format().unwrap();
pub(crate) const F16: FloatFormat = Scalar::F16.float_format().unwrap();
pub(crate) const F32: FloatFormat = Scalar::F32.float_format().unwrap();
pub(crate) const F64: FloatFormat = Scalar::F64.float_format().unwrap();

#[inline(always)]
pub(crate) fn negate(format: FloatFormat, code: u64) -> u64 {
    match format.specials {
        Specials::Unsigned if code == 0 => 0,
        Specials::Unsigned | Specials::PowersOfTwo => format.nan_code(),
        _ if is_signless(format, code) => code,
        _ => code ^ format.sign_bit(),
    }
}

#[inline(always)]
pub(crate) fn abs(format: FloatFormat, code: u64) -> u64 {
    if is_signless(format, code) { code } else { code & !format.sign_bit() }
}

/// Whether the code is the zero or the NaN of a format that tells them apart by the sign bit.
#[inline(always)]
fn is_signless(format: FloatFormat, code: u64) -> bool {
    format.specials == Specials::UnsignedZero && code & !format.sign_bit() == 0
}

/// A key that sorts codes by IEEE 754's `totalOrder`.
#[inline(always)]
pub(crate) fn total_order(format: FloatFormat, code: u64) -> i64 {
    let magnitude = (code & !format.sign_bit()) as i64;
    match code & format.sign_bit() {
        0 => magnitude,
        _ if is_signless(format, code) => i64::MIN,
        _ => !magnitude,
    }
}

/// The neighbour of `from` in the direction of `to`.
pub(crate) fn next_after(format: FloatFormat, from: u64, to: u64) -> u64 {
    let (start, goal) = (format.decode(from), format.decode(to));
    if start.is_nan() || goal.is_nan() {
        format.nan_code()
    } else if start == goal {
        to
    } else if start == 0.0 {
        to & format.sign_bit() | 1
    } else if (start < goal) == (start > 0.0) {
        from + 1
    } else if is_signless(format, from - 1) {
        0
    } else {
        from - 1
    }
}

/// Rounds to `mantissa_bits`, then sends what `exponent_bits` cannot hold as a normal number to infinity or zero.
#[inline(always)]
pub(crate) fn reduce_precision(
    format: FloatFormat,
    code: u64,
    exponent_bits: u32,
    mantissa_bits: u32,
) -> u64 {
    if format.specials == Specials::Ieee {
        return reduce_ieee(format, code, exponent_bits, mantissa_bits);
    }
    format.encode(F32.decode(reduce_ieee(
        F32,
        F32.encode(format.decode(code)),
        exponent_bits,
        mantissa_bits,
    )))
}

#[inline(always)]
fn reduce_ieee(format: FloatFormat, code: u64, exponent_bits: u32, mantissa_bits: u32) -> u64 {
    let (sign, mut magnitude) = (code & format.sign_bit(), code & !format.sign_bit());
    let infinity = format.max_code() + 1;
    if magnitude > infinity {
        // Without a mantissa, the bits of a NaN are those of an infinity.
        return if mantissa_bits == 0 { sign | infinity } else { format.nan_code() };
    }
    if mantissa_bits < format.mantissa_bits {
        let lost = format.mantissa_bits - mantissa_bits;
        magnitude = (magnitude + (1 << (lost - 1)) - 1 + (magnitude >> lost & 1)) >> lost << lost;
    }
    if exponent_bits < format.exponent_bits {
        let bias = (1 << exponent_bits.saturating_sub(1)) - 1;
        let exponent = (magnitude >> format.mantissa_bits) as i32 - format.bias;
        if exponent > bias {
            magnitude = infinity;
        } else if exponent <= -bias {
            magnitude = 0;
        }
    }
    sign | magnitude
}
