//! Convolutions with many narrow groups, such as depthwise ones: each lane of a vector is another output feature.

use super::geometry::Geometry;
use crate::parallel;
use crate::product::multiply::Target;
use crate::scratch::Scratch;
use crate::simd::{Accumulator, Level, multiversion};

/// About how many sums are finished at a time.
const SUMS_PER_RUN: usize = 4096;

/// `input` is dense as `[pixel, feature, lane]` and `kernel` as `[tap, feature, lane]`.
pub(super) fn convolve<T: Accumulator>(
    level: Level,
    geometry: &Geometry,
    features: usize,
    input: &[T],
    kernel: &[T],
    target: Target<'_>,
) {
    let Target { bytes, row_stride: lanes, conversion, epilogue, .. } = target;
    let pixel_bytes = lanes * conversion.width;
    let nanoseconds = (bytes.len() / pixel_bytes).saturating_mul(kernel.len() / 8 + 20);
    let pixels_per_run = SUMS_PER_RUN.div_ceil(lanes);
    let zeros = vec![T::zeroed(); features * lanes];
    parallel::for_each_chunk(bytes, pixel_bytes, nanoseconds, &|start, chunk| {
        let mut sums = Scratch::new::<T>(pixels_per_run * lanes);
        let mut pixel = start / pixel_bytes;
        let mut met = Vec::with_capacity(geometry.taps());
        for run in chunk.chunks_mut(pixels_per_run * pixel_bytes) {
            let sums = &mut sums.get_mut::<T>()[..run.len() / conversion.width];
            let (first_tap, mut output) = (geometry.tap(0), geometry.output(pixel));
            let mut left = &mut *sums;
            while !left.is_empty() {
                let (alike, step) = geometry.alike(&output);
                let count = alike.min(left.len() / lanes);
                met.clear();
                geometry.for_each_run(
                    &output,
                    &first_tap,
                    0..geometry.taps(),
                    false,
                    |taps, pixel| {
                        let line = pixel.map_or((&zeros[..], 0), |pixel| {
                            (&input[pixel * zeros.len()..], step.wrapping_mul(zeros.len()))
                        });
                        met.extend(taps.map(|_| line));
                    },
                );
                let pixels;
                (pixels, left) = left.split_at_mut(count * lanes);
                sum_pixels::<T>(level)(&met, kernel, lanes, pixels);
                geometry.advance(&mut output, count);
            }
            conversion.run(bytemuck::cast_slice(sums), run);
            if let Some(epilogue) = epilogue {
                epilogue(pixel * lanes, run);
            }
            pixel += pixels_per_run;
        }
    });
}

/// The input under one tap, from the first output pixel on, and how far it moves for each further one.
type Met<'a, T> = (&'a [T], usize);

multiversion! {
    fn sum_pixels<T: Accumulator>(met: &[Met<'_, T>], kernel: &[T], lanes: usize, sums: &mut [T]) {
        let tap_len = kernel.len() / met.len();
        for (pixel, sums) in sums.chunks_exact_mut(lanes).enumerate() {
            let taps = met.iter().map(|&(input, step)| &input[pixel * step..][..tap_len]);
            let done = sum_lanes::<T, { 2 * VECTOR_BYTES }>(taps.clone(), kernel, sums, 0);
            let done = sum_lanes::<T, { VECTOR_BYTES }>(taps.clone(), kernel, sums, done);
            let done = sum_lanes::<T, { VECTOR_BYTES / 4 }>(taps.clone(), kernel, sums, done);
            sum_lanes::<T, 1>(taps, kernel, sums, done);
        }
    }
}

/// Computes the sums from lane `start` on, `N` at a time while so many are left. Returns where it stopped.
#[inline(always)]
fn sum_lanes<'a, T: Accumulator, const N: usize>(
    taps: impl Iterator<Item = &'a [T]> + Clone,
    kernel: &[T],
    sums: &mut [T],
    mut start: usize,
) -> usize {
    let lanes = sums.len();
    while start + N <= lanes {
        let mut block = [T::zeroed(); N];
        let mut weight = start;
        for pixel in taps.clone() {
            let mut at = start;
            while at < pixel.len() {
                let (inputs, weights) = (&pixel[at..][..N], &kernel[weight..][..N]);
                for lane in 0..N {
                    block[lane] = block[lane].add_product(inputs[lane], weights[lane]);
                }
                (at, weight) = (at + lanes, weight + lanes);
            }
        }
        for (sum, value) in sums[start..][..N].iter_mut().zip(&block) {
            *sum = value.canonical();
        }
        start += N;
    }
    start
}
