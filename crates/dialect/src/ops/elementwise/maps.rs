//! The ops whose operands and result all have one baseline type, which is their only constraint.

use spec::{Rule, rule};

use super::accuracy::{RESULT_ACCURACY, verify_accuracy};
use super::agreement::one_type;
use super::{Binary, ElementwiseOp, Unary};
use crate::definition::elements::{BOOLEAN, COMPLEX, FLOAT, INTEGER, PER_TENSOR, SIGNED};
use crate::definition::{Definition, Form, NumericClass, Slot, TypeClass, Types, Vhlo};
use crate::verify::{RawOp, Report, Verdict};

pub(crate) const ANYTHING: TypeClass = TypeClass::TENSOR;
pub(crate) const BITS: TypeClass = TypeClass::tensor(BOOLEAN | INTEGER);
pub(crate) const INTEGERS: TypeClass = TypeClass::tensor(INTEGER);
pub(crate) const FLOATS: TypeClass = TypeClass::tensor(FLOAT | PER_TENSOR);
pub(crate) const INEXACT: TypeClass = TypeClass::tensor(FLOAT | COMPLEX | PER_TENSOR);
pub(crate) const NUMBERS: TypeClass = TypeClass::tensor(INTEGER | FLOAT | COMPLEX | PER_TENSOR);
pub(super) const SIGNED_NUMBERS: TypeClass =
    TypeClass::tensor(SIGNED | FLOAT | COMPLEX | PER_TENSOR);

fn verify(op: &RawOp, report: &mut Report, rule: &'static Rule, typed: ElementwiseOp) -> Verdict {
    one_type(rule, op, report);
    if !op.definition().attributes.is_empty() {
        verify_accuracy(op, report);
    }
    report.finish(typed)
}

macro_rules! map {
    ($name:literal, $rule:path, $types:expr, [$($operand:literal),*], $vhlo:expr, $class:ident, $typed:expr) => {
        Definition::new(
            concat!("stablehlo.", $name),
            Form::Plain(Types::Shared),
            $vhlo,
            NumericClass::$class,
            |op, report| verify(op, report, $rule, $typed),
        )
        .operands(&[$(Slot::one($operand, $types)),*])
        .results(&[Slot::one("result", $types)])
    };
}

macro_rules! unary {
    ($name:literal, $rule:path, $types:expr, $class:ident, $function:ident) => {
        map!(
            $name,
            $rule,
            $types,
            ["operand"],
            Vhlo::Versions(1),
            $class,
            ElementwiseOp::Unary(Unary::$function)
        )
    };
}

/// A function that may be asked for an accuracy, from its last version of VHLO on.
macro_rules! approximate {
    ($name:literal, $rule:path, $versions:literal, $class:ident, $function:ident) => {
        map!(
            $name,
            $rule,
            INEXACT,
            ["operand"],
            Vhlo::Versions($versions),
            $class,
            ElementwiseOp::Unary(Unary::$function)
        )
        .attributes(&[RESULT_ACCURACY.since($versions)])
    };
}

macro_rules! binary {
    ($name:literal, $rule:path, $types:expr, $class:ident, $function:ident) => {
        map!(
            $name,
            $rule,
            $types,
            ["lhs", "rhs"],
            Vhlo::Versions(1),
            $class,
            ElementwiseOp::Binary(Binary::$function)
        )
    };
}

pub(super) const CEIL: Definition = unary!("ceil", rule::ceil::C1, FLOATS, Decision, Ceil);
pub(super) const COUNT_LEADING_ZEROS: Definition = unary!(
    "count_leading_zeros",
    rule::count_leading_zeros::C1,
    INTEGERS,
    Exact,
    CountLeadingZeros
);
pub(super) const FLOOR: Definition = unary!("floor", rule::floor::C1, FLOATS, Decision, Floor);
pub(super) const NEGATE: Definition = unary!("negate", rule::negate::C1, NUMBERS, Exact, Negate);
pub(super) const NOT: Definition = unary!("not", rule::not::C1, BITS, Exact, Not);
pub(super) const POPCNT: Definition = unary!("popcnt", rule::popcnt::C1, INTEGERS, Exact, Popcnt);
pub(super) const ROUND_NEAREST_AFZ: Definition =
    unary!("round_nearest_afz", rule::round_nearest_afz::C1, FLOATS, Decision, RoundNearestAfz);
pub(super) const ROUND_NEAREST_EVEN: Definition =
    unary!("round_nearest_even", rule::round_nearest_even::C1, FLOATS, Decision, RoundNearestEven);
pub(super) const SIGN: Definition = unary!("sign", rule::sign::C1, SIGNED_NUMBERS, Decision, Sign);

pub(super) const CBRT: Definition = approximate!("cbrt", rule::cbrt::C1, 2, ELEMENTARY, Cbrt);
pub(super) const COSINE: Definition =
    approximate!("cosine", rule::cosine::C1, 2, ELEMENTARY, Cosine);
pub(super) const EXP2: Definition = approximate!("exp2", rule::exp2::C1, 1, ELEMENTARY, Exp2);
pub(super) const EXPONENTIAL: Definition =
    approximate!("exponential", rule::exponential::C1, 2, ELEMENTARY, Exponential);
pub(super) const EXPONENTIAL_MINUS_ONE: Definition = approximate!(
    "exponential_minus_one",
    rule::exponential_minus_one::C1,
    2,
    ELEMENTARY,
    ExponentialMinusOne
);
pub(super) const LOG: Definition = approximate!("log", rule::log::C1, 2, ELEMENTARY, Log);
pub(super) const LOG2: Definition = approximate!("log2", rule::log2::C1, 1, ELEMENTARY, Log2);
pub(super) const LOG_PLUS_ONE: Definition =
    approximate!("log_plus_one", rule::log_plus_one::C1, 2, ELEMENTARY, LogPlusOne);
pub(super) const LOGISTIC: Definition =
    approximate!("logistic", rule::logistic::C1, 2, ELEMENTARY, Logistic);
pub(super) const RSQRT: Definition = approximate!("rsqrt", rule::rsqrt::C1, 2, ELEMENTARY, Rsqrt);
pub(super) const SINE: Definition = approximate!("sine", rule::sine::C1, 2, ELEMENTARY, Sine);
pub(super) const SQRT: Definition = approximate!("sqrt", rule::sqrt::C1, 2, RoundedOnce, Sqrt);
pub(super) const TAN: Definition = approximate!("tan", rule::tan::C1, 2, ELEMENTARY, Tan);
pub(super) const TANH: Definition = approximate!("tanh", rule::tanh::C1, 2, ELEMENTARY, Tanh);

pub(super) const AND: Definition = binary!("and", rule::and::C1, BITS, Exact, And).commutative();
pub(super) const ATAN2: Definition = binary!("atan2", rule::atan2::C1, INEXACT, ELEMENTARY, Atan2);
pub(super) const DIVIDE: Definition =
    binary!("divide", rule::divide::C1, NUMBERS, RoundedOnce, Divide);
pub(super) const MAXIMUM: Definition =
    binary!("maximum", rule::maximum::C1, ANYTHING, Exact, Maximum).commutative();
pub(super) const MINIMUM: Definition =
    binary!("minimum", rule::minimum::C1, ANYTHING, Exact, Minimum).commutative();
pub(super) const MULTIPLY: Definition =
    binary!("multiply", rule::multiply::C1, ANYTHING, RoundedOnce, Multiply).commutative();
pub(super) const OR: Definition = binary!("or", rule::or::C1, BITS, Exact, Or).commutative();
pub(super) const POWER: Definition = binary!("power", rule::power::C1, NUMBERS, ELEMENTARY, Power);
pub(super) const REMAINDER: Definition =
    binary!("remainder", rule::remainder::C1, NUMBERS, Decision, Remainder);
pub(super) const SHIFT_LEFT: Definition =
    binary!("shift_left", rule::shift_left::C1, INTEGERS, Exact, ShiftLeft);
pub(super) const SHIFT_RIGHT_ARITHMETIC: Definition = binary!(
    "shift_right_arithmetic",
    rule::shift_right_arithmetic::C1,
    INTEGERS,
    Exact,
    ShiftRightArithmetic
);
pub(super) const SHIFT_RIGHT_LOGICAL: Definition = binary!(
    "shift_right_logical",
    rule::shift_right_logical::C1,
    INTEGERS,
    Exact,
    ShiftRightLogical
);
pub(super) const SUBTRACT: Definition =
    binary!("subtract", rule::subtract::C1, NUMBERS, RoundedOnce, Subtract);
pub(super) const XOR: Definition = binary!("xor", rule::xor::C1, BITS, Exact, Xor).commutative();

pub(super) const FMA: Definition = map!(
    "fma",
    rule::fma::C1,
    TypeClass::tensor(FLOAT),
    ["a", "b", "c"],
    Vhlo::Versions(1),
    RoundedOnce,
    ElementwiseOp::Fma
);
