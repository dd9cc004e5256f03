#![allow(unsafe_code)]

use bytemuck::Pod;

use super::{Indexing, Indices, Loops, Place, RUN, count, for_each_line, for_each_run, merged};
use crate::parallel::{self, SharedSlice};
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
            copy_windows::<T>(&loops, origin, bytemuck::cast_slice(operand.bytes), indices, bytemuck::cast_slice_mut(result));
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
        let (mut starts, mut shifts) = ([0; RUN], [0; RUN]);
        for_each_run(&batch, origin, windows, RUN, |first, run| {
            let (starts, shifts) = (&mut starts[..run.size], &mut shifts[..run.size]);
            shifts.iter_mut().zip(0..).for_each(|(shift, at)| *shift = at * run.step.operand);
            for component in &loops.components {
                let last_start = (component.size
                    - component.window.map_or(1, |at| loops.window[at].size))
                    as i64;
                indices.read(first.indices + component.position, run.step.indices, starts);
                for (shift, start) in shifts.iter_mut().zip(&*starts) {
                    *shift += (*start).clamp(0, last_start) as isize * component.stride;
                }
            }
            if !is_by_window {
                return for_each_line(&window, first, |first, line| {
                    for place in line.places(first) {
                        for (to, shift) in target(place.slices, run.size).iter_mut().zip(&*shifts) {
                            *to = operand[(place.operand + shift) as usize];
                        }
                    }
                });
            }
            for (corner, shift) in run.places(first).zip(&*shifts) {
                for_each_line(
                    &window,
                    Place { operand: first.operand + shift, ..corner },
                    |first, line| {
                        let to = target(first.slices, line.size);
                        if line.is_contiguous() {
                            to.copy_from_slice(&operand[first.operand as usize..][..line.size]);
                        } else {
                            to.iter_mut()
                                .zip(line.places(first))
                                .for_each(|(to, from)| *to = operand[from.operand as usize]);
                        }
                    },
                );
            }
        });
    });
}
