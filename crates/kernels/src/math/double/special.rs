//! The error function, and for a positive argument the logarithm of gamma and its derivative.

use std::f64::consts::FRAC_2_SQRT_PI;

use super::powers::{exp_of, log_of};
use super::twofold::Twofold;
use super::usual_if;
use crate::math::single::{paired_polynomial, polynomial};

const LOG_OF_ROOT_OF_TAU: Twofold = Twofold::new(0.9189385332046728, -3.8782941580672414e-17);
const TWELFTH: Twofold = Twofold::new(1.0 / 12.0, 4.625929269271485e-18);
/// From here on the asymptotic series hold. A smaller argument is raised by as much.
const STIRLING_FROM: f64 = 8.0;

#[inline(always)]
pub(in crate::math) fn erf(x: f64) -> f64 {
    let size = if x.abs() > 6.0 { 6.0 } else { x.abs() };
    let z = Twofold::product(size, size);
    let series = paired_polynomial!(z.head; 0.005223977624149488, -0.0008548326956926665, 0.00012055330760279799,
        -1.4925599893253706e-5, 1.646131296170025e-6, -1.6356836994794614e-7, 1.4735602151881378e-8,
        -1.1894502173634561e-9, 7.950926967405973e-11, -3.2756931982406506e-12);
    let series = z.head.mul_add(series, -0.02686617064498058);
    let series =
        Twofold::new(0.11283791670954209, -4.9402859629299536e-18).plus_smaller(z.head * series);
    let series = Twofold::new(-0.3761263890318373, 1.1592954035505803e-17).plus_smaller(z * series);
    let series = Twofold::new(FRAC_2_SQRT_PI, 1.4457794128824027e-17).plus_smaller(z * series);
    let near = size.mul_add(series.head, size * series.tail);

    let u = (size - 1.25) / (size + 3.0);
    let scaled = paired_polynomial!(u; -0.8874929728494756, 1.0415020372934038, -0.8845401722638716,
        0.5156739475198432, -0.16895679780962752, -0.003593732273146581, 0.026567419269057365, -0.004088861308657737,
        -0.004284020824866908, 0.0003125681852103444, 0.0018777239136276362, -0.0009181338897124528;
        0.00011709228625243276);
    let far = exp_of(-z).head.mul_add(-u.mul_add(scaled, 0.3678229164523609), 1.0);
    (if size < 1.25 { near } else { far }).copysign(x)
}

/// The raised argument, `u = x (x + 7)`, and the product of the eight steps: `u (u + 6) (u + 10) (u + 12)`.
#[inline(always)]
fn raised(x: f64) -> (Twofold, Twofold, Twofold) {
    let u = (Twofold::from(x) + 7.0) * x;
    let shift = if x < STIRLING_FROM { STIRLING_FROM } else { 0.0 };
    (Twofold::from(x) + shift, u, u * (u + 6.0) * ((u + 10.0) * (u + 12.0)))
}

/// Next to a root the terms cancel, so a result below `least` is left to the exact path too.
#[inline(always)]
fn unless_small(x: f64, result: f64, least: f64) -> f64 {
    usual_if((x > 1e-100) & (x < 1e100) & (result.abs() > least), result)
}

#[inline(always)]
pub(in crate::math) fn lgamma(x: f64) -> f64 {
    let (y, _, steps) = raised(x);
    let inverse = Twofold::from(1.0) / y;
    let w = inverse.head * inverse.head;
    let series = polynomial!(w; -0.002777777777777778, 0.0007936507936500698, -0.0005952380942600237,
        0.0008417503357132536, -0.001917397422081856, 0.0063920473305276474, -0.028099067539189823,
        0.11589194531759278);
    let rest = LOG_OF_ROOT_OF_TAU.plus_smaller(inverse * TWELFTH.plus_smaller(w * series));
    let stirling =
        (y.plus_smaller(-0.5) * log_of(y).normalized()).plus_smaller(-y).plus_smaller(rest);
    let steps = Twofold::select(x < STIRLING_FROM, steps, 1.0.into());
    unless_small(x, (stirling - log_of(steps)).rounded(), 1.0 / 512.0)
}

#[inline(always)]
pub(in crate::math) fn digamma(x: f64) -> f64 {
    let (y, u, steps) = raised(x);
    let inverse = Twofold::from(1.0) / y;
    let w = (inverse * inverse).rounded();
    let series = polynomial!(w; -0.08333333333333333, 0.008333333333333273, -0.003968253968150777,
        0.00416666659826388, -0.007575734736121216, 0.02108847654722253, -0.08284662475582033, 0.41039190009861876,
        -1.7723432894479012);
    let asymptotic = log_of(y).plus_smaller(inverse.scaled(-0.5).plus_smaller(w * series));
    let slope = (((u + 21.0) * u + 126.0) * u + 180.0) * (Twofold::from(8.0 * x) + 28.0);
    let reciprocals = Twofold::select(x < STIRLING_FROM, slope / steps, 0.0.into());
    unless_small(x, (asymptotic - reciprocals).rounded(), 1.0 / 32.0)
}
