//! One interface to the ops on every stored element.

use bytemuck::Pod;
use num_complex::Complex;
use scalar::{Number, Scalar};

use super::{
    Binary, Comparison, Direction, Float, Native, Predicate, Unary, codes, narrow, undefined,
};

/// A Rust type that stores elements. `scalar` says which element type it holds: a `u8` may be a boolean, an
/// unsigned integer or the code of a narrow float.
///
/// An op must [accept](Unary::accepts) `scalar`; one that does not panics.
pub trait Element: Pod {
    /// `abs` of a complex number has a zero imaginary part.
    fn unary(op: Unary, scalar: Scalar, x: Self) -> Self;

    fn binary(op: Binary, scalar: Scalar, a: Self, b: Self) -> Self;

    fn compare(comparison: Comparison, scalar: Scalar, a: Self, b: Self) -> bool;

    fn clamp_between(scalar: Scalar, min: Self, x: Self, max: Self) -> Self {
        Self::binary(Binary::Minimum, scalar, Self::binary(Binary::Maximum, scalar, x, min), max)
    }

    /// `a * b + c`, rounded once. The type must be a float.
    fn fma(scalar: Scalar, a: Self, b: Self, c: Self) -> Self {
        let Some(format) = scalar.float_format() else { undefined("Fma") };
        let [a, b, c] = [a, b, c].map(|x| scalar.read_code(bytemuck::bytes_of(&x)));
        let single = |code| f32::from_bits(code as u32);
        let code = match scalar {
            Scalar::F32 => Float::fma(single(a), single(b), single(c)).to_bits().into(),
            Scalar::F64 => {
                Float::fma(f64::from_bits(a), f64::from_bits(b), f64::from_bits(c)).to_bits()
            }
            _ => narrow::fma(format, a, b, c),
        };
        bytemuck::pod_read_unaligned(&code.to_le_bytes()[..size_of::<Self>()])
    }

    fn test(predicate: Predicate, scalar: Scalar, x: Self) -> bool {
        predicate.holds(Self::to_number(scalar, x).parts().0)
    }

    /// Rounds a float to a format with fewer bits. Any other element stays as it is.
    fn reduce_precision(
        scalar: Scalar,
        mut x: Self,
        exponent_bits: u32,
        mantissa_bits: u32,
    ) -> Self {
        if let Some(format) = scalar.float_format() {
            let bytes = bytemuck::bytes_of_mut(&mut x);
            let code = codes::reduce_precision(
                format,
                scalar.read_code(bytes),
                exponent_bits,
                mantissa_bits,
            );
            bytes.copy_from_slice(&code.to_le_bytes()[..size_of::<Self>()]);
        }
        x
    }

    /// The first half of `convert`: the exact value.
    fn to_number(scalar: Scalar, x: Self) -> Number {
        scalar.read(bytemuck::bytes_of(&x))
    }

    /// The second half of `convert`. It rounds once; an integer wraps, and a float saturates, into an integer type.
    fn from_number(scalar: Scalar, number: Number) -> Self {
        let mut element = Self::zeroed();
        scalar.write(fit(scalar, number), bytemuck::bytes_of_mut(&mut element));
        element
    }
}

fn fit(scalar: Scalar, number: Number) -> Number {
    match (scalar.integer_range(), number) {
        _ if scalar.is_boolean() => Number::Integer((number.parts().0 != 0.0).into()),
        (Some((least, greatest)), Number::Float(value) | Number::Complex(value, _)) => {
            Number::Integer((value as i128).clamp(least, greatest))
        }
        _ => number,
    }
}

macro_rules! native_elements {
    ($($type:ty),*) => {$(
        impl Element for $type {
            fn unary(op: Unary, scalar: Scalar, x: Self) -> Self {
                Native::unary(op, scalar.bits(), x)
            }

            fn binary(op: Binary, scalar: Scalar, a: Self, b: Self) -> Self {
                Native::binary(op, scalar.bits(), a, b)
            }

            fn compare(comparison: Comparison, _: Scalar, a: Self, b: Self) -> bool {
                Native::compare(comparison, a, b)
            }
        }
    )*};
}

native_elements!(i8, i16, i32, i64, u32, u64, f32, f64, Complex<f32>, Complex<f64>);

macro_rules! integers_or_codes {
    ($($type:ty),*) => {$(
        impl Element for $type {
            fn unary(op: Unary, scalar: Scalar, x: Self) -> Self {
                match scalar.float_format() {
                    Some(format) => narrow::unary(op, format, x.into()) as Self,
                    None => Native::unary(op, scalar.bits(), x),
                }
            }

            fn binary(op: Binary, scalar: Scalar, a: Self, b: Self) -> Self {
                match scalar.float_format() {
                    Some(format) => narrow::binary(op, format, a.into(), b.into()) as Self,
                    None => Native::binary(op, scalar.bits(), a, b),
                }
            }

            fn compare(comparison: Comparison, scalar: Scalar, a: Self, b: Self) -> bool {
                match scalar.float_format() {
                    Some(format) => narrow::compare(comparison, format, a.into(), b.into()),
                    None => Native::compare(comparison, a, b),
                }
            }
        }
    )*};
}

integers_or_codes!(u8, u16);

/// Complex numbers whose parts are the codes of `f16` or `bf16`: each op is computed in `complex<f32>` and rounded.
impl Element for Complex<u16> {
    fn unary(op: Unary, scalar: Scalar, z: Self) -> Self {
        let negate = |part| Element::unary(Unary::Negate, scalar.part(), part);
        match op {
            Unary::Negate => Self::new(negate(z.re), negate(z.im)),
            Unary::Conj => Self::new(z.re, negate(z.im)),
            _ => {
                let wide: Complex<f32> = converted(z, scalar, Scalar::C64);
                converted(Element::unary(op, Scalar::C64, wide), Scalar::C64, scalar)
            }
        }
    }

    fn binary(op: Binary, scalar: Scalar, a: Self, b: Self) -> Self {
        let first_if = |direction| {
            let comparison = Comparison { direction, total_order: false };
            if Self::compare(comparison, scalar, a, b) { a } else { b }
        };
        match op {
            Binary::Maximum => first_if(Direction::Gt),
            Binary::Minimum => first_if(Direction::Lt),
            _ => {
                let [a, b]: [Complex<f32>; 2] = [a, b].map(|z| converted(z, scalar, Scalar::C64));
                converted(Element::binary(op, Scalar::C64, a, b), Scalar::C64, scalar)
            }
        }
    }

    fn compare(comparison: Comparison, scalar: Scalar, a: Self, b: Self) -> bool {
        let equal = Comparison { direction: Direction::Eq, ..comparison };
        let is_tie = Element::compare(equal, scalar.part(), a.re, b.re);
        let (a, b) = if is_tie { (a.im, b.im) } else { (a.re, b.re) };
        Element::compare(comparison, scalar.part(), a, b)
    }
}

fn converted<T: Element, U: Element>(x: T, from: Scalar, to: Scalar) -> U {
    U::from_number(to, T::to_number(from, x))
}
