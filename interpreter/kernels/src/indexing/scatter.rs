use bytemuck::Pod;

use super::{Indexing, Indices, Loop, Loops, Place, count, merged, walk};
use crate::elementwise::BinaryKernel;
use crate::scratch::Scratch;
use crate::view::{PerAxis, View, row_major, with_width};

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
        with_width!(width, T => {
            let (updates, target) = (bytemuck::cast_slice(updates.bytes), bytemuck::cast_slice_mut(target));
            let spare = Scratch::new::<T>(if combine.is_some() { count(&loops.window) } else { 0 });
            Scatter::<T> { combine, updates, target, spare }.run(&loops, origin, indices);
        });
        true
    }
}

struct Scatter<'a, T> {
    combine: Option<BinaryKernel>,
    updates: &'a [T],
    target: &'a mut [T],
    spare: Scratch,
}

impl<T: Pod> Scatter<'_, T> {
    fn run(&mut self, loops: &Loops, origin: Place, indices: Indices<'_>) {
        let (batch, whole) = (merged(&loops.batch), merged(&loops.window));
        walk(&batch, origin, 0..count(&batch), |mut corner| {
            let mut clipped: Option<PerAxis<Loop>> = None;
            for component in &loops.components {
                let start = indices.read(corner.indices + component.position);
                let size = component.window.map_or(1, |at| loops.window[at].size) as i64;
                let (first, end) =
                    (start.max(0), start.saturating_add(size).min(component.size as i64));
                if first >= end {
                    return;
                }
                corner.operand += first as isize * component.stride;
                if let Some(at) = component.window.filter(|_| end - first < size) {
                    corner.slices += (first - start) as isize * loops.window[at].step.slices;
                    clipped.get_or_insert_with(|| loops.window.clone())[at].size =
                        (end - first) as usize;
                }
            }
            self.apply_window(clipped.as_ref().unwrap_or(&whole), corner);
        });
    }

    #[inline]
    fn apply_window(&mut self, window: &[Loop], corner: Place) {
        match window {
            [lines @ .., line] if line.step.operand == 1 && line.step.slices == 1 => {
                walk(lines, corner, 0..count(lines), |first| self.apply(first, line.size));
            }
            [Loop { size: 1, .. }] => self.apply(corner, 1),
            _ => walk(window, corner, 0..count(window), |place| self.apply(place, 1)),
        }
    }

    #[inline(always)]
    fn apply(&mut self, first: Place, len: usize) {
        let mut values = &self.updates[first.slices as usize..][..len];
        let target = &mut self.target[first.operand as usize..][..len];
        if let Some(combine) = self.combine {
            let combined = &mut self.spare.get_mut::<T>()[..len];
            combine.run(
                bytemuck::cast_slice(target),
                bytemuck::cast_slice(values),
                bytemuck::cast_slice_mut(combined),
            );
            values = combined;
        }
        target.copy_from_slice(values);
    }
}
