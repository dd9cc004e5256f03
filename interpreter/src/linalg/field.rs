//! The two kinds of number that the routines compute with: `f64` and its complex counterpart.

use std::fmt::Debug;
use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Range, Sub, SubAssign};

use kernels::columns::{self, Columns, Entry, Sweep};
use kernels::simd::Level;
use num_complex::Complex64;

/// Fewer elements do not pay for the call of a kernel.
const LEAST_VECTORISED: usize = 8;
/// A sum of squares in this range has lost nothing to overflow or underflow.
const SAFE_SQUARES: Range<f64> = 1e-200..1e200;

pub(crate) trait Field:
    Entry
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

    fn modulus(self) -> f64;
    /// Division that does not overflow on the way.
    fn over(self, divisor: Self) -> Self;

    #[inline(always)]
    fn conjugate(self) -> Self {
        Self::from_parts(self.re(), -self.im())
    }

    #[inline(always)]
    fn times(self, factor: f64) -> Self {
        Self::from_parts(self.re() * factor, self.im() * factor)
    }

    /// `|re| + |im|`, the size by which LAPACK picks pivots.
    #[inline(always)]
    fn size(self) -> f64 {
        self.re().abs() + self.im().abs()
    }

    #[inline(always)]
    fn to_complex(self) -> Complex64 {
        Complex64::new(self.re(), self.im())
    }
}

impl Field for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;

    #[inline(always)]
    fn modulus(self) -> f64 {
        self.abs()
    }

    #[inline(always)]
    fn over(self, divisor: Self) -> Self {
        self / divisor
    }
}

impl Field for Complex64 {
    const ZERO: Self = Self::new(0.0, 0.0);
    const ONE: Self = Self::new(1.0, 0.0);

    #[inline(always)]
    fn modulus(self) -> f64 {
        hypot(self.re, self.im)
    }

    /// Smith's algorithm.
    #[inline(always)]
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

#[inline]
pub(crate) fn hypot(x: f64, y: f64) -> f64 {
    let squares = x * x + y * y;
    if SAFE_SQUARES.contains(&squares) { squares.sqrt() } else { libm::hypot(x, y) }
}

/// The Euclidean norm, free of needless overflow and underflow.
pub(crate) fn norm<T: Field>(values: &[T]) -> f64 {
    let squares = inner_product(values, values).re();
    if SAFE_SQUARES.contains(&squares) {
        return squares.sqrt();
    }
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
    if x.len() >= LEAST_VECTORISED {
        return columns::inner_product(Level::best(), x, y);
    }
    x.iter().zip(y).fold(T::ZERO, |sum, (&x, &y)| sum + x.conjugate() * y)
}

/// `target += factor * source`.
pub(crate) fn add_multiple<T: Field>(target: &mut [T], factor: T, source: &[T]) {
    Sweep { updates: [(source, &[factor])], projections: None, combination: None }
        .run(Level::best(), Columns::one(target));
}

pub(crate) fn divide<T: Field>(values: &mut [T], divisor: T) {
    if values.len() < LEAST_VECTORISED {
        return values.iter_mut().for_each(|x| *x = x.over(divisor));
    }
    Level::best().vectorize(
        #[inline(always)]
        || {
            for x in values {
                *x = x.over(divisor);
            }
        },
    );
}

/// The position of the first largest value; 0 when there is none.
pub(crate) fn position_of_largest(values: impl Iterator<Item = f64>) -> usize {
    let larger = |best: (usize, f64), next: (usize, f64)| if next.1 > best.1 { next } else { best };
    values.enumerate().reduce(larger).map_or(0, |(position, _)| position)
}
