//! The input of a convolution as the lhs of a matrix product, made a few rows at a time.

use bytemuck::{cast_slice, cast_slice_mut};

use super::geometry::Geometry;
use crate::copy::with_run_copy;
use crate::product::matrix::{Block, Rows};
use crate::simd::{Accumulator, Level, multiversion};

/// A matrix for each group, with a row for each output pixel and a column for each tap and input feature.
pub(super) struct Patches<'a, T> {
    pub geometry: &'a Geometry,
    /// Dense, as `[pixel, group, feature]`.
    pub input: &'a [T],
    pub groups: usize,
    pub features: usize,
}

impl<T: Accumulator> Rows<T> for Patches<'_, T> {
    fn in_place(&self, block: &Block) -> Option<(*const T, isize)> {
        let stride = self.groups * self.features;
        self.geometry.is_pointwise().then(|| {
            let first =
                block.rows.start * stride + block.batch * self.features + block.columns.start;
            (self.input[first..].as_ptr(), stride as isize)
        })
    }

    fn write(&self, level: Level, block: &Block, to: &mut [T], stride: usize) {
        write_patches::<T>(level)(self, block, to, stride);
    }
}

multiversion! {
    fn write_patches<T: Accumulator>(patches: &Patches<'_, T>, block: &Block, to: &mut [T], stride: usize) {
        let &Patches { geometry, input, groups, features } = patches;
        let wanted = &block.columns;
        let taps = wanted.start / features..wanted.end.div_ceil(features);
        let (first_tap, mut output) = (geometry.tap(taps.start), geometry.output(block.rows.start));
        let mut row = 0;
        while row < block.rows.len() {
            let (alike, step) = geometry.alike(&output);
            let rows = alike.min(block.rows.len() - row);
            geometry.for_each_run(&output, &first_tap, taps.clone(), groups == 1, #[inline(always)] |taps, pixel| {
                let start = wanted.start.max(taps.start * features);
                let len = wanted.end.min(taps.end * features) - start;
                let first = row * stride + start - wanted.start;
                let Some(pixel) = pixel else {
                    return (0..rows).for_each(|row| to[first + row * stride..][..len].fill(T::zeroed()));
                };
                let mut from = (pixel * groups + block.batch) * features + start - taps.start * features;
                with_run_copy!(len * size_of::<T>(), copy => for row in 0..rows {
                    copy(cast_slice(&input[from..][..len]), cast_slice_mut(&mut to[first + row * stride..][..len]));
                    from = from.wrapping_add(step.wrapping_mul(groups * features));
                });
            });
            geometry.advance(&mut output, rows);
            row += rows;
        }
    }
}
