//! Results that the spec fixes, or that we chose.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, LN_2, PI};

use num_complex::Complex;
use scalar::Scalar::{self, *};

use crate::math::Binary::{self, *};
use crate::math::Unary::{self, *};
use crate::math::{Comparison, Direction, Element, Number};

const INF: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

/// Equal in print, which tells the zeros apart and takes all NaNs for one.
#[track_caller]
fn assert_same<T: std::fmt::Debug>(case: impl std::fmt::Debug, found: T, expected: T) {
    assert_eq!(format!("{found:?}"), format!("{expected:?}"), "{case:?}");
}

#[test]
fn integer_ops_never_trap() {
    let cases: [(Binary, i32, i32, i32); 15] = [
        (Divide, 7, 0, -1),
        (Divide, i32::MIN, -1, i32::MIN),
        (Divide, -7, 2, -3),
        (Remainder, 7, 0, 7),
        (Remainder, i32::MIN, -1, 0),
        (Remainder, -7, 2, -1),
        (ShiftLeft, 1, 32, 0),
        (ShiftLeft, 1, -1, 0),
        (ShiftRightLogical, -1, 31, 1),
        (ShiftRightArithmetic, -8, 99, -1),
        (Power, 2, -1, 0),
        (Power, -1, i32::MIN + 1, -1),
        (Power, 0, 0, 1),
        (Power, 3, 64, 3_i32.wrapping_pow(64)),
        (Mulhi, i32::MIN, 6, -3),
    ];
    for (op, a, b, expected) in cases {
        assert_eq!(i32::binary(op, I32, a, b), expected, "{op:?} {a} {b}");
    }
    assert_eq!(u64::binary(Divide, U64, 1, 0), u64::MAX);
    assert_eq!(u64::binary(Mulhi, U64, u64::MAX, u64::MAX), u64::MAX - 1);
    assert_eq!(u32::binary(ShiftRightArithmetic, U32, 1 << 31, 31), u32::MAX);
    assert_eq!(i64::unary(Abs, I64, i64::MIN), i64::MIN);
}

#[test]
fn narrow_integers_keep_their_own_width() {
    let signed =
        [(Add, 7, 1, -8), (Divide, -8, -1, -8), (ShiftRightLogical, -1, 1, 7), (Mulhi, -8, 7, -4)];
    for (op, a, b, expected) in signed {
        assert_eq!(i8::binary(op, I4, a, b), expected, "{op:?}");
    }
    let unsigned = [
        (Subtract, 0, 1, 15),
        (Divide, 3, 0, 15),
        (ShiftRightArithmetic, 8, 1, 12),
        (ShiftLeft, 1, 4, 0),
    ];
    for (op, a, b, expected) in unsigned {
        assert_eq!(u8::binary(op, U4, a, b), expected, "{op:?}");
    }
    assert_eq!([Popcnt, CountLeadingZeros, Sign].map(|op| i8::unary(op, I4, -3)), [3, 0, -1]);
    assert_eq!([Not, CountLeadingZeros, Negate].map(|op| u8::unary(op, U2, 1)), [2, 1, 3]);
    assert_eq!([Add, Multiply, Xor].map(|op| u8::binary(op, I1, 1, 1)), [1, 1, 0]);
    assert_eq!(u8::unary(Not, I1, 1), 0);
}

#[test]
fn floats_follow_ieee_754_at_zeros_and_nans() {
    let cases = [
        (Maximum, -0.0, 0.0, 0.0),
        (Minimum, 0.0, -0.0, -0.0),
        (Maximum, 1.0, NAN, NAN),
        (Minimum, NAN, 1.0, NAN),
        (Remainder, -6.0, 3.0, -0.0),
        (Remainder, 5.5, INF, 5.5),
        (Remainder, 1.0, 0.0, NAN),
        (NextAfter, -0.0, 0.0, 0.0),
    ];
    for case @ (op, a, b, expected) in cases {
        assert_same(case, f64::binary(op, F64, a, b), expected);
        assert_same(case, f32::binary(op, F32, a as f32, b as f32), expected as f32);
    }
    let roundings = [RoundNearestAfz, RoundNearestEven, Ceil, Floor, Sign];
    assert_same(
        roundings,
        roundings.map(|op| f32::unary(op, F32, -0.5)),
        [-1.0, -0.0, -0.0, -1.0, -1.0],
    );
}

/// Every real function at the arguments where IEEE 754 and C fix its value, against the `libm` crate.
#[test]
fn wide_functions_have_the_standard_special_values() {
    let specials =
        [0.0, -0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 0.5, -0.5, 1e308, -1e308, INF, -INF, NAN];
    let check = |case: &dyn std::fmt::Debug, found: f64, expected: f64| {
        if !expected.is_normal()
            || (found - expected).abs() > 1e-14 * expected.abs()
            || found.is_nan()
        {
            assert_same(case, found, expected);
        }
    };
    for x in specials {
        for (op, exact) in super::sweep::UNARY {
            check(&(op, x), f64::unary(op, F64, x), exact(x));
        }
        for y in specials {
            check(&(Atan2, x, y), f64::binary(Atan2, F64, x, y), libm::atan2(x, y));
        }
    }
}

#[test]
fn powers_of_two_and_their_logarithms_are_exact() {
    for n in -1074..1024 {
        let (exponent, power) = (f64::from(n), libm::scalbn(1.0, n));
        assert_eq!(
            [f64::unary(Exp2, F64, exponent), f64::unary(Log2, F64, power)],
            [power, exponent]
        );
        assert_eq!(Element::unary(Exp2, C128, complex((exponent, 0.0))), complex((power, 0.0)));
        assert_eq!(Element::unary(Log2, C128, complex((power, 0.0))), complex((exponent, 0.0)));
        if (-149..128).contains(&n) {
            let (exponent, power) = (n as f32, power as f32);
            assert_eq!(
                [f32::unary(Exp2, F32, exponent), f32::unary(Log2, F32, power)],
                [power, exponent]
            );
        }
    }
}

#[test]
fn a_subnormal_exponential_is_right_inside_other_functions() {
    let (x, expected) = (-708.6081439404222, 1.8005005358955953e-308);
    assert_eq!(f64::unary(Unary::Logistic, F64, x), expected);
    assert_eq!(Complex::unary(Unary::Exponential, C128, Complex::new(x, 0.0)).re, expected);
}

#[test]
fn a_huge_power_of_a_base_near_one_keeps_its_digits_down_to_the_subnormals() {
    let power = |base, exponent| f64::binary(Power, F64, base, exponent);
    assert!((power(0.9999998731701941, 5595915933.965922) - 5.86977969730391e-309).abs() <= 5e-324);
    let ends =
        [1023.0, 1024.0, 1e300, -1074.0, -1076.0, -1e300].map(|exponent| power(2.0, exponent));
    assert_eq!(ends, [f64::from_bits(0x7FE << 52), INF, INF, 5e-324, 0.0, 0.0]);
}

#[test]
fn fma_rounds_once() {
    let above_one = 1.0 + f32::EPSILON;
    assert_eq!(f32::fma(F32, above_one, 2.0 - above_one, -1.0), -f32::EPSILON * f32::EPSILON);
    assert_eq!(f64::fma(F64, f64::MAX, 2.0, -f64::MAX), f64::MAX);
    // 7 * 37 lies halfway between two values of `bf16`, and the addend is lost even in `f64`.
    let [a, b, tiny, below, above] =
        [7.0, 37.0, 1e-30, 258.0, 260.0].map(|x| u16::from_number(BF16, Number::Float(x)));
    assert_eq!([tiny | 0x8000, 0, tiny].map(|c| u16::fma(BF16, a, b, c)), [below, above, above]);
}

#[test]
fn a_computed_nan_is_canonical_and_a_moved_one_is_not() {
    let marked = f32::from_bits(0xFFC0_1234);
    assert_eq!(f32::binary(Add, F32, marked, 1.0).to_bits(), 0x7FC0_0000);
    assert_eq!(f64::unary(Sqrt, F64, -1.0).to_bits(), 0x7FF8 << 48);
    assert_eq!(f32::unary(Negate, F32, marked).to_bits(), 0x7FC0_1234);
    assert_eq!(u16::unary(Abs, F16, 0xFE12), 0x7E12);
    assert_eq!(u16::unary(Floor, BF16, 0xFFC1), 0x7FC0);
}

#[test]
fn the_total_order_ranks_zeros_and_nans() {
    let less = Comparison { direction: Direction::Lt, total_order: true };
    let rising = [-NAN, -INF, -1.0, -0.0, 0.0, 1.0, INF, NAN];
    for pair in rising.windows(2) {
        assert!(
            f64::compare(less, F64, pair[0], pair[1]) && !f64::compare(less, F64, pair[1], pair[0])
        );
    }
    assert!(u8::compare(less, F8E4M3FNUZ, 0x80, 0xFF), "the only NaN comes first");
    assert!(!f64::compare(Comparison { total_order: false, ..less }, F64, -0.0, 0.0));
}

#[test]
fn codes_step_and_flip_within_their_format() {
    assert_eq!(f32::binary(NextAfter, F32, 0.0, -1.0).to_bits(), 0x8000_0001);
    assert_eq!(f32::binary(NextAfter, F32, f32::INFINITY, 0.0), f32::MAX);
    assert_eq!(u16::binary(NextAfter, BF16, 0x3F80, 0x4000), 0x3F81);
    assert_eq!(u8::binary(NextAfter, F8E5M2FNUZ, 0x81, 0x01), 0, "there is no negative zero");
    assert_eq!([0, 0x80, 0x01].map(|code| u8::unary(Negate, F8E4M3FNUZ, code)), [0, 0x80, 0x81]);
    assert_eq!(u8::unary(Negate, F4E2M1FN, 0b0011), 0b1011);
}

#[test]
fn reduce_precision_rounds_then_flushes() {
    let found = [1.0 + 1.0 / 2048.0, 65519.0, 65520.0, -3e-5, NAN]
        .map(|x| f64::reduce_precision(F64, x, 5, 10));
    assert_same("f16", found, [1.0, 65504.0, INF, -0.0, NAN]);
    assert_eq!(
        [1.5, 2.5, f32::NAN].map(|x| f32::reduce_precision(F32, x, 5, 0)),
        [2.0, 2.0, f32::INFINITY]
    );
    assert_eq!(u16::reduce_precision(F16, 1, 5, 10), 1, "a subnormal of the type itself stays");
}

#[test]
fn conversions_round_once_and_saturate() {
    let floats = [-1e30, -1.9, 1e30, NAN].map(Number::Float);
    assert_eq!(floats.map(|x| i8::from_number(I4, x)), [-8, -1, 7, 0]);
    assert_eq!(floats.map(|x| u64::from_number(U64, x)), [0, 0, u64::MAX, 0]);
    assert_eq!(floats.map(|x| u8::from_number(I1, x)), [1; 4]);
    assert_eq!([I1, U8].map(|to| u8::from_number(to, Number::Integer(256))), [1, 0]);
    assert_eq!(u8::from_number(I1, Number::Complex(0.0, 1.0)), 0);
    assert_eq!(u16::from_number(BF16, Number::Float(1.0 + 1.0 / 256.0 + 1e-12)), 0x3F81);
}

type Pair = (f64, f64);

fn complex((re, im): Pair) -> Complex<f64> {
    Complex::new(re, im)
}

#[test]
fn complex_functions_respect_cuts_and_infinities() {
    let cases: [(Unary, Pair, Pair); 16] = [
        (Sqrt, (-4.0, -0.0), (0.0, -2.0)),
        (Sqrt, (-INF, 1.0), (0.0, INF)),
        (Sqrt, (NAN, INF), (INF, INF)),
        (Rsqrt, (-4.0, 0.0), (0.0, -0.5)),
        (Cbrt, (8.0, -0.0), (2.0, -0.0)),
        (Log, (-1.0, -0.0), (0.0, -PI)),
        (Log, (0.0, 0.0), (-INF, 0.0)),
        (LogPlusOne, (-3.0, 0.0), (LN_2, PI)),
        (Exponential, (INF, 0.0), (INF, 0.0)),
        (Cosine, (0.0, 1000.0), (INF, -0.0)),
        (Tanh, (-1000.0, 1.0), (-1.0, 0.0)),
        (Acos, (INF, -INF), (FRAC_PI_4, INF)),
        (Asin, (1.0, 0.0), (FRAC_PI_2, 0.0)),
        (Atanh, (1.0, 0.0), (INF, 0.0)),
        (Atanh, (-INF, -1.0), (-0.0, -FRAC_PI_2)),
        (Sign, (f64::MAX, 0.0), (1.0, 0.0)),
    ];
    for case @ (op, z, expected) in cases {
        assert_same(case, Element::unary(op, C128, complex(z)), complex(expected));
    }
}

#[test]
fn complex_arithmetic_does_not_overflow_on_the_way() {
    let cases: [(Binary, Pair, Pair, Pair); 9] = [
        (Divide, (1e308, 1e308), (1e308, 1e308), (1.0, 0.0)),
        (Divide, (1.0, 0.0), (0.0, 0.0), (INF, NAN)),
        (Divide, (1.0, 1.0), (INF, 0.0), (0.0, 0.0)),
        (Multiply, (1e200, 1e200), (1e200, 1e200), (0.0, INF)),
        (Power, (0.0, 1.0), (2.0, 0.0), (-1.0, 0.0)),
        (Power, (0.0, 0.0), (0.0, 0.0), (1.0, 0.0)),
        (Power, (4.0, 0.0), (0.5, 0.0), (2.0, 0.0)),
        (Maximum, (1.0, 5.0), (1.0, 6.0), (1.0, 6.0)),
        (Atan2, (0.0, 0.0), (-1.0, 0.0), (PI, 0.0)),
    ];
    for case @ (op, a, b, expected) in cases {
        assert_same(case, Element::binary(op, C128, complex(a), complex(b)), complex(expected));
    }
}

#[test]
fn special_functions_have_their_stated_poles() {
    let unary = [
        (Digamma, 0.0, NAN),
        (Digamma, -2.0, NAN),
        (Digamma, INF, INF),
        (ErfInv, -1.0, -INF),
        (ErfInv, -0.0, -0.0),
        (ErfInv, 1.5, NAN),
        (BesselI1e, -0.0, -0.0),
        (BesselI1e, -INF, -0.0),
        (BesselI1e, NAN, NAN),
    ];
    for case @ (op, x, expected) in unary {
        assert_same(case, f64::unary(op, F64, x), expected);
    }
    let binary = [
        (Zeta, 1.0, 3.0, INF),
        (Zeta, 0.5, 3.0, NAN),
        (Zeta, 2.0, -1.0, INF),
        (Zeta, 3.0, -1.0, NAN),
        (Zeta, 2.5, -1.5, NAN),
        (Zeta, 2.0, INF, 0.0),
        (Zeta, INF, 1.0, 1.0),
        (Polygamma, 1.0, 0.0, INF),
        (Polygamma, 1.5, 1.0, NAN),
        (Polygamma, -1.0, 1.0, NAN),
    ];
    for case @ (op, a, b, expected) in binary {
        assert_same(case, f64::binary(op, F64, a, b), expected);
    }
}

#[test]
fn zeta_of_a_negative_argument_adds_the_first_terms() {
    for (s, q) in [(2, -1.5), (3, -2.25), (4, -0.75)] {
        let first: f64 = (0..3).map(|k| f64::powi(q + f64::from(k), -s)).sum();
        let [whole, rest] = [q, q + 3.0].map(|q| f64::binary(Zeta, F64, s.into(), q));
        assert!((whole / (first + rest) - 1.0).abs() < 1e-14, "{s} {q}");
    }
}

/// A stored result is a fact: this fails if a change here, or a new `pxfm` or `libm`, moves any bit.
#[test]
fn results_keep_their_bits() {
    fn digest<T: Element>(scalar: Scalar) -> u64 {
        let value = |i: i32| {
            T::from_number(
                scalar,
                Number::Complex(f64::from(i * i * i) / 997.0, f64::from(i) / 7.0),
            )
        };
        let unary = Unary::ALL.iter().filter(|op| op.accepts(scalar));
        let binary = Binary::ALL.iter().filter(|op| op.accepts(scalar));
        let results: Vec<T> = unary
            .flat_map(|&op| (-40..40).map(move |i| T::unary(op, scalar, value(i))))
            .chain(binary.flat_map(|&op| {
                (-40..40).map(move |i| T::binary(op, scalar, value(i), value(i % 17 + 3)))
            }))
            .collect();
        let bytes: &[u8] = bytemuck::cast_slice(&results);
        bytes.iter().fold(0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3))
    }
    let digests = [
        digest::<f32>(F32),
        digest::<f64>(F64),
        digest::<Complex<f32>>(C64),
        digest::<Complex<f64>>(C128),
    ];
    assert_eq!(
        digests,
        [
            0x15E5_D75B_EE49_D118,
            0xBD62_9537_06BF_0147,
            0x3C51_9A88_5E34_1897,
            0x9DEC_CBA0_7657_D0C3
        ],
        "a new op changes these; otherwise some result has moved"
    );
}
