//! The common `f32` functions, within 1 ULP, written with selects and no branches so that loops over them vectorise.
//!
//! The most used ones stay in `f32`. The others work in `f64` to about 30 bits and round once.
//! Coefficients run from the lowest degree up, and are minimax fits unless they are a Taylor series.

use std::f64::consts::{FRAC_1_PI, FRAC_1_SQRT_2, FRAC_PI_2, LN_2, LOG2_E, PI};

use super::{Float, Unary};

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

/// Whether [`circular`] can reduce `x`: all but the finite numbers from 2^32 up.
#[inline(always)]
pub(crate) fn is_moderate(x: f32) -> bool {
    !(x.is_finite() & (x.abs() >= power_of_two(32)))
}

/// The sine, the cosine, or else the tangent of a moderate `x`.
#[inline(always)]
pub(crate) fn circular(op: Unary, x: f32) -> f32 {
    let x = f64::from(x);
    let result = match op {
        Unary::Sine => shifted_sine(x, 0.0),
        Unary::Cosine => shifted_sine(x, 0.5),
        _ => shifted_sine(x, 0.0) / shifted_sine(x, 0.5),
    };
    f32::rounded(result)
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

#[inline(always)]
pub(super) fn atan2(y: f32, x: f32) -> f32 {
    let steep = y.abs() > x.abs();
    let (small, large) = if steep { (x.abs(), y.abs()) } else { (y.abs(), x.abs()) };
    let tangent = if small == large { 1.0 } else { f64::from(small) / f64::from(large) };
    let tangent = if (small == 0.0) & (large == 0.0) { 0.0 } else { tangent };
    let square = tangent * tangent;
    let angle = tangent
        * paired_polynomial!(square; 0.9999999995535376, -0.33333322488911593, 0.19999558100363982,
        -0.14278576024807985, 0.1105077127584966, -0.08785043282362845, 0.06685281517877424, -0.04392841073326746,
        0.021912945865448393, -0.007030669470424213; 0.001057607438057242);
    let angle = if steep { FRAC_PI_2 - angle } else { angle };
    let angle = if x.is_sign_negative() { PI - angle } else { angle };
    (angle as f32).copysign(y)
}

#[inline(always)]
pub(super) fn erf(x: f32) -> f32 {
    let (size, square) = (x.abs(), x * x);
    let excess = polynomial!(square; 0.12837917, -0.37612626, 0.11283579, -0.026853347, 0.005187162,
        -0.0007997853, 7.806903e-5);
    let t = if size > 4.0 { 3.0 } else { size - 1.0 };
    let root_of_erfc = polynomial!(t; 0.39660963, -0.52331996, 0.17806536, 0.06050748, -0.04738276,
        -0.0021800138, 0.007008671, 0.00017848339, -0.0016425671, 0.00065482367, -0.00011287818,
        7.66945e-6);
    let far = root_of_erfc.mul_add(-root_of_erfc, 1.0);
    (if size < 0.875 { size.mul_add(excess, size) } else { far }).copysign(x)
}

#[inline(always)]
pub(super) fn erf_inv(x: f32) -> f32 {
    let wide = f64::from(x);
    let t = (2.0 - wide_log(wide.mul_add(-wide, 1.0))).sqrt() - 2.875;
    let ratio = paired_polynomial!(t; 2.3390133925429963, 1.128456158959465, -0.01660479161237657,
        -0.023231598848596487, 0.02871292650034324, -0.015684556535102076, 0.001198661451971253,
        0.004683949277261652, -0.0032284497023630627, 0.00024066782941585375,
        0.0010298931628458339, -0.0006489504531423482, -9.09261079479494e-5,
        0.0002685514464573639, -3.904538567735324e-5, -6.499438292166438e-5, 1.406335873681295e-5,
        9.748202912073095e-6, -1.5083412077486927e-6, -7.208613601910877e-7);
    let result = if x.abs() < 1.0 { (wide * ratio) as f32 } else { f32::NAN };
    if x.abs() == 1.0 { f32::INFINITY.copysign(x) } else { result }
}

#[inline(always)]
pub(super) fn erfc(x: f32) -> f32 {
    let size = f64::from(x.clamp(-10.5, 10.5).abs());
    let t = 3.0 / (3.0 + size);
    let scaled = t
        * paired_polynomial!(t; 0.18806769446760885, 0.18794229439291424, 0.17907130087325446,
        0.14632964538897167, 0.1759876564542819, -0.06702584010409225, 0.4245318729188632, -0.5734118390666718,
        0.6786977513132, -0.49786824130936336, 0.18528872423214815, -0.02761101959927078);
    let tail = scaled * wide_exp(-size * size);
    (if x < 0.0 { 2.0 - tail } else { tail }) as f32
}
