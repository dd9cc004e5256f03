#![allow(unsafe_code)]

use bytemuck::Pod;

use super::{Indexing, Indices, Loops, Place, count, merged, walk};
use crate::parallel::{self, SharedSlice};
use crate::view::{View, row_major, with_width};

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
    let (batch, mut lines) = (merged(&loops.batch), merged(&loops.window));
    let line = lines.remove(lines.len() - 1);
    let is_contiguous = line.step.operand == 1 && line.step.slices == 1;
    let nanoseconds = count(&batch) * count(&lines) * 4 + size_of_val(result) / 12;
    let result = SharedSlice::new(result);
    let line_count = count(&lines);
    parallel::for_each_range(count(&batch), 1, nanoseconds, &|windows| {
        walk(&batch, origin, windows, |mut corner| {
            for component in &loops.components {
                let last_start =
                    component.size - component.window.map_or(1, |at| loops.window[at].size);
                let start =
                    indices.read(corner.indices + component.position).clamp(0, last_start as i64);
                corner.operand += start as isize * component.stride;
            }
            walk(&lines, corner, 0..line_count, |first| {
                let copy = |place: Place, len: usize| {
                    let (from, to) = (place.operand as usize, place.slices as usize);
                    // SAFETY: the result is dense, so each of its elements is in one line of one window.
                    unsafe { result.slice(to..to + len) }
                        .copy_from_slice(&operand[from..from + len]);
                };
                if is_contiguous {
                    copy(first, line.size);
                } else {
                    (0..line.size as isize).for_each(|at| copy(first.moved(line.step, at), 1));
                }
            });
        });
    });
}
