//! The elementwise ops, and the element types on which each has a meaning.

use crate::Scalar;

macro_rules! ops {
    ($(#[$doc:meta])* $name:ident { $($($variant:ident)* => [$($class:ident)*],)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($($variant,)*)*
        }

        impl $name {
            pub const ALL: &[$name] = &[$($($name::$variant,)*)*];

            /// Whether the op has a meaning for this element type.
            pub const fn accepts(self, scalar: Scalar) -> bool {
                match self {
                    $($($name::$variant)|* => $(scalar.$class())||*,)*
                }
            }
        }
    };
}

ops! {
    /// An op from one element to one of the same type.
    Unary {
        Abs Negate Sign Square => [is_integer is_float is_complex],
        Not => [is_boolean is_integer],
        Popcnt CountLeadingZeros => [is_integer],
        Ceil Floor RoundNearestAfz RoundNearestEven Erf Erfc ErfInv Lgamma Digamma BesselI1e => [is_float],
        Sqrt Rsqrt Cbrt Exponential ExponentialMinusOne Log LogPlusOne Logistic Sine Cosine Tan Tanh
        Conj Acos Acosh Asin Asinh Atan Atanh Sinh Cosh Exp2 Log2 => [is_float is_complex],
        AsinAcosKernel => [is_complex],
    }
}

ops! {
    /// An op from two elements to one, all of one type.
    Binary {
        Add Multiply Maximum Minimum => [is_boolean is_integer is_float is_complex],
        Subtract Divide Power => [is_integer is_float is_complex],
        Remainder => [is_integer is_float],
        Atan2 => [is_float is_complex],
        And Or Xor => [is_boolean is_integer],
        ShiftLeft ShiftRightArithmetic ShiftRightLogical Mulhi => [is_integer],
        NextAfter Polygamma Zeta => [is_float],
    }
}

ops! {
    /// A question about one element.
    Predicate {
        IsFinite IsInf IsPosInf IsNegInf => [is_float],
    }
}

impl Predicate {
    #[inline(always)]
    pub fn holds(self, x: f64) -> bool {
        match self {
            Predicate::IsFinite => x.is_finite(),
            Predicate::IsInf => x.is_infinite(),
            Predicate::IsPosInf => x == f64::INFINITY,
            Predicate::IsNegInf => x == f64::NEG_INFINITY,
        }
    }
}

/// The relation that a comparison asks about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Direction {
    pub const ALL: &[Direction] = &[Self::Eq, Self::Ne, Self::Lt, Self::Le, Self::Gt, Self::Ge];

    #[inline(always)]
    pub fn holds<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Direction::Eq => a == b,
            Direction::Ne => a != b,
            Direction::Lt => a < b,
            Direction::Le => a <= b,
            Direction::Gt => a > b,
            Direction::Ge => a >= b,
        }
    }
}

/// A comparison. Complex numbers compare by their real parts, then by their imaginary parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Comparison {
    pub direction: Direction,
    /// Floats follow IEEE 754's `totalOrder`: -NaN, -inf, ..., -0, +0, ..., +inf, +NaN.
    pub total_order: bool,
}
