//! From the indices to the places where windows start, for a run of windows at a time.

use bytemuck::Pod;
use scalar::Scalar;

use super::{Indices, Loop, Loops, Place, RUN};
use crate::scratch::CACHE_LINE;
use crate::simd::{Level, multiversion, prefetch};

/// The start of a window that is dropped. No tensor has this position.
const OUTSIDE: isize = isize::MIN;
/// How many windows ahead of its use a row is fetched, and how much of it; the processor foresees the rest.
pub(super) const ROWS_AHEAD: usize = 12;
const LINES_FETCHED: usize = 4;

/// What becomes of a window that is not inside the operand.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outside {
    Clamped,
    Dropped,
}

impl Loops {
    /// Writes the position in the operand of each window of `run`, which has at most [`RUN`].
    pub(super) fn find_starts<'a>(
        &self,
        indices: Indices<'_>,
        (first, run): (Place, Loop),
        outside: Outside,
        room: &'a mut Room,
    ) -> &'a [isize] {
        let (read, starts) = (&mut room.read[..run.size], &mut room.starts[..run.size]);
        let level = Level::best();
        count_up(level)(first.operand, run.step.operand, starts);
        for component in &self.components {
            let last = component.size - component.window.map_or(1, |at| self.window[at].size);
            indices.read(first.indices + component.position, run.step.indices, read);
            move_starts(level)(read, last as i64, component.stride, outside, starts);
        }
        starts
    }
}

pub(super) struct Room {
    read: [i64; RUN],
    starts: [isize; RUN],
}

impl Room {
    pub(super) const EMPTY: Self = Self { read: [0; RUN], starts: [0; RUN] };
}

multiversion! {
    fn count_up(first: isize, step: isize, starts: &mut [isize]) {
        for (at, start) in starts.iter_mut().enumerate() {
            *start = first + at as isize * step;
        }
    }
}

multiversion! {
    fn move_starts(indices: &[i64], last: i64, stride: isize, outside: Outside, starts: &mut [isize]) {
        for (start, &index) in starts.iter_mut().zip(indices) {
            let inside = index.max(0).min(last);
            let is_dropped = (outside == Outside::Dropped) & ((inside != index) | (*start == OUTSIDE));
            *start = if is_dropped { OUTSIDE } else { *start + inside as isize * stride };
        }
    }
}

/// Starts to bring the row of `len` elements at `start` into the cache, wherever that is.
#[inline(always)]
pub(super) fn fetch_row<T>(elements: &[T], start: isize, len: usize) {
    let row = elements.as_ptr().wrapping_offset(start);
    for line in 0..LINES_FETCHED {
        if line * CACHE_LINE < len * size_of::<T>() {
            prefetch(row.wrapping_byte_add(line * CACHE_LINE));
        }
    }
}

impl Indices<'_> {
    /// Reads the indices at `position` and every `step` after it. One beyond `i64` is as good as the greatest.
    pub(super) fn read(&self, position: isize, step: isize, to: &mut [i64]) {
        let read = match self.scalar {
            Scalar::I2 | Scalar::I4 | Scalar::I8 => widen::<i8>,
            Scalar::I16 => widen::<i16>,
            Scalar::I32 => widen::<i32>,
            Scalar::I64 => widen::<i64>,
            Scalar::U16 => widen::<u16>,
            Scalar::U32 => widen::<u32>,
            Scalar::U64 => widen::<u64>,
            _ => widen::<u8>,
        };
        read(Level::best())(self.values.bytes, position, step, to);
    }
}

trait Index: Pod + TryInto<i64> {}

impl<T: Pod + TryInto<i64>> Index for T {}

multiversion! {
    fn widen<T: Index>(bytes: &[u8], position: isize, step: isize, to: &mut [i64]) {
        let values: &[T] = bytemuck::cast_slice(bytes);
        if step == 1 {
            let values = &values[position as usize..][..to.len()];
            for (index, &value) in to.iter_mut().zip(values) {
                *index = value.try_into().unwrap_or(i64::MAX);
            }
        } else {
            for (index, at) in to.iter_mut().zip(0..) {
                *index = values[(position + at * step) as usize].try_into().unwrap_or(i64::MAX);
            }
        }
    }
}
