//! One element of any type, for code that is not hot: literals, comparison, and reports.

use crate::{Class, Scalar};

/// The exact value of an element. A boolean is the integer 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(i128),
    Float(f64),
    Complex(f64, f64),
}

impl Number {
    /// The real and imaginary parts; an integer past 2^53 is rounded.
    pub fn parts(self) -> (f64, f64) {
        match self {
            Number::Integer(value) => (value as f64, 0.0),
            Number::Float(value) => (value, 0.0),
            Number::Complex(re, im) => (re, im),
        }
    }

    pub fn as_integer(self) -> Option<i128> {
        if let Number::Integer(value) = self { Some(value) } else { None }
    }
}

impl Scalar {
    /// The stored bits of the real element at the start of `bytes`, zero-extended.
    pub fn read_code(self, bytes: &[u8]) -> u64 {
        let mut word = [0; 8];
        word[..self.size()].copy_from_slice(&bytes[..self.size()]);
        u64::from_le_bytes(word)
    }

    /// The value of the element at the start of `bytes`.
    pub fn read(self, bytes: &[u8]) -> Number {
        let part = self.part();
        let float = |bytes| {
            part.float_format().map_or(f64::NAN, |format| format.decode(part.read_code(bytes)))
        };
        match self.class() {
            Class::Float => Number::Float(float(bytes)),
            Class::Complex => Number::Complex(float(bytes), float(&bytes[part.size()..])),
            Class::Boolean => Number::Integer(self.normal_byte(bytes[0]).into()),
            _ => Number::Integer(self.wrap(self.read_code(bytes).into())),
        }
    }

    /// Stores `number` at the start of `bytes`. A float is rounded once; an integer type truncates, then wraps.
    pub fn write(self, number: Number, bytes: &mut [u8]) {
        let (part, (re, im)) = (self.part(), number.parts());
        let code = match (part.float_format(), number) {
            (Some(format), Number::Integer(value)) => format.encode_integer(value),
            (Some(format), _) => format.encode(re),
            (None, Number::Integer(value)) => self.wrap(value) as u64,
            (None, _) => self.wrap(re as i128) as u64,
        };
        bytes[..part.size()].copy_from_slice(&code.to_le_bytes()[..part.size()]);
        if self.is_complex() {
            part.write(Number::Float(im), &mut bytes[part.size()..]);
        }
    }

    /// Brings elements from outside into their stored form. Only a type of fewer than 8 bits has other forms: any byte
    /// but zero is a true boolean, and the bits beyond a number's own count for nothing.
    pub fn normalize(self, bytes: &mut [u8]) {
        if self.bits() < 8 {
            bytes.iter_mut().for_each(|byte| *byte = self.normal_byte(*byte));
        }
    }

    /// Whether [`Scalar::normalize`] would change nothing.
    #[inline]
    pub fn is_normalized(self, bytes: &[u8]) -> bool {
        self.bits() >= 8
            || bytes.iter().fold(true, |all, &byte| all & (byte == self.normal_byte(byte)))
    }

    #[inline]
    fn normal_byte(self, byte: u8) -> u8 {
        let unused = 8 - self.bits();
        match self.class() {
            Class::Boolean => u8::from(byte != 0),
            Class::Signed => ((byte << unused) as i8 >> unused) as u8,
            _ => byte << unused >> unused,
        }
    }

    /// The value of this boolean or integer type that has the low bits of `value`.
    pub const fn wrap(self, value: i128) -> i128 {
        let unused = i128::BITS - self.bits();
        if self.is_signed() {
            value << unused >> unused
        } else {
            ((value as u128) << unused >> unused) as i128
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrow_integers_wrap_and_are_stored_extended() {
        let mut byte = [0];
        Scalar::I4.write(Number::Integer(9), &mut byte);
        assert_eq!((byte, Scalar::I4.read(&byte)), ([0xF9], Number::Integer(-7)));
        Scalar::U4.write(Number::Integer(-1), &mut byte);
        assert_eq!((byte, Scalar::U4.read(&byte)), ([0x0F], Number::Integer(15)));
    }

    #[test]
    fn a_complex_number_keeps_both_parts() {
        let mut bytes = [0; 8];
        Scalar::C64.write(Number::Complex(1.5, -2.0), &mut bytes);
        assert_eq!(Scalar::C64.read(&bytes), Number::Complex(1.5, -2.0));
    }
}
