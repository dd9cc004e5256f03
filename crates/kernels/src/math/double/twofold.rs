//! Numbers with about twice the precision of `f64`, for results that round only once.

use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::math::exact::{two_product, two_sum};

/// `head + tail`. A factor, a divisor or a root needs a tail far below its head, which a sum that cancels may lack.
#[derive(Clone, Copy)]
pub(super) struct Twofold {
    pub head: f64,
    pub tail: f64,
}

impl From<f64> for Twofold {
    /// Adding -0 changes nothing, so the compiler drops that tail.
    #[inline(always)]
    fn from(head: f64) -> Self {
        Self { head, tail: -0.0 }
    }
}

impl Twofold {
    #[inline(always)]
    pub const fn new(head: f64, tail: f64) -> Self {
        Self { head, tail }
    }

    #[inline(always)]
    pub fn product(a: f64, b: f64) -> Self {
        let (head, tail) = two_product(a, b);
        Self { head, tail }
    }

    #[inline(always)]
    pub fn select(condition: bool, a: Self, b: Self) -> Self {
        Self::new(if condition { a.head } else { b.head }, if condition { a.tail } else { b.tail })
    }

    /// A cheaper sum, where `self` is zero or no smaller than `other`.
    #[inline(always)]
    pub fn plus_smaller(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        let head = self.head + other.head;
        Self { head, tail: (self.head - head + other.head) + (self.tail + other.tail) }
    }

    /// The same number, with all that fits in the head.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        Self::from(self.head).plus_smaller(self.tail)
    }

    /// The product with a power of two, or with zero.
    #[inline(always)]
    pub fn scaled(self, factor: f64) -> Self {
        Self::new(self.head * factor, self.tail * factor)
    }

    /// NaN for zero.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        let root = self.head.sqrt();
        Self::new(root, (root.mul_add(-root, self.head) + self.tail) / (2.0 * root))
    }

    #[inline(always)]
    pub fn rounded(self) -> f64 {
        self.head + self.tail
    }
}

impl Neg for Twofold {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.head, -self.tail)
    }
}

impl<T: Into<Twofold>> Add<T> for Twofold {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: T) -> Self {
        let other = other.into();
        let (head, lost) = two_sum(self.head, other.head);
        Self { head, tail: lost + (self.tail + other.tail) }
    }
}

impl<T: Into<Twofold>> Sub<T> for Twofold {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: T) -> Self {
        self + -other.into()
    }
}

impl Mul<f64> for Twofold {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        let (head, lost) = two_product(self.head, factor);
        Self { head, tail: self.tail.mul_add(factor, lost) }
    }
}

impl Mul for Twofold {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let Self { head, tail } = self * other.head;
        Self { head, tail: self.head.mul_add(other.tail, tail) }
    }
}

impl Div for Twofold {
    type Output = Self;

    #[inline(always)]
    fn div(self, divisor: Self) -> Self {
        let inverse = 1.0 / divisor.head;
        let head = self.head * inverse;
        let residual =
            head.mul_add(-divisor.head, self.head) + head.mul_add(-divisor.tail, self.tail);
        Self { head, tail: residual * inverse }
    }
}
