//! The two kinds of number that the routines compute with: `f64` and its complex counterpart.

use std::fmt::Debug;
use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use num_complex::Complex64;

pub(crate) trait Field:
    Copy
    + Debug
    + PartialEq
    + From<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
{
    const ZERO: Self;
    const ONE: Self;
    const IS_COMPLEX: bool;

    /// A real type drops `im`.
    fn from_parts(re: f64, im: f64) -> Self;
    fn re(self) -> f64;
    fn im(self) -> f64;
    fn modulus(self) -> f64;
    /// Division that does not overflow on the way.
    fn over(self, divisor: Self) -> Self;

    fn conjugate(self) -> Self {
        Self::from_parts(self.re(), -self.im())
    }

    fn times(self, factor: f64) -> Self {
        Self::from_parts(self.re() * factor, self.im() * factor)
    }

    /// `|re| + |im|`, the size by which LAPACK picks pivots.
    fn size(self) -> f64 {
        self.re().abs() + self.im().abs()
    }

    fn to_complex(self) -> Complex64 {
        Complex64::new(self.re(), self.im())
    }
}

impl Field for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    const IS_COMPLEX: bool = false;

    fn from_parts(re: f64, _: f64) -> Self {
        re
    }

    fn re(self) -> f64 {
        self
    }

    fn im(self) -> f64 {
        0.0
    }

    fn modulus(self) -> f64 {
        self.abs()
    }

    fn over(self, divisor: Self) -> Self {
        self / divisor
    }
}

impl Field for Complex64 {
    const ZERO: Self = Self::new(0.0, 0.0);
    const ONE: Self = Self::new(1.0, 0.0);
    const IS_COMPLEX: bool = true;

    fn from_parts(re: f64, im: f64) -> Self {
        Self::new(re, im)
    }

    fn re(self) -> f64 {
        self.re
    }

    fn im(self) -> f64 {
        self.im
    }

    fn modulus(self) -> f64 {
        libm::hypot(self.re, self.im)
    }

    /// Smith's algorithm.
    fn over(self, Self { re: c, im: d }: Self) -> Self {
        if c.abs() >= d.abs() {
            let ratio = d / c;
            Self::new(self.re + self.im * ratio, self.im - self.re * ratio) / (c + d * ratio)
        } else {
            let ratio = c / d;
            Self::new(self.re * ratio + self.im, self.im * ratio - self.re) / (c * ratio + d)
        }
    }
}

/// The Euclidean norm, free of needless overflow and underflow.
pub(crate) fn norm<T: Field>(values: &[T]) -> f64 {
    let parts = || values.iter().flat_map(|x| [x.re(), x.im()]);
    let largest = parts().map(f64::abs).fold(0.0, f64::max);
    let unit = if largest > 1e100 {
        libm::scalbn(1.0, 600)
    } else if largest < 1e-100 {
        libm::scalbn(1.0, -600)
    } else {
        1.0
    };
    parts().map(|x| x / unit).fold(0.0, |sum, x| sum + x * x).sqrt() * unit
}

/// The sum of `conj(x) * y`.
pub(crate) fn inner_product<T: Field>(x: &[T], y: &[T]) -> T {
    x.iter().zip(y).fold(T::ZERO, |sum, (&x, &y)| sum + x.conjugate() * y)
}

/// `target += factor * source`.
pub(crate) fn add_multiple<T: Field>(target: &mut [T], factor: T, source: &[T]) {
    kernels::budget::spend(target.len());
    for (target, &source) in target.iter_mut().zip(source) {
        *target += factor * source;
    }
}

/// The position of the first largest value; 0 when there is none.
pub(crate) fn position_of_largest(values: impl Iterator<Item = f64>) -> usize {
    let larger = |best: (usize, f64), next: (usize, f64)| if next.1 > best.1 { next } else { best };
    values.enumerate().reduce(larger).map_or(0, |(position, _)| position)
}
