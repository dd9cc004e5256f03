//! The error functions, and the logarithm of gamma and its derivative.

use super::{paired_polynomial, polynomial, wide_exp, wide_log};

/// Up to here the gamma functions are rational fits with their roots factored out, and from here on asymptotic series.
const STIRLING_FROM: f64 = 8.0;
const ROOT_OF_DIGAMMA: f64 = 1.4616321449683622;
const LOG_OF_ROOT_OF_TAU: f64 = 0.9189385332046728;

#[inline(always)]
pub(in crate::math) fn erf(x: f32) -> f32 {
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
pub(in crate::math) fn erf_inv(x: f32) -> f32 {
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
pub(in crate::math) fn erfc(x: f32) -> f32 {
    let size = f64::from(x.clamp(-10.5, 10.5).abs());
    let t = 3.0 / (3.0 + size);
    let scaled = t
        * paired_polynomial!(t; 0.18806769446760885, 0.18794229439291424, 0.17907130087325446,
        0.14632964538897167, 0.1759876564542819, -0.06702584010409225, 0.4245318729188632, -0.5734118390666718,
        0.6786977513132, -0.49786824130936336, 0.18528872423214815, -0.02761101959927078);
    let tail = scaled * wide_exp(-size * size);
    (if x < 0.0 { 2.0 - tail } else { tail }) as f32
}

/// NaN sends any other argument to the exact path.
#[inline(always)]
fn if_positive(x: f64, result: f64) -> f32 {
    if (x > 0.0) & (x < f64::INFINITY) { result as f32 } else { f32::NAN }
}

#[inline(always)]
pub(in crate::math) fn lgamma(x: f32) -> f32 {
    let x = f64::from(x);
    let (y, log, is_far) = (if x < 1.0 { x + 1.0 } else { x }, wide_log(x), x > STIRLING_FROM);
    let above = polynomial!(y; 1.9562703923835352, 11.866308367617556, 12.503284008476895, 3.0193978590854433,
        0.14643537176269597, 0.0003427637217315212);
    let below = polynomial!(y; 1.0, 12.653678676837059, 24.250477679201868, 11.651555362121558, 1.4986042043187853,
        0.03930570321829537);
    let inverse = 1.0 / if is_far { x } else { below };
    let near = ((y - 1.0) * (y - 2.0) * above).mul_add(inverse, if x < 1.0 { -log } else { 0.0 });
    let square = inverse * inverse;
    let series = polynomial!(square; 1.0 / 12.0, -1.0 / 360.0, 1.0 / 1260.0);
    let far = (x - 0.5).mul_add(log, inverse.mul_add(series, LOG_OF_ROOT_OF_TAU - x));
    if_positive(x, if is_far { far } else { near })
}

#[inline(always)]
pub(in crate::math) fn digamma(x: f32) -> f32 {
    let x = f64::from(x);
    let (y, inverse) = (if x < 1.0 { x + 1.0 } else { x }, 1.0 / x);
    let above = polynomial!(y; 5988.210590892692, 16341.301735528199, 9779.37005140881, 1592.1002040218414,
        57.56426540094434, 0.09405870941964783);
    let below = polynomial!(y; 1.0, 8744.682316733266, 12876.372268743382, 4845.3522532462675, 519.3769476469419,
        11.918366330995836);
    let near = (y - ROOT_OF_DIGAMMA).mul_add(above / below, if x < 1.0 { -inverse } else { 0.0 });
    let square = inverse * inverse;
    let series = polynomial!(square; -1.0 / 12.0, 1.0 / 120.0, -1.0 / 252.0, 1.0 / 240.0);
    let far = square.mul_add(series, inverse.mul_add(-0.5, wide_log(x)));
    if_positive(x, if x > STIRLING_FROM { far } else { near })
}
