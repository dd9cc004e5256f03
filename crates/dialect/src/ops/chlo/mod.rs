//! The elementwise and broadcasting ops of CHLO. Most of the former verify to a plain `ElementwiseOp`.

mod broadcast;
mod constants;
mod maps;
mod shapes;

use scalar::Number;
use spec::rule;

use super::elementwise::maps::{BITS, INEXACT, INTEGERS, NUMBERS};
use super::elementwise::{Binary, ElementwiseOp, Predicate, Unary};
use crate::definition::elements::{BOOLEAN, COMPLEX, FLOAT};
use crate::definition::{Definition, Form, NumericClass, Slot, TypeClass, Types, Vhlo};
use broadcast::Elements::{Baseline, Exact};

#[derive(Clone, Debug)]
pub enum ChloOp {
    Broadcast(Box<Broadcast>),
    /// Every element of the result is this number.
    ConstantLike(Number),
}

/// An elementwise op whose operands are first broadcast to the shape of its result.
#[derive(Clone, Debug)]
pub struct Broadcast {
    pub op: ElementwiseOp,
    /// For each operand, the dimension of the result that each of its own becomes.
    pub dimensions: Vec<Vec<usize>>,
}

const ANY: TypeClass = TypeClass::ANY_TENSOR.or_unranked();
const ANY_BITS: TypeClass = BITS.or_unranked();
const ANY_BOOLEANS: TypeClass = TypeClass::tensor(BOOLEAN).or_unranked();
const ANY_COMPLEX: TypeClass = TypeClass::tensor(COMPLEX).or_unranked();
const ANY_FLOATS: TypeClass = TypeClass::tensor(FLOAT).or_unranked();
const ANY_INEXACT: TypeClass = TypeClass::tensor(FLOAT | COMPLEX).or_unranked();

const fn operand(name: &'static str, class: TypeClass) -> Slot {
    Slot::one(name, class).rule(rule::chlo::operand_type)
}

macro_rules! define {
    ($name:literal, [$($operand:literal),*]: $class:expr => $result:expr, $form:expr, $numeric:ident, $verify:expr) => {
        Definition::new(concat!("chlo.", $name), $form, Vhlo::Absent, NumericClass::$numeric, $verify)
            .operands(&[$(operand($operand, $class)),*])
            .results(&[Slot::one("result", $result)])
    };
}

macro_rules! unary {
    ($name:literal, $class:expr, $numeric:ident, $function:ident) => {
        define!($name, ["operand"]: $class => $class, Form::Arrow, $numeric, |op, report| {
            maps::verify_unary(op, report, Unary::$function)
        })
    };
}

macro_rules! predicate {
    ($name:literal, $predicate:ident) => {
        define!($name, ["operand"]: ANY_FLOATS => ANY_BOOLEANS, Form::Arrow, Decision, |op, report| {
            maps::verify_test(op, report, Predicate::$predicate)
        })
    };
}

macro_rules! binary {
    ($name:literal, $first:literal, $second:literal, $class:expr, $numeric:ident, $function:ident) => {
        define!($name, [$first, $second]: $class => $class, Form::Arrow, $numeric, |op, report| {
            maps::verify_binary(op, report, Binary::$function)
        })
    };
}

/// The op takes `$class`, but has a meaning only for `$defined`.
macro_rules! broadcast {
    ($name:literal, $class:expr, $defined:expr, $elements:expr, $numeric:ident, $function:ident) => {
        define!($name, ["lhs", "rhs"]: $class => $class, Form::Plain(Types::Functional), $numeric, |op, report| {
            broadcast::verify_binary(op, report, Binary::$function, $elements, &$defined)
        })
        .attributes(&[broadcast::DIMENSIONS])
    };
}

pub(crate) static DEFINITIONS: &[Definition] = &[
    unary!("_asin_acos_kernel", ANY_COMPLEX, ELEMENTARY, AsinAcosKernel),
    unary!("acos", ANY_INEXACT, ELEMENTARY, Acos),
    unary!("acosh", ANY_INEXACT, ELEMENTARY, Acosh),
    unary!("asin", ANY_INEXACT, ELEMENTARY, Asin),
    unary!("asinh", ANY_INEXACT, ELEMENTARY, Asinh),
    unary!("atan", ANY_INEXACT, ELEMENTARY, Atan),
    unary!("atanh", ANY_INEXACT, ELEMENTARY, Atanh),
    unary!("bessel_i1e", ANY_INEXACT, SPECIAL, BesselI1e),
    unary!("conj", ANY_INEXACT, Exact, Conj),
    unary!("cosh", ANY_INEXACT, ELEMENTARY, Cosh),
    unary!("digamma", ANY_FLOATS, SPECIAL, Digamma),
    unary!("erf", ANY_FLOATS, ELEMENTARY, Erf),
    unary!("erf_inv", ANY_FLOATS, SPECIAL, ErfInv),
    unary!("erfc", ANY_FLOATS, SPECIAL, Erfc),
    unary!("lgamma", ANY_FLOATS, SPECIAL, Lgamma),
    unary!("sinh", ANY_INEXACT, ELEMENTARY, Sinh),
    unary!("square", ANY_INEXACT, RoundedOnce, Square),
    unary!("tan", ANY_INEXACT, ELEMENTARY, Tan),
    predicate!("is_inf", IsInf),
    predicate!("is_neg_inf", IsNegInf),
    predicate!("is_pos_inf", IsPosInf),
    binary!("mulhi", "lhs", "rhs", INTEGERS, Exact, Mulhi),
    binary!("next_after", "x", "y", ANY_FLOATS, Decision, NextAfter),
    binary!("polygamma", "n", "x", ANY_FLOATS, SPECIAL, Polygamma),
    binary!("zeta", "x", "q", ANY_FLOATS, SPECIAL, Zeta),
    broadcast!("broadcast_add", ANY, ANY, Baseline, RoundedOnce, Add),
    broadcast!("broadcast_and", ANY_BITS, BITS, Exact, Exact, And),
    broadcast!("broadcast_atan2", ANY, INEXACT, Exact, ELEMENTARY, Atan2),
    broadcast!("broadcast_divide", ANY, NUMBERS, Exact, RoundedOnce, Divide),
    broadcast!("broadcast_maximum", ANY, ANY, Baseline, Exact, Maximum),
    broadcast!("broadcast_minimum", ANY, ANY, Baseline, Exact, Minimum),
    broadcast!("broadcast_multiply", ANY, ANY, Exact, RoundedOnce, Multiply),
    broadcast!("broadcast_next_after", ANY, ANY_FLOATS, Exact, Decision, NextAfter),
    broadcast!("broadcast_or", ANY_BITS, BITS, Exact, Exact, Or),
    broadcast!("broadcast_polygamma", ANY, ANY_FLOATS, Exact, SPECIAL, Polygamma),
    broadcast!("broadcast_power", ANY, NUMBERS, Exact, ELEMENTARY, Power),
    broadcast!("broadcast_remainder", ANY, NUMBERS, Exact, Decision, Remainder),
    broadcast!("broadcast_shift_left", ANY, INTEGERS, Exact, Exact, ShiftLeft),
    broadcast!(
        "broadcast_shift_right_arithmetic",
        ANY,
        INTEGERS,
        Exact,
        Exact,
        ShiftRightArithmetic
    ),
    broadcast!("broadcast_shift_right_logical", ANY, INTEGERS, Exact, Exact, ShiftRightLogical),
    broadcast!("broadcast_subtract", ANY, NUMBERS, Exact, RoundedOnce, Subtract),
    broadcast!("broadcast_xor", ANY_BITS, BITS, Exact, Exact, Xor),
    broadcast!("broadcast_zeta", ANY_FLOATS, ANY_FLOATS, Exact, SPECIAL, Zeta),
    broadcast::COMPARE,
    broadcast::COMPLEX,
    broadcast::SELECT,
    constants::CONSTANT,
    constants::CONSTANT_LIKE,
];
