//! The common `f32` functions, within 1 ULP, written with selects and no branches so that loops over them vectorise.
//!
//! The most used ones stay in `f32`. The others work in `f64` to about 30 bits and round once.
//! Coefficients run from the lowest degree up, and are minimax fits unless they are a Taylor series.

pub(super) mod circular;
pub(super) mod special;

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// Adding this rounds a small number to an integer, which is then the low bits of the sum.
const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
pub(crate) const WIDE_ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;

/// ln 2 as a short head, whose small multiples are exact, and the rest.
const LN_2_HEAD: f32 = 45426.0 / 65536.0;
const LN_2_TAIL: f32 = (LN_2 - LN_2_HEAD as f64) as f32;

/// Horner's rule, unrolled.
macro_rules! polynomial {
    ($x:expr; $last:expr $(,)?) => { $last };
    ($x:expr; $first:expr, $($rest:expr),+ $(,)?) => { $x.mul_add(polynomial!($x; $($rest),+), $first) };
}

/// Horner's rule on pairs of terms: a shorter chain of dependent steps, but a little more rounding.
macro_rules! paired_polynomial {
    ($x:expr; $($even:expr, $odd:expr),+ $(; $last:expr)?) => {{
        let square = $x * $x;
        polynomial!(square; $($x.mul_add($odd, $even)),+ $(, $last)?)
    }};
}

pub(super) use {paired_polynomial, polynomial};

/// `n + ROUNDER`, `r` and `q` such that exp(x) = 2^n (1 + r + q r²).
#[inline(always)]
fn exp_parts(x: f32) -> (f32, f32, f32) {
    let rounded = x.mul_add(LOG2_E as f32, ROUNDER);
    let n = rounded - ROUNDER;
    let r = n.mul_add(-LN_2_TAIL, n.mul_add(-LN_2_HEAD, x));
    (rounded, r, polynomial!(r; 0.49999994, 0.16666521, 0.041668262, 0.008368672, 0.0013820967))
}

#[inline(always)]
fn power_of_two(exponent: i32) -> f32 {
    f32::from_bits((exponent.wrapping_add(127) as u32) << 23)
}

#[inline(always)]
pub(super) fn exp(x: f32) -> f32 {
    let (rounded, r, q) = exp_parts(x.clamp(-104.0, 89.0));
    scaled(q.mul_add(r, 1.0).mul_add(r, 1.0), rounded, x < -104.0)
}

#[inline(always)]
pub(super) fn exp2(x: f32) -> f32 {
    let clamped = x.clamp(-151.0, 129.0);
    let rounded = clamped + ROUNDER;
    let r = clamped - (rounded - ROUNDER);
    let power = polynomial!(r; 1.0, LN_2 as f32, 0.2402265, 0.055504065, 0.0096180355, 0.0013336607,
        0.00015467373, 1.46554285e-5);
    scaled(power, rounded, x < -151.0)
}

/// `value` times 2^n, where `rounded` is `n + ROUNDER`.
#[inline(always)]
fn scaled(value: f32, rounded: f32, vanishes: bool) -> f32 {
    let n = rounded.to_bits().wrapping_sub(ROUNDER.to_bits()) as i32;
    // Two factors reach both the subnormals and infinity. A factor of zero spares the processor a slow underflow.
    let last = if vanishes { 0.0 } else { power_of_two(n - (n >> 1)) };
    value * power_of_two(n >> 1) * last
}

#[inline(always)]
pub(super) fn tanh(x: f32) -> f32 {
    tanh_from(x, tanh_divisor(x))
}

/// exp(2|x|) + 1. A loop over each half of `tanh` is faster than one over both, whose steps all wait for each other.
#[inline(always)]
pub(crate) fn tanh_divisor(x: f32) -> f32 {
    let size = x.abs();
    let (rounded, r, q) = exp_parts(2.0 * if size > 10.0 { 10.0 } else { size });
    let scale = power_of_two(rounded.to_bits() as i32);
    q.mul_add(r * r, r).mul_add(scale, scale + 1.0)
}

#[inline(always)]
pub(crate) fn tanh_from(x: f32, divisor: f32) -> f32 {
    let (size, square) = (x.abs(), x * x);
    let slope = polynomial!(square; -0.33333328, 0.13333175, -0.053950716, 0.021774355, -0.008571074,
        0.0030481236, -0.000821204, 0.00011620864);
    let near = size.mul_add(square * slope, size);
    let far = 1.0 - 2.0 / divisor;
    (if size < 1.0 { near } else { far }).copysign(x)
}

#[inline(always)]
pub(super) fn log(x: f32) -> f32 {
    let (normal, shift) =
        if x < f32::MIN_POSITIVE { (x * power_of_two(23), -23.0) } else { (x, 0.0) };
    // x = 2^k (1 + f), with f between -1/3 and 1/3.
    let k = normal.to_bits().wrapping_sub((2.0_f32 / 3.0).to_bits()) as i32 >> 23;
    let f = f32::from_bits(normal.to_bits().wrapping_sub((k as u32) << 23)) - 1.0;
    let k = k as f32 + shift;
    let q = paired_polynomial!(f; -0.5, 0.33333334, -0.24999827, 0.19999681, -0.16679296, 0.14302717, -0.12199418,
        0.10769556, -0.1283011, 0.1195846);
    let head = k.mul_add(LN_2_HEAD, f);
    let lost = k.mul_add(LN_2_HEAD, -head) + f;
    with_log_edges(x, head + (q * f).mul_add(f, k.mul_add(LN_2_TAIL, lost)))
}

/// `result` where `x` is positive and finite; elsewhere the logarithm of `x`.
#[inline(always)]
fn with_log_edges(x: f32, result: f32) -> f32 {
    let result = if x < f32::INFINITY { result } else { x };
    let result = if x < 0.0 { f32::NAN } else { result };
    if x == 0.0 { f32::NEG_INFINITY } else { result }
}

#[inline(always)]
pub(super) fn rsqrt(x: f32) -> f32 {
    // Scaling keeps the residual of the root from underflowing.
    let (x, scale) =
        if x < power_of_two(-64) { (x * power_of_two(64), power_of_two(32)) } else { (x, 1.0) };
    let root = x.sqrt();
    let y = 1.0 / root;
    let error = (root.mul_add(root, -x) * y).mul_add(0.5 * y, root.mul_add(-y, 1.0));
    (if error.is_nan() { y } else { y.mul_add(error, y) }) * scale
}

/// `scale` and `m` such that exp(x) = scale (1 + m), for any `x` that gives an `f32` other than zero and infinity.
#[inline(always)]
fn wide_exp_parts(x: f64) -> (f64, f64) {
    let x = x.clamp(-128.0, 128.0);
    let rounded = x.mul_add(LOG2_E, WIDE_ROUNDER);
    let r = (rounded - WIDE_ROUNDER).mul_add(-LN_2, x);
    let m = r
        * paired_polynomial!(r; 1.0, 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0, 1.0 / 5040.0, 1.0 / 40320.0);
    (f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52), m)
}

#[inline(always)]
fn wide_exp(x: f64) -> f64 {
    let (scale, m) = wide_exp_parts(x);
    scale.mul_add(m, scale)
}

/// The logarithm of a positive normal number to about 39 bits, as `pow` needs.
#[inline(always)]
fn wide_log(x: f64) -> f64 {
    let biased = x.to_bits().wrapping_add(1.0_f64.to_bits() - FRAC_1_SQRT_2.to_bits()) >> 52;
    let m = f64::from_bits(x.to_bits().wrapping_sub(biased.wrapping_sub(1023) << 52));
    let k = f64::from_bits(WIDE_ROUNDER.to_bits() | biased) - (WIDE_ROUNDER + 1023.0);
    let s = (m - 1.0) / (m + 1.0);
    let square = s * s;
    let series = paired_polynomial!(square; 2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0, 2.0 / 11.0; 2.0 / 13.0);
    s.mul_add(series, k * LN_2)
}

#[inline(always)]
pub(super) fn expm1(x: f32) -> f32 {
    let (scale, m) = wide_exp_parts(x.into());
    (scale.mul_add(m, scale - 1.0) as f32).copysign(x)
}

#[inline(always)]
pub(crate) fn logistic(x: f32) -> f32 {
    (1.0 / (1.0 + wide_exp((-x).into()))) as f32
}

#[inline(always)]
pub(super) fn log2(x: f32) -> f32 {
    with_log_edges(x, (wide_log(x.into()) * LOG2_E) as f32)
}

#[inline(always)]
pub(super) fn log1p(x: f32) -> f32 {
    let result = with_log_edges(1.0 + x, wide_log(1.0 + f64::from(x)) as f32);
    if x.abs() < power_of_two(-25) { x } else { result }
}

#[inline(always)]
pub(super) fn cbrt(x: f32) -> f32 {
    let root = wide_exp(wide_log(x.abs().into()) * (1.0 / 3.0)) as f32;
    if x.is_finite() & (x != 0.0) { root.copysign(x) } else { x }
}

#[inline(always)]
pub(super) fn pow(base: f32, exponent: f32) -> f32 {
    let size = base.abs();
    let regular = size.is_finite() & (size != 0.0);
    let log = if regular { wide_log(size.into()) } else { with_log_edges(size, 0.0).into() };
    let magnitude = if size == 1.0 { 1.0 } else { wide_exp(log * f64::from(exponent)) as f32 };

    let is_integer = exponent.trunc() == exponent;
    let is_odd = is_integer & ((0.5 * exponent).trunc() * 2.0 != exponent);
    let result = if is_odd { magnitude.copysign(base) } else { magnitude };
    let result = if regular & (base < 0.0) & !is_integer { f32::NAN } else { result };
    if exponent == 0.0 { 1.0 } else { result }
}

#[inline(always)]
pub(super) fn sinh(x: f32) -> f32 {
    let (scale, m) = wide_exp_parts(x.abs().into());
    let excess = scale.mul_add(m, scale - 1.0);
    ((0.5 * (excess + excess / (excess + 1.0))) as f32).copysign(x)
}

#[inline(always)]
pub(super) fn cosh(x: f32) -> f32 {
    let growing = wide_exp(x.abs().into());
    growing.mul_add(0.5, 0.5 / growing) as f32
}

/// The logarithm of a number that is neither zero nor subnormal.
#[inline(always)]
fn log_of_wide(x: f64) -> f32 {
    (if x < f64::INFINITY { wide_log(x) } else { x }) as f32
}

#[inline(always)]
pub(super) fn asinh(x: f32) -> f32 {
    let size = f64::from(x.abs());
    let result = log_of_wide(size + size.mul_add(size, 1.0).sqrt()).copysign(x);
    if x.abs() < power_of_two(-14) { x } else { result }
}

#[inline(always)]
pub(super) fn acosh(x: f32) -> f32 {
    let wide = f64::from(x);
    if x < 1.0 { f32::NAN } else { log_of_wide(wide + wide.mul_add(wide, -1.0).sqrt()) }
}

#[inline(always)]
pub(super) fn atanh(x: f32) -> f32 {
    let size = f64::from(x.abs());
    let result = (0.5 * log_of_wide((1.0 + size) / (1.0 - size))).copysign(x);
    let result = if x.abs() > 1.0 { f32::NAN } else { result };
    if x.abs() < power_of_two(-14) { x } else { result }
}
