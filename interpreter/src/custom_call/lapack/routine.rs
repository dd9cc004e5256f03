//! The routines as JAX calls them: their names, their options, and what each operand and result holds.

use super::batch::Problem;
use crate::Result;
use crate::custom_call::Call;
use crate::linalg::eigen::Eigen;
use crate::linalg::hermitian::{hermitian_eigen, tridiagonalize};
use crate::linalg::hessenberg::hessenberg;
use crate::linalg::jacobi::jacobi_eigen;
use crate::linalg::qr::{multiply_by_q, pivoted_qr, qr};
use crate::linalg::reflector::{Reflector, product, taus};
use crate::linalg::schur::{QrSweep, schur};
use crate::linalg::solve::{
    Side, Transposition, Triangle, TriangularSystem, cholesky, lu, solve_tridiagonal,
};
use crate::linalg::svd::{Driver, Vectors, svd};

/// The `info` of an iteration that did not converge, or whose matrix is not finite.
const NO_CONVERGENCE: isize = 1;

/// Each routine's name for real and for complex matrices, without the letter for its type.
pub(super) const NAMES: &[[&str; 2]] = &[
    ["getrf", "getrf"],
    ["potrf", "potrf"],
    ["trsm", "trsm"],
    ["gtsv", "gtsv"],
    ["geqrf", "geqrf"],
    ["geqp3", "geqp3"],
    ["orgqr", "ungqr"],
    ["ormqr", "unmqr"],
    ["sytrd", "hetrd"],
    ["syevd", "heevd"],
    ["gesdd", "gesdd"],
    ["gesvd", "gesvd"],
    ["gehrd", "gehrd"],
    ["gees", "gees"],
    ["geev", "geev"],
];

#[derive(Clone, Copy)]
pub(super) enum Routine {
    Getrf,
    /// XLA's form of `getrf`.
    Lu,
    Potrf(Triangle),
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

/// A setting that is given as the code of one of `letters`.
fn letter<T: Copy>(call: &Call, name: &str, letters: &str, meanings: &[T]) -> Result<T> {
    let code = call.integer(name)?;
    let position = letters.bytes().position(|letter| code == i64::from(letter));
    let expected =
        || call.mismatch(format!("the setting `{name}` to be the code of a letter in `{letters}`"));
    position.map(|position| meanings[position]).ok_or_else(expected)
}

impl Routine {
    /// `name` is a real name of `NAMES`.
    pub fn new(name: &str, call: &Call) -> Result<Self> {
        let triangle = || letter(call, "uplo", "LU", &[Triangle::Lower, Triangle::Upper]);
        let wants_vectors = |name| letter(call, name, "NV", &[false, true]);
        let position =
            |name| call.integer(name).map(|value| usize::try_from(value).unwrap_or(usize::MAX));
        Ok(match name {
            "getrf" => Self::Getrf,
            "potrf" => Self::Potrf(triangle()?),
            "trsm" => {
                let transpositions =
                    [Transposition::None, Transposition::Transpose, Transposition::Adjoint];
                Self::Trsm(TriangularSystem {
                    side: letter(call, "side", "LR", &[Side::Left, Side::Right])?,
                    triangle: triangle()?,
                    transposition: letter(call, "trans_x", "NTC", &transpositions)?,
                    unit_diagonal: letter(call, "diag", "NU", &[false, true])?,
                })
            }
            "gtsv" => Self::Gtsv,
            "geqrf" => Self::Geqrf,
            "geqp3" => Self::Geqp3,
            "orgqr" => Self::Orgqr,
            "ormqr" => {
                let side = if call.boolean("left")? { Side::Left } else { Side::Right };
                Self::Ormqr { side, adjoint: call.boolean("transpose")? }
            }
            "sytrd" => Self::Sytrd(triangle()?),
            "syevd" => Self::Syevd { triangle: triangle()?, vectors: wants_vectors("mode")? },
            "gesdd" | "gesvd" => {
                let vectors =
                    letter(call, "mode", "NSA", &[Vectors::None, Vectors::Thin, Vectors::Full])?;
                Self::Svd(if name == "gesdd" { Driver::Gesdd } else { Driver::Gesvd }, vectors)
            }
            "gehrd" => Self::Gehrd { low: position("low")?, high: position("high")? },
            "gees" => {
                letter(call, "sort", "N", &[()])?;
                Self::Gees { vectors: wants_vectors("mode")? }
            }
            _ => Self::Geev {
                left: wants_vectors("compute_left")?,
                right: wants_vectors("compute_right")?,
            },
        })
    }

    /// The configuration also has a number of sweeps and a tolerance. We always iterate to full precision.
    pub fn eigh(call: &Call) -> Result<Self> {
        match call.text("backend_config")?.split(',').map(str::trim).collect::<Vec<_>>()[..] {
            [lower @ ("0" | "1"), sort @ ("0" | "1"), _, _] => Ok(Self::Eigh {
                triangle: if lower == "1" { Triangle::Lower } else { Triangle::Upper },
                sorted: sort == "1",
            }),
            _ => Err(call.mismatch("a `backend_config` of the form `lower,sort,sweeps,tolerance`")),
        }
    }

    /// The operands and the results, in the notation of `signature`.
    pub fn signature(self, is_complex: bool) -> (&'static str, &'static str) {
        match self {
            Self::Getrf => ("Tmn", "Tmn Ik I"),
            Self::Lu => ("Tmn", "Tmn Ik Im"),
            Self::Potrf(_) => ("Tnn", "Tnn I"),
            Self::Trsm(TriangularSystem { side: Side::Left, .. }) => ("Tmm Tmn", "Tmn"),
            Self::Trsm(_) => ("Tnn Tmn", "Tmn"),
            Self::Gtsv => ("Tn Tn Tn Tnr", "Tn Tn Tn Tnr I"),
            Self::PerturbedGtsv => ("Tn Tn Tn Tnr", "Tnr"),
            Self::Geqrf => ("Tmn", "Tmn Tk"),
            Self::Geqp3 => ("Tmn In", "Tmn In Tk"),
            Self::Orgqr => ("Tmn Tr", "Tmn"),
            Self::Ormqr { side: Side::Left, .. } => ("Tmn Tr Tmc", "Tmc"),
            Self::Ormqr { .. } => ("Tmn Tr Tcm", "Tcm"),
            Self::Sytrd(_) => ("Tnn", "Tnn Rn Re Te I"),
            Self::Syevd { .. } => ("Tnn", "Tnn Rn I"),
            Self::Eigh { .. } => ("Tnn", "Tnn Rn"),
            Self::Svd(_, Vectors::None) => ("Tmn", "Tmn Rk Tmu Tvn I"),
            Self::Svd(_, Vectors::Thin) => ("Tmn", "Tmn Rk Tmk Tkn I"),
            Self::Svd(_, Vectors::Full) => ("Tmn", "Tmn Rk Tmm Tnn I"),
            Self::Gehrd { .. } => ("Tnn", "Tnn Te I"),
            Self::Gees { .. } if is_complex => ("Tnn", "Tnn Tnn Tn I I"),
            Self::Gees { .. } => ("Tnn", "Tnn Tnn Tn Tn I I"),
            Self::Geev { .. } if is_complex => ("Tnn", "Tn Cnn Cnn I"),
            Self::Geev { .. } => ("Tnn", "Tn Tn Cnn Cnn I"),
        }
    }

    /// What the routine expects of the sizes in its signature, if they fall short of it.
    pub fn unmet_demand(self, size: impl Fn(u8) -> usize) -> Option<&'static str> {
        let (m, n, reflectors) = (size(b'm'), size(b'n'), size(b'r'));
        match self {
            Self::Orgqr if m < n => Some("a matrix with no more columns than rows"),
            Self::Orgqr | Self::Ormqr { .. } if reflectors > m.min(n) => {
                Some("no more reflectors than the matrix has rows or columns")
            }
            Self::Gehrd { low, high }
                if !(1..=n.max(1)).contains(&low) || !(low.min(n)..=n).contains(&high) =>
            {
                Some("`low` and `high` to be rows of the matrix, counted from 1 and in that order")
            }
            _ => None,
        }
    }

    pub fn run<T: QrSweep>(self, problem: &mut Problem) {
        if self.try_run::<T>(problem).is_none() {
            problem.set_info(NO_CONVERGENCE);
        }
    }

    fn try_run<T: QrSweep>(self, problem: &mut Problem) -> Option<()> {
        let mut a = problem.matrix::<T>(if matches!(self, Self::Gtsv | Self::PerturbedGtsv) {
            3
        } else {
            0
        });
        let epsilon = problem.epsilon;
        match self {
            Self::Getrf => {
                let (pivots, info) = lu(&mut a);
                problem.set_matrix(0, &a);
                problem.set_positions(1, &pivots);
                problem.set_info(info as isize);
            }
            Self::Lu => {
                let (pivots, _) = lu(&mut a);
                let mut permutation: Vec<f64> = (0..a.rows()).map(|row| row as f64).collect();
                pivots.iter().enumerate().for_each(|(row, &pivot)| permutation.swap(row, pivot));
                problem.set_matrix(0, &a);
                problem.set_vector(1, &pivots.iter().map(|&row| row as f64).collect::<Vec<_>>());
                problem.set_vector(2, &permutation);
            }
            Self::Potrf(triangle) => {
                problem.set_info(cholesky(&mut a, triangle) as isize);
                problem.set_matrix(0, &a);
            }
            Self::Trsm(system) => {
                let b = problem.matrix(1);
                let b = problem.shared::<T>(2).map(|alpha| b.map(|x| alpha * x)).unwrap_or(b);
                problem.set_matrix(0, &system.solve(a, b));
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
                    problem.set_matrix(0, &a);
                    return Some(());
                }
                bands
                    .iter()
                    .enumerate()
                    .for_each(|(result, band)| problem.set_vector(result, band));
                problem.set_matrix(3, &a);
                problem.set_info(info as isize);
            }
            Self::Geqrf => {
                problem.set_vector(1, &taus(&qr(&mut a)));
                problem.set_matrix(0, &a);
            }
            Self::Geqp3 => {
                let leading: Vec<bool> =
                    problem.vector::<f64>(1).iter().map(|&mark| mark != 0.0).collect();
                let (reflectors, order) = pivoted_qr(&mut a, &leading);
                problem.set_matrix(0, &a);
                problem.set_positions(1, &order);
                problem.set_vector(2, &taus(&reflectors));
            }
            Self::Orgqr => {
                let reflectors = Reflector::unpack_all(&a, &problem.vector(1));
                problem.set_matrix(0, &product(&reflectors, a.rows(), a.columns()));
            }
            Self::Ormqr { side, adjoint } => {
                let reflectors = Reflector::unpack_all(&a, &problem.vector(1));
                problem
                    .set_matrix(0, &multiply_by_q(&reflectors, problem.matrix(2), side, adjoint));
            }
            Self::Sytrd(triangle) => {
                let reduced = tridiagonalize(&mut a, triangle);
                problem.set_matrix(0, &a);
                problem.set_vector(1, &reduced.diagonal);
                problem.set_vector(2, &reduced.beside);
                problem.set_vector(3, &taus(&reduced.reflectors));
            }
            Self::Syevd { triangle, vectors } => {
                let (values, eigenvectors) = hermitian_eigen(&a, triangle, epsilon)?;
                problem.set_matrix(0, if vectors { &eigenvectors } else { &a });
                problem.set_vector(1, &values);
            }
            Self::Eigh { triangle, sorted } => {
                let nan = T::from_parts(f64::NAN, f64::NAN);
                let (values, vectors) = jacobi_eigen(&a, triangle, sorted)
                    .unwrap_or_else(|| (vec![f64::NAN; a.rows()], a.map(|_| nan)));
                problem.set_matrix(0, &vectors);
                problem.set_vector(1, &values);
            }
            Self::Svd(driver, vectors) => {
                problem.set_matrix(0, &a);
                let found = svd(a, vectors, driver, epsilon)?;
                problem.set_vector(1, &found.values);
                problem.set_matrix(2, &found.u);
                problem.set_matrix(3, &found.v.adjoint());
            }
            Self::Gehrd { low, high } => {
                let mut all_taus = vec![T::ZERO; low - 1];
                all_taus.extend(taus(&hessenberg(&mut a, low - 1..high)));
                problem.set_matrix(0, &a);
                problem.set_vector(1, &all_taus);
            }
            Self::Gees { vectors } => {
                let found = schur(a, epsilon)?;
                problem.set_matrix(0, &found.t);
                if vectors {
                    problem.set_matrix(1, &found.z);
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
                        problem.set_matrix(result, &found.vectors(side));
                    }
                }
            }
        }
        Some(())
    }
}
