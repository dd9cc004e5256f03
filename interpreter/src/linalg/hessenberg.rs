//! The steps before the QR iteration on a general matrix: balancing, and reduction to Hessenberg form.

use std::ops::Range;

use super::field::{Field, norm};
use super::matrix::Matrix;
use super::reflector::Reflector;

/// `gehrd`: reduces the rows and columns in `active`, and packs the reflectors below the result.
pub(crate) fn hessenberg<T: Field>(a: &mut Matrix<T>, active: Range<usize>) -> Vec<Reflector<T>> {
    let reduce = |k| {
        let reflector = Reflector::pack(a, k..active.end, k - 1);
        reflector.apply_right(a, 0..active.end);
        reflector.apply_adjoint_left(a, k..a.columns());
        reflector
    };
    (active.start + 1..active.end).map(reduce).collect()
}

/// A reordering of rows and columns that leaves a matrix triangular outside `active`.
pub(crate) struct Isolation {
    pub active: Range<usize>,
    swaps: Vec<(usize, usize)>,
}

impl Isolation {
    pub fn new<T: Field>(a: &mut Matrix<T>) -> Self {
        let mut isolation = Self { active: 0..a.rows(), swaps: Vec::new() };
        while isolation.push_rows_down(a) {}
        while isolation.push_columns_left(a) {}
        isolation
    }

    fn push_rows_down<T: Field>(&mut self, a: &mut Matrix<T>) -> bool {
        let before = self.active.clone();
        for i in before.clone().rev() {
            if self.active.clone().all(|j| i == j || a[(i, j)] == T::ZERO) {
                self.active.end -= 1;
                self.swap(a, i, self.active.end);
            }
        }
        self.active != before
    }

    fn push_columns_left<T: Field>(&mut self, a: &mut Matrix<T>) -> bool {
        let before = self.active.clone();
        for j in before.clone() {
            if self.active.clone().all(|i| i == j || a[(i, j)] == T::ZERO) {
                self.swap(a, j, self.active.start);
                self.active.start += 1;
            }
        }
        self.active != before
    }

    fn swap<T: Field>(&mut self, a: &mut Matrix<T>, i: usize, k: usize) {
        a.swap_rows(i, k);
        a.swap_columns(i, k);
        self.swaps.push((i, k));
    }

    /// Puts the rows of vectors of the reordered matrix into the original order.
    pub fn restore<T: Field>(&self, vectors: &mut Matrix<T>) {
        self.swaps.iter().rev().for_each(|&(i, k)| vectors.swap_rows(i, k));
    }
}

/// Replaces `a` by `D^-1 * a * D`, in which each active row has about the norm of its column.
/// Returns the diagonal of `D`: powers of two.
pub(crate) fn balance<T: Field>(a: &mut Matrix<T>, active: Range<usize>) -> Vec<f64> {
    const SAFE_SCALES: Range<f64> = 1e-100..1e100;
    let mut scales = vec![1.0; a.rows()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for i in active.clone() {
            let (column, row) =
                (norm(&a.column(i)[active.clone()]), norm(&a.row(i)[active.clone()]));
            if column == 0.0 || row == 0.0 {
                continue;
            }
            let mut factor = 1.0;
            while column * factor < row / factor / 2.0 {
                factor *= 2.0;
            }
            while column * factor / 2.0 >= row / factor {
                factor /= 2.0;
            }
            let helps = column * factor + row / factor < 0.95 * (column + row);
            if helps && SAFE_SCALES.contains(&(scales[i] * factor)) {
                scales[i] *= factor;
                a.scale_row(i, (1.0 / factor).into());
                a.scale_column(i, factor.into());
                changed = true;
            }
        }
    }
    scales
}
