//! Each factorization is multiplied out again, for real and complex matrices of many kinds.

use num_complex::Complex64;

use super::eigen::Eigen;
use super::field::{Field, inner_product, norm};
use super::hermitian::{hermitian_eigen, tridiagonalize};
use super::hessenberg::hessenberg;
use super::matrix::Matrix;
use super::qr::{multiply_by_q, pivoted_qr, qr};
use super::reflector::{Reflector, product, taus};
use super::schur::{QrSweep, Schur, schur};
use super::solve::{
    Side, Transposition, Triangle, TriangularSystem, cholesky, lu, solve_tridiagonal,
};
use super::svd::{Driver, Svd, Vectors, svd};

const SIZES: [usize; 7] = [0, 1, 2, 3, 4, 7, 12];
const EPSILON: f64 = f64::EPSILON;

/// A number in -1..1 that depends on `seed` alone.
fn noise(seed: usize) -> f64 {
    let mix = |x: u64| (x ^ (x >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mix(mix(mix(seed as u64 + 1))) >> 11) as f64 / (1u64 << 52) as f64 - 1.0
}

fn random<T: Field>(m: usize, n: usize, seed: usize) -> Matrix<T> {
    let part = |i, j, part| noise((((seed * 16 + m) * 16 + i) * 16 + j) * 2 + part);
    Matrix::from_fn(m, n, |i, j| T::from_parts(part(i, j, 0), part(i, j, 1)))
}

fn keep<T: Field>(a: &Matrix<T>, kept: impl Fn(usize, usize) -> bool) -> Matrix<T> {
    Matrix::from_fn(a.rows(), a.columns(), |i, j| if kept(i, j) { a[(i, j)] } else { T::ZERO })
}

/// Dense, sparse, singular, defective, cyclic, graded, huge and tiny matrices.
fn samples<T: Field>(m: usize, n: usize) -> Vec<Matrix<T>> {
    let dense = random::<T>(m, n, 0);
    let ones = Matrix::from_fn(m, n, |_, _| T::ONE);
    let mut samples = vec![
        keep(&ones, |_, _| false),
        keep(&ones, |i, j| i == j || i + 1 == j),
        keep(&ones, |i, j| i == j + 1),
        keep(&ones, |i, j| i == (j + 1) % m),
        Matrix::from_fn(m, n, |i, j| dense[(i, j)].times(libm::scalbn(1.0, -4 * (i + j) as i32))),
        dense.map(|x| x.times(1e200)),
        dense.map(|x| x.times(1e-200)),
        ones,
    ];
    for seed in 0..6 {
        samples.push(random(m, n, seed));
        let whole = random::<T>(m, n, seed)
            .map(|x| T::from_parts((x.re() * 1.4).trunc(), (x.im() * 1.1).trunc()));
        samples.push(whole);
    }
    samples
}

fn shapes() -> impl Iterator<Item = (usize, usize)> {
    SIZES.into_iter().flat_map(|m| SIZES.map(|n| (m, n)))
}

fn times<T: Field>(a: &Matrix<T>, b: &Matrix<T>) -> Matrix<T> {
    let adjoint = a.adjoint();
    Matrix::from_fn(a.rows(), b.columns(), |i, j| inner_product(adjoint.column(i), b.column(j)))
}

fn similar<T: Field>(q: &Matrix<T>, a: &Matrix<T>) -> Matrix<T> {
    times(&times(q, a), &q.adjoint())
}

fn diagonal<T: Field>(m: usize, n: usize, values: &[impl Copy + Into<T>]) -> Matrix<T> {
    Matrix::from_fn(m, n, |i, j| if i == j { values[i].into() } else { T::ZERO })
}

fn size<T: Field>(a: &Matrix<T>) -> f64 {
    norm(&(0..a.columns()).map(|j| norm(a.column(j))).collect::<Vec<_>>())
}

#[track_caller]
fn assert_within<T: Field>(got: &Matrix<T>, want: &Matrix<T>, scale: f64) {
    assert_eq!((got.rows(), got.columns()), (want.rows(), want.columns()));
    let error =
        size(&Matrix::from_fn(got.rows(), got.columns(), |i, j| got[(i, j)] - want[(i, j)]));
    assert!(error <= 1e-12 * scale, "off by {error:e}:\n{got:?}\n{want:?}");
}

#[track_caller]
fn assert_close<T: Field>(got: &Matrix<T>, want: &Matrix<T>) {
    assert_within(got, want, size(want));
}

#[track_caller]
fn assert_orthonormal<T: Field>(q: &Matrix<T>) {
    assert_close(&times(&q.adjoint(), q), &Matrix::identity(q.columns(), q.columns()));
}

fn hermitian<T: Field>(a: &Matrix<T>) -> Matrix<T> {
    Matrix::from_fn(a.rows(), a.rows(), |i, j| a[(i, j)] + a[(j, i)].conjugate())
}

/// `a` with NaN in the triangle that must not be read.
fn only<T: Field>(a: &Matrix<T>, triangle: Triangle) -> Matrix<T> {
    let is_read = |i, j| i == j || (i > j) == (triangle == Triangle::Lower);
    Matrix::from_fn(
        a.rows(),
        a.rows(),
        |i, j| if is_read(i, j) { a[(i, j)] } else { f64::NAN.into() },
    )
}

macro_rules! for_both_fields {
    ($(fn $name:ident<$field:ident>() $body:block)*) => {$(
        #[test]
        fn $name() {
            fn check<$field: QrSweep>() $body
            check::<f64>();
            check::<Complex64>();
        }
    )*};
}

for_both_fields! {
    fn lu_multiplies_to_the_permuted_matrix<T>() {
        for mut a in shapes().flat_map(|(m, n)| samples::<T>(m, n)) {
            let mut packed = a.clone();
            let (pivots, info) = lu(&mut packed);
            let k = pivots.len();
            let l = Matrix::from_fn(a.rows(), k, |i, j| if i > j { packed[(i, j)] } else { f64::from(i == j).into() });
            let u = Matrix::from_fn(k, a.columns(), |i, j| if i <= j { packed[(i, j)] } else { T::ZERO });
            pivots.iter().enumerate().for_each(|(i, &row)| a.swap_rows(i, row));
            assert_close(&times(&l, &u), &a);
            assert_eq!(info, (0..k).position(|i| u[(i, i)] == T::ZERO).map_or(0, |i| i + 1));
        }
    }

    fn cholesky_reads_one_triangle_and_reports_the_failing_minor<T>() {
        let root = random::<T>(5, 9, 0);
        let mut a = times(&root, &root.adjoint());
        let (mut lower, mut upper) = (only(&a, Triangle::Lower), only(&a, Triangle::Upper));
        assert_eq!((cholesky(&mut lower, Triangle::Lower), cholesky(&mut upper, Triangle::Upper)), (0, 0));
        let (lower, upper) = (keep(&lower, |i, j| i >= j), keep(&upper, |i, j| i <= j));
        assert_close(&times(&lower, &lower.adjoint()), &a);
        assert_close(&upper, &lower.adjoint());
        a[(2, 2)] = T::ZERO;
        assert_eq!(cholesky(&mut a, Triangle::Lower), 3);
    }

    fn triangular_systems_are_solved_in_every_mode<T>() {
        for mode in 0..24 {
            let system = TriangularSystem {
                side: [Side::Left, Side::Right][mode % 2],
                triangle: [Triangle::Lower, Triangle::Upper][mode / 2 % 2],
                unit_diagonal: mode / 4 % 2 == 1,
                transposition: [Transposition::None, Transposition::Transpose, Transposition::Adjoint][mode / 8],
            };
            let stored = only(&random::<T>(4, 4, 1), system.triangle);
            let mut a = keep(&stored, |i, j| !stored[(i, j)].re().is_nan());
            (0..4).filter(|_| system.unit_diagonal).for_each(|i| a[(i, i)] = T::ONE);
            let a = [a.clone(), a.transposed(), a.adjoint()][mode / 8].clone();
            let b = if system.side == Side::Left { random(4, 3, 2) } else { random(3, 4, 2) };
            let x = system.solve(stored, b.clone());
            assert_within(&if system.side == Side::Left { times(&a, &x) } else { times(&x, &a) }, &b, size(&x));
        }
    }

    fn tridiagonal_systems_are_solved<T>() {
        for n in SIZES {
            let (a, b) = (keep(&random::<T>(n, n, 0), |i, j| i.abs_diff(j) < 2), random::<T>(n, 2, 1));
            let band = |down, right| (0..n.saturating_sub(down + right)).map(|i| a[(i + down, i + right)]).collect::<Vec<_>>();
            let mut x = b.clone();
            assert_eq!(solve_tridiagonal(&mut band(1, 0), &mut band(0, 0), &mut band(0, 1), &mut x, None), 0);
            assert_close(&times(&a, &x), &b);
        }
        let ones = || [T::ONE; 2];
        assert_eq!(solve_tridiagonal(&mut ones(), &mut ones(), &mut ones(), &mut random(2, 1, 0), None), 2);
    }

    fn qr_multiplies_to_the_matrix<T>() {
        for a in shapes().flat_map(|(m, n)| samples::<T>(m, n)) {
            let mut packed = a.clone();
            let taus = taus(&qr(&mut packed));
            let (reflectors, r) = (Reflector::unpack_all(&packed, &taus), keep(&packed, |i, j| i <= j));
            let q = product(&reflectors, a.rows(), a.rows());
            assert_orthonormal(&q);
            assert_close(&times(&q, &r), &a);
            assert_close(&multiply_by_q(&reflectors, a.clone(), Side::Left, true), &r);
            assert_close(&multiply_by_q(&reflectors, r.adjoint(), Side::Right, true), &a.adjoint());
        }
    }

    fn pivoted_qr_puts_marked_columns_first_and_sorts_the_rest<T>() {
        let a = random::<T>(6, 5, 0);
        let mut packed = a.clone();
        let (reflectors, order) = pivoted_qr(&mut packed, &[false, false, false, true, false]);
        assert_eq!(order[0], 3);
        assert!((1..5).map(|k| -packed[(k, k)].modulus()).is_sorted());
        let permuted = Matrix::from_fn(6, 5, |i, j| a[(i, order[j])]);
        assert_close(&times(&product(&reflectors, 6, 6), &keep(&packed, |i, j| i <= j)), &permuted);
    }

    fn reductions_are_similarities<T>() {
        let a = random::<T>(6, 6, 0);
        let mut packed = a.clone();
        let q = product(&hessenberg(&mut packed, 0..6), 6, 6);
        assert_close(&similar(&q, &keep(&packed, |i, j| i <= j + 1)), &a);

        let a = hermitian(&a);
        let reduced = tridiagonalize(&mut only(&a, Triangle::Lower), Triangle::Lower);
        let band = Matrix::from_fn(6, 6, |i, j| match i.abs_diff(j) {
            0 => reduced.diagonal[i].into(),
            1 => reduced.beside[i.min(j)].into(),
            _ => T::ZERO,
        });
        assert_close(&similar(&product(&reduced.reflectors, 6, 6), &band), &a);
    }

    fn hermitian_eigenvectors_diagonalize<T>() {
        for a in SIZES.into_iter().flat_map(|n| samples::<T>(n, n)).map(|a| hermitian(&a)) {
            for triangle in [Triangle::Lower, Triangle::Upper] {
                let (values, vectors) = hermitian_eigen(&only(&a, triangle), triangle, EPSILON).unwrap();
                assert!(values.is_sorted());
                assert_orthonormal(&vectors);
                assert_close(&similar(&vectors, &diagonal(a.rows(), a.rows(), &values)), &a);
            }
        }
    }

    fn svd_multiplies_to_the_matrix<T>() {
        for a in shapes().flat_map(|(m, n)| samples::<T>(m, n)) {
            for (vectors, driver) in [(Vectors::Thin, Driver::Gesvd), (Vectors::Full, Driver::Gesdd)] {
                let Svd { values, u, v } = svd(a.clone(), vectors, driver, EPSILON).unwrap();
                assert!(values.iter().rev().is_sorted() && values.iter().all(|&value| value >= 0.0));
                assert_orthonormal(&u);
                assert_orthonormal(&v);
                assert_close(&times(&times(&u, &diagonal(u.columns(), v.columns(), &values)), &v.adjoint()), &a);
                assert_eq!(svd(a.clone(), Vectors::None, driver, EPSILON).unwrap().values, values);
            }
        }
    }

    fn schur_form_is_similar_and_triangular<T>() {
        for a in SIZES.into_iter().flat_map(|n| samples::<T>(n, n)) {
            let Schur { t, z } = schur(a.clone(), EPSILON).unwrap();
            assert_orthonormal(&z);
            assert_close(&similar(&z, &t), &a);
            let in_pair = |i, j| !T::IS_COMPLEX && i == j + 1 && t[(i, i)] == t[(j, j)];
            assert_eq!(t, keep(&t, |i, j| i <= j || in_pair(i, j)));
        }
    }

    fn eigenvectors_are_scaled_by_their_values<T>() {
        for a in SIZES.into_iter().flat_map(|n| samples::<T>(n, n)) {
            let eigen = Eigen::new(a.clone(), EPSILON).unwrap();
            let (a, n) = (a.map(T::to_complex), a.rows());
            let values = diagonal(n, n, &eigen.values());
            let (left, right) = (eigen.vectors(Side::Left).adjoint(), eigen.vectors(Side::Right));
            assert_within(&times(&a, &right), &times(&right, &values), size(&a));
            assert_within(&times(&left, &a), &times(&values, &left), size(&a));
            assert!((0..n).all(|j| (norm(right.column(j)) - 1.0).abs() < 1e-14));
        }
    }

    fn iterations_refuse_what_is_not_finite<T>() {
        for bad in [f64::NAN, f64::INFINITY] {
            let mut a = random::<T>(4, 4, 0);
            a[(2, 1)] = bad.into();
            assert!(hermitian_eigen(&a, Triangle::Lower, EPSILON).is_none());
            assert!(svd(a.clone(), Vectors::Full, Driver::Gesdd, EPSILON).is_none());
            assert!(schur(a.clone(), EPSILON).is_none());
            assert!(Eigen::new(a, EPSILON).is_none());
        }
    }
}
