//! The logarithm and the inverse circular and hyperbolic functions. On a cut, the sign of zero picks the side.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, PI};

use pxfm::{f_asinh, f_atan2, f_log, f_log1p, f_log2};

use super::arithmetic::{abs, divide, multiply, rescaled, sqrt};
use super::{C, extent, over_i, times_i};
use crate::math::exact::squares_plus;

/// From here on, 1 is lost beside a square.
const HUGE: f64 = 1e20;

/// log |z|, where `excess` gives |z|² - 1 without cancellation.
fn log_modulus(z: C, excess: impl FnOnce() -> f64) -> f64 {
    if (0.5..HUGE).contains(&extent(z)) {
        return 0.5 * f_log1p(excess());
    }
    let (scaled, k) = rescaled(z);
    f64::from(k).mul_add(LN_2, f_log(abs(scaled)))
}

pub(super) fn log(z: C) -> C {
    C::new(log_modulus(z, || squares_plus(z.re, z.im, -1.0)), f_atan2(z.im, z.re))
}

pub(super) fn log2(z: C) -> C {
    let scaled = log(z) * LOG2_E;
    // On an axis the modulus is exact, and so is the logarithm of a power of two.
    let is_on_axis = (z.re == 0.0 || z.im == 0.0) && !z.is_nan();
    C::new(if is_on_axis { f_log2(extent(z)) } else { scaled.re }, scaled.im)
}

pub(super) fn log1p(z: C) -> C {
    C::new(log_modulus(z + 1.0, || squares_plus(z.re, z.im, 2.0 * z.re)), f_atan2(z.im, 1.0 + z.re))
}

/// The `w` for which asin(z) is atan2(z.re, w.re) ± i w.im, by Kahan's products of square roots.
pub(super) fn asin_acos_kernel(z: C) -> C {
    let (x, y) = (z.re.abs(), z.im.abs());
    if extent(z) >= HUGE {
        return C::new(y, log(z).re + LN_2);
    }
    let (below, above) = (sqrt(C::new(1.0 - x, y)), sqrt(C::new(1.0 + x, y)));
    C::new(
        below.re.mul_add(above.re, below.im * above.im),
        f_asinh(below.re.mul_add(above.im, below.im * above.re)),
    )
}

pub(super) fn asin(z: C) -> C {
    let w = asin_acos_kernel(z);
    C::new(f_atan2(z.re, w.re), w.im.copysign(z.im))
}

pub(super) fn acos(z: C) -> C {
    let w = asin_acos_kernel(z);
    C::new(f_atan2(w.re, z.re), w.im.copysign(-z.im))
}

pub(super) fn acosh(z: C) -> C {
    let w = acos(z);
    C::new(w.im.abs(), w.re.copysign(z.im))
}

pub(super) fn atanh(z: C) -> C {
    if extent(z) >= HUGE {
        let im = if z.im.is_nan() { z.im } else { FRAC_PI_2.copysign(z.im) };
        return C::new(divide(C::ONE, z).re.copysign(z.re), im);
    }
    let (x, y) = (z.re.abs(), z.im.abs());
    let re = if x == 1.0 && y < 1.0 / HUGE {
        0.5 * (LN_2 - f_log(y))
    } else {
        0.25 * f_log1p(4.0 * x / (1.0 - x).mul_add(1.0 - x, y * y))
    };
    // At the poles ±1 the angle is zero; just beside them y² may underflow.
    let inside = 0.0 - squares_plus(x, y, -1.0);
    C::new(re.copysign(z.re), 0.5 * f_atan2(2.0 * z.im, inside))
}

pub(super) fn atan(z: C) -> C {
    over_i(atanh(times_i(z)))
}

/// -i log((x + iy) / sqrt(x² + y²)).
pub(super) fn atan2(y: C, x: C) -> C {
    if y.im == 0.0 && x.im == 0.0 {
        return C::new(f_atan2(y.re, x.re), 0.0);
    }
    let (_, exponent) = libm::frexp(extent(x).max(extent(y)));
    let [u, v] =
        [x, y].map(|z| C::new(libm::scalbn(z.re, -exponent), libm::scalbn(z.im, -exponent)));
    let rough = over_i(log(divide(u + times_i(v), sqrt(multiply(u, u) + multiply(v, v)))));
    // That formula cancels, so it only picks the branch of atan(y / x).
    let angle = atan(divide(y, x));
    if angle.is_finite() && rough.is_finite() {
        angle + PI * ((rough.re - angle.re) / PI).round()
    } else {
        rough
    }
}
