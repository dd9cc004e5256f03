//! The `f64` functions, within 1 ULP, written with selects and no branches so that loops over them vectorise.
//!
//! Here are the exponentials and the logarithms, which take any argument.

pub(super) mod circular;
pub(super) mod powers;
pub(super) mod special;
mod twofold;

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use self::twofold::Twofold;
use super::exact::two_product;
use super::single::{WIDE_ROUNDER, paired_polynomial, polynomial};

/// ln 2 as a short head, whose small multiples are exact, and the rest.
const LN_2_HEAD: f64 = f64::from_bits(LN_2.to_bits() >> 16 << 16);
const LN_2_TAIL: f64 = (LN_2 - LN_2_HEAD) + LN_2_LOST;

/// What rounding to `f64` took from ln 2 and from its inverse.
pub(super) const LN_2_LOST: f64 = 2.3190468138462996e-17;
const LOG2_E_LOST: f64 = 2.0355273740931033e-17;

/// `n`, and `r` and `rest` such that exp(x) = 2^n (1 + r + rest). `r` is exact.
#[inline(always)]
fn exp_parts(Twofold { head: x, tail }: Twofold) -> (u64, f64, f64) {
    let rounded = x.mul_add(LOG2_E, WIDE_ROUNDER);
    let n = rounded - WIDE_ROUNDER;
    let (head, tail) = (n.mul_add(-LN_2_HEAD, x), n.mul_add(-LN_2_TAIL, tail));
    (rounded.to_bits().wrapping_sub(WIDE_ROUNDER.to_bits()), head, exp_rest(head, tail))
}

/// exp(head + tail) - 1 - head, for a small head and a far smaller tail.
#[inline(always)]
fn exp_rest(head: f64, tail: f64) -> f64 {
    let r = head + tail;
    let series = paired_polynomial!(r; 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0, 1.0 / 5040.0, 1.0 / 40320.0,
        1.0 / 362880.0, 1.0 / 3628800.0, 1.0 / 39916800.0, 1.0 / 479001600.0; 1.0 / 6227020800.0);
    // The square of the head, which is most of the rest, is rounded only once.
    let lesser = (r * r * r).mul_add(series, tail.mul_add(tail.mul_add(0.5, head), tail));
    head.mul_add(0.5 * head, lesser)
}

/// The exponent is in two's complement, and only its low bits count.
#[inline(always)]
fn power_of_two(exponent: u64) -> f64 {
    f64::from_bits(exponent.wrapping_add(1023) << 52)
}

#[inline(always)]
pub(super) fn exp(x: f64) -> f64 {
    let (n, r, rest) = exp_parts(x.clamp(-746.0, 710.0).into());
    exp_from(n, r, rest, x < -746.0)
}

#[inline(always)]
pub(super) fn exp2(x: f64) -> f64 {
    let clamped = x.clamp(-1076.0, 1025.0);
    let rounded = clamped + WIDE_ROUNDER;
    let fraction = clamped - (rounded - WIDE_ROUNDER);
    let (r, lost) = two_product(fraction, LN_2);
    let n = rounded.to_bits().wrapping_sub(WIDE_ROUNDER.to_bits());
    exp_from(n, r, exp_rest(r, fraction.mul_add(LN_2_LOST, lost)), x < -1076.0)
}

/// 2^n (1 + r + rest).
#[inline(always)]
fn exp_from(n: u64, r: f64, rest: f64, vanishes: bool) -> f64 {
    let sum = 1.0 + r;
    scaled(sum + ((1.0 - sum + r) + rest), n, vanishes)
}

/// 2^n `value`.
#[inline(always)]
fn scaled(value: f64, n: u64, vanishes: bool) -> f64 {
    // Two factors reach both the subnormals and infinity. A factor of zero spares the processor a slow underflow.
    let last = if vanishes { 0.0 } else { power_of_two(n - (n >> 1)) };
    value * power_of_two(n >> 1) * last
}

/// 2^n (1 - 2^-n + r + rest).
#[inline(always)]
pub(super) fn expm1(x: f64) -> f64 {
    let (n, r, rest) = exp_parts(x.clamp(-40.0, 710.0).into());
    let one = if x > 100.0 { 0.0 } else { power_of_two(n.wrapping_neg()) };
    let sum = (Twofold::from(1.0) - one).plus_smaller(Twofold::new(r, rest));
    scaled(sum.rounded(), n, false).copysign(x)
}

/// 1 / (1 + e) or e / (1 + e), for e = exp(-|x|).
#[inline(always)]
pub(super) fn logistic(x: f64) -> f64 {
    let (one, size) = (Twofold::from(1.0), x.abs());
    let (n, r, rest) = exp_parts((if size > 746.0 { -746.0 } else { -size }).into());
    let unscaled = one.plus_smaller(Twofold::new(r, rest)).normalized();
    let e = unscaled.scaled(if size > 100.0 { 0.0 } else { power_of_two(n) });
    let ratio = (Twofold::select(x < 0.0, unscaled, one) / one.plus_smaller(e)).rounded();
    scaled(ratio, if x < 0.0 { n } else { 0 }, x < -746.0)
}

/// e / (e + 2) for e = exp(2|x|) - 1, with what each sum loses carried along.
#[inline(always)]
pub(super) fn tanh(x: f64) -> f64 {
    let size = x.abs();
    let (n, r, rest) = exp_parts((2.0 * if size > 20.0 { 20.0 } else { size }).into());
    let (scale, sum) = (power_of_two(n), r + rest);
    let e = scale.mul_add(sum, scale - 1.0);
    let e_lost = scale.mul_add(r - sum + rest, scale.mul_add(sum, (scale - 1.0) - e));
    let divisor = e + 2.0;
    let divisor_lost = e - (divisor - 2.0) + e_lost;
    let inverse = 1.0 / divisor;
    let quotient = e * inverse;
    let residual = quotient.mul_add(-divisor_lost, quotient.mul_add(-divisor, e) + e_lost);
    // There the sums above are no longer exact, and the result has long been 1 or next to it.
    let result = if size > 18.0 {
        2.0_f64.mul_add(-inverse, 1.0)
    } else {
        residual.mul_add(inverse, quotient)
    };
    result.copysign(x)
}

/// `k` and `f` such that x = 2^k (1 + f), with 1 + f between the roots of 1/2 and 2.
#[inline(always)]
fn binade_parts(x: f64) -> (f64, f64) {
    let (normal, bias) =
        if x < f64::MIN_POSITIVE { (x * power_of_two(54), 1077.0) } else { (x, 1023.0) };
    let biased = normal.to_bits().wrapping_add(1.0_f64.to_bits() - FRAC_1_SQRT_2.to_bits()) >> 52;
    let f = f64::from_bits(normal.to_bits().wrapping_sub(biased.wrapping_sub(1023) << 52)) - 1.0;
    (f64::from_bits(WIDE_ROUNDER.to_bits() | biased) - WIDE_ROUNDER - bias, f)
}

/// `s` and `t` such that log(1 + f) = f - f²/2 + s t.
#[inline(always)]
fn log_parts(f: f64) -> (f64, f64) {
    // log(1 + f) = 2 atanh(s) = f - f²/2 + s (f²/2 + 2s²/3 + 2s⁴/5 + ...)
    let s = f / (2.0 + f);
    let square = s * s;
    let series = paired_polynomial!(square; 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0, 2.0 / 11.0, 2.0 / 13.0,
        2.0 / 15.0, 2.0 / 17.0, 2.0 / 19.0, 2.0 / 21.0);
    (s, series.mul_add(square, 0.5 * f * f))
}

#[inline(always)]
pub(super) fn log(x: f64) -> f64 {
    let (k, f) = binade_parts(x);
    with_log_edges(x, log_from(k, f, -0.0))
}

#[inline(always)]
pub(super) fn log1p(x: f64) -> f64 {
    let sum = Twofold::from(1.0) + x;
    let (k, f) = binade_parts(sum.head);
    let (f, lesser) = if k == 0.0 { (x, 0.0) } else { (f, sum.tail / sum.head) };
    if x.abs() < 1e-17 { x } else { with_log_edges(sum.head, log_from(k, f, lesser)) }
}

/// log(2^k (1 + f)) + `lesser`.
#[inline(always)]
fn log_from(k: f64, f: f64, lesser: f64) -> f64 {
    let (s, t) = log_parts(f);
    let head = k.mul_add(LN_2_HEAD, f);
    let lost = k.mul_add(LN_2_HEAD, -head) + f;
    let rest = s.mul_add(t, k.mul_add(LN_2_TAIL, lost + lesser));
    head + f.mul_add(-0.5 * f, rest)
}

#[inline(always)]
pub(super) fn log2(x: f64) -> f64 {
    let (k, f) = binade_parts(x);
    let (s, t) = log_parts(f);
    let natural = f.mul_add(-0.5 * f, f);
    let natural_rest = s.mul_add(t, f.mul_add(-0.5 * f, f - natural));
    let head = natural.mul_add(LOG2_E, k);
    let lost = natural.mul_add(LOG2_E_LOST, natural.mul_add(LOG2_E, k - head));
    with_log_edges(x, head + natural_rest.mul_add(LOG2_E, lost))
}

/// `result` where `x` is positive and finite; elsewhere the logarithm of `x`.
#[inline(always)]
fn with_log_edges(x: f64, result: f64) -> f64 {
    let result = if x < f64::INFINITY { result } else { x };
    let result = if x < 0.0 { f64::NAN } else { result };
    if x == 0.0 { f64::NEG_INFINITY } else { result }
}

/// NaN sends an element to the exact path.
#[inline(always)]
fn usual_if(is_usual: bool, result: f64) -> f64 {
    if is_usual { result } else { f64::NAN }
}
