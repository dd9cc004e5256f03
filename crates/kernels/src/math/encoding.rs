//! Between `f32` and the codes of narrower floats, without branches, so that loops vectorise.

use scalar::FloatFormat;

use super::codes;

/// The mantissa bits that `f32` has beyond those of `format`.
const fn extra_bits(format: FloatFormat) -> u32 {
    codes::F32.mantissa_bits - format.mantissa_bits
}

/// What to add to a normal code of `format`, once shifted, to get the bits of an `f32`.
const fn rebias(format: FloatFormat) -> u32 {
    ((codes::F32.bias - format.bias) as u32) << codes::F32.mantissa_bits
}

const F16_INFINITY: u32 = codes::F16.max_code() as u32 + 1;
const F16_LEAST_NORMAL: f32 = 1.0 / (1 << 14) as f32;

#[inline(always)]
pub(crate) fn decode_f16(code: u16) -> f32 {
    let (sign, magnitude) = (u32::from(code & 0x8000) << 16, u32::from(code & 0x7FFF));
    let normal = f32::from_bits((magnitude << extra_bits(codes::F16)) + rebias(codes::F16));
    let size = if normal < F16_LEAST_NORMAL { 2.0 * normal - F16_LEAST_NORMAL } else { normal };
    let size = if magnitude == F16_INFINITY { f32::INFINITY } else { size };
    f32::from_bits(if magnitude > F16_INFINITY {
        codes::F32.nan_code() as u32
    } else {
        size.to_bits() | sign
    })
}

#[inline(always)]
pub(crate) fn encode_f16(x: f32) -> u16 {
    const { Encoder::new(codes::F16) }.encode(x) as u16
}

/// [`FloatFormat::encode`] in 32-bit lanes, for the formats with fewer exponent bits than `f32`.
pub(crate) struct Encoder {
    format: FloatFormat,
    least_normal: f32,
    /// The power of two whose neighbours are as far apart as the format's subnormals.
    subnormal_rounder: f32,
    /// The codes for a positive and for a negative value.
    overflow: [u32; 2],
    zero: [u32; 2],
}

impl Encoder {
    pub(crate) const fn new(format: FloatFormat) -> Self {
        Self {
            format,
            least_normal: format.decode(1 << format.mantissa_bits) as f32,
            subnormal_rounder: format.decode(1) as f32 / f32::EPSILON,
            overflow: [
                format.encode(f64::INFINITY) as u32,
                format.encode(f64::NEG_INFINITY) as u32,
            ],
            zero: [0, format.encode(-0.0) as u32],
        }
    }

    #[inline(always)]
    pub(crate) fn encode(&self, x: f32) -> u32 {
        let signed =
            |[positive, negative]: [u32; 2]| if x.is_sign_negative() { negative } else { positive };
        let subnormal = (x.abs() + self.subnormal_rounder)
            .to_bits()
            .wrapping_sub(self.subnormal_rounder.to_bits());
        let normal = shift_to_nearest(
            x.abs().to_bits().wrapping_sub(rebias(self.format)),
            extra_bits(self.format),
        );
        let magnitude = if x.abs() < self.least_normal { subnormal } else { normal };
        let code = magnitude | signed([0, self.format.sign_bit() as u32]);
        let code = if magnitude == 0 { signed(self.zero) } else { code };
        let code =
            if magnitude > self.format.max_code() as u32 { signed(self.overflow) } else { code };
        if x.is_nan() { self.format.nan_code() as u32 } else { code }
    }
}

/// Shifts right and rounds, ties to even.
#[inline(always)]
pub(crate) fn shift_to_nearest(bits: u32, shift: u32) -> u32 {
    bits.wrapping_add((1 << (shift - 1)) - 1 + (bits >> shift & 1)) >> shift
}
