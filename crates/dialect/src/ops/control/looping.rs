//! `while`, and the `return` that ends a region.

use scalar::Scalar;
use spec::rule;

use super::{Agreement, ControlOp, Models, RETURN};
use crate::definition::{Definition, Form, NumericClass, Slot, Syntax, TypeClass, Vhlo, elements};
use crate::verify::{RawOp, Report, Verdict};
use ir::Type;
use ir::diagnostic::Kind;

const STATE: TypeClass = TypeClass::ANY_TENSOR.or_token().or_buffer();
const PREDICATE: TypeClass = TypeClass::tensor(elements::BOOLEAN).rank(0);

pub(super) const WHILE: Definition = Definition::new(
    "stablehlo.while",
    Form::Own(Syntax::while_form, "(%i = %start) : types cond {...} do {...}"),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify,
)
.operands(&[Slot::many("operand", STATE)])
.results(&[Slot::many("results", STATE)])
.regions(&["cond", "body"])
.terminated_by(RETURN);

pub(super) const RETURN_DEFINITION: Definition = Definition::new(
    RETURN,
    Form::Own(Syntax::yield_form, " %values : types"),
    Vhlo::Versions(1),
    NumericClass::Exact,
    |_, report| report.finish(ControlOp::Return),
)
.operands(&[Slot::many("results", STATE)])
.terminator();

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let (cond, body) = (op.region(0), op.region(1));
    let state = Models::operands(op, Agreement::Compatible);

    state.require(rule::r#while::C1, "argument", &cond.arguments, cond.span, report);
    match cond.results[..] {
        [only] if PREDICATE.accepts(only.ty) => {}
        [only] => {
            let is_flag_buffer = matches!(only.ty, Type::Buffer(buffer)
                if buffer.shape.rank() == 0 && buffer.element == Scalar::I1.into());
            let kind = if is_flag_buffer { Kind::Warning } else { Kind::Invalid };
            let message = format!("expected `cond` to return `tensor<i1>`, found `{}`", only.ty);
            report.draft(kind, rule::r#while::C1, only.span, message).emit();
        }
        _ => {
            let count = cond.results.len();
            let message =
                format!("expected `cond` to return one `tensor<i1>`, found {count} values");
            report.error(rule::r#while::C1, cond.terminator_span, message).emit();
        }
    }
    state.require(rule::r#while::C2, "argument", &body.arguments, body.span, report);
    state.require(rule::r#while::C2, "returned value", &body.results, body.terminator_span, report);
    state.require(rule::r#while::C3, "result", op.results(), op.span(), report);
    report.finish(ControlOp::While)
}
