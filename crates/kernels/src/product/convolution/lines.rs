//! Convolutions with few output features, such as the filters of signals and images: each lane of a vector is another
//! pixel of a line.

use bytemuck::cast_slice_mut;

use super::geometry::Geometry;
use crate::parallel;
use crate::product::Conversion;
use crate::product::lookahead::Lookahead;
use crate::product::tile::{Panels, Strip, panel_width};
use crate::scratch::Scratch;
use crate::simd::{Accumulator, Level};

/// The most sums of a line that are worked on at a time.
const PIECE: usize = 2048;

/// A convolution whose geometry [`Geometry::slides_along_lines`].
pub(super) struct Lines<'a, T> {
    pub geometry: &'a Geometry,
    /// Dense, as `[image, group, line, feature, pixel]`.
    pub input: &'a [T],
    /// Dense, as `[group, output, tap, feature]`.
    pub kernel: &'a [T],
    pub features: usize,
    /// The output features of one group.
    pub outputs: usize,
}

impl<T: Accumulator> Lines<'_, T> {
    /// `result` is dense as `[image, group, output, line, pixel]`.
    pub(super) fn convolve(&self, level: Level, conversion: Conversion, result: &mut [u8]) {
        let (padded, last, width) = (self.padded(), self.geometry.last(), conversion.width);
        let nanoseconds = (result.len() / width).saturating_mul(self.terms() / 32 + 1);
        parallel::for_each_chunk(result, 64 * width, nanoseconds, &|start, mut chunk| {
            let (mut room, mut position) = (Scratch::new::<T>(PIECE), start / width);
            while !chunk.is_empty() {
                let count =
                    (last.outputs - position % last.outputs).min(chunk.len() / width).min(PIECE);
                let (sums, run) =
                    (&mut room.get_mut::<T>()[..count], chunk.split_off_mut(..count * width));
                self.sum_line(level, padded.get(), position, sums);
                conversion.run(cast_slice_mut(sums), run.expect("the chunk has so many results"));
                position += count;
            }
        });
    }

    fn terms(&self) -> usize {
        self.geometry.taps() * self.features
    }

    /// The input with the padding at both ends of its lines, and then one line of zeros.
    fn padded(&self) -> Scratch {
        let last = self.geometry.last();
        let (rows, len) = (self.input.len() / last.inputs + self.features, last.span());
        let mut padded = Scratch::new::<T>(rows * len);
        let [first, end] = [0, last.inputs as isize]
            .map(|at| at.saturating_sub(last.origin).clamp(0, len as isize) as usize);
        parallel::for_each_chunk(padded.get_mut::<T>(), len, rows * len / 8, &|start, chunk| {
            let mut lines = self.input.chunks_exact(last.inputs).skip(start / len);
            chunk.fill(T::zeroed());
            for (to, from) in chunk.chunks_exact_mut(len).zip(&mut lines).filter(|_| first < end) {
                to[first..end].copy_from_slice(
                    &from[first.wrapping_add_signed(last.origin)..][..end - first],
                );
            }
        });
        padded
    }

    /// Computes some results of one line, from the one at `position` on.
    fn sum_line(&self, level: Level, padded: &[T], position: usize, sums: &mut [T]) {
        let (last, pixels, terms) = (self.geometry.last(), self.geometry.outputs(), self.terms());
        let (plane, pixel, len) = (position / pixels, position % pixels, last.span());
        let weights = &self.kernel[plane % (self.kernel.len() / terms) * terms..][..terms];
        let (line_len, tap_step) = (self.features * len, last.tap_step as usize);
        // A pass takes the taps of a line, or else the features of a tap.
        let (depth, depth_stride) =
            if self.features == 1 { (last.taps, tap_step) } else { (self.features, len) };
        let (mut done, panel_stride) = (0, panel_width::<T>(level));
        self.geometry.for_each_line(plane / self.outputs * pixels + pixel, |line| {
            let first =
                line.map_or(padded.len() - line_len, |line| line * line_len) + pixel % last.outputs;
            for pass in 0..last.taps * self.features / depth {
                let rhs =
                    &padded[first + pass * tap_step..][..(depth - 1) * depth_stride + sums.len()];
                let rhs = Panels {
                    start: rhs.as_ptr(),
                    depth_stride: depth_stride as isize,
                    panel_stride,
                };
                let whole = Strip::whole(
                    (weights[done..][..depth].as_ptr(), 0),
                    rhs,
                    [depth, sums.len()],
                    sums,
                );
                let strip = Strip { resumes: done > 0, finishes: done + depth == terms, ..whole };
                // SAFETY: the strip reaches only into the three slices.
                unsafe { strip.run(level, &mut { Lookahead::NONE }) };
                done += depth;
            }
        });
    }
}
