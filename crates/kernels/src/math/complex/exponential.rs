//! The exponential, and the functions made from it.

use std::f64::consts::LN_2;

use pxfm::{f_cos, f_cosh, f_exp2, f_expm1, f_sin};

use super::arithmetic::{abs, divide, from_polar, multiply};
use super::{C, inverse};
use crate::math::double::LN_2_LOST;
use crate::math::exact::two_product;
use crate::math::special;

/// Up to here, exp(x) is finite.
const LARGE: f64 = 700.0;

/// From here on, exp(-x) is lost beside 1.
const LOPSIDED: f64 = 40.0;

/// `weight` exp(x) `factor`, finite whenever the product is, even if exp(x) is not. A zero factor gives zero.
fn scaled_exp(weight: f64, mut x: f64, mut factor: f64) -> f64 {
    if factor == 0.0 {
        return factor;
    }
    for _ in 0..2 {
        if x > LARGE {
            factor *= special::exp(LARGE);
            x -= LARGE;
        }
    }
    weight * special::exp(x) * factor
}

fn sinh_times(x: f64, factor: f64) -> f64 {
    if x.abs() > LARGE {
        scaled_exp(0.5, x.abs(), factor) * x.signum()
    } else {
        special::sinh(x) * factor
    }
}

fn cosh_times(x: f64, factor: f64) -> f64 {
    if x.abs() > LARGE { scaled_exp(0.5, x.abs(), factor) } else { f_cosh(x) * factor }
}

pub(super) fn exp(z: C) -> C {
    C::new(scaled_exp(1.0, z.re, f_cos(z.im)), scaled_exp(1.0, z.re, f_sin(z.im)))
}

pub(super) fn exp2(z: C) -> C {
    if z.im == 0.0 {
        return C::new(f_exp2(z.re), z.im);
    }
    // The angle is the sum of two `f64`s, since rounding it would cost as many bits as its whole part has.
    let (angle, lost) = two_product(z.im, LN_2);
    let direction =
        multiply(from_polar(1.0, angle), from_polar(1.0, z.im.mul_add(LN_2_LOST, lost)));
    let exponent = z.re.clamp(-4096.0, 4096.0);
    let [re, im] = [direction.re, direction.im].map(|part| {
        let (part, scale) = libm::frexp(part);
        libm::scalbn(f_exp2(exponent.fract()) * part, exponent as i32 + scale)
    });
    C::new(re, im)
}

pub(super) fn expm1(z: C) -> C {
    if z.im == 0.0 {
        return C::new(f_expm1(z.re), z.im);
    }
    let whole = exp(z);
    if z.re.abs() > 1.0 {
        return whole - 1.0;
    }
    let half_sine = f_sin(0.5 * z.im);
    C::new(f_expm1(z.re).mul_add(f_cos(z.im), -2.0 * half_sine * half_sine), whole.im)
}

pub(super) fn sinh(z: C) -> C {
    C::new(sinh_times(z.re, f_cos(z.im)), cosh_times(z.re, f_sin(z.im)))
}

pub(super) fn cosh(z: C) -> C {
    C::new(cosh_times(z.re, f_cos(z.im)), sinh_times(z.re, f_sin(z.im)))
}

pub(super) fn tanh(z: C) -> C {
    if z.im == 0.0 {
        return C::new(pxfm::f_tanh(z.re), z.im);
    }
    if z.re.is_infinite() && !z.im.is_finite() {
        return C::new(z.re.signum(), 0.0);
    }
    let (sine, cosine) = (f_sin(z.im), f_cos(z.im));
    if 2.0 * z.re.abs() > LOPSIDED && z.im.is_finite() {
        return C::new(z.re.signum(), 4.0 * sine * cosine * special::exp(-2.0 * z.re.abs()));
    }
    let sinh = special::sinh(z.re);
    C::new(0.5 * special::sinh(2.0 * z.re), sine * cosine) / sinh.mul_add(sinh, cosine * cosine)
}

/// (exp(x) + cos y + i sin y) / (2 cosh x + 2 cos y), with sums that do not cancel near the poles.
pub(super) fn logistic(z: C) -> C {
    if z.im == 0.0 {
        return C::new(special::logistic(z.re), z.im);
    }
    let (sine, cosine) = (f_sin(z.im), f_cos(z.im));
    if z.re.abs() > LOPSIDED {
        let small = special::exp(-z.re.abs());
        return C::new(if z.re > 0.0 { 1.0 } else { small * (cosine + small) }, small * sine);
    }
    let (half_sinh, half_cosine) = (special::sinh(0.5 * z.re), f_cos(0.5 * z.im));
    let square = half_cosine * half_cosine;
    let re = if z.re < -1.0 { special::exp(z.re) + cosine } else { f_expm1(z.re) + 2.0 * square };
    C::new(re, sine) / (4.0 * half_sinh.mul_add(half_sinh, square))
}

pub(super) fn pow(base: C, exponent: C) -> C {
    if exponent == C::ZERO || base == C::ONE {
        return C::ONE;
    }
    let is_real = exponent.im == 0.0;
    if base == C::ZERO {
        return if is_real && exponent.re > 0.0 { C::ZERO } else { C::new(f64::NAN, f64::NAN) };
    }
    if is_real && let Some(power) = small_power(base, exponent.re) {
        return power;
    }
    let log = inverse::log(base);
    if is_real && base.im == 0.0 {
        return from_polar(libm::pow(base.re.abs(), exponent.re), exponent.re * log.im);
    }
    exp(multiply(exponent, log))
}

/// A power with a small integer exponent, by multiplication, so that i² is exactly -1.
fn small_power(base: C, exponent: f64) -> Option<C> {
    if exponent != exponent.floor() || exponent.abs() > 16.0 {
        return None;
    }
    let power = (1..exponent.abs() as u32).fold(base, |power, _| multiply(power, base));
    abs(power).is_normal().then(|| if exponent < 0.0 { divide(C::ONE, power) } else { power })
}
