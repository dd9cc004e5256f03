//! LU and Cholesky factorizations. One product brings each panel of columns up to date, just before its turn.
//!
//! An `info` is 0, or the position, counted from 1, of the pivot at which a routine failed.

use std::ops::Range;

use kernels::columns::{Product, Sweep};
use kernels::simd::Level;

use super::field::{Field, divide, position_of_largest};
use super::matrix::{Matrix, PANEL, panels};

/// `getrf`: LU with partial pivoting, of the matrix whose transpose is `t`, in which its rows are quick to swap. Returns
/// the row that each step swapped in, and `info`.
pub(crate) fn lu<T: Field>(t: &mut Matrix<T>) -> (Vec<usize>, usize) {
    let (level, rows, columns) = (Level::best(), t.columns(), t.rows());
    let mut pivots = Vec::with_capacity(rows.min(columns));
    for own in panels(rows.min(columns)) {
        let (start, after) = (own.start, own.end..columns);
        let update = |t: &mut Matrix<T>, rows: Range<usize>, columns: Range<usize>| {
            if start > 0 {
                let (a, b) = (
                    t.block().part(rows.clone(), 0..start),
                    t.block().part(0..start, columns.clone()),
                );
                Product::new(level, a, b).subtract_from(t.part_mut(rows, columns));
            }
        };
        update(t, own.clone(), start..rows);
        let mut panel = Matrix::from_block(t.block().part(own.clone(), start..rows).transposed());
        for k in 0..own.len() {
            pivots.push(start + eliminate(&mut panel, k));
            t.swap_columns(start + k, pivots[start + k]);
        }
        for i in 0..rows - start {
            let row = &mut t.column_mut(start + i)[own.clone()];
            row.iter_mut().enumerate().for_each(|(j, x)| *x = panel[(i, j)]);
        }
        if !after.is_empty() {
            update(t, after.clone(), own.clone());
            own.for_each(|j| t.subtract_columns(after.clone(), j, start..j, |t, k| t[(k, j)]));
        }
    }
    let info = (0..pivots.len()).position(|k| t[(k, k)] == T::ZERO).map_or(0, |k| k + 1);
    (pivots, info)
}

/// Crout's step, which finishes column `k` of `L` and row `k` of `U`. Returns the row that it swapped in.
fn eliminate<T: Field>(a: &mut Matrix<T>, k: usize) -> usize {
    let (rows, columns) = (a.rows(), a.columns());
    a.subtract_columns(k..rows, k, 0..k, |a, j| a[(j, k)]);
    let row = k + position_of_largest(a.column(k)[k..].iter().map(|x| x.size()));
    a.swap_rows(k, row);
    let pivot = a[(k, k)];
    if pivot != T::ZERO {
        divide(&mut a.column_mut(k)[k + 1..], pivot);
    }
    let (mut multipliers, mut changes) = ([T::ZERO; PANEL], [T::ZERO; PANEL]);
    (0..k).for_each(|j| multipliers[j] = a[(k, j)].conjugate());
    Sweep { updates: [], projections: Some((&multipliers, &mut changes)), combination: None }
        .run(Level::best(), a.part_mut(0..k, k + 1..columns));
    (k + 1..columns).zip(changes).for_each(|(j, change)| a[(k, j)] -= change);
    row
}

/// `potrf`: the Cholesky factor replaces the lower triangle, and the other is left alone. Returns `info`.
pub(crate) fn cholesky<T: Field>(a: &mut Matrix<T>) -> usize {
    let n = a.rows();
    for own in panels(n) {
        let start = own.start;
        if start > 0 {
            let done = a.block().part(start..n, 0..start);
            let adjoint = done.part(0..own.len(), 0..start).transposed().conjugated();
            let mut change = Product::new(Level::best(), done, adjoint);
            for (j, column) in change.elements_mut().chunks_mut(n - start).enumerate() {
                column[..j].fill(T::ZERO);
            }
            change.subtract_from(a.part_mut(start..n, own.clone()));
        }
        for j in own {
            a.subtract_columns(j..n, j, start..j, |a, k| a[(j, k)].conjugate());
            let square = a[(j, j)].re();
            if square <= 0.0 || square.is_nan() {
                return j + 1;
            }
            let root = T::from(square.sqrt());
            a[(j, j)] = root;
            divide(&mut a.column_mut(j)[j + 1..], root);
        }
    }
    0
}
