//! `async_start` and `async_done`.

use spec::rule;

use super::{Agreement, ControlOp, Models, RETURN};
use crate::definition::{Definition, Form, NumericClass, Slot, TypeClass, Vhlo};
use crate::verify::{RawOp, Report, Typed, Verdict};
use ir::Type;
use ir::diagnostic::alternatives;

const FUTURE: TypeClass = TypeClass::tensor(0).or_future();
const BODIES: [&str; 10] = [
    "all_gather",
    "all_reduce",
    "all_to_all",
    "collective_broadcast",
    "collective_permute",
    "collective_reduce",
    "reduce_scatter",
    "slice",
    "dynamic_slice",
    "dynamic_update_slice",
];

pub(super) const START: Definition = Definition::new(
    "stablehlo.async_start",
    Form::Generic,
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_start,
)
.operands(&[Slot::many("operands", TypeClass::TENSOR)])
.results(&[Slot::one("result", FUTURE)])
.regions(&["body"])
.terminated_by(RETURN)
.isolated();

pub(super) const DONE: Definition = Definition::new(
    "stablehlo.async_done",
    Form::Generic,
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_done,
)
.operands(&[Slot::one("operand", FUTURE)])
.results(&[Slot::one("result", TypeClass::TENSOR)]);

fn verify_start(op: &RawOp, report: &mut Report) -> Verdict {
    let (module, body) = (op.module(), op.region(0));
    let ops = module.entry_block(body.id).map_or(&[][..], |block| &block.ops);
    if let [inner, _] = *ops {
        let inner = &module[inner];
        if !inner.name.strip_prefix("stablehlo.").is_some_and(|name| BODIES.contains(&name)) {
            let message = format!("expected a collective or a slice, found `{}`", inner.name);
            let help = format!("only {} can run asynchronously", alternatives(&BODIES));
            report.error(rule::async_start::C2, inner.span, message).help(help).emit();
        }
    } else {
        let message = format!("expected one op before the `return`, found {}", ops.len() - 1);
        report.error(rule::async_start::C1, body.span, message).emit();
    }

    let operands = Models::operands(op, Agreement::Exact);
    operands.require(rule::async_start::C3, "argument", &body.arguments, body.span, report);

    let result = op.results()[0];
    if let [returned] = body.results[..] {
        let future = Type::Future([returned.ty.clone()].into());
        if future != *result.ty {
            let model = Typed { ty: &future, ..returned };
            report
                .type_mismatch(rule::async_start::C4, model, result, "the body returns this")
                .emit();
        }
    } else {
        let message =
            format!("expected the body to return one value, found {}", body.results.len());
        report.error(rule::async_start::C4, body.terminator_span, message).emit();
    }
    report.finish(ControlOp::AsyncStart)
}

fn verify_done(op: &RawOp, report: &mut Report) -> Verdict {
    let future = op.operands()[0];
    match future.ty {
        Type::Future(parts) if parts.len() == 1 => {
            let values = &[Typed { ty: &parts[0], ..future }];
            let promised = Models {
                values,
                span: future.span,
                noun: "promised value",
                agreement: Agreement::Compatible,
            };
            promised.require_one(rule::async_done::C1, 0, op.results()[0], report);
        }
        found => {
            let message = format!("expected a future of one type, found `{found}`");
            report.error(rule::async_done::C1, future.span, message).emit();
        }
    }
    report.finish(ControlOp::AsyncDone)
}
