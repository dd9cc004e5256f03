//! The circular functions and their inverses.

use std::f64::consts::{FRAC_1_PI, FRAC_PI_2, PI};

use super::{WIDE_ROUNDER, paired_polynomial, polynomial, power_of_two};

/// NaN sends an argument that is too large to reduce here to the exact path.
#[inline(always)]
fn if_moderate(x: f32, result: f64) -> f32 {
    if x.abs() < power_of_two(32) { result as f32 } else { f32::NAN }
}

#[inline(always)]
pub(in crate::math) fn sin(x: f32) -> f32 {
    if_moderate(x, shifted_sine(x.into(), 0.0))
}

#[inline(always)]
pub(in crate::math) fn cos(x: f32) -> f32 {
    if_moderate(x, shifted_sine(x.into(), 0.5))
}

#[inline(always)]
pub(in crate::math) fn tan(x: f32) -> f32 {
    if_moderate(x, shifted_sine(x.into(), 0.0) / shifted_sine(x.into(), 0.5))
}

/// sin(x + π shift).
#[inline(always)]
fn shifted_sine(x: f64, shift: f64) -> f64 {
    const PI_TAIL: f64 = 1.2246467991473532e-16;
    let rounded = x.mul_add(FRAC_1_PI, shift) + WIDE_ROUNDER;
    let turns = rounded - WIDE_ROUNDER - shift;
    let r = turns.mul_add(-PI_TAIL, turns.mul_add(-PI, x));
    let square = r * r;
    let sine = r
        * paired_polynomial!(square; 1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362880.0,
        -1.0 / 39916800.0; 1.0 / 6227020800.0);
    f64::from_bits(sine.to_bits() ^ rounded.to_bits() << 63)
}

/// The angle of the point `(x, y)`, where `y` is not negative.
#[inline(always)]
fn angle(y: f64, x: f64) -> f32 {
    let steep = y > x.abs();
    let (small, large) = if steep { (x.abs(), y) } else { (y, x.abs()) };
    let tangent = if small == large { 1.0 } else { small / large };
    let tangent = if (small == 0.0) & (large == 0.0) { 0.0 } else { tangent };
    let square = tangent * tangent;
    let angle = tangent
        * paired_polynomial!(square; 0.9999999995535376, -0.33333322488911593, 0.19999558100363982,
        -0.14278576024807985, 0.1105077127584966, -0.08785043282362845, 0.06685281517877424, -0.04392841073326746,
        0.021912945865448393, -0.007030669470424213; 0.001057607438057242);
    let angle = if steep { FRAC_PI_2 - angle } else { angle };
    (if x.is_sign_negative() { PI - angle } else { angle }) as f32
}

#[inline(always)]
pub(in crate::math) fn atan2(y: f32, x: f32) -> f32 {
    angle(y.abs().into(), x.into()).copysign(y)
}

#[inline(always)]
pub(in crate::math) fn asin(x: f32) -> f32 {
    let size = f64::from(x.abs());
    angle(size, size.mul_add(-size, 1.0).sqrt()).copysign(x)
}

#[inline(always)]
pub(in crate::math) fn acos(x: f32) -> f32 {
    let x = f64::from(x);
    angle(x.mul_add(-x, 1.0).sqrt(), x)
}
