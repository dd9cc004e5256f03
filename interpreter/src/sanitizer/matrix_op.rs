//! One description for the ops and custom calls that factor or solve a batch of matrices.

use dialect::ops::Op;
use dialect::ops::control::{ControlOp, CustomCall};
use dialect::ops::linalg::LinalgOp;

use crate::{CustomCalls, TargetClass, Value};

#[derive(Clone, Copy, Debug)]
pub struct MatrixOp {
    pub routine: Routine,
    /// All operands and results start with this many dimensions, which pick one problem.
    pub batch_rank: usize,
    /// The part of the first operand that the results depend on, if not all.
    pub triangle: Option<Triangle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    /// The op, whose other triangle is open.
    Cholesky {
        lower: bool,
    },
    /// LAPACK's Cholesky factorization, which keeps the other triangle and has an `info`.
    Potrf,
    Lu,
    TriangularSolve {
        left_side: bool,
    },
    TridiagonalSolve,
    Qr {
        is_pivoted: bool,
    },
    /// Forms the matrix of some reflectors.
    FormQ,
    MultiplyByQ,
    Tridiagonalize,
    Hessenberg,
    /// Returns the vectors, then the values.
    Eigh {
        has_vectors: bool,
        is_sorted: bool,
    },
    /// Returns its work space, the values, `u` and the adjoint of `v`.
    Svd {
        has_vectors: bool,
    },
    Schur {
        has_vectors: bool,
    },
    /// Returns the values (in two parts for a real matrix), then the left and the right vectors.
    Eig {
        has_vectors: [bool; 2],
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    pub lower: bool,
    pub has_diagonal: bool,
}

impl Triangle {
    pub fn contains(self, row: usize, column: usize) -> bool {
        if row == column { self.has_diagonal } else { (row > column) == self.lower }
    }
}

impl MatrixOp {
    /// For an op that has run. A target that the user has replaced is none.
    pub fn of(op: &Op, operands: &[Value], calls: &CustomCalls) -> Option<MatrixOp> {
        let (routine, triangle) = match op {
            Op::Linalg(LinalgOp::Cholesky(op)) => (
                Routine::Cholesky { lower: op.lower },
                Some(Triangle { lower: op.lower, has_diagonal: true }),
            ),
            Op::Linalg(LinalgOp::TriangularSolve(op)) => (
                Routine::TriangularSolve { left_side: op.left_side },
                Some(Triangle { lower: op.lower, has_diagonal: !op.unit_diagonal }),
            ),
            Op::Control(ControlOp::CustomCall(call)) => {
                let class = calls.class(&call.target);
                class.filter(|class| {
                    matches!(class, TargetClass::Elimination | TargetClass::Orthogonal)
                })?;
                of_call(call)?
            }
            _ => return None,
        };
        let own_rank = if routine == Routine::TridiagonalSolve { 1 } else { 2 };
        let batch_rank =
            operands.first()?.leaves().next()?.as_tensor()?.rank().checked_sub(own_rank)?;
        Some(MatrixOp { routine, batch_rank, triangle })
    }
}

fn of_call(call: &CustomCall) -> Option<(Routine, Option<Triangle>)> {
    let setting = |name: &str| call.settings.iter().find(|it| it.name == name).map(|it| &it.value);
    let is = |name, letter: u8| setting(name).and_then(|it| it.as_integer()) == Some(letter.into());
    let triangle = Some(Triangle { lower: is("uplo", b'L'), has_diagonal: !is("diag", b'U') });
    let has_vectors = !is("mode", b'N');
    let of_lapack = || call.target.strip_prefix("lapack_")?.strip_suffix("_ffi")?.get(1..);
    let routine = match of_lapack().unwrap_or(&call.target) {
        "trsm" => {
            return Some((Routine::TriangularSolve { left_side: is("side", b'L') }, triangle));
        }
        "syevd" | "heevd" => {
            return Some((Routine::Eigh { has_vectors, is_sorted: true }, triangle));
        }
        "Eigh" => {
            let mut flags =
                setting("backend_config")?.as_str()?.split(',').map(|it| it.trim() == "1");
            let (lower, is_sorted) = flags.next().zip(flags.next())?;
            return Some((
                Routine::Eigh { has_vectors, is_sorted },
                Some(Triangle { lower, has_diagonal: true }),
            ));
        }
        "potrf" => Routine::Potrf,
        "getrf" | "LuDecomposition" => Routine::Lu,
        "gtsv" | "tridiagonal_solve_perturbed_ffi" => Routine::TridiagonalSolve,
        "geqrf" | "Qr" => Routine::Qr { is_pivoted: false },
        "geqp3" => Routine::Qr { is_pivoted: true },
        "orgqr" | "ungqr" | "ProductOfElementaryHouseholderReflectors" => Routine::FormQ,
        "ormqr" | "unmqr" => Routine::MultiplyByQ,
        "sytrd" | "hetrd" => Routine::Tridiagonalize,
        "gehrd" => Routine::Hessenberg,
        "gesdd" | "gesvd" => Routine::Svd { has_vectors },
        "gees" => Routine::Schur { has_vectors },
        "geev" => Routine::Eig {
            has_vectors: ["compute_left", "compute_right"].map(|side| is(side, b'V')),
        },
        _ => return None,
    };
    Some((routine, None))
}
