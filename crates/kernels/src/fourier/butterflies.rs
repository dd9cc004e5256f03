//! Cooley and Tukey's method, in place, on a group of lines whose elements are in digit-reversed order.

use std::f64::consts::FRAC_1_SQRT_2;

use num_complex::Complex64;

use super::plan::root;
use super::point::{Point, Slot};
use crate::budget::spend;
use crate::simd::doubles::{Doubles, DoublesOf};
use crate::simd::{Level, multiversion};

/// A prime factor above this makes the direct sums slower than Bluestein's detour.
const LARGEST_RADIX: usize = 61;
/// This many slots stay in the first cache through all their stages.
const CACHED_SLOTS: usize = 256;

/// Joins `radix` transforms of length `span` into one.
struct Stage {
    radix: usize,
    span: usize,
    /// For each element of a span but the first, the factors of all transforms but the first.
    twiddles: Vec<Complex64>,
    /// The powers of the root of order `radix`.
    roots: Vec<Complex64>,
}

/// The transform of one length.
pub(super) struct Stages {
    stages: Vec<Stage>,
    /// The slot of each element before a forward transform, and before an inverse one, which is the forward transform
    /// of the line read backwards from element 0. One more element, which real transforms have, stays where it is.
    slots: [Vec<usize>; 2],
}

/// `None` if the length has a large prime factor.
pub(super) fn radices(length: usize) -> Option<Vec<usize>> {
    let twos = length.trailing_zeros() as usize;
    let (eights, others): (usize, &[usize]) = match (twos / 3, twos % 3) {
        (eights, 0) => (eights, &[]),
        (0, 1) => (0, &[2]),
        (eights, 1) => (eights - 1, &[4, 4]),
        (eights, _) => (eights, &[4]),
    };
    let (mut radices, mut rest) = ([&vec![8; eights], others].concat(), length >> twos);
    while rest > 1 {
        let factor = (3..=LARGEST_RADIX).find(|&factor| rest.is_multiple_of(factor))?;
        radices.push(factor);
        rest /= factor;
    }
    Some(radices)
}

impl Stages {
    /// `length` has only small factors.
    pub fn new(length: usize) -> Self {
        let (mut stages, mut forward) = (Vec::new(), vec![0]);
        for radix in radices(length).expect("the factors are small") {
            let span = forward.len();
            let powers = (1..span).flat_map(|k| (1..radix).map(move |j| j * k));
            let twiddles = powers.map(|power| root(power, radix * span)).collect();
            let roots = (0..radix).map(|power| root(power, radix)).collect();
            stages.push(Stage { radix, span, twiddles, roots });
            forward = (0..radix * span).map(|j| j % radix * span + forward[j / radix]).collect();
        }
        let mut inverse = forward.clone();
        inverse[1..].reverse();
        forward.push(length);
        inverse.push(length);
        Self { stages, slots: [forward, inverse] }
    }

    pub fn length(&self) -> usize {
        self.slots[0].len() - 1
    }

    pub fn slots(&self, is_inverse: bool) -> &[usize] {
        &self.slots[usize::from(is_inverse)]
    }

    /// About how long a group takes, with its way in and out.
    pub fn nanoseconds(&self) -> usize {
        self.length() * (4 + self.stages.iter().map(|stage| 1 + stage.radix / 9).sum::<usize>())
    }

    pub fn run(&self, level: Level, work: &mut [Slot]) {
        depth_first(level, &self.stages, &mut work[..self.length()]);
    }
}

fn depth_first(level: Level, stages: &[Stage], work: &mut [Slot]) {
    match stages.split_last() {
        Some((last, earlier)) if work.len() > CACHED_SLOTS => {
            work.chunks_exact_mut(last.span).for_each(|part| depth_first(level, earlier, part));
            spend(work.len());
            join(level)(last, work);
        }
        _ => stages.iter().for_each(|stage| join(level)(stage, work)),
    }
}

/// Runs `$butterfly` over a stage. A macro, so that each element is sure to have its own registers.
macro_rules! sweep {
    ($stage:ident, $work:ident, $butterfly:ident, $($x:ident $j:literal)+) => {{
        let span = $stage.span;
        for block in $work.chunks_exact_mut($stage.radix * span) {
            for k in 0..span {
                let first = Point::<D>::load(&block[k]);
                $(let mut $x = Point::load(&block[k + $j * span]);)+
                // A product with the root 1 would turn an infinity's other part into NaN.
                if k > 0 {
                    const OTHERS: usize = [$($j),+].len();
                    let twiddles = &$stage.twiddles[(k - 1) * OTHERS..][..OTHERS];
                    $($x = $x * Point::splat(twiddles[$j - 1]);)+
                }
                let [first, $($x),+] = $butterfly([first, $($x),+], &$stage.roots);
                first.store(&mut block[k]);
                $($x.store(&mut block[k + $j * span]);)+
            }
        }
    }};
}

multiversion! {
    fn join(stage: &Stage, work: &mut [Slot]) {
        type D = DoublesOf<Target>;
        match stage.radix {
            2 => sweep!(stage, work, two, b 1),
            3 => sweep!(stage, work, three, b 1 c 2),
            4 => sweep!(stage, work, four, b 1 c 2 d 3),
            5 => sweep!(stage, work, five, b 1 c 2 d 3 e 4),
            8 => sweep!(stage, work, eight, b 1 c 2 d 3 e 4 f 5 g 6 h 7),
            _ => any_odd::<D>(stage, work),
        }
    }
}

#[inline(always)]
fn two<D: Doubles>([a, b]: [Point<D>; 2], _: &[Complex64]) -> [Point<D>; 2] {
    [a + b, a - b]
}

#[inline(always)]
fn three<D: Doubles>([a, b, c]: [Point<D>; 3], roots: &[Complex64]) -> [Point<D>; 3] {
    let (second, first) = a.plus(-0.5, b + c).with_turned((b - c).times(roots[1].im));
    [a + (b + c), first, second]
}

#[inline(always)]
fn four<D: Doubles>([a, b, c, d]: [Point<D>; 4], _: &[Complex64]) -> [Point<D>; 4] {
    let (first, third) = (a - c).with_turned(b - d);
    [(a + c) + (b + d), first, (a + c) - (b + d), third]
}

#[inline(always)]
fn five<D: Doubles>([a, b, c, d, e]: [Point<D>; 5], roots: &[Complex64]) -> [Point<D>; 5] {
    let (near, far) = (roots[1], roots[2]);
    let (sums, differences) = ([b + e, c + d], [b - e, c - d]);
    // The cosines are -1/4 ± √5/4. In this form a constant line gives exact zeros.
    let total = sums[0] + sums[1];
    let (middle, spread) = (a.plus(-0.25, total), sums[0] - sums[1]);
    let (fourth, first) = (middle.plus(near.re + 0.25, spread))
        .with_turned(differences[0].times(near.im).plus(far.im, differences[1]));
    let (third, second) = (middle.plus(-(near.re + 0.25), spread))
        .with_turned(differences[0].times(far.im).plus(-near.im, differences[1]));
    [a + total, first, second, third, fourth]
}

#[inline(always)]
fn eight<D: Doubles>([a, b, c, d, e, f, g, h]: [Point<D>; 8], _: &[Complex64]) -> [Point<D>; 8] {
    let (even, odd) = (four([a, c, e, g], &[]), four([b, d, f, h], &[]));
    let (first, third) = (odd[1].with_turned(odd[1]).0, odd[3].with_turned(odd[3]).1);
    let (second, sixth) = even[2].with_turned(odd[2]);
    [
        even[0] + odd[0],
        even[1].plus(FRAC_1_SQRT_2, first),
        second,
        even[3].plus(-FRAC_1_SQRT_2, third),
        even[0] - odd[0],
        even[1].plus(-FRAC_1_SQRT_2, first),
        sixth,
        even[3].plus(FRAC_1_SQRT_2, third),
    ]
}

/// The direct sums, with each element paired with its mirror image.
#[inline(always)]
fn any_odd<D: Doubles>(stage: &Stage, work: &mut [Slot]) {
    let (radix, span, zero) = (stage.radix, stage.span, Point::<D>::splat(Complex64::ZERO));
    let mut pairs = [(zero, zero); LARGEST_RADIX / 2];
    let pairs = &mut pairs[..radix / 2];
    for block in work.chunks_exact_mut(radix * span) {
        for k in 0..span {
            let first = Point::load(&block[k]);
            let mut total = first;
            for (j, pair) in (1..).zip(&mut *pairs) {
                let mut x = Point::load(&block[k + j * span]);
                let mut y = Point::load(&block[k + (radix - j) * span]);
                if k > 0 {
                    let twiddles = &stage.twiddles[(k - 1) * (radix - 1)..];
                    x = x * Point::splat(twiddles[j - 1]);
                    y = y * Point::splat(twiddles[radix - j - 1]);
                }
                *pair = (x + y, x - y);
                total = total + pair.0;
            }
            total.store(&mut block[k]);
            for j in 1..=radix / 2 {
                let (mut cosines, mut sines, mut power) = (first, zero, 0);
                for &(sum, difference) in &*pairs {
                    power = if power + j < radix { power + j } else { power + j - radix };
                    cosines = cosines.plus(stage.roots[power].re, sum);
                    sines = sines.plus(stage.roots[power].im, difference);
                }
                let (mirrored, own) = cosines.with_turned(sines);
                own.store(&mut block[k + j * span]);
                mirrored.store(&mut block[k + (radix - j) * span]);
            }
        }
    }
}
