//! The functions that stand on a logarithm or an exponential of extra precision. Each gives NaN for what it leaves to
//! the exact path.

use super::twofold::Twofold;
use super::{LN_2_HEAD, LN_2_TAIL, binade_parts, exp_from, exp_parts, power_of_two, usual_if};
use crate::math::single::{paired_polynomial, polynomial};

const TWO_THIRDS: Twofold = Twofold::new(2.0 / 3.0, 3.700743415417188e-17);
const TWO_FIFTHS: Twofold = Twofold::new(2.0 / 5.0, -2.2204460492503132e-17);
/// Below this, an odd function with a slope of 1 rounds to its argument.
const LINEAR: f64 = 7e-9;

/// The logarithm of a positive finite number, to about 69 bits.
#[inline(always)]
fn precise_log(x: f64) -> Twofold {
    let (k, f) = binade_parts(x);
    let s = Twofold::from(f) / Twofold::from(2.0).plus_smaller(f);
    let z = s * s;
    let series = paired_polynomial!(z.head; 2.0 / 7.0, 2.0 / 9.0, 2.0 / 11.0, 2.0 / 13.0, 2.0 / 15.0, 2.0 / 17.0,
        2.0 / 19.0, 2.0 / 21.0, 2.0 / 23.0, 2.0 / 25.0);
    let series = TWO_THIRDS.plus_smaller(z * TWO_FIFTHS.plus_smaller(z.head * series));
    Twofold::new(k * LN_2_HEAD, k * LN_2_TAIL)
        .plus_smaller(s.scaled(2.0).plus_smaller(s * z * series))
}

#[inline(always)]
pub(super) fn log_of(x: Twofold) -> Twofold {
    let Twofold { head, tail } = precise_log(x.head);
    Twofold::new(head, tail + x.tail / x.head)
}

/// The exponential, for `x` between -708 and 708.
#[inline(always)]
pub(super) fn exp_of(x: Twofold) -> Twofold {
    let (n, r, rest) = exp_parts(x);
    Twofold::from(1.0).plus_smaller(Twofold::new(r, rest)).normalized().scaled(power_of_two(n))
}

#[inline(always)]
fn is_regular(x: f64) -> bool {
    (x > 0.0) & (x < f64::INFINITY)
}

#[inline(always)]
pub(in crate::math) fn pow(base: f64, exponent: f64) -> f64 {
    let log = precise_log(base.abs()) * exponent;
    let is_integer = exponent.trunc() == exponent;
    let is_odd = is_integer & ((0.5 * exponent).trunc() * 2.0 != exponent);
    let is_usual = is_regular(base.abs()) & log.head.is_finite() & (is_integer | (base > 0.0));
    let clamped = Twofold::select(log.head.abs() < 746.0, log, 746.0_f64.copysign(log.head).into());
    let (n, r, rest) = exp_parts(clamped);
    let size = exp_from(n, r, rest, log.head <= -746.0);
    usual_if(is_usual, if is_odd { size.copysign(base) } else { size })
}

#[inline(always)]
pub(in crate::math) fn cbrt(x: f64) -> f64 {
    let root = exp_of(precise_log(x.abs()) * TWO_THIRDS.scaled(0.5)).head;
    usual_if(is_regular(x.abs()), root.copysign(x))
}

#[inline(always)]
pub(in crate::math) fn rsqrt(x: f64) -> f64 {
    let root = x.sqrt();
    let y = 1.0 / root;
    let error = (root.mul_add(root, -x) * y).mul_add(0.5 * y, root.mul_add(-y, 1.0));
    usual_if(x > 1e-250, y.mul_add(error, y))
}

/// (exp |x| + `sign` exp -|x|) / 2.
#[inline(always)]
fn hyperbolic(x: f64, sign: f64) -> f64 {
    let growing = exp_of(x.abs().into());
    usual_if(x.abs() < 660.0, 0.5 * growing.plus_smaller(Twofold::from(sign) / growing).rounded())
}

#[inline(always)]
fn odd(x: f64, size: f64) -> f64 {
    if x.abs() < LINEAR { x } else { size.copysign(x) }
}

#[inline(always)]
pub(in crate::math) fn sinh(x: f64) -> f64 {
    odd(x, hyperbolic(x, -1.0))
}

#[inline(always)]
pub(in crate::math) fn cosh(x: f64) -> f64 {
    hyperbolic(x, 1.0)
}

/// log(x + √(x² + `addend`)). A square that overflows gives NaN.
#[inline(always)]
fn area(x: f64, addend: f64) -> f64 {
    log_of((Twofold::product(x, x) + addend).normalized().sqrt() + x).rounded()
}

#[inline(always)]
pub(in crate::math) fn asinh(x: f64) -> f64 {
    odd(x, area(x.abs(), 1.0))
}

#[inline(always)]
pub(in crate::math) fn acosh(x: f64) -> f64 {
    usual_if(x > 1.0, area(x, -1.0))
}

#[inline(always)]
pub(in crate::math) fn atanh(x: f64) -> f64 {
    let (one, size) = (Twofold::from(1.0), x.abs());
    let ratio = one.plus_smaller(size) / one.plus_smaller(-size);
    usual_if(size < 1.0, odd(x, 0.5 * log_of(ratio).rounded()))
}
