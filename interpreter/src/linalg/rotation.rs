//! Plane rotations.

use std::ops::Range;

use kernels::columns::Rotations;

use super::field::{Field, hypot};
use super::matrix::Matrix;

/// Maps `(x, y)` to `(cos * x + sin * y, cos * y - sin * x)`.
#[derive(Clone, Copy)]
pub(super) struct Rotation {
    pub cos: f64,
    pub sin: f64,
}

impl Rotation {
    pub const IDENTITY: Self = Self { cos: 1.0, sin: 0.0 };

    /// The rotation that maps `(x, y)` to `(r, 0)`, and `r`. The signs are those of `lartg`.
    #[inline]
    pub fn zeroing(x: f64, y: f64) -> (Self, f64) {
        if y == 0.0 {
            return (Self::IDENTITY, x);
        }
        let r = if x == 0.0 { y.abs() } else { hypot(x, y).copysign(x) };
        (Self { cos: x / r, sin: y / r }, r)
    }

    pub fn apply<T: Field>(self, x: T, y: T) -> (T, T) {
        (x.times(self.cos) + y.times(self.sin), y.times(self.cos) - x.times(self.sin))
    }

    /// Has columns `j` and `k` rotated later, with many others.
    #[inline]
    pub fn queue(self, rotations: &mut Rotations, j: usize, k: usize) {
        rotations.push(j, k, self.cos, self.sin);
    }

    pub fn apply_to_columns<T: Field>(self, a: &mut Matrix<T>, j: usize, k: usize) {
        let (first, second) = a.column_pair(j, k);
        for (x, y) in first.iter_mut().zip(second) {
            (*x, *y) = self.apply(*x, *y);
        }
    }

    pub fn apply_to_rows(self, a: &mut Matrix<f64>, i: usize, k: usize, columns: Range<usize>) {
        for j in columns {
            (a[(i, j)], a[(k, j)]) = self.apply(a[(i, j)], a[(k, j)]);
        }
    }
}
