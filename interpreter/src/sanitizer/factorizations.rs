//! What a factorization or a solve leaves open: bases, orders, and all that follows a pivot which is lost in rounding.

use super::{Freedom, Inspection, MatrixOp, Routine, Triangle, epsilon, magnitude};
use crate::{Tensor, Value};

/// How the reason for the other triangle of a `cholesky` starts.
pub const OTHER_TRIANGLE: &str = "the other triangle";

/// A pivot is lost in rounding if it is less than this many epsilons of the terms that it is the difference of.
const NEGLIGIBLE: f64 = 16.0;

const SINGULAR: &str = "a matrix is singular, or nearly so";
const NOT_DEFINITE: &str = "a matrix is not positive definite, so its factor is undefined";
const UNASKED: &str = "the routine leaves this result undefined";

/// A tensor as a batch of matrices. A vector is one row, and a number one row of one column.
#[derive(Clone, Copy)]
struct Batch<'a> {
    tensor: &'a Tensor,
    rows: usize,
    columns: usize,
}

impl<'a> Batch<'a> {
    fn new(tensor: &'a Tensor, op: &MatrixOp) -> Batch<'a> {
        match tensor.shape()[op.batch_rank..] {
            [rows, columns] => Batch { tensor, rows, columns },
            ref own => Batch { tensor, rows: 1, columns: own.iter().product() },
        }
    }

    fn size(&self, problem: usize, row: usize, column: usize) -> f64 {
        magnitude(self.tensor.number((problem * self.rows + row) * self.columns + column))
    }

    fn sizes(&self, problem: usize, part: Option<Triangle>) -> impl Iterator<Item = f64> + use<'a> {
        let batch = *self;
        let indices =
            (0..batch.rows * batch.columns).map(move |at| (at / batch.columns, at % batch.columns));
        indices
            .filter(move |&(row, column)| part.is_none_or(|part| part.contains(row, column)))
            .map(move |(row, column)| batch.size(problem, row, column))
    }

    fn steps(&self) -> std::ops::Range<usize> {
        0..self.rows.min(self.columns)
    }
}

struct Problems<'i, 'a, 's, 'p> {
    op: &'i MatrixOp,
    it: &'i mut Inspection<'a, 's, 'p>,
    operands: Vec<&'a Tensor>,
    count: usize,
    negligible: f64,
}

pub(super) fn inspect(op: &MatrixOp, it: &mut Inspection) {
    let operands: Vec<&Tensor> =
        it.operands.iter().flat_map(Value::leaves).filter_map(Value::as_tensor).collect();
    if it.result(0).is_empty() || operands[0].is_empty() {
        return;
    }
    let count = operands[0].shape()[..op.batch_rank].iter().product();
    let negligible = NEGLIGIBLE * epsilon(operands[0].scalar());
    let mut problems = Problems { op, it, operands, count, negligible };
    problems.not_finite();
    match op.routine {
        Routine::Cholesky { lower } => {
            problems.cholesky();
            let other = Triangle { lower: !lower, has_diagonal: false };
            let reason = format!("{OTHER_TRIANGLE} of the factor may hold anything");
            problems.mark(0, Freedom::Any, |_, row, column| other.contains(row, column), &reason);
        }
        Routine::Potrf => problems.cholesky(),
        Routine::Lu => problems.lu(),
        Routine::TriangularSolve { .. } => problems.triangular_solve(),
        Routine::TridiagonalSolve => problems.tridiagonal_solve(),
        Routine::Qr { is_pivoted } => problems.qr(is_pivoted),
        Routine::FormQ | Routine::MultiplyByQ => {}
        Routine::Tridiagonalize | Routine::Hessenberg => problems.breakdown(),
        Routine::Eigh { .. }
        | Routine::Svd { .. }
        | Routine::Schur { .. }
        | Routine::Eig { .. } => problems.spectrum(),
    }
}

impl<'a> Problems<'_, 'a, '_, '_> {
    fn operand(&self, index: usize) -> Batch<'a> {
        Batch::new(self.operands[index], self.op)
    }

    fn result(&self, index: usize) -> Batch<'a> {
        Batch::new(self.it.result(index), self.op)
    }

    fn each<T>(&self, question: impl Fn(usize) -> T) -> Vec<T> {
        (0..self.count).map(question).collect()
    }

    /// `is_open` takes a problem, a row and a column.
    fn mark(
        &mut self,
        result: usize,
        freedom: Freedom,
        is_open: impl Fn(usize, usize, usize) -> bool,
        reason: &str,
    ) {
        let Batch { rows, columns, .. } = self.result(result);
        let is_open = |at| is_open(at / columns / rows, at / columns % rows, at % columns);
        self.it.mark_where(result, freedom, is_open, reason);
    }

    /// Marks all results of some problems.
    fn mark_problems(&mut self, is_open: &[bool], reason: &str) {
        for result in (0..self.it.results.len()).filter(|_| is_open.contains(&true)) {
            self.mark(result, Freedom::Limited, |problem, _, _| is_open[problem], reason);
        }
    }

    /// How far a NaN spreads depends on the algorithm, and on the zeros that it skips.
    fn not_finite(&mut self) {
        let reason = "a matrix holds a NaN or an infinity";
        let inputs = match self.op.routine {
            Routine::TridiagonalSolve => 4,
            Routine::MultiplyByQ => 3,
            Routine::FormQ => 2,
            _ => 1,
        };
        let is_open = self.each(|problem| {
            let sizes = |index| self.operand(index).sizes(problem, self.op.triangle);
            !(0..inputs).flat_map(sizes).all(f64::is_finite)
        });
        self.mark_problems(&is_open, reason);
        if let Routine::TriangularSolve { left_side } = self.op.routine {
            let b = self.operand(1);
            let (lines, line) =
                (b.rows.max(b.columns), |row, column| if left_side { column } else { row });
            let mut is_open = vec![false; self.count * lines];
            for problem in 0..self.count {
                for (at, size) in b.sizes(problem, None).enumerate() {
                    is_open[problem * lines + line(at / b.columns, at % b.columns)] |=
                        !size.is_finite();
                }
            }
            self.mark(
                0,
                Freedom::Limited,
                |problem, row, column| is_open[problem * lines + line(row, column)],
                reason,
            );
        }
    }

    fn cholesky(&mut self) {
        let (a, factor) = (self.operand(0), self.result(0));
        let failed_at = self.each(|problem| match self.op.routine {
            Routine::Potrf => usize::try_from(self.it.result(1).integer(problem) - 1).ok(),
            _ => factor.size(problem, 0, 0).is_nan().then_some(0),
        });
        self.mark(0, Freedom::Limited, |problem, _, _| failed_at[problem].is_some(), NOT_DEFINITE);
        // Where it fails, `potrf` leaves the pivot without taking its root.
        let is_borderline = self.each(|problem| {
            a.steps().take_while(|&k| failed_at[problem].is_none_or(|last| k <= last)).any(|k| {
                let power = if failed_at[problem] == Some(k) { 1 } else { 2 };
                factor.size(problem, k, k).powi(power) < self.negligible * a.size(problem, k, k)
            })
        });
        self.mark_problems(&is_borderline, SINGULAR);
    }

    fn lu(&mut self) {
        let lu = self.result(0);
        let lost = self.each(|problem| {
            let terms =
                |k| (0..k).map(|j| lu.size(problem, k, j) * lu.size(problem, j, k)).sum::<f64>();
            lu.steps().find(|&k| lu.size(problem, k, k) < self.negligible * terms(k))
        });
        let follows = |problem: usize, step| lost[problem].is_some_and(|first| step >= first);
        self.mark(0, Freedom::Limited, |problem, row, _| follows(problem, row), SINGULAR);
        self.mark(1, Freedom::Limited, |problem, _, step| follows(problem, step), SINGULAR);
        self.mark(2, Freedom::Limited, |problem, _, _| lost[problem].is_some(), SINGULAR);
    }

    fn triangular_solve(&mut self) {
        let (a, has_diagonal) =
            (self.operand(0), self.op.triangle.is_some_and(|it| it.has_diagonal));
        let is_singular =
            self.each(|problem| has_diagonal && a.steps().any(|k| a.size(problem, k, k) == 0.0));
        self.mark_problems(&is_singular, SINGULAR);
    }

    /// A solution that is so large that its products with the matrix drown the right-hand side comes from a lost pivot.
    fn tridiagonal_solve(&mut self) {
        let has_info = self.it.results.len() > 1;
        let x = self.result(if has_info { 3 } else { 0 });
        let is_singular = self.each(|problem| {
            let largest = |batch: Batch| batch.sizes(problem, None).fold(0.0, f64::max);
            let a = (0..3).map(|band| largest(self.operand(band))).fold(0.0, f64::max);
            (has_info && self.it.result(4).integer(problem) != 0)
                || largest(self.operand(3)) < self.negligible * a * largest(x)
        });
        self.mark_problems(&is_singular, SINGULAR);
    }

    fn qr(&mut self, is_pivoted: bool) {
        let (r, reason) = (self.result(0), "the columns of a matrix are dependent, or nearly so");
        let lost = self.each(|problem| {
            let norm = |k| (0..=k).map(|row| r.size(problem, row, k)).fold(0.0, f64::hypot);
            r.steps().find(|&k| r.size(problem, k, k) < self.negligible * norm(k))
        });
        let follows = |problem: usize, step| lost[problem].is_some_and(|first| step >= first);
        let is_open = |problem, row, column| {
            follows(problem, column) && (is_pivoted || follows(problem, row))
        };
        self.mark(0, Freedom::Limited, is_open, reason);
        for result in 1..self.it.results.len() {
            self.mark(result, Freedom::Limited, |problem, _, step| follows(problem, step), reason);
        }
    }

    /// A reflector that is made from nothing but rounding errors may be any.
    fn breakdown(&mut self) {
        let (a, is_hessenberg) = (self.operand(0), self.op.routine == Routine::Hessenberg);
        let is_open = self.each(|problem| {
            let least = self.negligible * a.sizes(problem, None).fold(0.0, f64::max);
            let beside = |k| match is_hessenberg {
                true => self.result(0).size(problem, k + 1, k),
                false => self.result(2).size(problem, 0, k),
            };
            a.rows > 2 && (0..a.rows - 1).any(|k| beside(k) < least)
        });
        self.mark_problems(&is_open, "the reduction breaks down, and may go on with any vector");
    }

    fn spectrum(&mut self) {
        const ORDER: (Freedom, &str) = (Freedom::Order, "eigenvalues may come in any order");
        const BASIS: (Freedom, &str) = (
            Freedom::Basis,
            "each vector may have any sign or phase, and those of equal values any basis",
        );
        const SCHUR: (Freedom, &str) = (
            Freedom::Limited,
            "a Schur form is open in the order of its eigenvalues and the signs of its vectors",
        );
        let asked = |has_vectors, open| if has_vectors { open } else { (Freedom::Any, UNASKED) };
        let value_parts = if self.operands[0].scalar().is_complex() { 1 } else { 2 };
        let open = match self.op.routine {
            Routine::Eigh { is_sorted: false, .. } => vec![(0, ORDER), (1, ORDER)],
            Routine::Eigh { has_vectors, .. } => vec![(0, asked(has_vectors, BASIS))],
            Routine::Svd { has_vectors } => {
                vec![
                    (0, asked(false, BASIS)),
                    (2, asked(has_vectors, BASIS)),
                    (3, asked(has_vectors, BASIS)),
                ]
            }
            Routine::Schur { has_vectors } => {
                self.mark(0, SCHUR.0, |_, row, column| row < column + value_parts, SCHUR.1);
                (2..2 + value_parts)
                    .map(|part| (part, SCHUR))
                    .chain([(1, asked(has_vectors, SCHUR))])
                    .collect()
            }
            Routine::Eig { has_vectors } => {
                let open = std::iter::repeat_n(ORDER, value_parts)
                    .chain(has_vectors.map(|it| asked(it, ORDER)));
                open.enumerate().collect()
            }
            _ => Vec::new(),
        };
        for (result, (freedom, reason)) in open {
            self.it.mark_where(result, freedom, |_| true, reason);
        }
    }
}
