//! The values of strings and numbers, and the whitespace between tokens.

use std::borrow::Cow;

use scalar::FloatFormat;

/// The bytes that a quoted string stands for, or the offset of an escape that means nothing.
pub(crate) fn unescape(quoted: &str) -> Result<Cow<'_, [u8]>, usize> {
    let inner = &quoted.as_bytes()[1..quoted.len() - 1];
    if memchr::memchr(b'\\', inner).is_none() {
        return Ok(Cow::Borrowed(inner));
    }
    let (mut bytes, mut rest) = (Vec::with_capacity(inner.len()), inner);
    loop {
        let (byte, length) = match *rest {
            [] => return Ok(Cow::Owned(bytes)),
            [b'\\', byte @ (b'"' | b'\\'), ..] => (byte, 2),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', ..] => {
                let code =
                    rest.get(1..3).and_then(|digits| const_hex::decode_to_array(digits).ok());
                let [byte] = code.ok_or(1 + inner.len() - rest.len())?;
                (byte, 3)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// The offset of the first token at or after `at`.
pub(super) fn skip_space(text: &str, mut at: usize) -> usize {
    let bytes = text.as_bytes();
    loop {
        match bytes[at..] {
            [b' ' | b'\n' | b'\t' | b'\r', ..] => at += 1,
            [b'/', b'/', ..] => {
                at += memchr::memchr2(b'\n', b'\r', &bytes[at..]).unwrap_or(bytes.len() - at);
            }
            _ => return at,
        }
    }
}

/// Which values an integer type takes in text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Signedness {
    /// Those of the signed and of the unsigned type, as `i8` takes -128 to 255.
    Signless,
    Signed,
    Unsigned,
}

/// A number as it is written: `-12`, `0x7F`, `1.5e3`, `true`.
#[derive(Clone, Copy)]
pub(crate) struct Numeral<'s> {
    pub(super) negative: bool,
    pub(super) digits: &'s str,
}

impl<'s> Numeral<'s> {
    pub(crate) fn new(text: &'s str) -> Self {
        let negative = text.starts_with('-');
        let start = if negative { skip_space(text, 1) } else { 0 };
        Numeral { negative, digits: &text[start..] }
    }

    pub(super) fn is_float(self) -> bool {
        self.digits.bytes().any(|byte| byte == b'.')
    }

    pub(super) fn as_boolean(self) -> Option<bool> {
        self.digits.parse().ok().filter(|_| !self.negative)
    }

    fn magnitude(self) -> Option<u128> {
        match self.digits.strip_prefix("0x") {
            Some(hex) => u128::from_str_radix(hex, 16).ok(),
            None => self.digits.parse().ok(),
        }
    }

    /// The value where the syntax itself asks for an integer; there MLIR reads `true` as -1.
    pub(crate) fn as_i64(self) -> Option<i64> {
        if let Some(boolean) = self.as_boolean() {
            return Some(-i64::from(boolean));
        }
        let magnitude = i128::try_from(self.magnitude()?).ok()?;
        (if self.negative { -magnitude } else { magnitude }).try_into().ok()
    }

    /// The value, as written, of an element of an integer type; else what is wrong with it.
    pub(super) fn as_integer(
        self,
        bits: u32,
        signedness: Signedness,
    ) -> Result<i128, &'static str> {
        const OUTSIDE: &str = "it is outside the type's range";
        let Some(magnitude) = self.magnitude() else {
            return match self.as_boolean() {
                Some(boolean) if bits == 1 => Ok(boolean.into()),
                Some(_) => Err("only `i1` has `true` and `false`"),
                None if self.is_float() => Err("it is not an integer"),
                None => Err(OUTSIDE),
            };
        };
        let width = |value: u128| u128::BITS - value.leading_zeros();
        let fits = match (self.negative, signedness) {
            (true, Signedness::Unsigned) => false,
            (true, _) if magnitude == 0 => return Err("an integer has no negative zero"),
            (true, _) => width(magnitude - 1) < bits,
            (false, Signedness::Signed) => magnitude == 0 || width(magnitude) < bits,
            (false, _) => width(magnitude) <= bits,
        };
        let value = magnitude as i128;
        fits.then_some(if self.negative { value.wrapping_neg() } else { value }).ok_or(OUTSIDE)
    }

    /// The code of an element of a float type. Like MLIR, this rounds a decimal to `f64` first.
    pub(super) fn as_float(self, format: FloatFormat, bits: u32) -> Result<u64, &'static str> {
        if self.digits.starts_with("0x") {
            return match self.magnitude() {
                _ if self.negative => Err("a bit pattern has no minus sign"),
                Some(code) if code >> bits == 0 => Ok(code as u64),
                _ => Err("the bit pattern is wider than the type"),
            };
        }
        match self.digits.parse::<f64>() {
            Ok(_) if self.negative && !format.is_signed() => Err("the type has no sign"),
            // Where there is no zero, MLIR takes the least value for it, though `convert` gives NaN.
            Ok(0.0) if self.is_float() && !format.is_signed() => Ok(0),
            Ok(value) if self.is_float() => {
                Ok(format.encode(if self.negative { -value } else { value }))
            }
            _ => Err("a float is written with a point, as in `1.0`"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_decoded_or_located() {
        assert_eq!(unescape(r#""a\n\"\FF\\""#).as_deref(), Ok(&b"a\n\"\xFF\\"[..]));
        assert_eq!(unescape(r#""ab\q""#), Err(3));
    }

    #[test]
    fn an_integer_must_fit_its_type() {
        let fits = |text, signedness| Numeral::new(text).as_integer(8, signedness).is_ok();
        assert!(fits("255", Signedness::Signless) && fits("-128", Signedness::Signless));
        assert!(!fits("256", Signedness::Signless) && !fits("-129", Signedness::Signless));
        assert!(!fits("128", Signedness::Signed) && !fits("-1", Signedness::Unsigned));
    }
}
