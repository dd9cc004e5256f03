//! Stable sorts and top-k along one axis, for comparators that order by keys.
//!
//! Each key becomes an unsigned integer with the element's position in its low bits. All of these differ, so any
//! sorting algorithm gives the stable order.
#![allow(unsafe_code)]

#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicBool, Ordering};

use bytemuck::Pod;
use scalar::Scalar;

use crate::budget::{Charge, spend};
use crate::parallel::{self, SharedSlice};
use crate::view::{Axis, View, count, offset_of, row_major};
use crate::with_width;

/// A top-k gathers at least so many candidates more than it keeps, before it drops the worse ones.
const LEAST_SURPLUS: usize = 16;
/// Longer lists are split first, since nothing can stop the standard sort.
const MOST_SORTED_AT_ONCE: usize = 1 << 21;
const PIVOT_SAMPLES: usize = 127;

/// How a key orders floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatOrder {
    /// IEEE comparison: zeros are equal, and a NaN has no place.
    Partial,
    /// By sign and bits, from -NaN to +NaN.
    Total,
    /// Zeros are equal, and all NaNs are equal and greatest.
    NanLast,
}

#[derive(Clone, Copy, Debug)]
pub struct Key<'a> {
    pub values: View<'a>,
    pub scalar: Scalar,
    pub order: FloatOrder,
    pub descending: bool,
}

/// A tensor whose elements move with the keys.
pub struct Payload<'a> {
    pub values: View<'a>,
    pub width: usize,
    /// Dense, with the sorted axis cut to the length that is kept.
    pub result: &'a mut [u8],
}

/// Orders each line along `axis` by `keys`, the first key deciding first, and keeps its first `kept` elements.
///
/// All views have one shape. Returns false, with the results unfinished, if the keys do not define an order or have
/// a type without a kernel.
#[must_use]
pub fn sort(keys: &[Key<'_>], axis: usize, kept: usize, payloads: &mut [Payload<'_>]) -> bool {
    let Some(codes) = keys.iter().map(Code::new).collect::<Option<Vec<_>>>() else { return false };
    let Some(shape) = keys.first().map(|key| key.values.shape) else { return false };
    if shape.contains(&0) || kept == 0 {
        return true;
    }
    let (len, mut result_shape) = (shape[axis], shape.to_vec());
    if u32::try_from(len).is_err() {
        return false;
    }
    result_shape[axis] = kept;
    let strides = row_major(&result_shape);
    let result =
        Lines::new(View { bytes: &[], offset: 0, shape: &result_shape, strides: &strides }, axis);
    let lines = count(&result.others);
    let keys: Vec<_> = keys.iter().map(|key| Lines::new(key.values, axis)).zip(codes).collect();
    let payloads: Vec<_> = payloads
        .iter_mut()
        .map(|payload| {
            assert!(
                kept <= len
                    && payload.values.shape == shape
                    && payload.result.len() == lines * kept * payload.width
            );
            (Lines::new(payload.values, axis), payload.width, SharedSlice::new(payload.result))
        })
        .collect();

    let is_ordered = AtomicBool::new(true);
    let nanoseconds = (lines * len).saturating_mul(2 + kept.ilog2() as usize);
    let most_entries = if keys.len() == 1 { len.min(2 * kept + LEAST_SURPLUS) } else { len };
    let entry_bytes = |is_wide: bool, bytes: usize| {
        usize::from(keys.iter().any(|(_, code)| (code.width > 4) == is_wide)) * bytes
    };
    let bytes = 4 * len + most_entries * (entry_bytes(false, 8) + entry_bytes(true, 16));
    parallel::for_each_range(lines, 1, nanoseconds, &|lines| {
        let _room = Charge::for_vectors(bytes);
        let (mut order, mut narrow, mut wide) = (Vec::new(), Vec::<u64>::new(), Vec::<u128>::new());
        for line in lines {
            order.clear();
            order.extend(0..len as u32);
            // Stable passes from the last key to the first give the lexicographic order.
            for (number, (values, code)) in keys.iter().enumerate().rev() {
                let kept = if number == 0 { kept } else { len };
                let has_order = match code.width {
                    1 => reorder::<u8, _>(values, line, code, kept, &mut order, &mut narrow),
                    2 => reorder::<u16, _>(values, line, code, kept, &mut order, &mut narrow),
                    4 => reorder::<u32, _>(values, line, code, kept, &mut order, &mut narrow),
                    _ => reorder::<u64, _>(values, line, code, kept, &mut order, &mut wide),
                };
                if !has_order {
                    return is_ordered.store(false, Ordering::Relaxed);
                }
            }
            for (values, width, target) in &payloads {
                with_width!(*width, T => {
                    let (read, first) = (values.reader::<T>(line), result.start(line));
                    for (place, &position) in order.iter().enumerate() {
                        let at = first + place * result.along.stride as usize;
                        // SAFETY: the result has this element, and it belongs to this line alone.
                        unsafe { target.as_ptr().cast::<T>().add(at).write(read(position)) };
                    }
                });
            }
        }
    });
    is_ordered.into_inner()
}

/// A tensor as lines along one axis.
struct Lines<'a> {
    bytes: &'a [u8],
    offset: usize,
    others: Vec<Axis>,
    along: Axis,
}

impl<'a> Lines<'a> {
    fn new(view: View<'a>, axis: usize) -> Self {
        let others = (0..view.shape.len())
            .filter(|&other| other != axis)
            .map(|other| view.axis(other))
            .collect();
        Self { bytes: view.bytes, offset: view.offset, others, along: view.axis(axis) }
    }

    fn start(&self, line: usize) -> usize {
        self.offset.wrapping_add_signed(offset_of(&self.others, line))
    }

    fn reader<T: Pod>(&self, line: usize) -> impl Fn(u32) -> T {
        let (elements, start, stride) =
            (bytemuck::cast_slice::<u8, T>(self.bytes), self.start(line), self.along.stride);
        move |position| elements[start.wrapping_add_signed(position as isize * stride)]
    }
}

/// The map from a key's stored bits to an unsigned integer that sorts the same way.
struct Code {
    width: usize,
    sign: u64,
    /// The bits of infinity, for a float.
    infinity: Option<u64>,
    order: FloatOrder,
    /// Bits to flip at the end.
    flip: u64,
}

impl Code {
    fn new(key: &Key<'_>) -> Option<Self> {
        let (scalar, width) = (key.scalar, key.scalar.size());
        let infinity = match scalar {
            Scalar::F16 | Scalar::BF16 | Scalar::F32 | Scalar::F64 => {
                Some(scalar.float_format()?.max_code() + 1)
            }
            _ if scalar.is_integer() || scalar.is_boolean() => None,
            _ => return None,
        };
        let sign = 1 << (8 * width - 1);
        let flip = if key.descending { sign | (sign - 1) } else { 0 }
            ^ if scalar.is_signed() { sign } else { 0 };
        Some(Self { width, sign, infinity, order: key.order, flip })
    }

    /// The integer for some bits, and whether they have a place in the order.
    #[inline]
    fn rank(&self, bits: u64) -> (u64, bool) {
        let Some(infinity) = self.infinity else { return (bits ^ self.flip, true) };
        let magnitude = bits & (self.sign - 1);
        let bits = match self.order {
            FloatOrder::Total => bits,
            _ if magnitude > infinity => self.sign - 1,
            _ if magnitude == 0 => 0,
            _ => bits,
        };
        let below_zero = if bits & self.sign == 0 { 0 } else { self.sign - 1 };
        (
            bits ^ below_zero ^ self.sign ^ self.flip,
            magnitude <= infinity || self.order != FloatOrder::Partial,
        )
    }
}

/// A rank above a 32-bit place.
trait Entry: Copy + Ord {
    fn new(rank: u64, place: u32) -> Self;
    fn rank(self) -> u64;
    fn place(self) -> u32;
}

macro_rules! entries {
    ($($type:ty),*) => {$(
        impl Entry for $type {
            fn new(rank: u64, place: u32) -> Self {
                Self::from(rank) << 32 | Self::from(place)
            }

            fn rank(self) -> u64 {
                (self >> 32) as u64
            }

            fn place(self) -> u32 {
                self as u32
            }
        }
    )*};
}
entries!(u64, u128);

/// Sorts the positions in `order` stably by one key and keeps the first `kept`. Returns whether that is defined.
fn reorder<Bits: Pod + Into<u64>, E: Entry>(
    values: &Lines<'_>,
    line: usize,
    code: &Code,
    kept: usize,
    order: &mut Vec<u32>,
    entries: &mut Vec<E>,
) -> bool {
    let (read, mut has_order) = (values.reader::<Bits>(line), true);
    entries.clear();
    // Whenever the list is full it is cut to the best entries, and from then on only better ones enter.
    let (full, mut bound) = (2 * kept + LEAST_SURPLUS, u64::MAX);
    entries.reserve_exact(full.min(order.len()));
    for (place, &position) in order.iter().enumerate() {
        let (rank, has_place) = code.rank(read(position).into());
        has_order &= has_place;
        if rank <= bound {
            entries.push(E::new(rank, place as u32));
            if entries.len() == full {
                bound = entries.select_nth_unstable(kept).1.rank();
                entries.truncate(kept);
            }
        }
    }
    if kept < entries.len() {
        entries.select_nth_unstable(kept);
        entries.truncate(kept);
    }
    sort_in_parts(entries, MOST_SORTED_AT_ONCE, usize::BITS);
    entries.iter_mut().for_each(|entry| *entry = E::new(0, order[entry.place() as usize]));
    order.clear();
    order.extend(entries.iter().map(|entry| entry.place()));
    has_order
}

/// A quicksort down to parts of `most` entries, or to `depth` levels if the pivots keep being poor.
fn sort_in_parts<E: Entry>(entries: &mut [E], most: usize, depth: u32) {
    spend(entries.len());
    if entries.len() <= most || depth == 0 || entries.is_sorted() {
        return entries.sort_unstable();
    }
    let mut samples: [E; PIVOT_SAMPLES] =
        std::array::from_fn(|number| entries[number * entries.len() / PIVOT_SAMPLES]);
    let (pivot, mut lesser) = (*samples.select_nth_unstable(PIVOT_SAMPLES / 2).1, 0);
    for index in 0..entries.len() {
        let is_lesser = entries[index] < pivot;
        entries.swap(lesser, index);
        lesser += usize::from(is_lesser);
    }
    let (low, high) = entries.split_at_mut(lesser);
    sort_in_parts(low, most, depth - 1);
    sort_in_parts(high, most, depth - 1);
}
