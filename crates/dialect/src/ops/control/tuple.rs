//! Ops that only pack, unpack or hand on their operands.

use spec::rule;

use super::{Agreement, ControlOp, Models};
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, Syntax, TypeClass, Vhlo,
};
use crate::verify::{RawOp, Report, Typed, Verdict};
use ir::Type;
use ir::diagnostic::counted;

const ANY_VALUE: TypeClass = TypeClass::ANY_TENSOR.or_token().or_tuple().or_buffer();
const ONLY_TUPLE: TypeClass = TypeClass::tensor(0).or_tuple();
const INDEX: Field = Field::required("index", AttributeKind::I32);

pub(super) const TUPLE: Definition = Definition::new(
    "stablehlo.tuple",
    Form::Own(Syntax::tuple_form, " %operands : tuple<types>"),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_tuple,
)
.operands(&[Slot::many("val", ANY_VALUE)])
.results(&[Slot::one("result", ONLY_TUPLE)]);

pub(super) const GET_TUPLE_ELEMENT: Definition = Definition::new(
    "stablehlo.get_tuple_element",
    Form::Own(Syntax::get_tuple_element_form, " %tuple[0] : (type) -> type"),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_get_tuple_element,
)
.operands(&[Slot::one("operand", ONLY_TUPLE)])
.results(&[Slot::one("result", ANY_VALUE)])
.attributes(&[INDEX]);

pub(super) const OPTIMIZATION_BARRIER: Definition = Definition::new(
    "stablehlo.optimization_barrier",
    Form::Own(Syntax::barrier_form, " %operands : types"),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_barrier,
)
.operands(&[Slot::many("operand", TypeClass::TENSOR.or_token())])
.results(&[Slot::many("result", TypeClass::TENSOR.or_token())]);

fn elements_of(tuple: Typed) -> Vec<Typed> {
    let parts: &[Type] = if let Type::Tuple(parts) = tuple.ty { parts } else { &[] };
    parts.iter().map(|ty| Typed { ty, ..tuple }).collect()
}

fn verify_tuple(op: &RawOp, report: &mut Report) -> Verdict {
    let result = op.results()[0];
    let expected = Type::Tuple(op.operands().iter().map(|operand| operand.ty.clone()).collect());
    if *result.ty != expected {
        let message = format!("expected `{expected}`, found `{}`", result.ty);
        let draft = report.error(rule::tuple::C1, result.span, message);
        draft.help("the tuple lists the types of the operands, in order and spelt alike").emit();
    }
    report.finish(ControlOp::Tuple)
}

fn verify_get_tuple_element(op: &RawOp, report: &mut Report) -> Verdict {
    let (tuple, attribute) = (op.operands()[0], op.attribute(INDEX.name));
    let (elements, found) = (elements_of(tuple), attribute.integer().unwrap_or_default());
    let Some(index) = usize::try_from(found).ok().filter(|&index| index < elements.len()) else {
        let message = format!("there is no element {found} in this tuple");
        return Err(report
            .error(rule::get_tuple_element::C1, attribute.span, message)
            .label(tuple.span, format!("this has {}", counted(elements.len(), "element")))
            .help("elements count from 0")
            .emit());
    };
    let element = Models {
        values: &elements,
        span: tuple.span,
        noun: "tuple element",
        agreement: Agreement::Compatible,
    };
    element.require_one(rule::get_tuple_element::C2, index, op.results()[0], report);
    report.finish(ControlOp::GetTupleElement { index })
}

fn verify_barrier(op: &RawOp, report: &mut Report) -> Verdict {
    let operands = Models::operands(op, Agreement::Exact);
    operands.require(rule::optimization_barrier::C1, "result", op.results(), op.span(), report);
    report.finish(ControlOp::OptimizationBarrier)
}
