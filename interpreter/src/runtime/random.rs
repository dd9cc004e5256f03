//! Made-up data. A seed gives the same values in every release, so the generator is spelt out here.

use scalar::{Class, Number};

use crate::{Layout, Tensor};

/// SplitMix64.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(seed)
    }

    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    /// Uniform in [-1, 1).
    pub fn float(&mut self) -> f64 {
        (self.word() as i64 >> 11) as f64 / (1_u64 << 52) as f64
    }

    /// Floats in [-1, 1), and integers from 0 to 7 or the type's greatest, which suit as indices and trip counts.
    pub fn tensor(&mut self, layout: &Layout) -> Tensor {
        let scalar = layout.scalar;
        let mut tensor = Tensor::zeros(scalar, &layout.shape);
        for element in tensor.bytes_mut().chunks_exact_mut(scalar.size()) {
            let number = match (scalar.class(), scalar.integer_range()) {
                (_, Some((_, greatest))) => {
                    Number::Integer(i128::from(self.word() >> 61) % (greatest + 1))
                }
                (Class::Complex, _) => Number::Complex(self.float(), self.float()),
                _ if scalar.float_format().is_some_and(|format| !format.is_signed()) => {
                    Number::Float(self.float().abs())
                }
                _ => Number::Float(self.float()),
            };
            scalar.write(number, element);
        }
        tensor
    }
}
