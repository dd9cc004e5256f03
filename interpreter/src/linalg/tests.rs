//! Each factorization is multiplied out again, for real and complex matrices of many kinds.

use num_complex::Complex64;
use scalar::Scalar;

use super::eigen::Eigen;
use super::field::{Field, inner_product, norm};
use super::hermitian::hermitian_eigen;
use super::hessenberg::hessenberg;
use super::matrix::{Matrix, PANEL};
use super::orthogonal::product;
use super::qr::{multiply_by_q, pivoted_qr, qr};
use super::reflector::{Reflector, taus};
use super::schur::{QrSweep, Schur, schur};
use super::solve::{Side, Transposition, Triangle, TriangularSystem, solve_tridiagonal};
use super::svd::{Driver, Svd, Vectors, svd};
use super::tridiagonal::tridiagonalize;
use super::{Batch, Routine};
use crate::{Layout, Tensor};

const SIZES: [usize; 7] = [0, 1, 2, 3, 4, 7, 12];
const EPSILON: f64 = f64::EPSILON;

/// A number in -1..1 that depends on `seed` alone.
fn noise(seed: usize) -> f64 {
    let mix = |x: u64| (x ^ (x >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mix(mix(mix(seed as u64 + 1))) >> 11) as f64 / (1u64 << 52) as f64 - 1.0
}

fn random<T: Field>(m: usize, n: usize, seed: usize) -> Matrix<T> {
    let part = |i, j, part| noise((((seed * 128 + m) * 128 + i) * 128 + j) * 2 + part);
    Matrix::from_fn(m, n, |i, j| T::from_parts(part(i, j, 0), part(i, j, 1)))
}

fn keep<T: Field>(a: &Matrix<T>, kept: impl Fn(usize, usize) -> bool) -> Matrix<T> {
    Matrix::from_fn(a.rows(), a.columns(), |i, j| if kept(i, j) { a[(i, j)] } else { T::ZERO })
}

fn transposed<T: Field>(a: &Matrix<T>) -> Matrix<T> {
    Matrix::from_block(a.block().transposed())
}

/// Runs a routine on a batch of eleven problems, of which only the one in the middle has these operands. Returns its
/// matrix and its integer results, of the given lengths. Alone and with threads, it must have the same bits.
fn in_batch<T: Field>(
    routine: Routine,
    operands: &[&Matrix<T>],
    integers: &[&[usize]],
) -> (Matrix<T>, Vec<Vec<usize>>) {
    let (scalar, last) =
        (if T::IS_COMPLEX { Scalar::C128 } else { Scalar::F64 }, operands[operands.len() - 1]);
    let run = |count: usize| {
        let stack = |a: &&Matrix<T>| {
            let one = |at| if at == count / 2 { transposed(a) } else { a.map(|_| T::ONE) };
            let elements = (0..count).flat_map(|at| one(at).into_elements()).collect();
            Tensor::from_vec(scalar, &[count, a.rows(), a.columns()], elements)
        };
        let tensors: Vec<Tensor> = operands.iter().map(stack).collect();
        let layouts =
            Vec::from_iter(tensors.iter().map(|it| Layout::new(scalar, it.shape()).unwrap()));
        let others = integers
            .iter()
            .map(|shape| Layout::new(Scalar::I32, &[&[count], *shape].concat()).unwrap());
        let results = Vec::from_iter(layouts.last().cloned().into_iter().chain(others));
        let results = Batch::new(routine, 1, &layouts, &results).on_tensors(&tensors);
        let middle = |it: &Tensor| {
            it.bytes()[it.bytes().len() / count * (count / 2)..][..it.bytes().len() / count]
                .to_vec()
        };
        Vec::from_iter(results.iter().map(middle))
    };
    let results = kernels::parallel::with_eager_threads(2, || run(1));
    if last.rows() < PANEL {
        assert!(results == kernels::parallel::with_eager_threads(2, || run(11)));
    }
    let elements: Vec<T> = bytemuck::pod_collect_to_vec(&results[0]);
    let numbers = |bytes: &Vec<u8>| {
        bytemuck::pod_collect_to_vec::<_, i32>(bytes).iter().map(|&x| x as usize).collect()
    };
    let matrix =
        Matrix::from_fn(last.rows(), last.columns(), |i, j| elements[i * last.columns() + j]);
    (matrix, results[1..].iter().map(numbers).collect())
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

/// Small ones of every kind, and some that are large enough to be taken in blocks.
fn rectangles<T: Field>() -> impl Iterator<Item = Matrix<T>> {
    let small = SIZES.into_iter().flat_map(|m| SIZES.map(|n| samples(m, n))).flatten();
    small.chain([random(58, 51, 0), random(50, 67, 0)])
}

fn squares<T: Field>() -> impl Iterator<Item = Matrix<T>> {
    SIZES.into_iter().flat_map(|n| samples(n, n)).chain([random(43, 43, 0)])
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
        for mut a in rectangles::<T>() {
            let k = a.rows().min(a.columns());
            let (packed, integers) = in_batch(Routine::Getrf, &[&a], &[&[k], &[]]);
            let (pivots, info) = (&integers[0], integers[1][0]);
            let l = Matrix::from_fn(a.rows(), k, |i, j| if i > j { packed[(i, j)] } else { f64::from(i == j).into() });
            let u = Matrix::from_fn(k, a.columns(), |i, j| if i <= j { packed[(i, j)] } else { T::ZERO });
            pivots.iter().enumerate().for_each(|(i, &row)| a.swap_rows(i, row - 1));
            assert_close(&times(&l, &u), &a);
            assert_eq!(info, (0..k).position(|i| u[(i, i)] == T::ZERO).map_or(0, |i| i + 1));
        }
    }

    fn cholesky_reads_one_triangle_and_reports_the_failing_minor<T>() {
        for n in [5, 19, 53] {
            let root = random::<T>(n, n + 4, 0);
            let mut a = times(&root, &root.adjoint());
            let factor = |triangle| in_batch(Routine::Cholesky(triangle), &[&only(&a, triangle)], &[]).0;
            let (lower, upper) = (factor(Triangle::Lower), factor(Triangle::Upper));
            assert_close(&times(&lower, &lower.adjoint()), &a);
            assert_close(&upper, &lower.adjoint());
            let (packed, info) = in_batch(Routine::Potrf(Triangle::Lower), &[&a], &[&[]]);
            assert_eq!((keep(&packed, |i, j| i < j), info[0][0]), (keep(&a, |i, j| i < j), 0));
            a[(n - 3, n - 3)] = T::ZERO;
            assert_eq!(in_batch(Routine::Potrf(Triangle::Upper), &[&a], &[&[]]).1, [[n - 2]]);
            let failed = in_batch(Routine::Cholesky(Triangle::Lower), &[&a], &[]).0;
            assert!(failed.into_elements().iter().all(|x| x.re().is_nan()));
        }
    }

    fn triangular_systems_are_solved_in_every_mode<T>() {
        for (mode, n) in (0..24).flat_map(|mode| [4, 9, 51].map(|n| (mode, n))) {
            let system = TriangularSystem {
                side: [Side::Left, Side::Right][mode % 2],
                triangle: [Triangle::Lower, Triangle::Upper][mode / 2 % 2],
                unit_diagonal: mode / 4 % 2 == 1,
                transposition: [Transposition::None, Transposition::Transpose, Transposition::Adjoint][mode / 8],
            };
            let mut stored = only(&random::<T>(n, n, 1), system.triangle);
            (0..n).for_each(|i| stored[(i, i)] += 3.0.into());
            let mut a = keep(&stored, |i, j| !stored[(i, j)].re().is_nan());
            (0..n).filter(|_| system.unit_diagonal).for_each(|i| a[(i, i)] = T::ONE);
            let a = [a.clone(), transposed(&a), a.adjoint()][mode / 8].clone();
            let b = if system.side == Side::Left { random(n, 3, 2) } else { random(3, n, 2) };
            let x = in_batch(Routine::Trsm(system), &[&stored, &b], &[]).0;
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
        for a in rectangles::<T>() {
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
        for a in squares::<T>().map(|a| hermitian(&a)) {
            for triangle in [Triangle::Lower, Triangle::Upper] {
                let (values, vectors) = hermitian_eigen(only(&a, triangle), triangle, true, EPSILON).unwrap();
                assert_eq!(hermitian_eigen(a.clone(), triangle, false, EPSILON).unwrap().0, values);
                assert!(values.is_sorted());
                assert_orthonormal(&vectors);
                assert_close(&similar(&vectors, &diagonal(a.rows(), a.rows(), &values)), &a);
            }
        }
    }

    fn svd_multiplies_to_the_matrix<T>() {
        for a in rectangles::<T>() {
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
        for a in squares::<T>() {
            let Schur { t, z } = schur(a.clone(), EPSILON).unwrap();
            assert_orthonormal(&z);
            assert_close(&similar(&z, &t), &a);
            let in_pair = |i, j| !T::IS_COMPLEX && i == j + 1 && t[(i, i)] == t[(j, j)];
            assert_eq!(t, keep(&t, |i, j| i <= j || in_pair(i, j)));
        }
    }

    fn eigenvectors_are_scaled_by_their_values<T>() {
        for a in squares::<T>() {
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
            assert!(hermitian_eigen(a.clone(), Triangle::Lower, true, EPSILON).is_none());
            assert!(svd(a.clone(), Vectors::Full, Driver::Gesdd, EPSILON).is_none());
            assert!(schur(a.clone(), EPSILON).is_none());
            assert!(Eigen::new(a, EPSILON).is_none());
        }
    }
}
