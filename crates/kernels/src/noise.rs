//! Moves floats by a little, as another back end's rounding might.
//!
//! As with real rounding, what happens to an element depends on its value alone, so equal values stay equal.

use scalar::Scalar;

use crate::simd::Level;

/// Sizes are shares of an element's scale: the power of two at or below its magnitude, or its larger part's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Noise {
    pub seed: u32,
    /// Each element moves by up to this much, either way.
    pub amplitude: f32,
    /// Each element also moves away from zero by this much.
    pub bias: f32,
    /// No scale is smaller.
    pub least_scale: f64,
    /// An element whose magnitude ends in so many zero bits stays. With none, even a zero moves.
    pub exact_bits: u8,
    /// Subnormals become zeros.
    pub flush: bool,
}

macro_rules! shake {
    ($name:ident, $float:ty, $bits:ty, $hash:expr) => {
        #[inline(always)]
        fn $name<const PARTS: usize>(&self, from: &[u8], to: &mut [u8]) {
            let (exponent, sign) = (<$float>::INFINITY.to_bits(), (-0.0 as $float).to_bits());
            let (low, forced) = match u32::from(self.exact_bits).min(<$bits>::BITS - 1) {
                0 => (1, 1),
                bits => (((1 as $bits) << bits) - 1, 0),
            };
            let amplitude = self.amplitude as $float / (1_u32 << 31) as $float;
            let (bias, least) = (self.bias as $float, (self.least_scale as $float).to_bits());
            let flushed = if self.flush { sign } else { <$bits>::MAX };
            let from: &[[$bits; PARTS]] = bytemuck::cast_slice(from);
            for (parts, out) in from.iter().zip(bytemuck::cast_slice_mut::<_, [$bits; PARTS]>(to)) {
                let scale = parts.iter().fold(least, |scale, part| scale.max(part & exponent));
                let is_exact = (parts.iter().fold(forced, |all, part| all | part) & low) == 0;
                for (part, (&bits, out)) in parts.iter().zip(out).enumerate() {
                    let draw = mix($hash(bits) ^ self.seed.rotate_left(part as u32)) as $float;
                    let x = <$float>::from_bits(bits);
                    let outward = <$float>::from_bits(bias.to_bits() ^ (bits & sign));
                    let moved = x + <$float>::from_bits(scale) * (amplitude * draw + outward);
                    let kept = if is_exact | !moved.is_finite() { bits } else { moved.to_bits() };
                    *out = if kept & exponent == 0 { kept & flushed } else { kept };
                }
            }
        }
    };
}

impl Noise {
    pub fn accepts(scalar: Scalar) -> bool {
        matches!(scalar.part(), Scalar::F32 | Scalar::F64)
    }

    /// `from` and `to` are equally long, and aligned for a type that it `accepts`.
    pub fn run(&self, scalar: Scalar, from: &[u8], to: &mut [u8]) {
        Level::best().vectorize(
            #[inline(always)]
            || match scalar {
                Scalar::F32 => self.single::<1>(from, to),
                Scalar::C64 => self.single::<2>(from, to),
                Scalar::F64 => self.double::<1>(from, to),
                _ => self.double::<2>(from, to),
            },
        );
    }

    shake!(single, f32, u32, |bits: u32| bits);
    shake!(double, f64, u64, |bits: u64| bits as u32 ^ ((bits >> 32) as u32).wrapping_mul(GOLDEN));
}

const GOLDEN: u32 = 0x9E37_79B1;

#[inline(always)]
fn mix(bits: u32) -> i32 {
    let spread = bits.wrapping_mul(GOLDEN);
    (spread ^ spread >> 15).wrapping_mul(0x85EB_CA6B) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shaken(noise: Noise, values: &[f32]) -> Vec<f32> {
        let mut out = vec![0.0; values.len()];
        noise.run(Scalar::F32, bytemuck::cast_slice(values), bytemuck::cast_slice_mut(&mut out));
        out
    }

    #[test]
    fn elements_move_evenly_within_the_amplitude() {
        let values: Vec<f32> = (0..4000).map(|step| 4.0 + step as f32 / 1001.0).collect();
        let out = shaken(Noise { seed: 7, amplitude: 0.01, ..Noise::default() }, &values);
        let moves: Vec<f32> = out.iter().zip(&values).map(|(out, x)| (out - x) / 0.04).collect();
        assert!(moves.iter().all(|share| share.abs() <= 1.0));
        assert!((moves.iter().sum::<f32>() / 4000.0).abs() < 0.03);
        assert!((moves.iter().map(|share| share.abs()).sum::<f32>() / 4000.0 - 0.5).abs() < 0.03);
    }

    #[test]
    fn exact_values_and_specials_stay_and_equal_values_stay_equal() {
        let noise = Noise { seed: 1, amplitude: 0.01, exact_bits: 16, ..Noise::default() };
        let out = shaken(noise, &[3.0, -0.0, f32::INFINITY, 0.1, 0.1]);
        assert_eq!(out[..3], [3.0, -0.0, f32::INFINITY]);
        assert!(out[3] != 0.1 && out[3] == out[4]);
    }

    #[test]
    fn flushing_keeps_the_sign() {
        let noise = Noise { flush: true, exact_bits: 64, ..Noise::default() };
        let out = shaken(noise, &[-1e-40, 1e-30]);
        assert_eq!(
            [out[0].to_bits(), out[1].to_bits()],
            [(-0.0_f32).to_bits(), 1e-30_f32.to_bits()]
        );
    }
}
