//! The input of a convolution as the lhs of a matrix product, made a few rows at a time.

use super::geometry::Geometry;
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
                let places = to[row * stride + start - wanted.start..].chunks_mut(stride).take(rows);
                let Some(pixel) = pixel else {
                    return places.for_each(|place| place[..len].fill(T::zeroed()));
                };
                let mut from = (pixel * groups + block.batch) * features + start - taps.start * features;
                for place in places {
                    copy_run(&input[from..from + len], &mut place[..len]);
                    from = from.wrapping_add(step.wrapping_mul(groups * features));
                }
            });
            geometry.advance(&mut output, rows);
            row += rows;
        }
    }
}

/// Copies a short run without a call, in pieces of which the last may overlap the one before it.
#[inline(always)]
fn copy_run<T: Copy>(from: &[T], to: &mut [T]) {
    #[inline(always)]
    fn copy_ends<T: Copy, const N: usize>(from: &[T], to: &mut [T]) {
        let last = from.len() - N;
        to[..N].copy_from_slice(&from[..N]);
        to[last..][..N].copy_from_slice(&from[last..][..N]);
    }
    match from.len() {
        1..2 => copy_ends::<T, 1>(from, to),
        2..4 => copy_ends::<T, 2>(from, to),
        4..8 => copy_ends::<T, 4>(from, to),
        8..16 => copy_ends::<T, 8>(from, to),
        16..=32 => copy_ends::<T, 16>(from, to),
        _ => to.copy_from_slice(from),
    }
}
