use std::f64::consts::TAU;

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::*;
use crate::parallel::with_eager_threads;
use crate::view::row_major;

fn signal(count: usize) -> Vec<Complex64> {
    (0..count).map(|j| Complex64::new((j * j % 7) as f64 - 3.0, 2.0 - (j % 5) as f64)).collect()
}

/// The result, which must have the same bits on each level and with threads.
fn run<S: Pod, T: Pod>(op: Fourier, scalar: Scalar, from: &[S], shapes: [&[usize]; 2]) -> Vec<T> {
    let strides = row_major(shapes[0]);
    let operand = View::dense(cast_slice(from), shapes[0], &strides);
    let on = |level, threads| {
        let mut result = vec![T::zeroed(); shapes[1].iter().product()];
        with_eager_threads(threads, || {
            op.run(level, scalar, operand, shapes[1], cast_slice_mut(&mut result))
        });
        result
    };
    let result = on(Level::best(), 3);
    for level in Level::supported() {
        assert!(cast_slice::<T, u8>(&result) == cast_slice::<T, u8>(&on(level, 1)), "{level:?}");
    }
    result
}

/// One element of the transform over the last `rank` axes, by the definition.
fn by_definition(values: &[Complex64], shape: &[usize], rank: usize, at: usize) -> Complex64 {
    let shape = &shape[shape.len() - rank..];
    let size: usize = shape.iter().product();
    let term = |(mut j, value): (usize, &Complex64)| {
        let (mut k, mut turns) = (at, 0.0);
        for &n in shape.iter().rev() {
            turns += (j % n * (k % n) % n) as f64 / n as f64;
            (j, k) = (j / n, k / n);
        }
        value * Complex64::cis(-TAU * turns)
    };
    values[at / size * size..][..size].iter().enumerate().map(term).sum()
}

/// Every method: each radix, chirps, splits, groups that are not full, and several axes.
fn cases() -> impl Iterator<Item = (Vec<usize>, usize)> {
    let short = (1..=36).chain([61, 67, 128, 134]).map(|length| (vec![9, length], 1));
    let long = [400, 2048, 2310, 4100, 1031, 2579].map(|length| (vec![length], 1));
    let deep = [(vec![2, 6, 10], 2), (vec![67, 9], 2), (vec![3, 1], 2), (vec![4, 5, 18], 3)];
    short.chain(long).chain(deep)
}

fn places(count: usize) -> impl Iterator<Item = usize> {
    (0..count).step_by(count / 41 + 1).chain([count - 1])
}

#[test]
fn complex_transforms_agree_with_the_definition_and_invert() {
    for (shape, rank) in cases() {
        let (values, op) =
            (signal(shape.iter().product()), Fourier { is_inverse: false, is_real: false, rank });
        let spectrum: Vec<Complex64> = run(op, Scalar::C128, &values, [&shape; 2]);
        for at in places(values.len()) {
            let error = (spectrum[at] - by_definition(&values, &shape, rank, at)).norm();
            assert!(error < 1e-10, "element {at} of {shape:?}");
        }
        let back: Vec<Complex64> =
            run(Fourier { is_inverse: true, ..op }, Scalar::C128, &spectrum, [&shape; 2]);
        assert!(back.iter().zip(&values).all(|(a, b)| (a - b).norm() < 1e-14), "{shape:?}");
    }
}

#[test]
fn real_transforms_agree_with_the_definition_and_invert() {
    for (shape, rank) in cases() {
        let reals: Vec<f64> = signal(shape.iter().product()).iter().map(|z| z.re).collect();
        let values: Vec<Complex64> = reals.iter().map(Complex64::from).collect();
        let (length, op) =
            (shape[shape.len() - 1], Fourier { is_inverse: false, is_real: true, rank });
        let kept = length / 2 + 1;
        let halved = [&shape[..shape.len() - 1], &[kept]].concat();
        let mut spectrum: Vec<Complex64> = run(op, Scalar::F64, &reals, [&shape, &halved]);
        for at in places(spectrum.len()) {
            let expected = by_definition(&values, &shape, rank, at / kept * length + at % kept);
            assert!((spectrum[at] - expected).norm() < 1e-10, "element {at} of {shape:?}");
        }
        // A real signal cannot have this part, so it is ignored.
        spectrum[0].im += 5.0;
        let back: Vec<f64> =
            run(Fourier { is_inverse: true, ..op }, Scalar::C128, &spectrum, [&halved, &shape]);
        assert!(back.iter().zip(&reals).all(|(a, b)| (a - b).abs() < 1e-14), "{shape:?}");
    }
}

#[test]
fn singles_are_rounded_once_and_a_nan_stays_in_its_line() {
    let (shape, op) = ([3, 12, 10], Fourier { is_inverse: false, is_real: false, rank: 2 });
    let mut wide = signal(360);
    wide[130].im = -f64::NAN;
    let narrowed = |values: &[Complex64]| -> Vec<f32> {
        cast_slice(values).iter().map(|&part| f32::rounded(part)).collect()
    };
    let expected = narrowed(&run(op, Scalar::C128, &wide, [&shape; 2]));
    let found: Vec<[u32; 2]> = run(op, Scalar::C64, &narrowed(&wide), [&shape; 2]);
    assert_eq!(found, cast_slice::<f32, [u32; 2]>(&expected));
    assert!(found.iter().enumerate().all(|(at, z)| z.contains(&0x7FC0_0000) == (at / 120 == 1)));
}
