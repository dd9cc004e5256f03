//! Householder reflectors.

use std::ops::Range;

use super::field::{Field, add_multiple, inner_product, norm};
use super::matrix::Matrix;

/// `H = I - tau * v * v^H`. The vector `v` is zero before `start`, and one at it.
#[derive(Clone)]
pub(crate) struct Reflector<T> {
    pub start: usize,
    pub v: Vec<T>,
    pub tau: T,
}

impl<T: Field> Reflector<T> {
    /// The reflector whose adjoint maps `x`, which begins at `start`, to `(beta, 0, ...)`, and the
    /// real number `beta`. The signs are those of `larfg`.
    pub fn zeroing(start: usize, x: &[T]) -> (Self, f64) {
        let (alpha, mut v) = (x[0], x.to_vec());
        v[0] = T::ONE;
        if alpha.im() == 0.0 && x[1..].iter().all(|&x| x == T::ZERO) {
            return (Self { start, v, tau: T::ZERO }, alpha.re());
        }
        let beta = -norm(x).copysign(alpha.re());
        let tau = T::from_parts((beta - alpha.re()) / beta, -alpha.im() / beta);
        v[1..].iter_mut().for_each(|x| *x = x.over(alpha - beta.into()));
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
            let mut v = a.column(start)[start..].to_vec();
            v[0] = T::ONE;
            Self { start, v, tau }
        };
        taus.iter().enumerate().map(unpack).collect()
    }

    /// `a = H * a`, in the given columns.
    pub fn apply_left(&self, a: &mut Matrix<T>, columns: Range<usize>) {
        self.reflect_columns(self.tau, a, columns);
    }

    /// `a = H^H * a`, in the given columns.
    pub fn apply_adjoint_left(&self, a: &mut Matrix<T>, columns: Range<usize>) {
        self.reflect_columns(self.tau.conjugate(), a, columns);
    }

    fn reflect_columns(&self, tau: T, a: &mut Matrix<T>, columns: Range<usize>) {
        if tau == T::ZERO {
            return;
        }
        for j in columns {
            let column = &mut a.column_mut(j)[self.start..];
            add_multiple(column, -tau * inner_product(&self.v, column), &self.v);
        }
    }

    /// `a = a * H`, in the given rows.
    pub fn apply_right(&self, a: &mut Matrix<T>, rows: Range<usize>) {
        if self.tau == T::ZERO {
            return;
        }
        let mut image = vec![T::ZERO; rows.len()];
        for (j, &v) in (self.start..).zip(&self.v) {
            add_multiple(&mut image, v, &a.column(j)[rows.clone()]);
        }
        for (j, &v) in (self.start..).zip(&self.v) {
            add_multiple(&mut a.column_mut(j)[rows.clone()], -self.tau * v.conjugate(), &image);
        }
    }
}

/// `a = H1 * H2 * ... * a`.
pub(crate) fn apply_product<T: Field>(reflectors: &[Reflector<T>], a: &mut Matrix<T>) {
    for reflector in reflectors.iter().rev() {
        reflector.apply_left(a, 0..a.columns());
    }
}

/// The first columns of `H1 * H2 * ...`, for reflectors whose starts ascend.
pub(crate) fn product<T: Field>(
    reflectors: &[Reflector<T>],
    rows: usize,
    columns: usize,
) -> Matrix<T> {
    let mut q = Matrix::identity(rows, columns);
    for reflector in reflectors.iter().rev() {
        reflector.apply_left(&mut q, reflector.start..columns);
    }
    q
}

pub(crate) fn taus<T: Field>(reflectors: &[Reflector<T>]) -> Vec<T> {
    reflectors.iter().map(|reflector| reflector.tau).collect()
}
