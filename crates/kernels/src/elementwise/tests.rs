//! Every kernel, on every level, gives the bits of the scalar maths.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use scalar::{Number, Scalar};

use super::{Kernel, arithmetic, convert};
use crate::math::{Binary, Comparison, Direction, Element, Predicate, Unary};
use crate::simd::Level;
use crate::with_storage;

const EDGES: [f64; 16] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -2.5,
    7.0,
    32.0,
    65520.0,
    3e-8,
    -1e-40,
    2147483648.0,
    1e19,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::NAN,
];

/// An element made from random bits: an edge case, an ordinary value or any code.
fn element(scalar: Scalar, seed: u64, out: &mut [u8]) {
    let (kind, bits) = (seed % 3, (seed / 3).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    if scalar.is_complex() {
        let (re, im) = out.split_at_mut(scalar.part().size());
        element(scalar.part(), seed, re);
        element(scalar.part(), bits, im);
    } else if kind == 0 {
        scalar.write(Number::Float(EDGES[(bits >> 60) as usize]), out);
    } else if kind == 1 {
        scalar.write(Number::Float((bits as i64) as f64 * 1e-18), out);
    } else if scalar.is_float() {
        out.copy_from_slice(&(bits >> (64 - scalar.bits())).to_le_bytes()[..out.len()]);
    } else {
        scalar.write(Number::Integer(bits.into()), out);
    }
}

/// Bytes that are aligned for every type.
#[derive(Clone)]
struct Column {
    words: Vec<u64>,
    size: usize,
    count: usize,
}

impl Column {
    fn zeros(scalar: Scalar, count: usize) -> Self {
        Self { words: vec![0; 2 * count], size: scalar.size(), count }
    }

    fn random(scalar: Scalar, seeds: &[u64]) -> Self {
        let mut column = Self::zeros(scalar, seeds.len());
        for (&seed, out) in seeds.iter().zip(column.bytes_mut().chunks_mut(scalar.size())) {
            element(scalar, seed, out);
        }
        column
    }

    fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.size * self.count]
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.size * self.count]
    }

    fn at(&self, index: usize) -> &[u8] {
        &self.bytes()[index % self.count * self.size..][..self.size]
    }
}

fn get<T: Element>(bytes: &[u8]) -> T {
    bytemuck::pod_read_unaligned(bytes)
}

fn put<T: Element>(x: T) -> Vec<u8> {
    bytemuck::bytes_of(&x).to_vec()
}

/// Holds the kernel of each level to `expected`, with whole operands and with each choice of single ones.
fn check<const N: usize>(
    name: &dyn std::fmt::Debug,
    (from, to): ([Scalar; N], Scalar),
    seeds: &[u64],
    kernel: &dyn Fn(Level) -> Kernel<N>,
    expected: &dyn Fn([&[u8]; N]) -> Vec<u8>,
) {
    let count = seeds.len() / 3;
    for singles in 0..if N == 1 { 1 } else { 1 << N } {
        let columns: [Column; N] = std::array::from_fn(|n| {
            Column::random(
                from[n],
                &seeds[n * count..][..if singles >> n & 1 == 1 { 1 } else { count }],
            )
        });
        let operands = |index| columns.each_ref().map(|column| column.at(index));
        let wanted: Vec<_> = (0..count).map(|index| expected(operands(index))).collect();
        for level in Level::supported() {
            let mut out = Column::zeros(to, count);
            kernel(level).apply(columns.each_ref().map(Column::bytes), out.bytes_mut());
            for (index, wanted) in wanted.iter().enumerate() {
                assert_eq!(
                    out.at(index),
                    &wanted[..to.size()],
                    "{name:?} {from:?} {to} {level:?} {:x?}",
                    operands(index)
                );
            }
        }
    }
}

fn check_arithmetic<T: Element>(scalar: Scalar, seeds: &[u64]) {
    for &op in Unary::ALL.iter().filter(|op| op.accepts(scalar)) {
        let to = if op == Unary::Abs { scalar.part() } else { scalar };
        let expected = |[x]: [&[u8]; 1]| put(T::unary(op, scalar, get(x)));
        check(&op, ([scalar], to), seeds, &|level| arithmetic::unary(level, op, scalar), &expected);
    }
    for &op in Binary::ALL.iter().filter(|op| op.accepts(scalar)) {
        let expected = |[a, b]: [&[u8]; 2]| put(T::binary(op, scalar, get(a), get(b)));
        // These two have only the plain loop, and are slow.
        let seeds =
            if matches!(op, Binary::Zeta | Binary::Polygamma) { &seeds[..6] } else { seeds };
        check(
            &op,
            ([scalar; 2], scalar),
            seeds,
            &|level| arithmetic::binary(level, op, scalar),
            &expected,
        );
    }
    if scalar.is_float() {
        let expected = |[a, b, c]: [&[u8]; 3]| put(T::fma(scalar, get(a), get(b), get(c)));
        let kernel = |level| arithmetic::fma(level, scalar);
        check(&"fma", ([scalar; 3], scalar), seeds, &kernel, &expected);
    }
    let expected =
        |[min, x, max]: [&[u8]; 3]| put(T::clamp_between(scalar, get(min), get(x), get(max)));
    check(
        &"clamp",
        ([scalar; 3], scalar),
        seeds,
        &|level| arithmetic::clamp(level, scalar),
        &expected,
    );
}

fn check_choices<T: Element>(scalar: Scalar, seeds: &[u64]) {
    for &op in Predicate::ALL.iter().filter(|op| op.accepts(scalar)) {
        let expected = |[x]: [&[u8]; 1]| vec![T::test(op, scalar, get(x)).into()];
        check(
            &op,
            ([scalar], Scalar::I1),
            seeds,
            &|level| arithmetic::predicate(level, op, scalar),
            &expected,
        );
    }
    for &direction in Direction::ALL {
        for op in [false, true].map(|total_order| Comparison { direction, total_order }) {
            let expected = |[a, b]: [&[u8]; 2]| vec![T::compare(op, scalar, get(a), get(b)).into()];
            check(
                &op,
                ([scalar; 2], Scalar::I1),
                seeds,
                &|level| arithmetic::compare(level, op, scalar),
                &expected,
            );
        }
    }
    let expected = |[choice, a, b]: [&[u8]; 3]| if choice == [1] { a.to_vec() } else { b.to_vec() };
    let types = ([Scalar::I1, scalar, scalar], scalar);
    check(&"select", types, seeds, &|level| arithmetic::select(level, scalar), &expected);
}

fn check_conversions<T: Element>(to: Scalar, seeds: &[u64]) {
    for &from in Scalar::ALL {
        let expected = |[x]: [&[u8]; 1]| put(T::from_number(to, from.read(x)));
        check(
            &"convert",
            ([from], to),
            seeds,
            &|level| convert::kernel(level, from, to),
            &expected,
        );
    }
    for (exponent, mantissa) in
        [(1, 0), (3, 2), (5, 10), (8, 7), (20, 60)].into_iter().filter(|_| to.is_float())
    {
        let expected = |[x]: [&[u8]; 1]| put(T::reduce_precision(to, get(x), exponent, mantissa));
        let kernel = |level| convert::reduce_precision(level, to, exponent, mantissa);
        check(&"reduce_precision", ([to], to), seeds, &kernel, &expected);
    }
}

/// Enough for three operands that each outgrow a buffer and leave a tail.
fn seeds() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(any::<u64>(), 3 * 270..3 * 320)
}

proptest! {
    #![proptest_config(Config {
        cases: if cfg!(debug_assertions) { 1 } else { 24 },
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    })]

    #[test]
    fn arithmetic_matches_the_scalar_maths(seeds in seeds()) {
        for &scalar in Scalar::ALL {
            with_storage!(scalar, T => check_arithmetic::<T>(scalar, &seeds));
        }
    }

    #[test]
    fn choices_match_the_scalar_maths(seeds in seeds()) {
        for &scalar in Scalar::ALL {
            with_storage!(scalar, T => check_choices::<T>(scalar, &seeds));
        }
    }

    #[test]
    fn conversions_match_the_scalar_maths(seeds in seeds()) {
        for &scalar in Scalar::ALL {
            with_storage!(scalar, T => check_conversions::<T>(scalar, &seeds));
        }
    }
}

#[test]
fn narrow_floats_convert_right_at_and_between_all_codes() {
    for scalar in Scalar::ALL.iter().copied().filter(|scalar| scalar.is_narrow_float()) {
        let check = |from: Scalar, to: Scalar, codes: &[u64]| {
            let (mut operand, mut out) =
                (Column::zeros(from, codes.len()), Column::zeros(to, codes.len()));
            for (bytes, code) in operand.bytes_mut().chunks_mut(from.size()).zip(codes) {
                bytes.copy_from_slice(&code.to_le_bytes()[..from.size()]);
            }
            super::convert(from, to).unwrap().run(operand.bytes(), out.bytes_mut());
            for (index, &code) in codes.iter().enumerate() {
                let value = from.float_format().unwrap().decode(code);
                assert_eq!(
                    to.read_code(out.at(index)),
                    to.float_format().unwrap().encode(value),
                    "{scalar} {value:e}"
                );
            }
        };
        let (format, codes) =
            (scalar.float_format().unwrap(), Vec::from_iter(0..1 << scalar.bits()));
        check(scalar, Scalar::F32, &codes);

        // Half a step past the greatest value is the point of overflow.
        let probes = codes.windows(2).flat_map(|pair| {
            let (low, high) = (format.decode(pair[0]), format.decode(pair[1]));
            [low, 0.5 * (low + high), 1.5 * high - 0.5 * low].map(|x| x as f32)
        });
        let probes =
            probes.flat_map(|x| [x.next_down(), x, x.next_up()]).map(|x| x.to_bits().into());
        check(Scalar::F32, scalar, &probes.collect::<Vec<_>>());
    }
}

#[test]
fn a_few_narrow_floats_pass_through_small_buffers() {
    let (halves, two) = ([0x3C00_u16, 0x4200, 0xC000], [0x4000_u16]);
    let mut out = [0_u16; 3];
    let kernel = super::binary(Binary::Multiply, Scalar::F16).unwrap();
    kernel.run(
        bytemuck::cast_slice(&halves),
        bytemuck::cast_slice(&two),
        bytemuck::cast_slice_mut(&mut out),
    );
    assert_eq!(out, [0x4000, 0x4600, 0xC400]);
}

#[test]
fn an_empty_result_reads_nothing() {
    let mut out = [];
    super::binary(Binary::Add, Scalar::F64).unwrap().run(&[], &[], &mut out);
    assert!(super::binary(Binary::Xor, Scalar::F64).is_none());
}
