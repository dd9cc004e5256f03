//! Bluestein's method, for a length with a large prime factor: the transform as a convolution with a chirp.

use num_complex::{Complex, Complex64};

use super::plan::root;
use super::point::Point;
use super::{Extent, Part, Transform};
use crate::parallel;
use crate::simd::Level;

/// Lines are taken in bunches of about this many padded elements, which stay in the cache.
const BUNCH: usize = 16 << 10;

pub(super) struct Chirp {
    chirp: Vec<Complex64>,
    /// The spectrum of the conjugate chirp, at a length that has small factors and room for the convolution.
    filter: Vec<Complex64>,
}

impl Chirp {
    pub fn new(length: usize) -> Self {
        let square = |k: usize| ((k as u128).pow(2) % (2 * length as u128)) as usize;
        let chirp: Vec<_> = (0..length).map(|k| root(square(k), 2 * length)).collect();
        let padded = |odd: usize| odd * (2 * length - 1).div_ceil(odd).next_power_of_two();
        let size = [3, 5, 9, 15].map(padded).into_iter().fold(padded(1), usize::min);
        let extent = Extent { outer: 1, length: size, inner: 1 };
        let transform = Transform { level: Level::best(), is_inverse: false, extent };
        let (mut signal, mut filter) = (transform.scratch(), vec![Complex64::ZERO; size]);
        transform.fill(signal.get_mut(), size, |_, k| {
            chirp.get(k.min(size - k)).map_or(Complex64::ZERO, Complex64::conj)
        });
        transform.complex::<f64, f64>(signal.get(), &mut filter);
        Self { chirp, filter }
    }

    pub fn run<S: Part, T: Part>(
        &self,
        transform: Transform,
        from: &[Complex<S>],
        to: &mut [Complex<T>],
    ) {
        let Extent { length, inner, .. } = transform.extent;
        let (block, padded) = (length * inner, self.filter.len() * inner);
        let bunch = (BUNCH / padded).max(1) * block;
        parallel::for_each_chunk(to, bunch, 12 * to.len(), &|start, chunk| {
            for (from, to) in from[start..].chunks(bunch).zip(chunk.chunks_mut(bunch)) {
                let extent = Extent { outer: to.len() / block, length, inner };
                self.convolve(Transform { extent, ..transform }, from, to);
            }
        });
    }

    /// The inverse transform takes the conjugates of both tables.
    fn convolve<S: Part, T: Part>(
        &self,
        whole: Transform,
        from: &[Complex<S>],
        to: &mut [Complex<T>],
    ) {
        let Extent { length, inner, .. } = whole.extent;
        let (block, padded) = (length * inner, self.filter.len() * inner);
        let (sign, divisor) = if whole.is_inverse { (-1.0, length as f64) } else { (1.0, 1.0) };
        let entry = |table: &[Complex64], at: usize| {
            let value = table[if inner == 1 { at } else { at / inner }];
            Point { re: value.re, im: sign * value.im }
        };
        let forward = Transform { is_inverse: false, ..whole.with_length(self.filter.len()) };
        let (mut first, mut second) = (forward.scratch(), forward.scratch());
        let (first, second): (&mut [Complex64], &mut [Complex64]) =
            (first.get_mut(), second.get_mut());
        whole.fill(
            first,
            padded,
            #[inline(always)]
            |row, at| match at < block {
                true => (Point::widened(from[row * block + at]) * entry(&self.chirp, at)).rounded(),
                false => Complex64::ZERO,
            },
        );
        forward.complex(first, second);
        whole.fill(
            first,
            padded,
            #[inline(always)]
            |row, at| {
                (Point::widened(second[row * padded + at]) * entry(&self.filter, at)).rounded()
            },
        );
        Transform { is_inverse: true, ..forward }.complex(first, second);
        whole.fill(
            to,
            block,
            #[inline(always)]
            |row, at| {
                let value = Point::widened(second[row * padded + at]) * entry(&self.chirp, at);
                Point { re: value.re / divisor, im: value.im / divisor }.rounded()
            },
        );
    }
}
