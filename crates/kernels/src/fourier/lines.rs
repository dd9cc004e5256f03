//! Moves a group of lines between a tensor and the lanes of slots.
#![allow(unsafe_code)]

use bytemuck::{cast_slice, cast_slice_mut};
use num_complex::Complex;

use super::Part;
use super::point::{Point, Slot};
use crate::parallel::{self, SharedSlice};
use crate::simd::doubles::{Doubles, DoublesOf, LANES, Real};
use crate::simd::{Level, multiversion};

/// How many complex numbers fill a vector.
const PER_VECTOR: usize = LANES / 2;

/// Where the lines of a block are. Blocks follow each other.
#[derive(Clone, Copy)]
pub(super) struct Lines {
    length: usize,
    /// From one element of a line to the next.
    along: usize,
    /// From one line to the next.
    across: usize,
}

impl Lines {
    pub fn rows(length: usize, stride: usize) -> Self {
        Self { length, along: 1, across: stride }
    }

    pub fn columns(length: usize, stride: usize) -> Self {
        Self { length, along: stride, across: 1 }
    }

    /// Group `number` of blocks that have `count` lines each.
    pub fn group(self, count: usize, number: usize) -> Group {
        let per_block = count.div_ceil(LANES);
        let (block, first) = (number / per_block, number % per_block * LANES);
        let start = block * count * self.length + first * self.across;
        Group { lines: self, start, live: LANES.min(count - first) }
    }
}

/// Up to one line for each lane.
#[derive(Clone, Copy)]
pub(super) struct Group {
    lines: Lines,
    start: usize,
    live: usize,
}

impl Group {
    /// A lane without a line of its own repeats the last.
    #[inline(always)]
    fn at(&self, lane: usize, element: usize) -> usize {
        self.start + lane.min(self.live - 1) * self.lines.across + element * self.lines.along
    }

    /// Puts element `k` of the lines into `work[slots[k]]`.
    pub fn load<T: Part>(
        self,
        level: Level,
        from: &[Complex<T>],
        slots: &[usize],
        work: &mut [Slot],
    ) {
        load::<T>(level)(self, from, &slots[..self.lines.length], work);
    }
}

/// Calls `compute` for each group of `blocks` blocks of `count` lines. It leaves the elements of the group in order in
/// its `room` slots, and they are then divided by `divisor` and stored.
pub(super) fn store_groups<T: Part>(
    level: Level,
    (to, lines, divisor): (&mut [Complex<T>], Lines, usize),
    [blocks, count]: [usize; 2],
    (room, nanoseconds): (usize, usize),
    compute: &(dyn Fn(usize, &mut [Slot]) + Sync),
) {
    let are_apart = match lines.along {
        1 if lines.across >= lines.length => blocks == 1,
        along => lines.across == 1 && (along == count || along > count && blocks == 1),
    };
    assert!(are_apart);
    let (groups, to) = (blocks * count.div_ceil(LANES), SharedSlice::new(to));
    parallel::for_each_range(groups, 1, groups.saturating_mul(nanoseconds), &|numbers| {
        let mut work = crate::scratch::Scratch::new::<Slot>(room);
        let work = work.get_mut();
        for number in numbers {
            compute(number, work);
            let group = lines.group(count, number);
            // SAFETY: the lines are apart, and each group is handed out once.
            unsafe { store::<T>(level)(group, &work[..lines.length], divisor, &to) };
        }
    });
}

#[inline(always)]
fn widened<D: Doubles, T: Part>(from: &[Complex<T>]) -> D {
    let from = &from[..PER_VECTOR];
    match size_of::<T>() == size_of::<f32>() {
        true => D::widened(&cast_slice(from)[0]),
        false => D::new(cast_slice(from)[0]),
    }
}

#[inline(always)]
fn round_into<D: Doubles, T: Part>(values: D, to: &mut [Complex<T>]) {
    let to = &mut to[..PER_VECTOR];
    match size_of::<T>() == size_of::<f32>() {
        true => values.round_into(&mut cast_slice_mut(to)[0]),
        false => cast_slice_mut(to)[0] = values.canonical().lanes(),
    }
}

/// An array with `$value` for each `$lane`, sure to be unrolled.
macro_rules! each_lane {
    (|$lane:ident| $value:expr) => { each_lane!($lane $value; 0 1 2 3 4 5 6 7) };
    ($lane:ident $value:expr; $($number:literal)*) => { [$({ let $lane: usize = $number; $value }),*] };
}

multiversion! {
    fn load<T: Part>(group: Group, from: &[Complex<T>], slots: &[usize], work: &mut [Slot]) {
        type D = DoublesOf<Target>;
        let Lines { length, along, across } = group.lines;
        if along == 1 && length >= PER_VECTOR {
            let rows = each_lane!(|lane| &from[group.at(lane, 0)..][..length]);
            for k in (0..length).step_by(PER_VECTOR) {
                // The last square overlaps the one before it.
                let k = k.min(length - PER_VECTOR);
                let parts = D::transposed(each_lane!(|lane| widened(&rows[lane][k..])));
                let slots = &slots[k..][..PER_VECTOR];
                each_lane!(|part| work[slots[part / 2]][part % 2] = parts[part].lanes());
            }
        } else if across == 1 && group.live == LANES {
            for (k, &slot) in slots.iter().enumerate() {
                let row = &from[group.at(0, k)..][..LANES];
                let (re, im) = widened::<D, T>(row).unzip(widened(&row[PER_VECTOR..]));
                Point { re, im }.store(&mut work[slot]);
            }
        } else {
            for (k, &slot) in slots.iter().enumerate() {
                let values = each_lane!(|lane| Point::widened(from[group.at(lane, k)]));
                work[slot] = [each_lane!(|lane| values[lane].re), each_lane!(|lane| values[lane].im)];
            }
        }
    }
}

multiversion! {
    /// # Safety
    /// Nothing else uses the elements of the group.
    unsafe fn store<T: Part>(group: Group, work: &[Slot], divisor: usize, to: &SharedSlice<'_, Complex<T>>) {
        type D = DoublesOf<Target>;
        let Lines { length, along, across } = group.lines;
        // The reciprocal will do where it is exact, or where its error is rounded away.
        let divides = size_of::<T>() == size_of::<f64>() && !divisor.is_power_of_two();
        let (reciprocal, divisor) = (D::splat(1.0 / divisor as f64), D::splat(divisor as f64));
        macro_rules! scaled {
            ($lanes:expr) => { if divides { D::new($lanes) / divisor } else { D::new($lanes) * reciprocal } };
        }
        macro_rules! run {
            // SAFETY: each run lies in the group, and only one is alive at a time.
            ($start:expr, $count:expr) => { unsafe { to.slice($start..$start + $count) } };
        }
        if along == 1 && length >= PER_VECTOR {
            let starts = each_lane!(|lane| group.at(lane, 0));
            for k in (0..length).step_by(PER_VECTOR) {
                let k = k.min(length - PER_VECTOR);
                let slots = &work[k..][..PER_VECTOR];
                let rows = D::transposed(each_lane!(|part| scaled!(slots[part / 2][part % 2])));
                each_lane!(|lane| if lane < group.live {
                    round_into(rows[lane], run!(starts[lane] + k, PER_VECTOR));
                });
            }
        } else if across == 1 && group.live == LANES {
            for (k, slot) in work.iter().enumerate() {
                let (low, high) = scaled!(slot[0]).zip(scaled!(slot[1]));
                let row = run!(group.at(0, k), LANES);
                round_into(low, row);
                round_into(high, &mut row[PER_VECTOR..]);
            }
        } else {
            for (k, slot) in work.iter().enumerate() {
                let (re, im) = (scaled!(slot[0]).lanes(), scaled!(slot[1]).lanes());
                for lane in 0..group.live {
                    run!(group.at(lane, k), 1)[0] = Point { re: re[lane], im: im[lane] }.rounded();
                }
            }
        }
    }
}
