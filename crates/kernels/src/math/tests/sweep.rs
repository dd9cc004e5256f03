//! The `f32` functions against the `f64` functions of the `libm` crate, which share no code with them.
//! It has no `erf_inv`, for which our `f64` function stands in.

use scalar::Scalar;

use super::Worst;
use crate::elementwise;
use crate::math::{Binary, Element, Functions, Unary};

type Exact = fn(f64) -> f64;

pub(super) const UNARY: [(Unary, Exact); 26] = [
    (Unary::Exp2, libm::exp2),
    (Unary::Log2, libm::log2),
    (Unary::Exponential, libm::exp),
    (Unary::Log, libm::log),
    (Unary::Tanh, libm::tanh),
    (Unary::Rsqrt, |x| 1.0 / x.sqrt()),
    (Unary::Sqrt, f64::sqrt),
    (Unary::Cbrt, libm::cbrt),
    (Unary::ExponentialMinusOne, libm::expm1),
    (Unary::LogPlusOne, libm::log1p),
    (Unary::Logistic, |x| 1.0 / (1.0 + libm::exp(-x))),
    (Unary::Sine, libm::sin),
    (Unary::Cosine, libm::cos),
    (Unary::Tan, libm::tan),
    (Unary::Erf, libm::erf),
    (Unary::Erfc, libm::erfc),
    (Unary::ErfInv, |x| f64::unary(Unary::ErfInv, Scalar::F64, x)),
    (Unary::Acos, libm::acos),
    (Unary::Acosh, |x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }),
    (Unary::Asin, libm::asin),
    (Unary::Asinh, libm::asinh),
    (Unary::Atan, libm::atan),
    (Unary::Atanh, libm::atanh),
    (Unary::Sinh, libm::sinh),
    (Unary::Cosh, libm::cosh),
    (Unary::Lgamma, libm::lgamma),
];

const EDGES: [f32; 10] =
    [0.0, 1e-45, 0.5, 1.0, 2.0, 3.0, 16777215.0, f32::MAX, f32::INFINITY, f32::NAN];

fn edges() -> impl Iterator<Item = f32> {
    EDGES.into_iter().flat_map(|x| [x, -x])
}

fn scrambled(index: u64) -> u64 {
    index.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
}

/// A NaN must be the canonical one, and an infinity or an exact zero must have the right sign.
fn ulps(found: f32, exact: f64) -> f64 {
    let nearest = exact as f32;
    if exact == 0.0 || !nearest.is_finite() {
        let bits = if exact.is_nan() { 0x7FC0_0000 } else { nearest.to_bits() };
        return if found.to_bits() == bits { 0.0 } else { f64::INFINITY };
    }
    let binade =
        f64::from_bits(exact.to_bits() & f64::INFINITY.to_bits()).max(f32::MIN_POSITIVE.into());
    (f64::from(found) - exact).abs() / (binade * f64::from(f32::EPSILON))
}

/// Tries the edge cases and every `stride`th bit pattern.
fn sweep(op: Unary, exact: Exact, stride: usize) -> bool {
    let kernel = elementwise::unary(op, Scalar::F32).unwrap();
    let (mut worst, mut out) = (Worst::default(), [0.0_f32; 1024]);
    let mut check = |inputs: &[f32]| {
        let out = &mut out[..inputs.len()];
        kernel.run(bytemuck::cast_slice(inputs), bytemuck::cast_slice_mut(out));
        for (&x, &found) in inputs.iter().zip(&*out) {
            worst.note(ulps(found, exact(x.into())), || format!("at {x:e}"));
        }
    };
    check(&edges().collect::<Vec<_>>());
    for start in (0..1_u64 << 32).step_by(1024 * stride) {
        check(&std::array::from_fn::<_, 1024, _>(|i| {
            f32::from_bits((start + (i * stride) as u64) as u32)
        }));
    }
    worst.report(&format!("{op:?}"), 1.0)
}

/// Tries all pairs of edge cases, and `count` pairs: any bit patterns, ordinary values, and powers near overflow.
fn sample(op: Binary, exact: fn(f64, f64) -> f64, count: u64) -> bool {
    let random = (0..count).map(|index| {
        let bits = scrambled(index);
        let (a, b) = ((bits >> 32) as u32, bits as u32);
        let fraction = |bits: u32| bits as i32 as f32 / i32::MAX as f32;
        match index % 4 {
            0 => (f32::from_bits(a), f32::from_bits(b)),
            1 => (8.0 * fraction(a), 8.0 * fraction(b)),
            2 => (4.0 * fraction(a), (100.0 * fraction(b)).round()),
            _ => (1.0 + fraction(a), 100.0 * fraction(b) / libm::log1pf(fraction(a))),
        }
    });
    let (a, b): (Vec<f32>, Vec<f32>) =
        edges().flat_map(|a| edges().map(move |b| (a, b))).chain(random).unzip();
    let (mut worst, mut out) = (Worst::default(), vec![0.0_f32; a.len()]);
    let kernel = elementwise::binary(op, Scalar::F32).unwrap();
    kernel.run(
        bytemuck::cast_slice(&a),
        bytemuck::cast_slice(&b),
        bytemuck::cast_slice_mut(&mut out),
    );
    for ((a, b), found) in a.into_iter().zip(b).zip(out) {
        worst.note(ulps(found, exact(a.into(), b.into())), || format!("at {a:e}, {b:e}"));
    }
    worst.report(&format!("{op:?}"), 1.0)
}

#[test]
fn unary_functions_are_within_one_ulp_on_a_stride() {
    assert_eq!(UNARY.map(|(op, exact)| sweep(op, exact, 262_139)), [true; UNARY.len()]);
}

#[test]
fn digamma_is_within_one_ulp_of_the_wide_function() {
    assert!(sweep(Unary::Digamma, |x| f64::rare(Unary::Digamma, x), 262_139));
}

#[test]
fn binary_functions_are_within_one_ulp_on_samples() {
    let count = if cfg!(debug_assertions) { 20_000 } else { 20_000_000 };
    assert!(sample(Binary::Power, libm::pow, count));
    assert!(sample(Binary::Atan2, libm::atan2, count));
}

/// `MATH_STRIDE` thins the sweep out, and `MATH_OPS` picks ops, as in `Log,Tanh`.
#[test]
#[ignore = "takes about a minute for each function in a release build"]
fn unary_functions_are_within_one_ulp_everywhere() {
    let stride = std::env::var("MATH_STRIDE").map_or(1, |stride| stride.parse().unwrap());
    let picked = std::env::var("MATH_OPS").ok();
    let is_picked = |op: Unary| {
        picked.as_ref().is_none_or(|ops| ops.split(',').any(|name| name == format!("{op:?}")))
    };
    let failed = UNARY.iter().filter(|&&(op, exact)| is_picked(op) && !sweep(op, exact, stride));
    assert_eq!(failed.count(), 0);
}

/// The exact path rounds correctly, so a result within 1 ULP is the same or a neighbour, and seldom the latter.
#[test]
fn vectorised_wide_functions_stay_next_to_the_correctly_rounded_ones() {
    let count = if cfg!(debug_assertions) { 5_000 } else { 1_000_000 };
    let functions = UNARY.map(|(op, _)| op).into_iter().chain([Unary::Digamma]);
    for op in functions.filter(|&op| op != Unary::Sqrt) {
        let rounded = |x| f64::rare(op, x);
        let value = |index: u64| match scrambled(index) {
            bits if bits % 8 == 0 => f64::from_bits(bits),
            bits => libm::scalbn(bits as i64 as f64, (bits % 17) as i32 - 69),
        };
        let ends = [709.78, 709.79, -708.5, -745.1, -745.2, 5e-324, 18.0, 18.8, 19.1, f64::MAX];
        let inputs = edges().map(f64::from).chain(ends).chain((0..count).map(value));
        let mut neighbours = 0;
        for x in inputs {
            let (found, expected) = (f64::unary(op, Scalar::F64, x), rounded(x));
            let steps = found.to_bits().abs_diff(expected.to_bits());
            let most = u64::from(expected.is_finite() && x != 0.0);
            assert!(
                steps <= most || (found.is_nan() && expected.is_nan()),
                "{op:?} at {x:e}: {found:e}"
            );
            neighbours += u64::from(steps == 1);
        }
        assert!(neighbours < count / 20, "{op:?}: {neighbours}");
    }
}

/// `libm` may be a few ULPs off itself, so this finds only gross errors, but in every binade.
#[test]
fn wide_functions_agree_with_libm() {
    let count = if cfg!(debug_assertions) { 8_000 } else { 1_000_000 };
    let check = |case: &dyn std::fmt::Debug, found: f64, expected: f64| {
        let is_close =
            (found - expected).abs() <= 2e-15 * expected.abs() + 1e-323 && expected.is_finite();
        assert!(
            is_close || found == expected || (found.is_nan() && expected.is_nan()),
            "{case:?}: {found:e}, not {expected:e}"
        );
    };
    let value = |index: u64| match scrambled(index) {
        bits if bits % 2 == 0 => f64::from_bits(bits),
        bits => libm::scalbn(bits as i64 as f64, (bits % 17) as i32 - 69),
    };
    for (x, y) in (0..count).map(|index| (value(index), value(index + count))) {
        for (op, exact) in UNARY {
            // There the formula for logistic overflows, and libm's lgamma cancels.
            if !(op == Unary::Logistic && x < -700.0 || op == Unary::Lgamma && x < 0.0 && x > -20.0)
            {
                check(&(op, x), f64::unary(op, Scalar::F64, x), exact(x));
            }
        }
        check(
            &(Binary::Atan2, x, y),
            f64::binary(Binary::Atan2, Scalar::F64, x, y),
            libm::atan2(x, y),
        );
        for op in [Unary::Digamma, Unary::BesselI1e, Unary::ErfInv] {
            let is_outside = op == Unary::ErfInv && x.abs() > 1.0
                || op == Unary::Digamma && x <= 0.0 && x == x.floor();
            assert_eq!(
                f64::unary(op, Scalar::F64, x).is_nan(),
                is_outside || x.is_nan(),
                "{op:?} {x:e}"
            );
        }
    }
}
