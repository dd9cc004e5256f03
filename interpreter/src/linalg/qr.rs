//! QR factorizations, and products with their orthogonal factor.

use super::field::{Field, norm, position_of_largest};
use super::matrix::Matrix;
use super::orthogonal::{BUNCH, apply_product};
use super::reflector::Reflector;
use super::solve::Side;

/// `geqrf`: `R` and the packed reflectors replace `a`.
pub(crate) fn qr<T: Field>(a: &mut Matrix<T>) -> Vec<Reflector<T>> {
    let (steps, columns) = (a.rows().min(a.columns()), a.columns());
    let mut reflectors = Vec::with_capacity(steps);
    for start in (0..steps).step_by(BUNCH) {
        let end = steps.min(start + BUNCH);
        reflectors.extend((start..end).map(|k| eliminate_column(a, k, end)));
        apply_product(&reflectors[start..], true, a, end..columns);
    }
    reflectors
}

/// Zeroes column `k` below the diagonal, and reflects the later columns before `end`.
fn eliminate_column<T: Field>(a: &mut Matrix<T>, k: usize, end: usize) -> Reflector<T> {
    let reflector = Reflector::pack(a, k..a.rows(), k);
    reflector.apply_adjoint_left(a, k + 1..end);
    reflector
}

/// `geqp3`: the columns marked in `leading` go first, and the others by their remaining norm. Also
/// returns where each column came from.
pub(crate) fn pivoted_qr<T: Field>(
    a: &mut Matrix<T>,
    leading: &[bool],
) -> (Vec<Reflector<T>>, Vec<usize>) {
    let mut order: Vec<usize> = (0..a.columns()).collect();
    let mut fixed = 0;
    for j in (0..a.columns()).filter(|&j| leading[j]) {
        a.swap_columns(fixed, j);
        order.swap(fixed, j);
        fixed += 1;
    }
    let mut reflectors = Vec::new();
    for k in 0..a.rows().min(a.columns()) {
        if k >= fixed {
            let j = k + position_of_largest((k..a.columns()).map(|j| norm(&a.column(j)[k..])));
            a.swap_columns(k, j);
            order.swap(k, j);
        }
        reflectors.push(eliminate_column(a, k, a.columns()));
    }
    (reflectors, order)
}

/// `ormqr`: multiplies `c` by `Q`, or by its adjoint, from one side.
pub(crate) fn multiply_by_q<T: Field>(
    reflectors: &[Reflector<T>],
    mut c: Matrix<T>,
    side: Side,
    adjoint: bool,
) -> Matrix<T> {
    if side == Side::Right {
        return multiply_by_q(reflectors, c.adjoint(), Side::Left, !adjoint).adjoint();
    }
    let columns = 0..c.columns();
    apply_product(reflectors, adjoint, &mut c, columns);
    c
}
