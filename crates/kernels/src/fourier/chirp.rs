//! Bluestein's method, for a length with a large prime factor: the transform as a convolution with a chirp.

use num_complex::{Complex, Complex64};

use super::butterflies::Stages;
use super::lines::store_groups;
use super::plan::root;
use super::point::{Point, Slot};
use super::{Extent, Part, Transform};
use crate::parallel;
use crate::simd::doubles::DoublesOf;
use crate::simd::{Level, multiversion};

/// Up to this padded length, a group of lines stays in its lanes from start to end.
const LONGEST_IN_LANES: usize = 5120;
/// Longer lines are taken in bunches of about this many padded elements, which stay in the cache.
const BUNCH: usize = 16 << 10;

pub(super) struct Chirp {
    chirp: Vec<Complex64>,
    /// The spectrum of the conjugate chirp, at a length that has small factors and room for the convolution.
    filter: Vec<Complex64>,
    in_lanes: Option<Stages>,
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
        Self { chirp, filter, in_lanes: (size <= LONGEST_IN_LANES).then(|| Stages::new(size)) }
    }

    pub fn run<S: Part, T: Part>(
        &self,
        transform: Transform,
        from: &[Complex<S>],
        to: &mut [Complex<T>],
    ) {
        if let Some(stages) = &self.in_lanes {
            return self.convolve_in_lanes(stages, transform, from, to);
        }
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

    fn convolve_in_lanes<S: Part, T: Part>(
        &self,
        stages: &Stages,
        transform: Transform,
        from: &[Complex<S>],
        to: &mut [Complex<T>],
    ) {
        let Transform { level, is_inverse, extent } = transform;
        let ((blocks, count, lines), size) = (extent.lines(), stages.length());
        let (forward, backward, multiply) =
            (stages.slots(false), stages.slots(true), multiply(level));
        let compute = |group: usize, work: &mut [Slot]| {
            let (first, second) = work.split_at_mut(size);
            lines.group(count, group).load(level, from, forward, second);
            first.fill(Slot::default());
            multiply(&self.chirp, is_inverse, second, [forward, forward], first);
            stages.run(level, first);
            multiply(&self.filter, is_inverse, first, [&[], backward], second);
            stages.run(level, second);
            multiply(&self.chirp, is_inverse, second, [&[], &[]], first);
        };
        let divisor = size * if is_inverse { extent.length } else { 1 };
        store_groups(
            level,
            (to, lines, divisor),
            [blocks, count],
            (2 * size, 2 * stages.nanoseconds()),
            &compute,
        );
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

multiversion! {
    /// Multiplies each element by its entry of a table. On each side it is in the listed slot, or without a list in its own.
    fn multiply(table: &[Complex64], conjugates: bool, from: &[Slot], slots: [&[usize]; 2], to: &mut [Slot]) {
        for (k, entry) in table.iter().enumerate() {
            let (source, target) = (*slots[0].get(k).unwrap_or(&k), *slots[1].get(k).unwrap_or(&k));
            let factor = Point::<DoublesOf<Target>>::splat(if conjugates { entry.conj() } else { *entry });
            (Point::load(&from[source]) * factor).store(&mut to[target]);
        }
    }
}
