//! The inner loops of matrix decompositions, on columns of `f64`s or of complex numbers with such parts.
//!
//! Each sum has a fixed order, so the bits do not depend on the level or on the number of threads.

mod product;
mod rotations;
pub mod small;
mod sweep;
#[cfg(test)]
mod tests;

use std::ops::Range;

use bytemuck::Pod;
use num_complex::Complex64;
pub use product::Product;
pub use rotations::Rotations;
pub use sweep::{Sweep, inner_product};

/// An element of a matrix.
pub trait Entry: Pod + Send + Sync {
    const IS_COMPLEX: bool;

    /// A real type drops `im`.
    fn from_parts(re: f64, im: f64) -> Self;
    fn re(self) -> f64;
    fn im(self) -> f64;
}

impl Entry for f64 {
    const IS_COMPLEX: bool = false;

    #[inline(always)]
    fn from_parts(re: f64, _: f64) -> Self {
        re
    }

    #[inline(always)]
    fn re(self) -> f64 {
        self
    }

    #[inline(always)]
    fn im(self) -> f64 {
        0.0
    }
}

impl Entry for Complex64 {
    const IS_COMPLEX: bool = true;

    #[inline(always)]
    fn from_parts(re: f64, im: f64) -> Self {
        Self::new(re, im)
    }

    #[inline(always)]
    fn re(self) -> f64 {
        self.re
    }

    #[inline(always)]
    fn im(self) -> f64 {
        self.im
    }
}

/// Where the elements of a matrix are in a slice.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub offset: usize,
    pub rows: usize,
    pub columns: usize,
    /// From one row to the next.
    pub down: isize,
    /// From one column to the next.
    pub across: isize,
}

impl Grid {
    #[inline]
    pub fn by_columns(rows: usize, columns: usize) -> Self {
        Self { offset: 0, rows, columns, down: 1, across: rows as isize }
    }

    #[inline(always)]
    pub fn at(self, row: usize, column: usize) -> usize {
        self.offset.wrapping_add_signed(row as isize * self.down + column as isize * self.across)
    }

    #[inline]
    pub fn part(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        let offset = self.at(rows.start, columns.start);
        Self { offset, rows: rows.len(), columns: columns.len(), ..self }
    }

    #[inline]
    pub fn transposed(self) -> Self {
        Self {
            rows: self.columns,
            columns: self.rows,
            down: self.across,
            across: self.down,
            ..self
        }
    }

    /// With the rows and the columns in reverse order, which exchanges the triangles. The matrix is not empty.
    #[inline]
    pub fn flipped(self) -> Self {
        let offset = self.at(self.rows - 1, self.columns - 1);
        Self { offset, down: -self.down, across: -self.across, ..self }
    }
}

/// A matrix to read, in any layout.
#[derive(Clone, Copy)]
pub struct Block<'a, T> {
    pub elements: &'a [T],
    pub grid: Grid,
    pub is_conjugated: bool,
}

impl<T: Entry> Block<'_, T> {
    #[inline]
    pub fn get(self, row: usize, column: usize) -> T {
        let x = self.elements[self.grid.at(row, column)];
        if self.is_conjugated { T::from_parts(x.re(), -x.im()) } else { x }
    }

    #[inline]
    pub fn part(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        Self { grid: self.grid.part(rows, columns), ..self }
    }

    #[inline]
    pub fn transposed(self) -> Self {
        Self { grid: self.grid.transposed(), ..self }
    }

    #[inline]
    pub fn conjugated(self) -> Self {
        Self { is_conjugated: !self.is_conjugated, ..self }
    }
}

/// Columns to write, of which the first starts the slice.
pub struct Columns<'a, T> {
    pub elements: &'a mut [T],
    pub rows: usize,
    pub count: usize,
    pub stride: usize,
}

impl<'a, T> Columns<'a, T> {
    #[inline]
    pub fn one(elements: &'a mut [T]) -> Self {
        Self { rows: elements.len(), count: 1, stride: elements.len(), elements }
    }
}
