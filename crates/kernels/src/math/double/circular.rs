//! The circular functions and their inverses. Each gives NaN for what it leaves to the exact path.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

use super::twofold::Twofold;
use super::{power_of_two, usual_if};
use crate::math::single::{WIDE_ROUNDER, paired_polynomial, polynomial};

const RIGHT_ANGLE: Twofold = Twofold::new(FRAC_PI_2, 6.123233995736766e-17);
const RIGHT_ANGLE_REST: f64 = -1.4973849048591698e-33;
const ATAN_OF_HALF: Twofold = Twofold::new(0.4636476090008061, 2.2698777452961687e-17);
const SIXTH: Twofold = Twofold::new(1.0 / 6.0, 9.25185853854297e-18);

/// A number of right angles in its low bits, and the sine and the cosine of what is left of `size`.
#[inline(always)]
fn quadrant_parts(size: f64) -> (u64, Twofold, Twofold) {
    let rounded = size.mul_add(FRAC_2_PI, WIDE_ROUNDER);
    let n = rounded - WIDE_ROUNDER;
    // The first step is exact, and leaves so few low bits that the second loses nothing either.
    let left = Twofold::from(n.mul_add(-RIGHT_ANGLE.head, size))
        .plus_smaller(-Twofold::product(n, RIGHT_ANGLE.tail));
    let (r, t) = (left.head, n.mul_add(-RIGHT_ANGLE_REST, left.tail));
    let square = Twofold::product(r, r);
    let (z, cube) = (square.head, square * r);
    let fourth = z * z;

    let near_one = z.mul_add(-0.5, 1.0);
    let series = paired_polynomial!(z; 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40320.0, -1.0 / 3628800.0)
        + fourth
            * fourth
            * paired_polynomial!(z; 1.0 / 479001600.0, -1.0 / 87178291200.0; 1.0 / 20922789888000.0);
    let head = cube.head.mul_add(-SIXTH.head, r);
    let lost = z.mul_add(-0.5, 1.0 - near_one) - square.tail.mul_add(0.5, t * head);
    let cosine = Twofold::new(near_one, fourth.mul_add(series, lost));

    let series = paired_polynomial!(z; 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362880.0, -1.0 / 39916800.0)
        + fourth
            * fourth
            * paired_polynomial!(z; 1.0 / 6227020800.0, -1.0 / 1307674368000.0; 1.0 / 355687428096000.0);
    let lesser = cube.tail.mul_add(-SIXTH.head, cube.head.mul_add(-SIXTH.tail, t * near_one));
    let lost = cube.head.mul_add(-SIXTH.head, r - head) + lesser;
    (rounded.to_bits(), Twofold::new(head, (cube.head * z).mul_add(series, lost)), cosine)
}

/// sin(|x| + `shift` right angles), with its sign flipped by the top bit of `sign`.
#[inline(always)]
fn shifted_sine(x: f64, shift: u64, sign: u64) -> f64 {
    let (n, sine, cosine) = quadrant_parts(x.abs());
    let n = n.wrapping_add(shift);
    with_sign(x, if n & 1 == 0 { sine.rounded() } else { cosine.rounded() }, sign ^ n << 62)
}

#[inline(always)]
fn with_sign(x: f64, result: f64, sign: u64) -> f64 {
    usual_if(x.abs() < power_of_two(32), f64::from_bits(result.to_bits() ^ sign & 1 << 63))
}

#[inline(always)]
pub(in crate::math) fn sin(x: f64) -> f64 {
    shifted_sine(x, 0, x.to_bits())
}

#[inline(always)]
pub(in crate::math) fn cos(x: f64) -> f64 {
    shifted_sine(x, 1, 0)
}

#[inline(always)]
pub(in crate::math) fn tan(x: f64) -> f64 {
    let (n, sine, cosine) = quadrant_parts(x.abs());
    let (sine, cosine, is_even) = (sine.normalized(), cosine.normalized(), n & 1 == 0);
    let ratio = Twofold::select(is_even, sine, cosine) / Twofold::select(is_even, cosine, sine);
    with_sign(x, ratio.rounded(), x.to_bits() ^ n << 63)
}

/// The angle of the point `(x, y)`, whose parts are not negative, or of `(-x, y)` if it is `behind`.
#[inline(always)]
fn angle(y: Twofold, x: Twofold, behind: bool) -> f64 {
    let steep = y.head > x.head;
    let (small, large) = (Twofold::select(steep, x, y), Twofold::select(steep, y, x));
    // The point is turned back by the angle whose tangent is 0, 1/2 or 1, which is exact.
    let (is_low, is_high) = (small.head < 0.25 * large.head, small.head > 0.72 * large.head);
    let slope = if is_high { 1.0 } else { 0.5 };
    let slope: f64 = if is_low { 0.0 } else { slope };
    let turned = Twofold::select(is_high, RIGHT_ANGLE.scaled(0.5), ATAN_OF_HALF);
    let turned = Twofold::select(is_low, 0.0.into(), turned);
    let rise = Twofold::new(
        slope.mul_add(-large.head, small.head),
        slope.mul_add(-large.tail, small.tail),
    );
    let u = rise / large.plus_smaller(small.scaled(slope));
    let z = u.head * u.head;
    let series = paired_polynomial!(z; -0.3333333333333333, 0.19999999999999982, -0.14285714285704648,
        0.11111111109132153, -0.0909090888420049, 0.07692295263634523, -0.06666210203297715, 0.058719176473750224,
        -0.051173540780056745, 0.03602305043837129);
    let own = turned
        .plus_smaller(Twofold::new(u.head, z.mul_add(u.head.mul_add(series, -u.tail), u.tail)));
    let right_angles = if behind { 2.0 } else { 0.0 };
    let start = RIGHT_ANGLE.scaled(if steep { 1.0 } else { right_angles });
    start.plus_smaller(own.scaled(if steep == behind { 1.0 } else { -1.0 })).rounded()
}

#[inline(always)]
pub(in crate::math) fn atan2(y: f64, x: f64) -> f64 {
    let (rise, run) = (y.abs(), x.abs());
    // Two zeros give NaN by themselves.
    let is_usual = (rise < 1e120)
        & (run < 1e120)
        & ((rise > 1e-120) | (y == 0.0))
        & ((run > 1e-120) | (x == 0.0));
    usual_if(is_usual, angle(rise.into(), run.into(), x.is_sign_negative()).copysign(y))
}

/// √(1 - x²).
#[inline(always)]
fn other_side(x: f64) -> Twofold {
    Twofold::from(1.0).plus_smaller(-Twofold::product(x, x)).normalized().sqrt()
}

#[inline(always)]
pub(in crate::math) fn asin(x: f64) -> f64 {
    angle(x.abs().into(), other_side(x), false).copysign(x)
}

#[inline(always)]
pub(in crate::math) fn acos(x: f64) -> f64 {
    angle(other_side(x), x.abs().into(), x < 0.0)
}
