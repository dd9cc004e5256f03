#![allow(unsafe_code)]

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::starts::{Outside, ROWS_AHEAD, Room, fetch_row};
use super::{Indexing, Indices, Loops, Place, RUN, count, for_each_line, for_each_run, merged};
use crate::copy::{copy_run, with_run_copy};
use crate::parallel::{self, SharedSlice};
use crate::scratch::CACHE_LINE;
use crate::simd::{Level, multiversion};
use crate::view::{View, row_major};
use crate::with_width;

impl Indexing<'_> {
    /// Writes the dense result of shape `shape`, whose elements have `width` bytes.
    ///
    /// A slice has size one in each collapsed dimension, and the operand is not empty unless the result is.
    pub fn gather(
        &self,
        width: usize,
        operand: View<'_>,
        indices: Indices<'_>,
        shape: &[usize],
        result: &mut [u8],
    ) {
        if result.is_empty() {
            return;
        }
        let loops = self.loops(
            (operand.shape, operand.strides),
            (shape, &row_major(shape)),
            indices.values,
        );
        assert_eq!(count(&loops.batch) * count(&loops.window) * width, result.len());
        let origin = Place {
            operand: operand.offset as isize,
            slices: 0,
            indices: indices.values.offset as isize,
        };
        with_width!(width, T => {
            copy_windows::<T>(&loops, origin, cast_slice(operand.bytes), indices, cast_slice_mut(result));
        });
    }
}

fn copy_windows<T: Pod + Send + Sync>(
    loops: &Loops,
    origin: Place,
    operand: &[T],
    indices: Indices<'_>,
    result: &mut [T],
) {
    let (batch, window) = (merged(&loops.batch), merged(&loops.window));
    // The inner loop runs over whichever of the two lies along the result.
    let is_by_window = window[window.len() - 1].step.slices == 1;
    let nanoseconds =
        count(&batch) * 2 + if is_by_window { size_of_val(result) / 12 } else { result.len() };
    let result = SharedSlice::new(result);
    // SAFETY: the result is dense, so each of its elements is in one window, which one task copies.
    let target =
        |first: isize, len: usize| unsafe { result.slice(first as usize..first as usize + len) };
    parallel::for_each_range(count(&batch), 1, nanoseconds, &|windows| {
        let mut room = Room::EMPTY;
        for_each_run(&batch, origin, windows, RUN, |first, run| {
            let starts = loops.find_starts(indices, (first, run), Outside::Clamped, &mut room);
            if !is_by_window {
                return for_each_line(&window, Place { operand: 0, ..first }, |first, line| {
                    for place in line.places(first) {
                        for (to, start) in target(place.slices, run.size).iter_mut().zip(starts) {
                            *to = operand[(place.operand + start) as usize];
                        }
                    }
                });
            }
            if let [row] = window[..]
                && row.is_contiguous()
            {
                let rows = cast_slice_mut(target(first.slices, run.size * row.size));
                return copy_rows(Level::best())(cast_slice(operand), size_of::<T>(), starts, rows);
            }
            for (corner, &start) in run.places(first).zip(starts) {
                for_each_line(&window, Place { operand: start, ..corner }, |first, line| {
                    let to = target(first.slices, line.size);
                    if line.is_contiguous() {
                        copy_run(&operand[first.operand as usize..][..line.size], to);
                    } else {
                        to.iter_mut()
                            .zip(line.places(first))
                            .for_each(|(to, from)| *to = operand[from.operand as usize]);
                    }
                });
            }
        });
    });
}

multiversion! {
    /// Fills `rows` with one run of the operand for each start. The starts count elements of `width` bytes.
    fn copy_rows(operand: &[u8], width: usize, starts: &[isize], rows: &mut [u8]) {
        let len = rows.len() / starts.len();
        with_run_copy!(len, copy => for (number, &start) in starts.iter().enumerate() {
            if let Some(later) = starts.get(number + ROWS_AHEAD).filter(|_| len >= CACHE_LINE) {
                fetch_row(operand, later * width as isize, len);
            }
            copy(&operand[start as usize * width..][..len], &mut rows[number * len..][..len]);
        });
    }
}
