//! `cholesky` and `triangular_solve`.

use spec::{Rule, rule};

use super::LinalgOp;
use crate::definition::elements::{COMPLEX, FLOAT, PER_TENSOR};
use crate::definition::{
    AttributeKind, Definition, Enumeration, Field, Form, NumericClass, Slot, Syntax, TypeClass,
    Vhlo,
};
use crate::verify::{RawOp, Report, Reported, TensorValue, Verdict};
use ir::{Shape, dims_compatible};

#[derive(Clone, Copy, Debug)]
pub struct Cholesky {
    pub lower: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct TriangularSolve {
    pub left_side: bool,
    pub lower: bool,
    pub unit_diagonal: bool,
    pub transpose_a: Transposition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transposition {
    None,
    Transpose,
    Adjoint,
}

const FACTORED: TypeClass = TypeClass::tensor(FLOAT | COMPLEX | PER_TENSOR);
const SOLVED: TypeClass = TypeClass::tensor(FLOAT | COMPLEX);
const LOWER: Field = Field::required("lower", AttributeKind::Bool);
const LEFT_SIDE: Field = Field::required("left_side", AttributeKind::Bool);
const UNIT_DIAGONAL: Field = Field::required("unit_diagonal", AttributeKind::Bool);
const TRANSPOSITIONS: Enumeration = Enumeration {
    name: "stablehlo.transpose",
    code: Some(12),
    vhlo_code: Some(16),
    first: 0,
    cases: &["TRANSPOSE_INVALID", "NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"],
};

const TRANSPOSE_A: Field = Field::required("transpose_a", AttributeKind::Enum(&TRANSPOSITIONS));

pub(super) const CHOLESKY: Definition = Definition::new(
    "stablehlo.cholesky",
    Form::Own(Syntax::cholesky_form, " %a, lower = true : type"),
    Vhlo::Versions(1),
    NumericClass::Sum,
    verify_cholesky,
)
.operands(&[Slot::one("a", FACTORED)])
.results(&[Slot::one("result", FACTORED)])
.attributes(&[Field { required: false, ..LOWER }]);

pub(super) const TRIANGULAR_SOLVE: Definition = Definition::new(
    "stablehlo.triangular_solve",
    Form::Generic,
    Vhlo::Versions(1),
    NumericClass::Sum,
    verify_solve,
)
.operands(&[Slot::one("a", SOLVED), Slot::one("b", SOLVED)])
.results(&[Slot::one("result", SOLVED)])
.attributes(&[LEFT_SIDE, LOWER, UNIT_DIAGONAL, TRANSPOSE_A]);

fn verify_cholesky(op: &RawOp, report: &mut Report) -> Verdict {
    let a = op.tensor_operand(0);
    verify_result(op, report, rule::cholesky::C1, a);
    verify_square(report, rule::cholesky::C2, rule::cholesky::C3, a)?;
    report.finish(LinalgOp::Cholesky(Cholesky { lower: op.attribute(LOWER.name).is_set() }))
}

fn verify_solve(op: &RawOp, report: &mut Report) -> Verdict {
    let (a, b) = (op.tensor_operand(0), op.tensor_operand(1));
    let [left_side, lower, unit_diagonal] =
        [LEFT_SIDE, LOWER, UNIT_DIAGONAL].map(|field| op.attribute(field.name).is_set());
    let attribute = op.attribute(TRANSPOSE_A.name);
    let transpose_a = match attribute.text() {
        Some("NO_TRANSPOSE") => Ok(Transposition::None),
        Some("TRANSPOSE") => Ok(Transposition::Transpose),
        Some("ADJOINT") => Ok(Transposition::Adjoint),
        _ => {
            let message = "expected `NO_TRANSPOSE`, `TRANSPOSE` or `ADJOINT`";
            Err(report.error(rule::triangular_solve::I6, attribute.span, message).emit())
        }
    };
    report.same_element_type(rule::triangular_solve::C1, a, b);
    verify_square(report, rule::triangular_solve::C2, rule::triangular_solve::C3, a)?;
    let rank = a.rank();
    if b.rank() != rank {
        let message = format!("expected `b` to have rank {rank}, found rank {}", b.rank());
        let origin = format!("this has rank {rank}");
        return Err(report
            .error(rule::triangular_solve::C2, b.span, message)
            .label(a.span, origin)
            .emit());
    }
    let mut expected: Shape = a.shape.clone();
    let (shared, free, side) =
        if left_side { (rank - 2, rank - 1, "rows") } else { (rank - 1, rank - 2, "columns") };
    (expected[shared], expected[free]) = (a.shape[rank - 1], b.shape[free]);
    if !expected.is_compatible_with(&b.shape) {
        let message = format!("expected `b` of shape {expected}, found {}", b.shape);
        return Err(report
            .error(rule::triangular_solve::C3, b.span, message)
            .label(a.span, format!("this has shape {}", a.shape))
            .help(format!(
                "with `left_side = {left_side}`, `b` has the batch sizes of `a`, and as many {side}"
            ))
            .emit());
    }
    verify_result(op, report, rule::triangular_solve::C4, b);
    let solve = TriangularSolve { left_side, lower, unit_diagonal, transpose_a: transpose_a? };
    report.finish(LinalgOp::TriangularSolve(solve))
}

fn verify_square(
    report: &mut Report,
    rank_rule: &'static Rule,
    size_rule: &'static Rule,
    a: TensorValue,
) -> Result<(), Reported> {
    let (rule, message) = match a.shape[..] {
        [.., rows, columns] if dims_compatible(rows, columns) => return Ok(()),
        [.., _, _] => (
            size_rule,
            format!("expected the last two sizes of `a` to be equal, found shape {}", a.shape),
        ),
        _ => (rank_rule, format!("expected `a` to have rank 2 or more, found rank {}", a.rank())),
    };
    Err(report
        .error(rule, a.span, message)
        .help("`a` is a square matrix, or a batch of them")
        .emit())
}

fn verify_result(op: &RawOp, report: &mut Report, rule: &'static Rule, model: TensorValue) {
    let result = op.tensor_result(0);
    if report.compatible_element_type(rule, model, result)
        && let Some(error) = report.result_type(rule, 0, result, &model)
    {
        error.label(model.span, "the result has the type of this").emit();
    }
}
