//! The arithmetic of the `arith` dialect on integers, and its casts between them.

use spec::rule;

use super::arith::{BOOLEAN, INTEGER, INTEGER_PAIR, booleans_for};
use super::{InteropOp, declared, same_types};
use crate::definition::{AttributeKind, Definition, Field, Form, NumericClass, Slot, Syntax, Vhlo};
use crate::verify::{RawOp, Report, Typed, Verdict};
use ir::{Attribute, Element, Type};

/// The first result has the low bits of the exact value. A second one has the bits above those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntegerFunction {
    Add,
    Subtract,
    Multiply,
    /// Rounds towards zero.
    Divide,
    CeilDivide,
    FloorDivide,
    Remainder,
    Maximum,
    Minimum,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

/// What the result of a cast is, beside its operand.
#[derive(Clone, Copy)]
enum Target {
    Wider,
    Narrower,
    /// Exactly one of the two holds `index`.
    Index,
}

const SIGNED: bool = true;
const UNSIGNED: bool = false;

// These are promises to the compiler, and change no result.
const OVERFLOW: Field = Field::optional(
    "overflowFlags",
    AttributeKind::Custom(
        "`#arith.overflow<...>`",
        |value| matches!(value, Attribute::Opaque(text) if text.starts_with("#arith.overflow")),
    ),
)
.late();
const EXACT: Field = Field::optional("isExact", AttributeKind::Unit).late();
const NOT_NEGATIVE: Field = Field::optional("nonNeg", AttributeKind::Unit).late();

const CARRYING: Form = Form::Own(Syntax::carrying_form, " %x, %y : type, carry_type");
const EXTENDED: Form = Form::Own(Syntax::extended_form, " %x, %y : type");
const RESULT: Slot = Slot::one("result", INTEGER);

macro_rules! binary {
    ($name:literal, $function:ident, $signed:expr) => {
        Definition::new(
            concat!("arith.", $name),
            Form::Own(Syntax::integer_form, " %x, %y : type"),
            Vhlo::Absent,
            NumericClass::Exact,
            |op, report| verify_binary(op, report, IntegerFunction::$function, $signed),
        )
        .operands(INTEGER_PAIR)
        .results(&[RESULT])
    };
}

macro_rules! extended {
    ($name:literal, $function:ident, $signed:expr, $form:expr, $second:literal, $class:expr) => {
        Definition::new(
            concat!("arith.", $name),
            $form,
            Vhlo::Absent,
            NumericClass::Exact,
            |op, report| verify_extended(op, report, IntegerFunction::$function, $signed),
        )
        .operands(INTEGER_PAIR)
        .results(&[RESULT, Slot::one($second, $class)])
    };
}

macro_rules! resize {
    ($name:literal, $target:ident, $signed:expr) => {
        Definition::new(
            concat!("arith.", $name),
            Form::CAST,
            Vhlo::Absent,
            NumericClass::Exact,
            |op, report| verify_resize(op, report, Target::$target, $signed),
        )
        .operands(&[Slot::one("in", INTEGER)])
        .results(&[RESULT])
    };
}

pub(crate) static DEFINITIONS: &[Definition] = &[
    binary!("addi", Add, SIGNED).attributes(&[OVERFLOW]),
    binary!("subi", Subtract, SIGNED).attributes(&[OVERFLOW]),
    binary!("muli", Multiply, SIGNED).attributes(&[OVERFLOW]),
    binary!("divsi", Divide, SIGNED).attributes(&[EXACT]),
    binary!("divui", Divide, UNSIGNED).attributes(&[EXACT]),
    binary!("ceildivsi", CeilDivide, SIGNED),
    binary!("ceildivui", CeilDivide, UNSIGNED),
    binary!("floordivsi", FloorDivide, SIGNED),
    binary!("remsi", Remainder, SIGNED),
    binary!("remui", Remainder, UNSIGNED),
    binary!("maxsi", Maximum, SIGNED),
    binary!("maxui", Maximum, UNSIGNED),
    binary!("minsi", Minimum, SIGNED),
    binary!("minui", Minimum, UNSIGNED),
    binary!("andi", And, UNSIGNED),
    binary!("ori", Or, UNSIGNED),
    binary!("xori", Xor, UNSIGNED),
    binary!("shli", ShiftLeft, UNSIGNED).attributes(&[OVERFLOW]),
    binary!("shrsi", ShiftRight, SIGNED).attributes(&[EXACT]),
    binary!("shrui", ShiftRight, UNSIGNED).attributes(&[EXACT]),
    extended!("addui_extended", Add, UNSIGNED, CARRYING, "overflow", BOOLEAN),
    extended!("subui_extended", Subtract, UNSIGNED, CARRYING, "borrow", BOOLEAN),
    extended!("mulsi_extended", Multiply, SIGNED, EXTENDED, "high", INTEGER),
    extended!("mului_extended", Multiply, UNSIGNED, EXTENDED, "high", INTEGER),
    resize!("extsi", Wider, SIGNED),
    resize!("extui", Wider, UNSIGNED).attributes(&[NOT_NEGATIVE]),
    resize!("trunci", Narrower, UNSIGNED).attributes(&[OVERFLOW]),
    resize!("index_cast", Index, SIGNED),
    resize!("index_castui", Index, UNSIGNED).attributes(&[NOT_NEGATIVE]),
];

fn verify_binary(
    op: &RawOp,
    report: &mut Report,
    function: IntegerFunction,
    signed: bool,
) -> Verdict {
    let (lhs, rhs) = (declared(op, 0), declared(op, 1));
    // MLIR lets the second operand know more or less of the shape.
    let is_like_lhs = lhs.ty.element() == rhs.ty.element()
        && lhs.ty.as_tensor().zip(rhs.ty.as_tensor()).is_some_and(|(lhs, rhs)| {
            lhs.shape.is_compatible_with(&rhs.shape)
                && (lhs.encoding.is_none() || lhs.encoding == rhs.encoding)
        });
    let others = (!is_like_lhs).then_some(rhs).into_iter().chain([op.results()[0]]);
    same_types(report, lhs, others, "the operands and the result have one type");
    report.finish(InteropOp::Arithmetic { function, signed })
}

fn verify_extended(
    op: &RawOp,
    report: &mut Report,
    function: IntegerFunction,
    signed: bool,
) -> Verdict {
    let (lhs, second) = (declared(op, 0), op.results()[1]);
    let origin = "the operands and the result have one type";
    same_types(report, lhs, [declared(op, 1), op.results()[0]], origin);
    match function {
        IntegerFunction::Multiply => same_types(report, lhs, [second], origin),
        // MLIR asks only that the shapes can be the same.
        _ if lhs
            .ty
            .as_tensor()
            .zip(second.ty.as_tensor())
            .is_some_and(|(a, b)| a.shape.is_compatible_with(&b.shape)) => {}
        _ => booleans_for(report, lhs, second),
    }
    report.finish(InteropOp::Arithmetic { function, signed })
}

fn verify_resize(op: &RawOp, report: &mut Report, target: Target, signed: bool) -> Verdict {
    let (operand, result) = (declared(op, 0), op.results()[0]);
    let keeps_shape = match (operand.ty, result.ty) {
        (Type::Tensor(from), Type::Tensor(to)) => from.shape == to.shape,
        (from, to) => std::mem::discriminant(from) == std::mem::discriminant(to),
    };
    let (from, to) = (width(operand), width(result));
    let (fits, demand) = match target {
        Target::Wider => {
            (from.is_some() && from < to, "the result is wider; neither side holds `index`")
        }
        Target::Narrower => {
            (to.is_some() && to < from, "the result is narrower; neither side holds `index`")
        }
        Target::Index => (from.is_some() != to.is_some(), "exactly one side holds `index`"),
    };
    if !(keeps_shape && fits) {
        let message = format!("cannot cast `{}` to `{}`", operand.ty, result.ty);
        report
            .error(rule::interop::cast, result.span, message)
            .help(format!("the shape stays, and {demand}"))
            .emit();
    }
    report.finish(InteropOp::Resize { signed })
}

/// `None` for `index`.
fn width(value: Typed) -> Option<u32> {
    match value.ty.element()? {
        Element::Scalar(scalar) => Some(scalar.bits()),
        Element::Other(name) => name.strip_prefix('i')?.parse().ok(),
        Element::Index | Element::Quantized(_) => None,
    }
}
