//! The inexact functions of `f32` and `f64`. Most have a usual form, which vectorises. Where that gives NaN, as for a
//! huge angle, a slower form that is exact for any argument decides.

use super::{Binary, Float, Unary, double, single, special, undefined};

pub(crate) trait Functions: Float {
    fn is_nan(self) -> bool;
    fn usual(op: Unary, x: Self) -> Self;
    fn usual_of_two(op: Binary, a: Self, b: Self) -> Self;

    fn rare(op: Unary, x: Self) -> Self {
        Self::rounded(exact(op, x.into()))
    }

    fn rare_of_two(op: Binary, a: Self, b: Self) -> Self {
        Self::rounded(exact_of_two(op, a.into(), b.into()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn function(op: Unary, x: Self) -> Self {
        let y = Self::usual(op, x);
        if y.is_nan() { Self::rare(op, x) } else { y }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn function_of_two(op: Binary, a: Self, b: Self) -> Self {
        let y = Self::usual_of_two(op, a, b);
        if y.is_nan() { Self::rare_of_two(op, a, b) } else { y }
    }
}

macro_rules! functions {
    ($($type:ty: $module:ident, $powers:path, $($more:ident => $own:path),*;)*) => {$(
        impl Functions for $type {
            #[inline(always)]
            fn is_nan(self) -> bool {
                <$type>::is_nan(self)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn usual(op: Unary, x: Self) -> Self {
                use $powers as powers;
                match op {
                    Unary::Exponential => $module::exp(x),
                    Unary::ExponentialMinusOne => $module::expm1(x),
                    Unary::Exp2 => $module::exp2(x),
                    Unary::Log => $module::log(x),
                    Unary::Log2 => $module::log2(x),
                    Unary::LogPlusOne => $module::log1p(x),
                    Unary::Logistic => $module::logistic(x),
                    Unary::Tanh => $module::tanh(x),
                    Unary::Rsqrt => powers::rsqrt(x),
                    Unary::Cbrt => powers::cbrt(x),
                    Unary::Sinh => powers::sinh(x),
                    Unary::Cosh => powers::cosh(x),
                    Unary::Asinh => powers::asinh(x),
                    Unary::Acosh => powers::acosh(x),
                    Unary::Atanh => powers::atanh(x),
                    Unary::Sine => $module::circular::sin(x),
                    Unary::Cosine => $module::circular::cos(x),
                    Unary::Tan => $module::circular::tan(x),
                    Unary::Asin => $module::circular::asin(x),
                    Unary::Acos => $module::circular::acos(x),
                    Unary::Atan => $module::circular::atan2(x, 1.0),
                    Unary::Erf => $module::special::erf(x),
                    Unary::Lgamma => $module::special::lgamma(x),
                    Unary::Digamma => $module::special::digamma(x),
                    $(Unary::$more => $own(x),)*
                    _ => Self::NAN,
                }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn usual_of_two(op: Binary, a: Self, b: Self) -> Self {
                use $powers as powers;
                match op {
                    Binary::Power => powers::pow(a, b),
                    Binary::Atan2 => $module::circular::atan2(a, b),
                    _ => Self::NAN,
                }
            }
        }
    )*};
}

functions! {
    f32: single, single, Erfc => single::special::erfc, ErfInv => single::special::erf_inv;
    f64: double, double::powers, ;
}

fn exact(op: Unary, x: f64) -> f64 {
    match op {
        _ if x.is_nan() => x,
        Unary::Exponential => special::exp(x),
        Unary::ExponentialMinusOne => pxfm::f_expm1(x),
        Unary::Exp2 => pxfm::f_exp2(x),
        Unary::Log => pxfm::f_log(x),
        Unary::Log2 => pxfm::f_log2(x),
        Unary::LogPlusOne => pxfm::f_log1p(x),
        Unary::Logistic => special::logistic(x),
        Unary::Tanh => pxfm::f_tanh(x),
        Unary::Rsqrt => pxfm::f_rsqrt(x),
        Unary::Cbrt => pxfm::f_cbrt(x),
        Unary::Sine => pxfm::f_sin(x),
        Unary::Cosine => pxfm::f_cos(x),
        Unary::Tan => pxfm::f_tan(x),
        Unary::Acos => pxfm::f_acos(x),
        Unary::Acosh => pxfm::f_acosh(x),
        Unary::Asin => pxfm::f_asin(x),
        Unary::Asinh => pxfm::f_asinh(x),
        Unary::Atan => pxfm::f_atan(x),
        Unary::Atanh => pxfm::f_atanh(x),
        Unary::Sinh => special::sinh(x),
        Unary::Cosh => pxfm::f_cosh(x),
        Unary::Erf => pxfm::f_erf(x),
        Unary::Erfc => pxfm::f_erfc(x),
        Unary::ErfInv => pxfm::f_erfinv(x).copysign(x),
        Unary::Lgamma => special::lgamma(x),
        Unary::Digamma => special::digamma(x),
        Unary::BesselI1e => special::bessel_i1e(x),
        _ => undefined(op),
    }
}

fn exact_of_two(op: Binary, a: f64, b: f64) -> f64 {
    match op {
        Binary::Remainder => libm::fmod(a, b),
        // `pxfm`'s is slow, and gives NaN for some huge bases.
        Binary::Power => libm::pow(a, b),
        Binary::Atan2 => pxfm::f_atan2(a, b),
        Binary::Polygamma => special::polygamma(a, b),
        Binary::Zeta => special::zeta(a, b),
        _ => undefined(op),
    }
}
