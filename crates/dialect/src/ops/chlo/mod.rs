//! The elementwise and broadcasting ops of CHLO. Most of the former verify to a plain `ElementwiseOp`.

mod broadcast;
mod constants;
mod maps;
mod shapes;

use scalar::Number;
use spec::rule;

use super::elementwise::maps::{BITS, INEXACT, INTEGERS, NUMBERS};
use super::elementwise::{Binary, ElementwiseOp, Predicate, Unary};
use crate::verify::elements::{BOOLEAN, COMPLEX, FLOAT};
use crate::verify::{Definition, Slot, TypeClass};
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
    ($name:literal, [$($operand:literal),*]: $class:expr => $result:expr, $verify:expr) => {
        Definition::new(concat!("chlo.", $name), $verify)
            .operands(&[$(operand($operand, $class)),*])
            .results(&[Slot::one("result", $result)])
    };
}

macro_rules! unary {
    ($name:literal, $class:expr, $function:ident) => {
        define!($name, ["operand"]: $class => $class, |op, report| {
            maps::verify_unary(op, report, Unary::$function)
        })
    };
}

macro_rules! predicate {
    ($name:literal, $predicate:ident) => {
        define!($name, ["operand"]: ANY_FLOATS => ANY_BOOLEANS, |op, report| {
            maps::verify_test(op, report, Predicate::$predicate)
        })
    };
}

macro_rules! binary {
    ($name:literal, $first:literal, $second:literal, $class:expr, $function:ident) => {
        define!($name, [$first, $second]: $class => $class, |op, report| {
            maps::verify_binary(op, report, Binary::$function)
        })
    };
}

/// The op takes `$class`, but has a meaning only for `$defined`.
macro_rules! broadcast {
    ($name:literal, $class:expr, $defined:expr, $elements:expr, $function:ident) => {
        define!($name, ["lhs", "rhs"]: $class => $class, |op, report| {
            broadcast::verify_binary(op, report, Binary::$function, $elements, &$defined)
        })
        .attributes(&[broadcast::DIMENSIONS])
    };
}

pub(crate) static DEFINITIONS: &[Definition] = &[
    unary!("_asin_acos_kernel", ANY_COMPLEX, AsinAcosKernel),
    unary!("acos", ANY_INEXACT, Acos),
    unary!("acosh", ANY_INEXACT, Acosh),
    unary!("asin", ANY_INEXACT, Asin),
    unary!("asinh", ANY_INEXACT, Asinh),
    unary!("atan", ANY_INEXACT, Atan),
    unary!("atanh", ANY_INEXACT, Atanh),
    unary!("bessel_i1e", ANY_INEXACT, BesselI1e),
    unary!("conj", ANY_INEXACT, Conj),
    unary!("cosh", ANY_INEXACT, Cosh),
    unary!("digamma", ANY_FLOATS, Digamma),
    unary!("erf", ANY_FLOATS, Erf),
    unary!("erf_inv", ANY_FLOATS, ErfInv),
    unary!("erfc", ANY_FLOATS, Erfc),
    unary!("lgamma", ANY_FLOATS, Lgamma),
    unary!("sinh", ANY_INEXACT, Sinh),
    unary!("square", ANY_INEXACT, Square),
    unary!("tan", ANY_INEXACT, Tan),
    predicate!("is_inf", IsInf),
    predicate!("is_neg_inf", IsNegInf),
    predicate!("is_pos_inf", IsPosInf),
    binary!("mulhi", "lhs", "rhs", INTEGERS, Mulhi),
    binary!("next_after", "x", "y", ANY_FLOATS, NextAfter),
    binary!("polygamma", "n", "x", ANY_FLOATS, Polygamma),
    binary!("zeta", "x", "q", ANY_FLOATS, Zeta),
    broadcast!("broadcast_add", ANY, ANY, Baseline, Add),
    broadcast!("broadcast_and", ANY_BITS, BITS, Exact, And),
    broadcast!("broadcast_atan2", ANY, INEXACT, Exact, Atan2),
    broadcast!("broadcast_divide", ANY, NUMBERS, Exact, Divide),
    broadcast!("broadcast_maximum", ANY, ANY, Baseline, Maximum),
    broadcast!("broadcast_minimum", ANY, ANY, Baseline, Minimum),
    broadcast!("broadcast_multiply", ANY, ANY, Exact, Multiply),
    broadcast!("broadcast_next_after", ANY, ANY_FLOATS, Exact, NextAfter),
    broadcast!("broadcast_or", ANY_BITS, BITS, Exact, Or),
    broadcast!("broadcast_polygamma", ANY, ANY_FLOATS, Exact, Polygamma),
    broadcast!("broadcast_power", ANY, NUMBERS, Exact, Power),
    broadcast!("broadcast_remainder", ANY, NUMBERS, Exact, Remainder),
    broadcast!("broadcast_shift_left", ANY, INTEGERS, Exact, ShiftLeft),
    broadcast!("broadcast_shift_right_arithmetic", ANY, INTEGERS, Exact, ShiftRightArithmetic),
    broadcast!("broadcast_shift_right_logical", ANY, INTEGERS, Exact, ShiftRightLogical),
    broadcast!("broadcast_subtract", ANY, NUMBERS, Exact, Subtract),
    broadcast!("broadcast_xor", ANY_BITS, BITS, Exact, Xor),
    broadcast!("broadcast_zeta", ANY_FLOATS, ANY_FLOATS, Exact, Zeta),
    broadcast::COMPARE,
    broadcast::COMPLEX,
    broadcast::SELECT,
    constants::CONSTANT,
    constants::CONSTANT_LIKE,
];
