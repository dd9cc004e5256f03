//! The usual scatters, such as histograms and segment sums: each window is one element, or one row that is never cut.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use scalar::{Binary, Scalar};

use super::starts::{Outside, ROWS_AHEAD, Room, fetch_row};
use super::{Indices, Loops, Place, RUN, count, for_each_run, merged};
use crate::budget::spend;
use crate::elementwise::BinaryKernel;
use crate::math::Native;
use crate::parallel;
use crate::scratch::Scratch;
use crate::simd::{Level, multiversion};

/// Every thread reads all the indices, so only rows of this many bytes are worth sharing out.
const LEAST_SHARED_ROW: usize = 64;
/// With fewer updates of each element, a copy of the target for each task would cost too much.
const LEAST_UPDATES_PER_COUNT: usize = 64;

/// Applies the windows of one run to a part of the target, which begins at the given position.
type Apply = fn(&Windows<'_>, usize, &mut [u8]);

struct Windows<'a> {
    starts: &'a [isize],
    len: usize,
    updates: &'a [u8],
    /// Where the first window is in the updates, and how far on each next one is.
    first: isize,
    step: isize,
}

/// Returns false, and does nothing, if the scatter is of another kind.
pub(super) fn try_scatter(
    loops: &Loops,
    origin: Place,
    (width, combine): (usize, Option<BinaryKernel>),
    indices: Indices<'_>,
    updates: &[u8],
    target: &mut [u8],
) -> bool {
    let slides = |at: usize| loops.window[at].size > 1;
    let (&[row], Some(apply)) = (&merged(&loops.window)[..], compiled(width, combine)) else {
        return false;
    };
    if (row.size > 1 && !row.is_contiguous())
        || loops.components.iter().any(|component| component.window.is_some_and(slides))
    {
        return false;
    }
    let (batch, row_bytes) = (merged(&loops.batch), row.size * width);
    let nanoseconds = count(&batch).saturating_mul(1 + row_bytes / 16);
    let scatter = |windows: Range<usize>, begin: usize, part: &mut [u8]| {
        let mut room = Room::EMPTY;
        for_each_run(&batch, origin, windows, RUN, |first, run| {
            spend(run.size * row.size);
            let starts = loops.find_starts(indices, (first, run), Outside::Dropped, &mut room);
            let (first, step) = (first.slices, run.step.slices);
            apply(&Windows { starts, len: row.size, updates, first, step }, begin, part);
        });
    };
    let counts = |kernel: &BinaryKernel| matches!(kernel.operation(), Some((Binary::Add, scalar)) if scalar.is_integer());
    if let Some(add) = combine.filter(counts)
        && count(&batch) / LEAST_UPDATES_PER_COUNT >= target.len() / row_bytes
    {
        add_in_parts(add, count(&batch), nanoseconds, target, &|windows, part| {
            scatter(windows, 0, part)
        });
        return true;
    }
    // Each thread takes the rows of one part of the target, so the updates of an element keep their order.
    let strides = batch.iter().map(|each| each.step.operand);
    let mut strides = strides.chain(loops.components.iter().map(|component| component.stride));
    let is_shared =
        row_bytes >= LEAST_SHARED_ROW && strides.all(|stride| stride % row.size as isize == 0);
    let parts = if is_shared { parallel::threads_for(nanoseconds) } else { 1 };
    let grain = target.len().div_ceil(parts).next_multiple_of(row_bytes);
    parallel::for_each_chunk(target, grain, nanoseconds, &|start, part| {
        scatter(0..count(&batch), start / width, part)
    });
    true
}

/// Sums of integers have no order to keep, so each task scatters some of the windows into zeros of its own.
fn add_in_parts(
    add: BinaryKernel,
    windows: usize,
    nanoseconds: usize,
    target: &mut [u8],
    scatter: &(impl Fn(Range<usize>, &mut [u8]) + Sync),
) {
    let (len, target) = (target.len(), Mutex::new(target));
    parallel::for_each_range(windows, RUN, nanoseconds, &|windows| {
        let [mut own, mut sums] = [len; 2].map(Scratch::new::<u8>);
        own.get_mut::<u8>().fill(0);
        scatter(windows, own.get_mut());
        let mut target = target.lock().unwrap_or_else(PoisonError::into_inner);
        add.run(&target, own.get(), sums.get_mut());
        target.copy_from_slice(sums.get());
    });
}

/// What an element becomes when it is updated.
trait Update {
    type Element: Pod;
    fn of(element: Self::Element, update: Self::Element) -> Self::Element;
}

/// The loop for a combination, or for none, if that is a usual one.
fn compiled(width: usize, combine: Option<BinaryKernel>) -> Option<Apply> {
    macro_rules! looped {
        ($type:ty, $op:ident) => {
            looped!($type, |element, update| Native::binary(
                Binary::$op,
                8 * size_of::<$type>() as u32,
                element,
                update
            ))
        };
        ($type:ty, |$element:pat_param, $update:ident| $value:expr) => {{
            struct Fixed;
            impl Update for Fixed {
                type Element = $type;

                #[inline(always)]
                fn of($element: $type, $update: $type) -> $type {
                    $value
                }
            }
            Some(apply::<Fixed>(Level::best()))
        }};
    }
    match (combine.map(|kernel| kernel.operation()), width) {
        (None, 1) => looped!([u8; 1], |_, update| update),
        (None, 2) => looped!([u8; 2], |_, update| update),
        (None, 4) => looped!([u8; 4], |_, update| update),
        (None, 8) => looped!([u8; 8], |_, update| update),
        (operation, _) => match operation?? {
            (Binary::Add, Scalar::F32) => looped!(f32, Add),
            (Binary::Add, Scalar::F64) => looped!(f64, Add),
            (Binary::Add, Scalar::I32 | Scalar::U32) => looped!(u32, Add),
            (Binary::Add, Scalar::I64 | Scalar::U64) => looped!(u64, Add),
            (Binary::Maximum, Scalar::F32) => looped!(f32, Maximum),
            (Binary::Maximum, Scalar::I32) => looped!(i32, Maximum),
            (Binary::Minimum, Scalar::F32) => looped!(f32, Minimum),
            (Binary::Minimum, Scalar::I32) => looped!(i32, Minimum),
            _ => None,
        },
    }
}

multiversion! {
    fn apply<U: Update>(windows: &Windows<'_>, begin: usize, part: &mut [u8]) {
        let &Windows { starts, len, first, step, .. } = windows;
        let (updates, part): (&[U::Element], &mut [U::Element]) = (cast_slice(windows.updates), cast_slice_mut(part));
        if len == 1 {
            let mut from = first;
            for &start in starts {
                // A dropped window is beyond every part.
                if let Some(element) = part.get_mut((start as usize).wrapping_sub(begin)) {
                    *element = U::of(*element, updates[from as usize]);
                }
                from += step;
            }
            return;
        }
        // The rows of this part are listed first, without a branch that no processor could foresee.
        let (mut inside, mut count, mut from) = ([(0, 0); RUN], 0, first);
        for &start in starts {
            let to = (start as usize).wrapping_sub(begin);
            inside[count] = (to, from as usize);
            (count, from) = (count + usize::from(to < part.len()), from + step);
        }
        let inside = &inside[..count];
        for (number, &(to, from)) in inside.iter().enumerate() {
            if let Some(&(to, from)) = inside.get(number + ROWS_AHEAD) {
                fetch_row(part, to as isize, len);
                fetch_row(updates, from as isize, len);
            }
            for (element, &update) in part[to..][..len].iter_mut().zip(&updates[from..][..len]) {
                *element = U::of(*element, update);
            }
        }
    }
}
