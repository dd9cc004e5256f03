//! A dense matrix, stored by columns.

use std::ops::{Index, IndexMut};

use kernels::budget::{Charge, spend};

use super::field::Field;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Matrix<T> {
    rows: usize,
    columns: usize,
    /// Comes first, so that a clone is charged before it is made.
    charge: Charge,
    data: Vec<T>,
}

impl<T: Field> Matrix<T> {
    pub fn from_fn(rows: usize, columns: usize, element: impl Fn(usize, usize) -> T) -> Self {
        let charge = Charge::for_vectors((rows * columns).saturating_mul(size_of::<T>()));
        let data = (0..rows * columns).map(|at| element(at % rows, at / rows)).collect();
        Self { rows, columns, charge, data }
    }

    pub fn identity(rows: usize, columns: usize) -> Self {
        Self::from_fn(rows, columns, |i, j| if i == j { T::ONE } else { T::ZERO })
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Column after column.
    pub fn elements(&self) -> &[T] {
        &self.data
    }

    pub fn column(&self, j: usize) -> &[T] {
        spend(self.rows);
        &self.data[j * self.rows..][..self.rows]
    }

    pub fn column_mut(&mut self, j: usize) -> &mut [T] {
        spend(self.rows);
        &mut self.data[j * self.rows..][..self.rows]
    }

    /// Two different columns.
    pub fn column_pair(&mut self, j: usize, k: usize) -> (&mut [T], &mut [T]) {
        spend(self.rows);
        let (before, after) = self.data.split_at_mut(j.max(k) * self.rows);
        let low = &mut before[j.min(k) * self.rows..][..self.rows];
        let high = &mut after[..self.rows];
        if j < k { (low, high) } else { (high, low) }
    }

    pub fn row(&self, i: usize) -> Vec<T> {
        (0..self.columns).map(|j| self[(i, j)]).collect()
    }

    pub fn swap_rows(&mut self, i: usize, k: usize) {
        (0..self.columns).for_each(|j| self.column_mut(j).swap(i, k));
    }

    pub fn swap_columns(&mut self, j: usize, k: usize) {
        if j != k {
            let (first, second) = self.column_pair(j, k);
            first.swap_with_slice(second);
        }
    }

    pub fn scale_row(&mut self, i: usize, factor: T) {
        (0..self.columns).for_each(|j| self[(i, j)] *= factor);
    }

    pub fn scale_column(&mut self, j: usize, factor: T) {
        self.column_mut(j).iter_mut().for_each(|x| *x *= factor);
    }

    pub fn map<U: Field>(&self, function: impl Fn(T) -> U) -> Matrix<U> {
        let charge = Charge::for_vectors(self.data.len() * size_of::<U>());
        let data = self.data.iter().map(|&x| function(x)).collect();
        Matrix { rows: self.rows, columns: self.columns, charge, data }
    }

    pub fn transposed(&self) -> Self {
        Self::from_fn(self.columns, self.rows, |i, j| self[(j, i)])
    }

    pub fn adjoint(&self) -> Self {
        Self::from_fn(self.columns, self.rows, |i, j| self[(j, i)].conjugate())
    }

    /// Reverses the order of the rows and of the columns, which exchanges the triangles.
    pub fn flip(&mut self) {
        self.data.reverse();
    }

    pub fn is_finite(&self) -> bool {
        self.data.iter().all(|x| x.re().is_finite() && x.im().is_finite())
    }

    /// Scales a very large or very small matrix by a power of two, so that an iteration can square
    /// its elements. Returns the factor that undoes this.
    pub fn moderate(&mut self) -> f64 {
        let largest = self.data.iter().map(|x| x.re().abs().max(x.im().abs())).fold(0.0, f64::max);
        let exponent = libm::frexp(largest).1;
        let excess = exponent - exponent.clamp(-100, 100);
        let factor = libm::scalbn(1.0, -excess);
        self.data.iter_mut().for_each(|x| *x = x.times(factor));
        libm::scalbn(1.0, excess)
    }
}

impl<T> Index<(usize, usize)> for Matrix<T> {
    type Output = T;

    fn index(&self, (i, j): (usize, usize)) -> &T {
        &self.data[j * self.rows + i]
    }
}

impl<T> IndexMut<(usize, usize)> for Matrix<T> {
    fn index_mut(&mut self, (i, j): (usize, usize)) -> &mut T {
        &mut self.data[j * self.rows + i]
    }
}
