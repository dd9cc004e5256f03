//! Convolutions whose input is dilated, as in a transposed one, without the products of its holes.
//!
//! The outputs that meet the holes with the same taps are a phase. Each phase is a plain convolution by the other taps.

use super::{Convolution, Dense, Spatial};
use crate::copy;
use crate::product::zeros::{are_finite, ignore_zeros};
use crate::product::{Conversion, Types};
use crate::scratch::Scratch;
use crate::simd::{Accumulator, Level};
use crate::view::{PerAxis, View, row_major};

/// A phase with fewer results costs more to set up than it saves.
const LEAST_RESULTS: usize = if cfg!(test) { 1 } else { 64 };

impl Convolution<'_> {
    /// `shape` and `result` have the batch first and the features last.
    ///
    /// Returns false where there are no holes, or where their products would change a result.
    pub(super) fn run_in_phases<T: Accumulator>(
        &self,
        level: Level,
        types: &Types,
        [lhs, rhs]: [View<'_>; 2],
        shape: &[usize],
        result: &mut [u8],
    ) -> bool {
        let counts: PerAxis<usize> = (self.spatial.iter().zip(&shape[1..]))
            .map(|(spatial, &outputs)| spatial.period(spatial.stride).min(outputs))
            .collect();
        let phases: usize = counts.iter().product();
        let width = types.result.width;
        if self.spatial.iter().all(|spatial| spatial.lhs_dilation == 1)
            || result.len() / width / phases < LEAST_RESULTS
            || !are_finite::<T>(level)(
                Dense::new(level, rhs, types.rhs, &rhs.axes(0..shape.len())).get(),
            )
        {
            return false;
        }
        // The input is brought into the layout that each phase needs, once for all.
        let spatial = self.spatial.iter().map(|spatial| spatial.input_dimension);
        let order = [self.input_batch_dimension]
            .into_iter()
            .chain(spatial)
            .chain([self.input_feature_dimension]);
        let axes = lhs.axes(order);
        let input = Dense::<T>::new(level, lhs, types.lhs, &axes);
        let input_shape: PerAxis<usize> = axes.iter().map(|axis| axis.size).collect();
        let (input_strides, dense) = (row_major(&input_shape), row_major(shape));
        let lhs = View::dense(bytemuck::cast_slice(input.get()), &input_shape, &input_strides);
        let plain = Conversion::none(types.accumulator);
        let unrounded = Types { lhs: plain, result: plain, ..*types };
        (0..phases).all(|mut number| {
            let mut kernel = Slice::of(rhs.offset, rhs.shape, rhs.strides);
            let mut outputs = Slice::of(0, shape, &dense);
            let mut spatial = PerAxis::new();
            for (axis, (whole, count)) in self.spatial.iter().zip(&counts).enumerate() {
                let whole =
                    Spatial { input_dimension: 1 + axis, output_dimension: 1 + axis, ..*whole };
                spatial.push(whole.phase(number % count, &mut kernel, &mut outputs));
                number /= count;
            }
            let Slice { offset, shape, strides } = outputs;
            let plain = Convolution {
                spatial: &spatial,
                input_batch_dimension: 0,
                input_feature_dimension: 1 + spatial.len(),
                output_batch_dimension: 0,
                output_feature_dimension: 1 + spatial.len(),
                ..*self
            };
            let rhs = View {
                offset: kernel.offset,
                shape: &kernel.shape,
                strides: &kernel.strides,
                ..rhs
            };
            let mut sums = Scratch::new::<T>(shape.iter().product());
            plain.run(level, &unrounded, [lhs, rhs], &shape, sums.get_mut(), None);
            if !ignore_zeros::<T>(level)(sums.get()) {
                return false;
            }
            let (rounded, dense) = (types.result.of_all(sums), row_major(&shape));
            let from = View::dense(rounded.get(), &shape, &dense);
            copy::to_strided(level, width, from, result, offset, &strides);
            true
        })
    }
}

/// Some elements of a tensor.
struct Slice {
    offset: usize,
    shape: PerAxis<usize>,
    strides: PerAxis<isize>,
}

impl Slice {
    fn of(offset: usize, shape: &[usize], strides: &[isize]) -> Self {
        Self { offset, shape: shape.into(), strides: strides.into() }
    }

    /// Keeps every `step`th position along an axis, from `first` on.
    fn keep(&mut self, axis: usize, first: usize, step: usize) {
        let (size, stride) = (self.shape[axis], self.strides[axis]);
        self.offset = self.offset.wrapping_add_signed(first as isize * stride);
        self.shape[axis] = (size - first).div_ceil(step);
        self.strides[axis] = stride * step.min(size) as isize;
    }

    fn reverse(&mut self, axis: usize) {
        self.offset =
            self.offset.wrapping_add_signed((self.shape[axis] - 1) as isize * self.strides[axis]);
        self.strides[axis] *= -1;
    }
}

impl Spatial {
    /// After how many steps of this length the holes repeat.
    fn period(&self, step: usize) -> usize {
        let (mut divisor, mut rest) = (self.lhs_dilation, step);
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        self.lhs_dilation / divisor
    }

    /// This dimension in the phase of output `first`, to which the kernel and the outputs are narrowed.
    fn phase(&self, first: usize, kernel: &mut Slice, outputs: &mut Slice) -> Spatial {
        let (taps, dilation) = (kernel.shape[self.kernel_dimension], self.lhs_dilation as i128);
        let position = |tap: usize| {
            first as i128 * self.stride as i128 + tap as i128 * self.rhs_dilation as i128
                - i128::from(self.padding_low)
        };
        let tap = (0..taps).find(|&tap| position(tap) % dilation == 0).unwrap_or(taps);
        let [output_step, tap_step] =
            [self.stride, self.rhs_dilation].map(|step| self.period(step));
        if self.reversed {
            kernel.reverse(self.kernel_dimension);
        }
        kernel.keep(self.kernel_dimension, tap, tap_step);
        outputs.keep(self.output_dimension, first, output_step);
        Spatial {
            stride: self.stride / (self.lhs_dilation / output_step),
            rhs_dilation: self.rhs_dilation / (self.lhs_dilation / tap_step),
            padding_low: -(position(tap) / dilation) as i64,
            lhs_dilation: 1,
            reversed: false,
            ..*self
        }
    }
}
