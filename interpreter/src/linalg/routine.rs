//! The routines that ops and custom calls ask for, and what each of their operands and results holds.

use dialect::ops::linalg::{self as typed, LinalgOp};

use super::eigen::Eigen;
use super::elimination::{cholesky, lu};
use super::field::Field;
use super::hermitian::hermitian_eigen;
use super::hessenberg::hessenberg;
use super::jacobi::jacobi_eigen;
use super::orthogonal::product;
use super::problem::Problem;
use super::qr::{multiply_by_q, pivoted_qr, qr};
use super::reflector::{Reflector, taus};
use super::schur::{QrSweep, schur};
use super::solve::{Side, Transposition, Triangle, TriangularSystem, solve_tridiagonal};
use super::svd::{Driver, Vectors, svd};
use super::tridiagonal::tridiagonalize;

/// The `info` of an iteration that did not converge, or whose matrix is not finite.
const NO_CONVERGENCE: usize = 1;

#[derive(Clone, Copy)]
pub(crate) enum Routine {
    Getrf,
    /// XLA's form of `getrf`.
    Lu,
    Potrf(Triangle),
    /// The op: the other triangle is zero, and a matrix that is not definite gives NaN.
    Cholesky(Triangle),
    Trsm(TriangularSystem),
    Gtsv,
    PerturbedGtsv,
    Geqrf,
    Geqp3,
    Orgqr,
    Ormqr {
        side: Side,
        adjoint: bool,
    },
    Sytrd(Triangle),
    Syevd {
        triangle: Triangle,
        vectors: bool,
    },
    Eigh {
        triangle: Triangle,
        sorted: bool,
    },
    Svd(Driver, Vectors),
    Gehrd {
        low: usize,
        high: usize,
    },
    Gees {
        vectors: bool,
    },
    Geev {
        left: bool,
        right: bool,
    },
}

impl Routine {
    /// The routine of `cholesky` or `triangular_solve`.
    pub fn of_op(op: &LinalgOp) -> Option<Self> {
        let triangle = |lower| if lower { Triangle::Lower } else { Triangle::Upper };
        match op {
            LinalgOp::Cholesky(op) => Some(Self::Cholesky(triangle(op.lower))),
            LinalgOp::TriangularSolve(op) => Some(Self::Trsm(TriangularSystem {
                side: if op.left_side { Side::Left } else { Side::Right },
                triangle: triangle(op.lower),
                transposition: match op.transpose_a {
                    typed::Transposition::None => Transposition::None,
                    typed::Transposition::Transpose => Transposition::Transpose,
                    typed::Transposition::Adjoint => Transposition::Adjoint,
                },
                unit_diagonal: op.unit_diagonal,
            })),
            _ => None,
        }
    }

    pub(super) fn run<T: QrSweep>(self, problem: &mut Problem) {
        match self {
            Self::Getrf | Self::Lu => self.run_lu::<T>(problem),
            Self::Potrf(triangle) | Self::Cholesky(triangle) => {
                self.run_cholesky::<T>(triangle, problem)
            }
            Self::Trsm(system) => run_solve::<T>(system, problem),
            _ => self.try_run::<T>(problem).unwrap_or_else(|| problem.set_info(NO_CONVERGENCE)),
        }
    }

    fn run_lu<T: Field>(self, problem: &mut Problem) {
        let mut transposed = problem.transposed::<T>(0);
        let (pivots, info) = lu(&mut transposed);
        problem.set_matrix(0, transposed.block().transposed());
        if matches!(self, Self::Getrf) {
            problem.set_positions(1, &pivots, 1);
            return problem.set_info(info);
        }
        let mut permutation: Vec<usize> = (0..transposed.columns()).collect();
        pivots.iter().enumerate().for_each(|(row, &pivot)| permutation.swap(row, pivot));
        problem.set_positions(1, &pivots, 0);
        problem.set_positions(2, &permutation, 0);
    }

    fn run_cholesky<T: Field>(self, triangle: Triangle, problem: &mut Problem) {
        let is_lower = triangle == Triangle::Lower;
        let mut a = if is_lower { problem.matrix::<T>(0) } else { problem.transposed(0) };
        match (self, cholesky(&mut a)) {
            (Self::Potrf(_), info) => problem.set_info(info),
            (_, 0) => (0..a.columns()).for_each(|j| a.column_mut(j)[..j].fill(T::ZERO)),
            _ => a.elements_mut().fill(T::from_parts(f64::NAN, f64::NAN)),
        }
        problem.set_matrix(0, if is_lower { a.block() } else { a.block().transposed() });
    }

    /// `None` if an iteration fails.
    fn try_run<T: QrSweep>(self, problem: &mut Problem) -> Option<()> {
        let is_tridiagonal = matches!(self, Self::Gtsv | Self::PerturbedGtsv);
        let (mut a, epsilon) =
            (problem.matrix::<T>(if is_tridiagonal { 3 } else { 0 }), problem.epsilon());
        problem.clear_results();
        match self {
            Self::Getrf | Self::Lu | Self::Potrf(_) | Self::Cholesky(_) | Self::Trsm(_) => {
                unreachable!("`run` has its own way for these")
            }
            Self::Gtsv | Self::PerturbedGtsv => {
                // The band below the diagonal starts with an element that belongs to no row.
                let mut bands = [0, 1, 2].map(|band| problem.vector(band));
                let [below, diagonal, above] = &mut bands;
                let is_perturbed = matches!(self, Self::PerturbedGtsv);
                let info = solve_tridiagonal(
                    below.get_mut(1..).unwrap_or_default(),
                    diagonal,
                    above,
                    &mut a,
                    is_perturbed.then_some(epsilon),
                );
                if is_perturbed {
                    problem.set_matrix(0, a.block());
                    return Some(());
                }
                bands
                    .iter()
                    .enumerate()
                    .for_each(|(result, band)| problem.set_vector(result, band));
                problem.set_matrix(3, a.block());
                problem.set_info(info);
            }
            Self::Geqrf => {
                problem.set_vector(1, &taus(&qr(&mut a)));
                problem.set_matrix(0, a.block());
            }
            Self::Geqp3 => {
                let leading: Vec<bool> =
                    problem.vector::<f64>(1).iter().map(|&mark| mark != 0.0).collect();
                let (reflectors, order) = pivoted_qr(&mut a, &leading);
                problem.set_matrix(0, a.block());
                problem.set_positions(1, &order, 1);
                problem.set_vector(2, &taus(&reflectors));
            }
            Self::Orgqr => {
                let reflectors = Reflector::unpack_all(&a, &problem.vector(1));
                problem.set_matrix(0, product(&reflectors, a.rows(), a.columns()).block());
            }
            Self::Ormqr { side, adjoint } => {
                let reflectors = Reflector::unpack_all(&a, &problem.vector(1));
                problem.set_matrix(
                    0,
                    multiply_by_q(&reflectors, problem.matrix(2), side, adjoint).block(),
                );
            }
            Self::Sytrd(triangle) => {
                let mut packed = a.clone();
                let reduced = tridiagonalize(&mut packed, triangle);
                for j in 0..a.columns() {
                    let read = if triangle == Triangle::Lower { j..a.rows() } else { 0..j + 1 };
                    a.column_mut(j)[read.clone()].copy_from_slice(&packed.column(j)[read]);
                }
                problem.set_matrix(0, a.block());
                problem.set_vector(1, &reduced.diagonal);
                problem.set_vector(2, &reduced.beside);
                problem.set_vector(3, &taus(&reduced.reflectors));
            }
            Self::Syevd { triangle, vectors } => {
                if !vectors {
                    problem.set_matrix(0, a.block());
                }
                let (values, eigenvectors) = hermitian_eigen(a, triangle, vectors, epsilon)?;
                problem.set_matrix(0, eigenvectors.block());
                problem.set_vector(1, &values);
            }
            Self::Eigh { triangle, sorted } => {
                let nan = T::from_parts(f64::NAN, f64::NAN);
                let (values, vectors) = jacobi_eigen(&a, triangle, sorted)
                    .unwrap_or_else(|| (vec![f64::NAN; a.rows()], a.map(|_| nan)));
                problem.set_matrix(0, vectors.block());
                problem.set_vector(1, &values);
            }
            Self::Svd(driver, vectors) => {
                problem.set_matrix(0, a.block());
                let found = svd(a, vectors, driver, epsilon)?;
                problem.set_vector(1, &found.values);
                problem.set_matrix(2, found.u.block());
                problem.set_matrix(3, found.v.block().transposed().conjugated());
            }
            Self::Gehrd { low, high } => {
                let mut all_taus = vec![T::ZERO; low - 1];
                all_taus.extend(taus(&hessenberg(&mut a, low - 1..high)));
                problem.set_matrix(0, a.block());
                problem.set_vector(1, &all_taus);
            }
            Self::Gees { vectors } => {
                let found = schur(a, epsilon)?;
                problem.set_matrix(0, found.t.block());
                if vectors {
                    problem.set_matrix(1, found.z.block());
                }
                problem.set_eigenvalues(2, &found.eigenvalues());
            }
            Self::Geev { left, right } => {
                let found = Eigen::new(a, epsilon)?;
                let first = problem.set_eigenvalues(0, &found.values());
                for (result, side, is_wanted) in
                    [(first, Side::Left, left), (first + 1, Side::Right, right)]
                {
                    if is_wanted {
                        problem.set_matrix(result, found.vectors(side).block());
                    }
                }
            }
        }
        Some(())
    }
}

/// A third operand is a factor for the right-hand side.
fn run_solve<T: Field>(system: TriangularSystem, problem: &mut Problem) {
    let from_left = system.side == Side::Left;
    let mut x = if from_left { problem.transposed::<T>(1) } else { problem.matrix(1) };
    if problem.operands.len() > 2 {
        let alpha = problem.vector::<T>(2)[0];
        x.elements_mut().iter_mut().for_each(|x| *x *= alpha);
    }
    system.solve(problem.block(0, &mut None), &mut x);
    problem.set_matrix(0, if from_left { x.block().transposed() } else { x.block() });
}
