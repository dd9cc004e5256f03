//! The `shape` dialect.

use std::sync::Arc;

use spec::rule;

use super::{InteropOp, declared, is_any_tensor, is_index, same_types};
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, Syntax, TypeClass, Vhlo,
};
use crate::verify::{RawOp, Report, Verdict};
use ir::diagnostic::counted;
use ir::{Element, Shape, Type};

const SHAPE_TYPE: &str = "!shape.shape";
const SIZE_TYPE: &str = "!shape.size";

const EXTENTS: TypeClass = TypeClass::custom("a vector of `index` or a `!shape.shape`", |ty| {
    is_named(ty, SHAPE_TYPE)
        || ty
            .as_tensor()
            .is_some_and(|tensor| tensor.rank() == 1 && tensor.element == Element::Index)
});
const SIZE: TypeClass = TypeClass::custom("an `index` or a `!shape.size`", |ty| {
    is_index(ty) || is_named(ty, SIZE_TYPE)
});
const WITNESS: TypeClass =
    TypeClass::custom("a `!shape.witness`", |ty| is_named(ty, "!shape.witness"));
const SHAPED: TypeClass =
    TypeClass::custom("a tensor", |ty| is_any_tensor(ty) || matches!(ty, Type::Buffer(_)));

const SHAPE: Field = Field::required(
    "shape",
    AttributeKind::Custom("a `dense<...>` literal of `index`", |value| {
        value.as_elements().is_some_and(|elements| elements.ty.element == Element::Index)
    }),
);
const PASSING: Field = Field::required("passing", AttributeKind::Bool);
const SHAPES: &[Slot] = &[Slot::many("shapes", EXTENTS)];
const EXTENTS_RESULT: &[Slot] = &[Slot::one("result", EXTENTS)];
const WITNESS_RESULT: &[Slot] = &[Slot::one("result", WITNESS)];

pub(super) const CONST_SHAPE: Definition = Definition::new(
    "shape.const_shape",
    Form::Own(Syntax::const_shape_form, " [...] : type"),
    Vhlo::Absent,
    NumericClass::Exact,
    verify_const_shape,
)
.results(EXTENTS_RESULT)
.attributes(&[SHAPE]);

pub(super) const SHAPE_OF: Definition = Definition::new(
    "shape.shape_of",
    Form::Arrow,
    Vhlo::Absent,
    NumericClass::Exact,
    verify_shape_of,
)
.operands(&[Slot::one("arg", SHAPED)])
.results(EXTENTS_RESULT);

pub(super) const NUM_ELEMENTS: Definition = Definition::new(
    "shape.num_elements",
    Form::Arrow,
    Vhlo::Absent,
    NumericClass::Exact,
    |op, report| {
        stays_opaque(op, report, SIZE_TYPE);
        report.finish(InteropOp::NumElements)
    },
)
.operands(&[Slot::one("shape", EXTENTS)])
.results(&[Slot::one("result", SIZE)]);

/// Only a run compares the length of the result with its type.
pub(super) const BROADCAST: Definition = Definition::new(
    "shape.broadcast",
    Form::Arrow,
    Vhlo::Absent,
    NumericClass::Exact,
    |op, report| {
        stays_opaque(op, report, SHAPE_TYPE);
        report.finish(InteropOp::Broadcast)
    },
)
.operands(SHAPES)
.results(EXTENTS_RESULT)
.reads_operand_values()
.attributes(&[Field::optional("error", AttributeKind::String)]);

pub(super) const CSTR_BROADCASTABLE: Definition = Definition::new(
    "shape.cstr_broadcastable",
    Form::Own(Syntax::constraint_form, " %shapes : types"),
    Vhlo::Absent,
    NumericClass::Exact,
    |_, report| report.finish(InteropOp::RequireBroadcastable),
)
.operands(&[
    Slot::one("first", EXTENTS),
    Slot::one("second", EXTENTS),
    Slot::many("others", EXTENTS),
])
.results(WITNESS_RESULT);

pub(super) const CSTR_EQ: Definition = Definition::new(
    "shape.cstr_eq",
    Form::Own(Syntax::constraint_form, " %shapes : types"),
    Vhlo::Absent,
    NumericClass::Exact,
    |_, report| report.finish(InteropOp::RequireEqual),
)
.operands(SHAPES)
.results(WITNESS_RESULT);

pub(super) const CONST_WITNESS: Definition = Definition::new(
    "shape.const_witness",
    Form::Own(Syntax::const_witness_form, " true"),
    Vhlo::Absent,
    NumericClass::Exact,
    |op, report| report.finish(InteropOp::Witness { holds: op.attribute(PASSING.name).is_set() }),
)
.results(WITNESS_RESULT)
.attributes(&[PASSING]);

pub(super) const ASSUMING_ALL: Definition = Definition::new(
    "shape.assuming_all",
    Form::Own(Syntax::assuming_all_form, " %witnesses"),
    Vhlo::Absent,
    NumericClass::Exact,
    |_, report| report.finish(InteropOp::Witness { holds: true }),
)
.operands(&[Slot::one("first", WITNESS), Slot::many("others", WITNESS)])
.results(WITNESS_RESULT);

pub(super) const ASSUMING: Definition = Definition::new(
    "shape.assuming",
    Form::Own(Syntax::assuming_form, " %witness -> (types) {...}"),
    Vhlo::Absent,
    NumericClass::Exact,
    verify_assuming,
)
.operands(&[Slot::one("witness", WITNESS)])
.results(&[Slot::many("results", TypeClass::ANY)])
.regions(&["body"])
.terminated_by(ASSUMING_YIELD.name);

pub(super) const ASSUMING_YIELD: Definition = Definition::new(
    "shape.assuming_yield",
    Form::RETURN,
    Vhlo::Absent,
    NumericClass::Exact,
    verify_yield,
)
.operands(&[Slot::many("values", TypeClass::ANY)])
.terminator();

fn is_named(ty: &Type, name: &str) -> bool {
    matches!(ty, Type::Opaque(text) if &**text == name)
}

/// A `!shape.shape` may hold an error, so what is computed from one has the `opaque` type that may too.
fn stays_opaque(op: &RawOp, report: &mut Report, opaque: &str) {
    let result = op.results()[0];
    let mut operands = (0..op.operands().len()).map(|index| declared(op, index));
    if let Some(operand) = operands.find(|operand| is_named(operand.ty, SHAPE_TYPE))
        && !is_named(result.ty, opaque)
    {
        let message = format!("expected `{opaque}`, found `{}`", result.ty);
        report
            .error(rule::signature::result_type, result.span, message)
            .label(operand.span, "this may hold an error, which the result must be able to pass on")
            .emit();
    }
}

/// Reports unless the result can be `rank` extents.
fn expect_extents(op: &RawOp, report: &mut Report, rank: usize, may_be_dynamic: bool) {
    let Some(result) = op.results()[0].as_tensor() else { return };
    if result.shape[0].map_or(may_be_dynamic, |length| length == rank as i64) {
        report.infer(0, &Shape::of_sizes(&[rank]));
    } else {
        let message = format!("expected `tensor<{rank}xindex>`, found `{}`", result.ty);
        report.error(rule::interop::count, result.span, message).emit();
    }
}

fn verify_const_shape(op: &RawOp, report: &mut Report) -> Verdict {
    let shape = op.attribute(SHAPE.name).value.and_then(|value| value.as_elements());
    let mut extents = (**shape.expect("the definition requires a literal")).clone();
    let count = extents.ty.shape.element_count().unwrap_or(i64::MAX) as usize;
    extents.ty.shape = Shape::of_sizes(&[count]);
    expect_extents(op, report, count, false);
    report.finish(InteropOp::Constant(Arc::new(extents)))
}

fn verify_shape_of(op: &RawOp, report: &mut Report) -> Verdict {
    match op.operands()[0].ty {
        Type::Tensor(tensor) => expect_extents(op, report, tensor.rank(), true),
        Type::Buffer(buffer) => expect_extents(op, report, buffer.shape.rank(), true),
        _ => {}
    }
    report.finish(InteropOp::ShapeOf)
}

fn verify_assuming(op: &RawOp, report: &mut Report) -> Verdict {
    let (body, results) = (op.region(0), op.results());
    if let Some(argument) = body.arguments.first() {
        let message = "the region of `assuming` takes no arguments";
        report.error(rule::interop::count, argument.span, message).emit();
    }
    if body.results.len() != results.len() {
        let expected = counted(body.results.len(), "result");
        return Err(report
            .error(
                rule::interop::count,
                op.span(),
                format!("expected {expected}, found {}", results.len()),
            )
            .label(body.terminator_span, "one for each value that this yields")
            .emit());
    }
    for (&yielded, &result) in body.results.iter().zip(results) {
        same_types(report, yielded, [result], "the region yields this");
    }
    report.finish(InteropOp::Assuming)
}

fn verify_yield(op: &RawOp, report: &mut Report) -> Verdict {
    if op.parent().is_none_or(|parent| parent.name != "shape.assuming") {
        let message = "`shape.assuming_yield` can end only the region of a `shape.assuming`";
        report.error(rule::structure::terminator, op.span(), message).emit();
    }
    report.finish(InteropOp::Yield)
}
