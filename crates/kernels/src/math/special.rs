//! The `f64` functions that `pxfm` lacks or ends differently. The values at poles are XLA's.

use std::f64::consts::LN_2;

use libm::{frexp, pow, scalbn};
use pxfm::{f_lgamma, f_log};

use super::double;
use super::exact::{two_product, two_sum};

/// B(2k) / (2k)! for k from 1, where B are the Bernoulli numbers.
const EULER_MACLAURIN: [f64; 10] = [
    1.0 / 12.0,
    -1.0 / 720.0,
    1.0 / 30240.0,
    -1.0 / 1209600.0,
    1.0 / 47900160.0,
    -691.0 / 1307674368000.0,
    1.0 / 74724249600.0,
    -3617.0 / 10670622842880000.0,
    43867.0 / 5109094217170944000.0,
    -174611.0 / 802857662698291200000.0,
];

fn is_pole(x: f64) -> bool {
    x <= 0.0 && x == x.floor()
}

fn is_even(n: f64) -> bool {
    (n / 2.0).floor() * 2.0 == n
}

/// `pxfm`'s is far off for some subnormal results.
pub(super) fn exp(x: f64) -> f64 {
    if x < -708.0 { double::exp(x) } else { pxfm::f_exp(x) }
}

/// Unlike `pxfm`'s, it keeps the sign of zero.
pub(super) fn sinh(x: f64) -> f64 {
    pxfm::f_sinh(x).copysign(x)
}

/// Unlike `pxfm`'s, it does not overflow on the way. For a huge `x` it is x (log x - 1).
pub(super) fn lgamma(x: f64) -> f64 {
    const LN_2_TAIL: f64 = 2.3190468138462996e-17;
    if !(1e20..f64::INFINITY).contains(&x) {
        return f_lgamma(x);
    }
    let (fraction, exponent) = frexp(x);
    let (head, lost) = two_product(exponent.into(), LN_2);
    x.mul_add(head - 1.0, x * (f_log(fraction) + f64::from(exponent).mul_add(LN_2_TAIL, lost)))
}

/// Unlike `pxfm`'s, it reaches the subnormals.
pub(super) fn logistic(x: f64) -> f64 {
    if x < -48.0 { exp(x) } else { pxfm::f_logistic(x.clamp(-48.0, 48.0)) }
}

/// Unlike `pxfm`'s, it keeps the second term of the series near zero.
pub(super) fn bessel_i1e(x: f64) -> f64 {
    (if x.abs() < 1e-10 { 0.5 * x.mul_add(-x.abs(), x) } else { pxfm::f_i1e(x) }).copysign(x)
}

pub(super) fn digamma(x: f64) -> f64 {
    match x {
        _ if is_pole(x) => f64::NAN,
        // `pxfm` overflows on the way.
        1e20.. => f_log(x),
        _ => pxfm::f_digamma(x),
    }
}

/// The `n`th derivative of digamma: (-1)^(n+1) n! ζ(n+1, x).
pub(super) fn polygamma(n: f64, x: f64) -> f64 {
    if n == 0.0 {
        return digamma(x);
    }
    if n < 0.0 || n != n.floor() || n.is_infinite() {
        return f64::NAN;
    }
    let magnitude = if n <= 1000.0 {
        // Exponents are kept apart, since either factor may be out of range when their product is not.
        let (factorial, scale) = factorial(n as u32);
        weighted_zeta(n + 1.0, x, &|base, exponent| {
            let (fraction, shift) = frexp(base);
            scalbn(factorial * pow(fraction, -exponent), scale - shift * exponent as i32)
        })
    } else {
        let log_factorial = lgamma(n + 1.0);
        weighted_zeta(n + 1.0, x, &|base, exponent| exp(log_factorial - exponent * f_log(base)))
    };
    if is_even(n) { -magnitude } else { magnitude }
}

/// n! as a fraction and a power of two.
fn factorial(n: u32) -> (f64, i32) {
    let (mut head, mut tail, mut scale) = (1.0, 0.0_f64, 0);
    for k in (2..=n).map(f64::from) {
        let (product, lost) = two_product(head, k);
        let (fraction, shift) = frexp(product);
        (head, tail, scale) = (fraction, scalbn(tail.mul_add(k, lost), -shift), scale + shift);
    }
    (head + tail, scale)
}

/// The sum of (q + k)^-s over k from 0.
pub(super) fn zeta(s: f64, q: f64) -> f64 {
    weighted_zeta(s, q, &|base, exponent| pow(base, -exponent))
}

/// A constant times `base` to the power of minus `exponent`.
type Term<'a> = &'a dyn Fn(f64, f64) -> f64;

fn weighted_zeta(s: f64, q: f64, term: Term) -> f64 {
    if s == 1.0 {
        f64::INFINITY
    } else if s.is_nan() || s < 1.0 || q.is_nan() || (q <= 0.0 && s != s.floor()) {
        f64::NAN
    } else if is_pole(q) {
        if is_even(s) { f64::INFINITY } else { f64::NAN }
    } else if q > 0.0 {
        series(s, q, 0.0, term)
    } else {
        // The terms with negative bases are the difference of two series.
        let sign = if is_even(s) { 1.0 } else { -1.0 };
        let (positive, negative) = (series(s, q, -q.floor(), term), series(s, -q, q.ceil(), term));
        (positive + sign * negative) - sign * series(s, -q, 1.0, term)
    }
}

/// The sum from the positive base `q + skipped` on: first term by term, then by the Euler-Maclaurin formula.
fn series(s: f64, q: f64, skipped: f64, term: Term) -> f64 {
    let (mut sum, mut lost, mut k) = (0.0, 0.0, skipped);
    loop {
        let (base, base_lost) = two_sum(q, k);
        let is_far = base >= s + 16.0;
        let (next, exponent) =
            if is_far { (rest(s, base, term), s - 1.0) } else { (term(base, s), s) };
        let (total, total_lost) = two_sum(sum, next);
        if !total.is_finite() || next == 0.0 {
            return total + lost;
        }
        sum = total;
        lost += total_lost;
        if base_lost != 0.0 {
            lost -= next * (exponent * base_lost / base);
        }
        if is_far || next < sum * f64::EPSILON / 256.0 {
            return sum + lost;
        }
        k += 1.0;
    }
}

fn rest(s: f64, base: f64, term: Term) -> f64 {
    let first = term(base, s);
    let (mut corrections, mut derivative, mut order) = (0.0, s / base, s);
    for coefficient in EULER_MACLAURIN {
        corrections += coefficient * derivative;
        derivative *= (order + 1.0) / base * ((order + 2.0) / base);
        order += 2.0;
    }
    term(base, s - 1.0) / (s - 1.0) + if first == 0.0 { 0.0 } else { first * (0.5 + corrections) }
}
