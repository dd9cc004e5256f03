//! Householder reflectors.

use std::ops::Range;

use kernels::budget::spend;
use kernels::columns::{Columns, Sweep};
use kernels::simd::Level;
use smallvec::{SmallVec, smallvec};

use super::field::{Field, divide, norm};
use super::matrix::Matrix;

/// How many columns are reflected at a time, so that each is still in the cache when it is changed.
const GROUP: usize = 16;

/// A short vector is not on the heap.
pub(super) type Vector<T> = SmallVec<[T; 4]>;

/// `H = I - tau * v * v^H`. The vector `v` is zero before `start`, and one at it.
#[derive(Clone)]
pub(crate) struct Reflector<T> {
    pub start: usize,
    pub v: Vector<T>,
    pub tau: T,
}

impl<T: Field> Reflector<T> {
    /// The reflector whose adjoint maps `x`, which begins at `start`, to `(beta, 0, ...)`, and the
    /// real number `beta`. The signs are those of `larfg`.
    pub fn zeroing(start: usize, x: &[T]) -> (Self, f64) {
        let (alpha, mut v) = (x[0], Vector::from_slice(x));
        v[0] = T::ONE;
        if alpha.im() == 0.0 && x[1..].iter().all(|&x| x == T::ZERO) {
            return (Self { start, v, tau: T::ZERO }, alpha.re());
        }
        let beta = -norm(x).copysign(alpha.re());
        let tau = T::from_parts((beta - alpha.re()) / beta, -alpha.im() / beta);
        divide(&mut v[1..], alpha - beta.into());
        (Self { start, v, tau }, beta)
    }

    /// Zeroes `rows` of column `j` below the first, and keeps the vector in place of the zeros.
    pub fn pack(a: &mut Matrix<T>, rows: Range<usize>, j: usize) -> Self {
        let x = &mut a.column_mut(j)[rows.clone()];
        let (reflector, beta) = Self::zeroing(rows.start, x);
        x.copy_from_slice(&reflector.v);
        x[0] = beta.into();
        reflector
    }

    /// The reflectors of a QR factorization, from the columns in which they are packed.
    pub fn unpack_all(a: &Matrix<T>, taus: &[T]) -> Vec<Self> {
        let unpack = |(start, &tau): (usize, &T)| {
            let mut v = Vector::from_slice(&a.column(start)[start..]);
            v[0] = T::ONE;
            Self { start, v, tau }
        };
        taus.iter().enumerate().map(unpack).collect()
    }

    /// The `tau` of the reflector itself, or of its adjoint.
    pub fn factor(&self, adjoint: bool) -> T {
        if adjoint { self.tau.conjugate() } else { self.tau }
    }

    /// `a = H^H * a`, in the given columns.
    pub fn apply_adjoint_left(&self, a: &mut Matrix<T>, columns: Range<usize>) {
        self.apply_left(true, a, columns);
    }

    /// `a = H * a`, or the same with the adjoint, in the given columns.
    pub fn apply_left(&self, adjoint: bool, a: &mut Matrix<T>, columns: Range<usize>) {
        let (tau, rows) = (self.factor(adjoint), self.start..self.start + self.v.len());
        match self.v[..] {
            _ if tau == T::ZERO || columns.is_empty() => {}
            [_, second] => reflect_short_columns(tau, [second], a.part_mut(rows, columns)),
            [_, second, third] => {
                reflect_short_columns(tau, [second, third], a.part_mut(rows, columns))
            }
            _ => {
                for start in columns.clone().step_by(GROUP) {
                    let (group, mut factors) =
                        (start..columns.end.min(start + GROUP), [T::ZERO; GROUP]);
                    Sweep {
                        updates: [],
                        projections: Some((&self.v, &mut factors)),
                        combination: None,
                    }
                    .run(Level::best(), a.part_mut(rows.clone(), group.clone()));
                    factors.iter_mut().for_each(|x| *x *= -tau);
                    Sweep { updates: [(&self.v, &factors)], projections: None, combination: None }
                        .run(Level::best(), a.part_mut(rows.clone(), group));
                }
            }
        }
    }

    /// `a = a * H`, in the given rows.
    pub fn apply_right(&self, a: &mut Matrix<T>, rows: Range<usize>) {
        let columns = self.start..self.start + self.v.len();
        match self.v[..] {
            _ if self.tau == T::ZERO || rows.is_empty() => {}
            [_, second] => reflect_short_rows(self.tau, [second], a.part_mut(rows, columns)),
            [_, second, third] => {
                reflect_short_rows(self.tau, [second, third], a.part_mut(rows, columns))
            }
            _ => {
                let mut image: Vector<T> = smallvec![T::ZERO; rows.len()];
                Sweep { updates: [], projections: None, combination: Some((&self.v, &mut image)) }
                    .run(Level::best(), a.part_mut(rows.clone(), columns.clone()));
                let factors: Vector<T> = self.v.iter().map(|v| -self.tau * v.conjugate()).collect();
                Sweep { updates: [(&image, &factors)], projections: None, combination: None }
                    .run(Level::best(), a.part_mut(rows, columns));
            }
        }
    }
}

/// For the reflector whose vector is one and then `tail`.
fn reflect_short_columns<T: Field, const N: usize>(tau: T, tail: [T; N], a: Columns<'_, T>) {
    spend(a.count);
    for j in 0..a.count {
        let column = &mut a.elements[j * a.stride..][..=N];
        let change =
            tau * (0..N).fold(column[0], |sum, i| sum + tail[i].conjugate() * column[i + 1]);
        column[0] -= change;
        (0..N).for_each(|i| column[i + 1] -= change * tail[i]);
    }
}

fn reflect_short_rows<T: Field, const N: usize>(tau: T, tail: [T; N], a: Columns<'_, T>) {
    spend(a.rows);
    let (first, rest) = a.elements.split_at_mut(a.stride);
    let (second, third) = rest.split_at_mut(if N == 2 { a.stride } else { a.rows });
    let factors = tail.map(|v| tau * v.conjugate());
    Level::best().vectorize(
        #[inline(always)]
        move || {
            let (first, second) = (&mut first[..a.rows], &mut second[..a.rows]);
            let third = &mut third[..if N == 2 { a.rows } else { 0 }];
            for i in 0..first.len() {
                let mut image = first[i] + tail[0] * second[i];
                if N == 2 {
                    image += tail[N - 1] * third[i];
                    third[i] -= factors[N - 1] * image;
                }
                first[i] -= tau * image;
                second[i] -= factors[0] * image;
            }
        },
    );
}

pub(crate) fn taus<T: Field>(reflectors: &[Reflector<T>]) -> Vec<T> {
    reflectors.iter().map(|reflector| reflector.tau).collect()
}
