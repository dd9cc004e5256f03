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
        for row in to.chunks_mut(stride).take(block.rows.len()) {
            // Writes the columns from `start` on, as far as they are wanted.
            let mut write = |start: usize, len: usize, pixel: Option<usize>| {
                let skipped = wanted.start.saturating_sub(start);
                let to = &mut row[start + skipped - wanted.start..wanted.end.min(start + len) - wanted.start];
                match pixel {
                    Some(pixel) => copy_run(&input[(pixel * groups + block.batch) * features + skipped..], to),
                    None => to.fill(T::zeroed()),
                }
            };
            geometry.for_each_run(&output, &first_tap, taps.clone(), #[inline(always)] |taps, pixel| match pixel {
                Some(first) if groups > 1 => {
                    taps.zip(first..).for_each(|(tap, pixel)| write(tap * features, features, Some(pixel)));
                }
                _ => write(taps.start * features, taps.len() * features, pixel),
            });
            geometry.next_output(&mut output);
        }
    }
}

#[inline(always)]
fn copy_run<T: Copy>(from: &[T], to: &mut [T]) {
    to.copy_from_slice(&from[..to.len()]);
}
