//! The ops whose operands and result all have one baseline type, which is their only constraint.

use spec::{Rule, rule};

use super::accuracy::{RESULT_ACCURACY, verify_accuracy};
use super::agreement::one_type;
use super::{Binary, ElementwiseOp, Unary};
use crate::verify::elements::{BOOLEAN, COMPLEX, FLOAT, INTEGER, PER_TENSOR, SIGNED};
use crate::verify::{Definition, RawOp, Report, Slot, TypeClass, Verdict};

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
    ($name:literal, $rule:path, $class:expr, [$($operand:literal),*], $typed:expr) => {
        Definition::new(concat!("stablehlo.", $name), |op, report| verify(op, report, $rule, $typed))
            .operands(&[$(Slot::one($operand, $class)),*])
            .results(&[Slot::one("result", $class)])
    };
}

macro_rules! unary {
    ($name:literal, $rule:path, $class:expr, $function:ident) => {
        map!($name, $rule, $class, ["operand"], ElementwiseOp::Unary(Unary::$function))
    };
}

/// A function that may be asked for an accuracy.
macro_rules! approximate {
    ($name:literal, $rule:path, $function:ident) => {
        unary!($name, $rule, INEXACT, $function).attributes(&[RESULT_ACCURACY])
    };
}

macro_rules! binary {
    ($name:literal, $rule:path, $class:expr, $function:ident) => {
        map!($name, $rule, $class, ["lhs", "rhs"], ElementwiseOp::Binary(Binary::$function))
    };
}

pub(super) const CEIL: Definition = unary!("ceil", rule::ceil::C1, FLOATS, Ceil);
pub(super) const COUNT_LEADING_ZEROS: Definition =
    unary!("count_leading_zeros", rule::count_leading_zeros::C1, INTEGERS, CountLeadingZeros);
pub(super) const FLOOR: Definition = unary!("floor", rule::floor::C1, FLOATS, Floor);
pub(super) const NEGATE: Definition = unary!("negate", rule::negate::C1, NUMBERS, Negate);
pub(super) const NOT: Definition = unary!("not", rule::not::C1, BITS, Not);
pub(super) const POPCNT: Definition = unary!("popcnt", rule::popcnt::C1, INTEGERS, Popcnt);
pub(super) const ROUND_NEAREST_AFZ: Definition =
    unary!("round_nearest_afz", rule::round_nearest_afz::C1, FLOATS, RoundNearestAfz);
pub(super) const ROUND_NEAREST_EVEN: Definition =
    unary!("round_nearest_even", rule::round_nearest_even::C1, FLOATS, RoundNearestEven);
pub(super) const SIGN: Definition = unary!("sign", rule::sign::C1, SIGNED_NUMBERS, Sign);

pub(super) const CBRT: Definition = approximate!("cbrt", rule::cbrt::C1, Cbrt);
pub(super) const COSINE: Definition = approximate!("cosine", rule::cosine::C1, Cosine);
pub(super) const EXP2: Definition = approximate!("exp2", rule::exp2::C1, Exp2);
pub(super) const EXPONENTIAL: Definition =
    approximate!("exponential", rule::exponential::C1, Exponential);
pub(super) const EXPONENTIAL_MINUS_ONE: Definition =
    approximate!("exponential_minus_one", rule::exponential_minus_one::C1, ExponentialMinusOne);
pub(super) const LOG: Definition = approximate!("log", rule::log::C1, Log);
pub(super) const LOG2: Definition = approximate!("log2", rule::log2::C1, Log2);
pub(super) const LOG_PLUS_ONE: Definition =
    approximate!("log_plus_one", rule::log_plus_one::C1, LogPlusOne);
pub(super) const LOGISTIC: Definition = approximate!("logistic", rule::logistic::C1, Logistic);
pub(super) const RSQRT: Definition = approximate!("rsqrt", rule::rsqrt::C1, Rsqrt);
pub(super) const SINE: Definition = approximate!("sine", rule::sine::C1, Sine);
pub(super) const SQRT: Definition = approximate!("sqrt", rule::sqrt::C1, Sqrt);
pub(super) const TAN: Definition = approximate!("tan", rule::tan::C1, Tan);
pub(super) const TANH: Definition = approximate!("tanh", rule::tanh::C1, Tanh);

pub(super) const AND: Definition = binary!("and", rule::and::C1, BITS, And);
pub(super) const ATAN2: Definition = binary!("atan2", rule::atan2::C1, INEXACT, Atan2);
pub(super) const DIVIDE: Definition = binary!("divide", rule::divide::C1, NUMBERS, Divide);
pub(super) const MAXIMUM: Definition = binary!("maximum", rule::maximum::C1, ANYTHING, Maximum);
pub(super) const MINIMUM: Definition = binary!("minimum", rule::minimum::C1, ANYTHING, Minimum);
pub(super) const MULTIPLY: Definition = binary!("multiply", rule::multiply::C1, ANYTHING, Multiply);
pub(super) const OR: Definition = binary!("or", rule::or::C1, BITS, Or);
pub(super) const POWER: Definition = binary!("power", rule::power::C1, NUMBERS, Power);
pub(super) const REMAINDER: Definition =
    binary!("remainder", rule::remainder::C1, NUMBERS, Remainder);
pub(super) const SHIFT_LEFT: Definition =
    binary!("shift_left", rule::shift_left::C1, INTEGERS, ShiftLeft);
pub(super) const SHIFT_RIGHT_ARITHMETIC: Definition = binary!(
    "shift_right_arithmetic",
    rule::shift_right_arithmetic::C1,
    INTEGERS,
    ShiftRightArithmetic
);
pub(super) const SHIFT_RIGHT_LOGICAL: Definition =
    binary!("shift_right_logical", rule::shift_right_logical::C1, INTEGERS, ShiftRightLogical);
pub(super) const SUBTRACT: Definition = binary!("subtract", rule::subtract::C1, NUMBERS, Subtract);
pub(super) const XOR: Definition = binary!("xor", rule::xor::C1, BITS, Xor);

pub(super) const FMA: Definition =
    map!("fma", rule::fma::C1, TypeClass::tensor(FLOAT), ["a", "b", "c"], ElementwiseOp::Fma);
