//! The ops that compute each element of their result on its own, and the two that make a tensor from nothing.

mod accuracy;
mod add;
pub(super) mod agreement;
mod casts;
pub(super) mod compare;
pub(super) mod constant;
mod iota;
pub(super) mod maps;
mod parts;
mod quant;
mod reduce_precision;
mod ternary;

use std::sync::Arc;

pub use scalar::{Binary, Comparison, Direction, Predicate, Unary};

pub(crate) use casts::storage_as_written;

use crate::definition::Definition;
use ir::Elements;

/// The CHLO ops that do not broadcast, and the casts of the `quant` dialect, take this form too.
///
/// Except in `BitcastConvert` and `Constant`, a quantized tensor stands for its dequantized floats.
#[derive(Clone, Debug)]
pub enum ElementwiseOp {
    /// `Abs` of complex numbers gives floats.
    Unary(Unary),
    Binary(Binary),
    Test(Predicate),
    Compare(Comparison),
    /// The predicate may have rank 0.
    Select,
    /// Each limit may have rank 0.
    Clamp,
    /// `a * b + c` of floats, rounded once.
    Fma,
    Complex,
    /// Of complex numbers or of floats.
    Real,
    /// Of complex numbers or of floats.
    Imag,
    /// Also quantizes, dequantizes and requantizes.
    Convert,
    BitcastConvert,
    ReducePrecision {
        exponent_bits: u32,
        mantissa_bits: u32,
    },
    /// For a quantized result the elements are as wide as its storage type, but may differ from it in sign.
    Constant(Arc<Elements>),
    Iota {
        dimension: usize,
    },
}

pub(crate) static DEFINITIONS: &[Definition] = &[
    parts::ABS,
    add::ADD,
    maps::AND,
    maps::ATAN2,
    casts::BITCAST_CONVERT,
    maps::CBRT,
    maps::CEIL,
    ternary::CLAMP,
    compare::COMPARE,
    parts::COMPLEX,
    constant::CONSTANT,
    casts::CONVERT,
    maps::COSINE,
    maps::COUNT_LEADING_ZEROS,
    maps::DIVIDE,
    maps::EXP2,
    maps::EXPONENTIAL,
    maps::EXPONENTIAL_MINUS_ONE,
    maps::FLOOR,
    maps::FMA,
    parts::IMAG,
    iota::IOTA,
    compare::IS_FINITE,
    maps::LOG,
    maps::LOG2,
    maps::LOG_PLUS_ONE,
    maps::LOGISTIC,
    maps::MAXIMUM,
    maps::MINIMUM,
    maps::MULTIPLY,
    maps::NEGATE,
    maps::NOT,
    maps::OR,
    maps::POPCNT,
    maps::POWER,
    parts::REAL,
    reduce_precision::REDUCE_PRECISION,
    maps::REMAINDER,
    maps::ROUND_NEAREST_AFZ,
    maps::ROUND_NEAREST_EVEN,
    maps::RSQRT,
    ternary::SELECT,
    maps::SHIFT_LEFT,
    maps::SHIFT_RIGHT_ARITHMETIC,
    maps::SHIFT_RIGHT_LOGICAL,
    maps::SIGN,
    maps::SINE,
    maps::SQRT,
    maps::SUBTRACT,
    maps::TAN,
    maps::TANH,
    casts::UNIFORM_DEQUANTIZE,
    casts::UNIFORM_QUANTIZE,
    maps::XOR,
    quant::DCAST,
    quant::QCAST,
    quant::SCAST,
];
