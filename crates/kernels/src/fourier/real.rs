//! Transforms of real signals, along the last axis.
//!
//! A signal of even length is read as a complex one of half the length. In its spectrum, those of the even and of the
//! odd elements are tangled, and each element untangles them with its mirror image.

use bytemuck::{cast_slice, cast_slice_mut};
use num_complex::{Complex, Complex64};

use super::lines::Lines;
use super::pass::{Extra, Pass};
use super::plan::{LEAST_SPLIT, Plan, real_factors};
use super::point::{Point, Slot};
use super::{Part, Transform};
use crate::simd::doubles::{DoublesOf, Real};
use crate::simd::multiversion;

pub(super) fn forward<S: Part, T: Part>(transform: Transform, from: &[S], to: &mut [Complex<T>]) {
    let (length, half) = (transform.extent.length, transform.extent.length / 2);
    if length % 2 == 1 {
        let (mut signal, mut spectrum) = (transform.scratch(), transform.scratch());
        transform.fill(signal.get_mut(), from.len(), |_, at| Complex64::from(from[at].into()));
        let spectrum: &mut [Complex64] = spectrum.get_mut();
        transform.complex::<f64, f64>(signal.get(), spectrum);
        return transform.fill(to, half + 1, |row, k| {
            let Complex { re, im } = spectrum[row * length + k];
            Point { re, im: if k == 0 { 0.0 } else { im } }.rounded()
        });
    }
    let (halved, factors) = (transform.with_length(half), real_factors(length));
    if in_lanes(halved, &factors, cast_slice::<_, Complex<S>>(from), to) {
        return;
    }
    let (mut tangled, factors) = (halved.scratch(), &factors[..]);
    let tangled: &mut [Complex64] = tangled.get_mut();
    halved.complex::<S, f64>(cast_slice(from), tangled);
    transform.fill(
        to,
        half + 1,
        #[inline(always)]
        |row, k| {
            let line = &tangled[row * half..][..half];
            let Complex { re, im } = line[0];
            match k {
                0 => Point { re: re + im, im: 0.0 }.rounded(),
                _ if k == half => Point { re: re - im, im: 0.0 }.rounded(),
                _ => exchanged(line, half, k, factors, false).rounded(),
            }
        },
    );
}

pub(super) fn inverse<S: Part, T: Part>(transform: Transform, from: &[Complex<S>], to: &mut [T]) {
    let (length, half) = (transform.extent.length, transform.extent.length / 2);
    if length % 2 == 1 {
        let (mut spectrum, mut signal) = (transform.scratch(), transform.scratch());
        transform.fill(spectrum.get_mut(), length, |row, k| {
            let Point { re, im } = Point::widened(from[row * (half + 1) + k.min(length - k)]);
            Complex64::new(
                re,
                if k > half {
                    -im
                } else if k > 0 {
                    im
                } else {
                    0.0
                },
            )
        });
        let signal: &mut [Complex64] = signal.get_mut();
        transform.complex::<f64, f64>(spectrum.get(), signal);
        return transform.fill(to, signal.len(), |_, at| T::rounded(signal[at].re));
    }
    let (halved, factors) = (transform.with_length(half), real_factors(length));
    if in_lanes(halved, &factors, from, cast_slice_mut::<_, Complex<T>>(to)) {
        return;
    }
    let (mut tangled, factors) = (halved.scratch(), &factors[..]);
    transform.fill::<Complex64>(
        tangled.get_mut(),
        half,
        #[inline(always)]
        |row, k| {
            let line = &from[row * (half + 1)..][..=half];
            match k {
                0 => tangled_ends(line[0].re.into(), line[half].re.into()).rounded(),
                _ => exchanged(line, half, k, factors, true).rounded(),
            }
        },
    );
    halved.complex::<f64, T>(tangled.get(), cast_slice_mut(to));
}

/// Does it all in one pass, if the lines are short and have small factors.
fn in_lanes<S: Part, T: Part>(
    halved: Transform,
    factors: &[Complex64],
    from: &[Complex<S>],
    to: &mut [Complex<T>],
) -> bool {
    let Transform { level, is_inverse, extent } = halved;
    let plan = Plan::for_complex(extent.length, extent.length > LEAST_SPLIT);
    let Plan::Direct(stages) = &*plan else { return false };
    let rows = |all: usize| Lines::rows(all / extent.outer, all / extent.outer);
    let (source, target, extra) = (rows(from.len()), rows(to.len()), Extra::Real(factors));
    Pass { level, stages, is_inverse, extra, blocks: 1, count: extent.outer }
        .run(from, source, to, target);
    true
}

/// Untangles an element and its mirror image. With the conjugate factor, it tangles them.
#[inline(always)]
fn exchange<R: Real>(own: Point<R>, mirror: Point<R>, factor: Complex64) -> [Point<R>; 2] {
    let (sum, turned) = (own + mirror.conj(), (own - mirror.conj()) * Point::splat(factor));
    [turned.plus(0.5, sum), Point { re: -turned.re, im: turned.im }.plus(0.5, sum.conj())]
}

/// Element `k` of a line after the exchange.
#[inline(always)]
fn exchanged<T: Part>(
    line: &[Complex<T>],
    half: usize,
    k: usize,
    factors: &[Complex64],
    is_inverse: bool,
) -> Point<f64> {
    let low = k.min(half - k);
    let factor = if is_inverse { factors[low].conj() } else { factors[low] };
    let [own, mirror] =
        exchange(Point::widened(line[low]), Point::widened(line[half - low]), factor);
    if k < half - low { own } else { mirror }
}

/// The elements that are their own mirror images have no imaginary part.
#[inline(always)]
fn tangled_ends<R: Real>(first: R, last: R) -> Point<R> {
    Point { re: first + last, im: first - last }.times(0.5)
}

multiversion! {
    pub(super) fn untangle(factors: &[Complex64], work: &mut [Slot]) {
        type D = DoublesOf<Target>;
        let (half, Point { re, im }) = (work.len() - 1, Point::<D>::load(&work[0]));
        Point { re: re + im, im: D::splat(0.0) }.store(&mut work[0]);
        Point { re: re - im, im: D::splat(0.0) }.store(&mut work[half]);
        for (k, &factor) in factors.iter().enumerate().skip(1) {
            let [own, mirror] = exchange::<D>(Point::load(&work[k]), Point::load(&work[half - k]), factor);
            own.store(&mut work[k]);
            mirror.store(&mut work[half - k]);
        }
    }
}

multiversion! {
    pub(super) fn tangle(factors: &[Complex64], slots: &[usize], work: &mut [Slot]) {
        type D = DoublesOf<Target>;
        let half = work.len() - 1;
        tangled_ends(Point::<D>::load(&work[0]).re, Point::load(&work[half]).re).store(&mut work[0]);
        for (k, factor) in factors.iter().enumerate().skip(1) {
            let (low, high) = (slots[k], slots[half - k]);
            let [own, mirror] = exchange::<D>(Point::load(&work[low]), Point::load(&work[high]), factor.conj());
            own.store(&mut work[low]);
            mirror.store(&mut work[high]);
        }
    }
}
