use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::{
    Indexing, Indices, Loop, Loops, Place, RUN, count, for_each_line, for_each_run, merged, rows,
};
use crate::budget::spend;
use crate::elementwise::BinaryKernel;
use crate::scratch::Scratch;
use crate::view::{PerAxis, View, row_major};
use crate::with_width;

impl Indexing<'_> {
    /// Applies `updates` in their row-major order to `target`, a dense tensor of shape `shape`.
    ///
    /// An element becomes `combine(element, update)`, or without `combine` the update. Updates outside the target are
    /// dropped. Returns false, having changed nothing, where going window by window would give another order.
    #[must_use]
    pub fn scatter(
        &self,
        width: usize,
        combine: Option<BinaryKernel>,
        indices: Indices<'_>,
        updates: View<'_>,
        shape: &[usize],
        target: &mut [u8],
    ) -> bool {
        if updates.is_empty() || target.is_empty() {
            return true;
        }
        let loops = self.loops(
            (shape, &row_major(shape)),
            (updates.shape, updates.strides),
            indices.values,
        );
        let is_long = |axis: &usize| updates.shape[*axis] > 1;
        let last_batch =
            (0..updates.shape.len()).filter(is_long).rfind(|axis| !self.window_dims.contains(axis));
        let sliding = loops
            .components
            .iter()
            .filter_map(|component| Some(self.window_dims[component.window?]));
        if sliding.filter(is_long).any(|axis| Some(axis) < last_batch) {
            return false;
        }
        let origin = Place {
            operand: 0,
            slices: updates.offset as isize,
            indices: indices.values.offset as isize,
        };
        if rows::try_scatter(&loops, origin, (width, combine), indices, updates.bytes, target) {
            return true;
        }
        with_width!(width, T => {
            let (updates, target) = (cast_slice(updates.bytes), cast_slice_mut(target));
            let spare = Scratch::new::<T>(count(&loops.window).max(3 * RUN));
            let mut scatter = Scatter::<T> { combine, updates, target, spare, waiting: Vec::new(), seen: [0; SLOTS / 64] };
            scatter.run(&loops, origin, indices);
        });
        true
    }
}

/// The size of the filter that tells whether an element may already have an update waiting.
const SLOTS: usize = 4096;

struct Scatter<'a, T> {
    combine: Option<BinaryKernel>,
    updates: &'a [T],
    target: &'a mut [T],
    spare: Scratch,
    /// Single updates of elements that all differ, so that one call of the kernel can combine them all.
    waiting: Vec<(usize, T)>,
    seen: [u64; SLOTS / 64],
}

impl<T: Pod> Scatter<'_, T> {
    fn run(&mut self, loops: &Loops, origin: Place, indices: Indices<'_>) {
        let (batch, whole) = (merged(&loops.batch), merged(&loops.window));
        let (most, is_single) = (count(&batch).min(RUN), count(&whole) == 1);
        let (mut starts, mut clipped) =
            (vec![0; most * loops.components.len()], PerAxis::<Loop>::new());
        for_each_run(&batch, origin, 0..count(&batch), most, |first, run| {
            for (component, starts) in loops.components.iter().zip(starts.chunks_mut(most)) {
                indices.read(
                    first.indices + component.position,
                    run.step.indices,
                    &mut starts[..run.size],
                );
            }
            spend(count(&whole).saturating_mul(run.size));
            let components = &loops.components[..];
            'windows: for (number, mut corner) in run.places(first).enumerate() {
                let mut is_clipped = false;
                for (row, component) in components.iter().enumerate() {
                    let start = starts[row * most + number];
                    let size = component.window.map_or(1, |at| loops.window[at].size) as i64;
                    let (first, end) =
                        (start.max(0), start.saturating_add(size).min(component.size as i64));
                    if first >= end {
                        continue 'windows;
                    }
                    corner.operand += first as isize * component.stride;
                    if let Some(at) = component.window.filter(|_| end - first < size) {
                        if !std::mem::replace(&mut is_clipped, true) {
                            clipped.clone_from(&loops.window);
                        }
                        corner.slices += (first - start) as isize * loops.window[at].step.slices;
                        clipped[at].size = (end - first) as usize;
                    }
                }
                if is_single {
                    self.update(corner);
                } else {
                    self.update_window(if is_clipped { &clipped } else { &whole }, corner);
                }
            }
        });
        self.flush();
    }

    fn update_window(&mut self, window: &[Loop], corner: Place) {
        for_each_line(window, corner, |first, line| {
            if !line.is_contiguous() {
                return line.places(first).for_each(|place| self.update(place));
            }
            self.flush();
            let mut values = &self.updates[first.slices as usize..][..line.size];
            let target = &mut self.target[first.operand as usize..][..line.size];
            if let Some(combine) = self.combine {
                let combined = &mut self.spare.get_mut::<T>()[..line.size];
                combine.run(cast_slice(target), cast_slice(values), cast_slice_mut(combined));
                values = combined;
            }
            target.copy_from_slice(values);
        });
    }

    #[inline(always)]
    fn update(&mut self, place: Place) {
        let (position, value) = (place.operand as usize, self.updates[place.slices as usize]);
        if self.combine.is_none() {
            self.target[position] = value;
            return;
        }
        let slot = (position ^ (position / SLOTS)) % SLOTS;
        if self.seen[slot / 64] >> (slot % 64) & 1 == 1 || self.waiting.len() == RUN {
            self.flush();
        }
        self.seen[slot / 64] |= 1 << (slot % 64);
        self.waiting.push((position, value));
    }

    fn flush(&mut self) {
        let Some(combine) = self.combine.filter(|_| !self.waiting.is_empty()) else { return };
        let len = self.waiting.len();
        let (old, rest) = self.spare.get_mut::<T>()[..3 * len].split_at_mut(len);
        let (values, new) = rest.split_at_mut(len);
        for ((old, to), &(position, value)) in old.iter_mut().zip(&mut *values).zip(&self.waiting) {
            (*old, *to) = (self.target[position], value);
        }
        combine.run(cast_slice(old), cast_slice(values), cast_slice_mut(new));
        self.waiting
            .drain(..)
            .zip(new)
            .for_each(|((position, _), new)| self.target[position] = *new);
        self.seen.fill(0);
    }
}
