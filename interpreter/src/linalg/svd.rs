//! The singular value decomposition.

use kernels::columns::Sweep;
use kernels::simd::Level;

use super::bidiagonal::Bidiagonal;
use super::field::Field;
use super::matrix::Matrix;
use super::orthogonal::{apply_product, product};
use super::qr::qr;
use super::reflector::Reflector;

/// Which singular vectors are wanted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Vectors {
    None,
    Thin,
    Full,
}

/// LAPACK's two routines take different paths, and so give vectors of different signs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Driver {
    Gesdd,
    Gesvd,
}

/// `a = u * diag(values) * v^H`. Vectors that are not wanted have no rows.
pub(crate) struct Svd<T> {
    pub values: Vec<f64>,
    pub u: Matrix<T>,
    pub v: Matrix<T>,
}

/// `None` when `a` is not finite or the iteration does not converge.
pub(crate) fn svd<T: Field>(
    mut a: Matrix<T>,
    vectors: Vectors,
    driver: Driver,
    epsilon: f64,
) -> Option<Svd<T>> {
    if !a.is_finite() {
        return None;
    }
    let scale = a.moderate();
    let wide = a.rows() < a.columns();
    let mut tall = if wide { a.adjoint() } else { a };
    let (long, short) = (tall.rows(), tall.columns());
    let oblong_from = match driver {
        Driver::Gesvd => short * 8 / 5,
        Driver::Gesdd if T::IS_COMPLEX => short * 17 / 9,
        Driver::Gesdd => short * 11 / 6,
    };
    let long_columns = if vectors == Vectors::Full { long } else { short };

    // An oblong matrix is first reduced to a square one.
    let reflectors = (long >= oblong_from).then(|| qr(&mut tall));
    let mut bidiagonal = if reflectors.is_some() {
        let r = Matrix::from_fn(short, short, |i, j| if i <= j { tall[(i, j)] } else { T::ZERO });
        bidiagonalize(if wide { r.adjoint() } else { r }, vectors, short)
    } else if wide {
        bidiagonalize(tall, vectors, long_columns).adjoint()
    } else {
        bidiagonalize(tall, vectors, long_columns)
    };
    if driver == Driver::Gesdd && short == 1 && bidiagonal.d[0] < 0.0 {
        bidiagonal.d[0] = -bidiagonal.d[0];
        bidiagonal.u.scale_column(0, -T::ONE);
    }
    bidiagonal.diagonalize(epsilon)?;

    let Bidiagonal { d, mut u, mut v, .. } = bidiagonal;
    if let Some(reflectors) = reflectors.filter(|_| vectors != Vectors::None) {
        let factor = if wide { &mut v } else { &mut u };
        let mut padded = Matrix::identity(long, long_columns);
        (0..short).for_each(|j| padded.column_mut(j)[..short].copy_from_slice(factor.column(j)));
        apply_product(&reflectors, false, &mut padded, 0..long_columns);
        *factor = padded;
    }
    Some(Svd { values: d.into_iter().map(|value| value * scale).collect(), u, v })
}

/// Reduces a matrix that is not wide; `u` gets `u_columns` columns.
fn bidiagonalize<T: Field>(mut a: Matrix<T>, vectors: Vectors, u_columns: usize) -> Bidiagonal<T> {
    let (m, n) = (a.rows(), a.columns());
    let (mut d, mut e) = (Vec::with_capacity(n), Vec::with_capacity(n));
    let (mut left, mut right) = (Vec::with_capacity(n), Vec::with_capacity(n));
    let mut room = vec![T::ZERO; m + 3 * n];
    let (image, rest) = room.split_at_mut(m);
    let (factors, rest) = rest.split_at_mut(n);
    let (changes, row) = rest.split_at_mut(n);
    // Each reflection changes the matrix in the pass that the next one needs anyway.
    for k in 0..n {
        let rest = k + 1..n;
        if k > 0 {
            (k..m).for_each(|i| a[(i, k)] += image[i] * factors[k]);
        }
        let down = Reflector::pack(&mut a, k..m, k);
        d.push(a[(k, k)].re());
        if !rest.is_empty() {
            let (changes, row) = (&mut changes[rest.clone()], &mut row[rest.clone()]);
            let updates = [(&image[k..], &factors[rest.clone()])];
            Sweep { updates, projections: Some((&down.v, changes)), combination: None }
                .run(Level::best(), a.part_mut(k..m, rest.clone()));
            for ((j, change), x) in rest.clone().zip(&mut *changes).zip(&mut *row) {
                *change *= -down.factor(true);
                *x = (a[(k, j)] + *change).conjugate();
            }
            let (across, beta) = Reflector::zeroing(k + 1, row);
            image.fill(T::ZERO);
            let combination = Some((&across.v[..], &mut image[k + 1..]));
            Sweep { updates: [(&down.v[1..], changes)], projections: None, combination }
                .run(Level::best(), a.part_mut(k + 1..m, rest.clone()));
            factors[rest]
                .iter_mut()
                .zip(&across.v)
                .for_each(|(x, v)| *x = -across.tau * v.conjugate());
            right.push(across);
            e.push(beta);
        }
        left.push(down);
    }
    if vectors == Vectors::None {
        return Bidiagonal { d, e, u: Matrix::identity(0, n), v: Matrix::identity(0, n) };
    }
    Bidiagonal { d, e, u: product(&left, m, u_columns), v: product(&right, n, n) }
}
