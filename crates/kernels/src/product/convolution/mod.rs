//! `convolution` in any layout.
//!
//! The work is done with features innermost, or with pixels where the features are few. Operands and results in
//! another layout are copied to or from that one, which costs little beside the products.

mod geometry;
mod lanes;
mod lines;
mod patches;
mod phases;
#[cfg(test)]
mod tests;

use geometry::Geometry;
pub use geometry::Spatial;
use lines::Lines;
use patches::Patches;

use super::matrix::Matrix;
use super::multiply::{Target, multiply};
use super::{Conversion, Epilogue, Types, run_epilogue, with_accumulator, write_empty_sums};
use crate::copy;
use crate::scratch::Scratch;
use crate::simd::{Accumulator, Level};
use crate::view::{Axis, PerAxis, View, count, row_major};

/// With this many groups, each of at most this many results, vectors run across the groups.
const NARROW_GROUPS: usize = 4;

/// The attributes of a `convolution`. At most one of the group counts is above one.
#[derive(Clone, Copy, Debug)]
pub struct Convolution<'a> {
    pub input_batch_dimension: usize,
    pub input_feature_dimension: usize,
    pub kernel_input_feature_dimension: usize,
    pub kernel_output_feature_dimension: usize,
    pub output_batch_dimension: usize,
    pub output_feature_dimension: usize,
    pub spatial: &'a [Spatial],
    pub feature_group_count: usize,
    pub batch_group_count: usize,
}

/// The axes of both operands by their part in the sum.
struct Roles<'a> {
    input: View<'a>,
    images: Axis,
    pixels: PerAxis<Axis>,
    input_groups: Axis,
    features: Axis,
    kernel: View<'a>,
    /// The spatial axes of the kernel, then its input features.
    terms: PerAxis<Axis>,
    kernel_groups: Axis,
    /// The output features of one group.
    outputs: Axis,
}

impl Convolution<'_> {
    /// Writes the convolution to `result`, which is dense, of shape `shape`, and aligned for its type.
    pub fn run(
        &self,
        level: Level,
        types: &Types,
        [lhs, rhs]: [View<'_>; 2],
        shape: &[usize],
        result: &mut [u8],
        epilogue: Option<Epilogue<'_>>,
    ) {
        if rhs.is_empty() || result.is_empty() {
            return write_empty_sums(types, result, epilogue);
        }
        lhs.assert_in_bounds(types.lhs.width);
        rhs.assert_in_bounds(types.rhs.width);
        let roles = self.roles(lhs, rhs);
        let geometry = Geometry::new(self.spatial, lhs.shape, rhs.shape, shape);
        let by_lines = roles.suit_lines() && geometry.slides_along_lines();
        let mut order = PerAxis::from_elem(self.output_batch_dimension, 1);
        order.extend(self.spatial.iter().map(|spatial| spatial.output_dimension));
        order.insert(if by_lines { 1 } else { order.len() }, self.output_feature_dimension);
        let dense = row_major(shape);
        let (shape, strides): (PerAxis<_>, PerAxis<_>) =
            order.iter().map(|&axis| (shape[axis], dense[axis])).unzip();
        let compute = |result: &mut [u8], epilogue: Option<Epilogue<'_>>| {
            with_accumulator!(types, T => {
                if by_lines {
                    roles.compute_lines::<T>(level, types, &geometry, result);
                } else if !self.run_in_phases::<T>(level, types, [lhs, rhs], &shape, result) {
                    return roles.compute::<T>(level, types, &geometry, result, epilogue);
                }
            });
            run_epilogue(types.result.width, result, epilogue);
        };

        if order.iter().zip(&shape).filter(|(_, size)| **size > 1).is_sorted() {
            return compute(result, epilogue);
        }
        let (mut computed, dense) = (Scratch::new::<u8>(result.len()), row_major(&shape));
        compute(computed.get_mut(), None);
        let from = View::dense(computed.get(), &shape, &dense);
        copy::to_strided(level, types.result.width, from, result, 0, &strides);
        run_epilogue(types.result.width, result, epilogue);
    }

    fn roles<'a>(&self, input: View<'a>, mut kernel: View<'a>) -> Roles<'a> {
        let split = |axis: Axis, groups: usize| {
            let size = axis.size / groups;
            (Axis { size: groups, stride: axis.stride * size as isize }, Axis { size, ..axis })
        };
        let (batch_groups, images) =
            split(input.axis(self.input_batch_dimension), self.batch_group_count);
        let (feature_groups, features) =
            split(input.axis(self.input_feature_dimension), self.feature_group_count);
        let input_groups = if batch_groups.size > 1 { batch_groups } else { feature_groups };
        let (kernel_groups, outputs) =
            split(kernel.axis(self.kernel_output_feature_dimension), input_groups.size);
        let taps = self.spatial.iter().map(|spatial| spatial.kernel_dimension);
        let mut terms = kernel.axes(taps.chain([self.kernel_input_feature_dimension]));
        for (axis, _) in terms.iter_mut().zip(self.spatial).filter(|(_, spatial)| spatial.reversed)
        {
            kernel.offset =
                kernel.offset.wrapping_add_signed(axis.stride * (axis.size as isize - 1));
            axis.stride = -axis.stride;
        }
        assert_eq!(kernel.shape[self.kernel_input_feature_dimension], features.size);
        let pixels = input.axes(self.spatial.iter().map(|spatial| spatial.input_dimension));
        Roles {
            input,
            images,
            pixels,
            input_groups,
            features,
            kernel,
            terms,
            kernel_groups,
            outputs,
        }
    }
}

impl Roles<'_> {
    /// Whether the features are too few for a vector, and the groups are too, or lie apart in memory.
    fn suit_lines(&self) -> bool {
        let is_planar = self.pixels.last().is_some_and(|axis| axis.stride == 1);
        self.outputs.size <= NARROW_GROUPS
            && (self.input_groups.size < NARROW_GROUPS || is_planar)
            && !self.input.is_empty()
    }

    fn compute_lines<T: Accumulator>(
        &self,
        level: Level,
        types: &Types,
        geometry: &Geometry,
        result: &mut [u8],
    ) {
        let (lines, pixel) = self.pixels.split_at(self.pixels.len() - 1);
        let axes = [&[self.images, self.input_groups], lines, &[self.features], pixel].concat();
        let input = Dense::<T>::new(level, self.input, types.lhs, &axes);
        let axes = [&[self.kernel_groups, self.outputs], &self.terms[..]].concat();
        let kernel = Dense::<T>::new(level, self.kernel, types.rhs, &axes);
        let (features, outputs) = (self.features.size, self.outputs.size);
        Lines { geometry, input: input.get(), kernel: kernel.get(), features, outputs }.convolve(
            level,
            types.result,
            result,
        );
    }

    fn compute<T: Accumulator>(
        &self,
        level: Level,
        types: &Types,
        geometry: &Geometry,
        result: &mut [u8],
        epilogue: Option<Epilogue<'_>>,
    ) {
        let (groups, outputs) = (self.input_groups.size, self.outputs.size);
        let (batch_stride, row_stride) = (outputs, groups * outputs);
        let target =
            Target { bytes: result, batch_stride, row_stride, conversion: types.result, epilogue };
        if groups >= NARROW_GROUPS && outputs <= NARROW_GROUPS {
            let repeats = Axis { size: outputs, stride: 0 };
            let axes =
                [&[self.images], &self.pixels[..], &[self.features, self.input_groups, repeats]]
                    .concat();
            let input = Dense::<T>::new(level, self.input, types.lhs, &axes);
            let axes = [&self.terms[..], &[self.kernel_groups, self.outputs]].concat();
            let kernel = Dense::<T>::new(level, self.kernel, types.rhs, &axes);
            return lanes::convolve(
                level,
                geometry,
                self.features.size,
                input.get(),
                kernel.get(),
                target,
            );
        }
        let axes = [&[self.images], &self.pixels[..], &[self.input_groups, self.features]].concat();
        let input = Dense::<T>::new(level, self.input, types.lhs, &axes);
        let patches =
            Patches { geometry, input: input.get(), groups, features: self.features.size };
        let kernel = Matrix::new(
            level,
            self.kernel,
            types.rhs,
            [&[self.kernel_groups], &self.terms, &[self.outputs]],
        );
        multiply(level, self.images.size * geometry.outputs(), &patches, &kernel, target);
    }
}

/// A dense tensor of accumulators: the operand itself where that is one, else a copy.
enum Dense<'a, T> {
    Borrowed(&'a [T]),
    Owned(Scratch),
}

impl<'a, T: Accumulator> Dense<'a, T> {
    fn new(level: Level, view: View<'a>, conversion: Conversion, axes: &[Axis]) -> Self {
        let (len, width) = (count(axes), conversion.width);
        if len == 0 {
            return Self::Borrowed(&[]);
        }
        if crate::view::collapsed(axes).is_some_and(|axis| axis.stride == 1) {
            let stored = &view.bytes[view.offset * width..][..len * width];
            return if conversion.kernel.is_some() {
                Self::Owned(conversion.copied(stored))
            } else {
                Self::Borrowed(bytemuck::cast_slice(stored))
            };
        }
        Self::Owned(conversion.of_all(copy::gathered(level, width, view.bytes, view.offset, axes)))
    }

    fn get(&self) -> &[T] {
        match self {
            Self::Borrowed(elements) => elements,
            Self::Owned(copy) => copy.get(),
        }
    }
}
