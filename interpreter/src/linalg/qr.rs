//! QR factorizations, and products with their orthogonal factor.

use super::field::{Field, norm, position_of_largest};
use super::matrix::Matrix;
use super::reflector::{Reflector, apply_product};
use super::solve::Side;

/// `geqrf`: `R` and the packed reflectors replace `a`.
pub(crate) fn qr<T: Field>(a: &mut Matrix<T>) -> Vec<Reflector<T>> {
    (0..a.rows().min(a.columns())).map(|k| eliminate_column(a, k)).collect()
}

/// Zeroes column `k` below the diagonal.
pub(crate) fn eliminate_column<T: Field>(a: &mut Matrix<T>, k: usize) -> Reflector<T> {
    let reflector = Reflector::pack(a, k..a.rows(), k);
    reflector.apply_adjoint_left(a, k + 1..a.columns());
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
        reflectors.push(eliminate_column(a, k));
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
    if adjoint {
        let columns = c.columns();
        reflectors.iter().for_each(|reflector| reflector.apply_adjoint_left(&mut c, 0..columns));
    } else {
        apply_product(reflectors, &mut c);
    }
    c
}
