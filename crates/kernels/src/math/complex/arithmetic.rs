//! Products, quotients and roots.

use libm::scalbn;
use pxfm::{f_atan2, f_cbrt, f_cos, f_sin};

use super::{C, extent};
use crate::math::exact::Unbounded;

pub(super) fn multiply(a: C, b: C) -> C {
    if !(a.is_finite() && b.is_finite()) {
        return a * b;
    }
    C::new(
        Unbounded::sum_of_products(a.re, b.re, -a.im, b.im).rounded(),
        Unbounded::sum_of_products(a.re, b.im, a.im, b.re).rounded(),
    )
}

pub(super) fn square(z: C) -> C {
    if z.is_finite() {
        multiply(z, z)
    } else {
        C::new((z.re - z.im) * (z.re + z.im), 2.0 * (z.re * z.im))
    }
}

/// Zeros and infinities follow Annex G of the C standard, as in XLA.
pub(super) fn divide(a: C, b: C) -> C {
    let is_infinite = |z: C| z.re.is_infinite() || z.im.is_infinite();
    let direction = |z: C| {
        let unit = |part: f64| f64::from(part.is_infinite()).copysign(part);
        C::new(unit(z.re), unit(z.im))
    };
    if b == C::ZERO {
        return a * f64::INFINITY.copysign(b.re);
    }
    match (a.is_finite(), b.is_finite()) {
        (true, true) => {
            let norm = Unbounded::sum_of_products(b.re, b.re, b.im, b.im);
            C::new(
                Unbounded::sum_of_products(a.re, b.re, a.im, b.im).over(norm),
                Unbounded::sum_of_products(a.im, b.re, -a.re, b.im).over(norm),
            )
        }
        (false, true) if is_infinite(a) => direction(a) * b.conj() * f64::INFINITY,
        (true, false) if is_infinite(b) => a * 0.5 * direction(b).conj() * 0.0,
        _ => C::new(f64::NAN, f64::NAN),
    }
}

pub(super) fn abs(z: C) -> f64 {
    libm::hypot(z.re, z.im)
}

/// `z` times 2^-k, and `k`: a multiple of 6 that keeps the modulus clear of overflow and of the subnormals.
pub(super) fn rescaled(z: C) -> (C, i32) {
    let k = match extent(z) {
        size if size > 1e300 => 6,
        size if size < 1e-290 => -120,
        _ => return (z, 0),
    };
    (C::new(scalbn(z.re, -k), scalbn(z.im, -k)), k)
}

pub(super) fn sign(z: C) -> C {
    if z.is_nan() {
        return C::new(f64::NAN, f64::NAN);
    }
    let (z, _) = rescaled(z);
    if z == C::ZERO { z } else { z / abs(z) }
}

pub(super) fn sqrt(z: C) -> C {
    if z.im.is_infinite() {
        return C::new(f64::INFINITY, z.im);
    }
    if z == C::ZERO {
        return C::new(0.0, z.im);
    }
    let (scaled, k) = rescaled(z);
    let large = scalbn((0.5 * (scaled.re.abs() + abs(scaled))).sqrt(), k / 2);
    let small = z.im.abs() / (2.0 * large);
    let (re, im) = if z.re < 0.0 { (small, large) } else { (large, small) };
    C::new(re, im.copysign(z.im))
}

pub(super) fn rsqrt(z: C) -> C {
    let (scaled, k) = rescaled(z);
    match abs(scaled) {
        0.0 => C::new(f64::INFINITY, f64::NAN),
        f64::INFINITY => C::new(0.0, 0.0_f64.copysign(-z.im)),
        modulus => sqrt(scaled).conj() / modulus * scalbn(1.0, -k / 2),
    }
}

/// The root whose angle is a third of the angle of `z`.
pub(super) fn cbrt(z: C) -> C {
    let (scaled, k) = rescaled(z);
    let (modulus, angle) = (scalbn(f_cbrt(abs(scaled)), k / 3), f_atan2(z.im, z.re) / 3.0);
    from_polar(modulus, angle)
}

pub(super) fn from_polar(modulus: f64, angle: f64) -> C {
    C::new(modulus * f_cos(angle), if angle == 0.0 { angle } else { modulus * f_sin(angle) })
}
