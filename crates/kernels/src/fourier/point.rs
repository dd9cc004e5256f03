//! Complex arithmetic on one number, or on one from each of several lines.

use std::ops::{Add, Mul, Sub};

use num_complex::{Complex, Complex64};

use super::Part;
use crate::simd::doubles::{Doubles, Lanes, Real};

/// An element of each line of a group in memory: the real parts, then the imaginary ones.
pub(super) type Slot = [Lanes; 2];

#[derive(Clone, Copy)]
pub(super) struct Point<R> {
    pub re: R,
    pub im: R,
}

impl<R: Real> Point<R> {
    #[inline(always)]
    pub fn splat(value: Complex64) -> Self {
        Self { re: R::splat(value.re), im: R::splat(value.im) }
    }

    #[inline(always)]
    pub fn conj(self) -> Self {
        Self { re: self.re, im: -self.im }
    }

    #[inline(always)]
    pub fn times(self, factor: f64) -> Self {
        Self { re: self.re * R::splat(factor), im: self.im * R::splat(factor) }
    }

    /// `self + factor * other`.
    #[inline(always)]
    pub fn plus(self, factor: f64, other: Self) -> Self {
        let factor = R::splat(factor);
        Self { re: other.re.mul_add(factor, self.re), im: other.im.mul_add(factor, self.im) }
    }

    /// `self - i other` and `self + i other`.
    #[inline(always)]
    pub fn with_turned(self, other: Self) -> (Self, Self) {
        (
            Self { re: self.re + other.im, im: self.im - other.re },
            Self { re: self.re - other.im, im: self.im + other.re },
        )
    }
}

impl<D: Doubles> Point<D> {
    #[inline(always)]
    pub fn load(slot: &Slot) -> Self {
        Self { re: D::new(slot[0]), im: D::new(slot[1]) }
    }

    #[inline(always)]
    pub fn store(self, slot: &mut Slot) {
        slot[0] = self.re.lanes();
        slot[1] = self.im.lanes();
    }
}

impl Point<f64> {
    #[inline(always)]
    pub fn widened<T: Part>(value: Complex<T>) -> Self {
        Self { re: value.re.into(), im: value.im.into() }
    }

    #[inline(always)]
    pub fn rounded<T: Part>(self) -> Complex<T> {
        Complex::new(T::rounded(self.re), T::rounded(self.im))
    }
}

impl<R: Real> Add for Point<R> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}

impl<R: Real> Sub for Point<R> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { re: self.re - other.re, im: self.im - other.im }
    }
}

impl<R: Real> Mul for Point<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            re: self.re.mul_add(other.re, -(self.im * other.im)),
            im: self.re.mul_add(other.im, self.im * other.re),
        }
    }
}
