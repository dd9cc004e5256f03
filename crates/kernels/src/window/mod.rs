//! `reduce_window` whose body is one elementwise op.
//!
//! The terms of a window are combined in the order that every reduction uses: row-major, in runs of 256, the first
//! run from the initial value, and then the runs' results in the same way. Vectors run across windows. A long
//! cumulative window counts its runs from the end of the input instead, so that all windows share them.

mod fold;
mod scan;
mod select;
#[cfg(test)]
mod tests;

use fold::Folder;
use scalar::Scalar;
pub use select::select;

use crate::copy;
use crate::elementwise;
use crate::math::Binary;
use crate::scratch::Scratch;
use crate::simd::Level;
use crate::view::{Axis, PerAxis, View, row_major};

/// The padded operand is built in memory, unless it is this many times larger than operand and result together.
const MOST_GROWTH: usize = 16;

/// One dimension of a `reduce_window`.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub size: usize,
    pub stride: usize,
    pub base_dilation: usize,
    pub window_dilation: usize,
    pub padding_low: i64,
}

/// A `reduce_window` of one operand.
#[derive(Clone, Copy, Debug)]
pub struct ReduceWindow<'a> {
    /// The body is `op(running value, next term)`.
    pub op: Binary,
    pub scalar: Scalar,
    pub windows: &'a [Window],
}

impl ReduceWindow<'_> {
    /// Writes the dense result of shape `shape`. Returns false, having written nothing, for a case without a kernel.
    #[must_use]
    pub fn run(
        &self,
        level: Level,
        operand: View<'_>,
        init: &[u8],
        shape: &[usize],
        result: &mut [u8],
    ) -> bool {
        if result.is_empty() {
            return true;
        }
        let Some(kernel) = elementwise::binary(self.op, self.scalar) else { return false };
        let folder = Folder { level, width: self.scalar.size(), kernel, init };
        if let Some(has_run) = scan::try_scan(self, &folder, operand, shape, result) {
            return has_run;
        }
        let Some(extent) = self.extent(operand, shape) else { return false };

        let is_unpadded = self.windows.iter().zip(extent.iter().zip(operand.shape)).all(
            |(window, (extent, size))| {
                window.padding_low == 0 && window.base_dilation == 1 && extent <= size
            },
        );
        let (padded, dense) =
            ((!is_unpadded).then(|| self.padded(&folder, operand, &extent)), row_major(&extent));
        let source = match &padded {
            Some(padded) => {
                View { bytes: padded.get(), offset: 0, shape: &extent, strides: &dense }
            }
            None => operand,
        };
        let axis = |size: usize, step: usize, stride: isize| Axis {
            size,
            stride: if size > 1 { step as isize * stride } else { 0 },
        };
        let dimensions = || self.windows.iter().zip(shape).zip(source.strides);
        let outputs: PerAxis<_> = dimensions()
            .map(|((window, &size), &stride)| axis(size, window.stride, stride))
            .collect();
        let terms: PerAxis<_> = dimensions()
            .map(|((window, _), &stride)| axis(window.size, window.window_dilation, stride))
            .collect();
        folder.reduce(source.bytes, source.offset, &outputs, &terms, result);
        true
    }

    /// The shape of the part of the padded operand that windows reach, if that is small enough to build.
    fn extent(&self, operand: View<'_>, shape: &[usize]) -> Option<PerAxis<usize>> {
        let reach = |(window, &outputs): (&Window, &usize)| {
            let last_window = (outputs - 1).checked_mul(window.stride)?;
            last_window
                .checked_add(window.size.checked_sub(1)?.checked_mul(window.window_dilation)?)?
                .checked_add(1)
        };
        let extent: PerAxis<usize> =
            self.windows.iter().zip(shape).map(reach).collect::<Option<_>>()?;
        let len = |shape: &[usize]| shape.iter().copied().fold(1, usize::saturating_mul);
        let allowed =
            len(operand.shape).saturating_add(len(shape)).max(1 << 12).checked_mul(MOST_GROWTH)?;
        (len(&extent) <= allowed).then_some(extent)
    }

    /// The operand with its padding and holes, as a dense tensor of shape `extent`.
    fn padded(&self, folder: &Folder<'_>, operand: View<'_>, extent: &[usize]) -> Scratch {
        let &Folder { level, width, init, .. } = folder;
        let len = extent.iter().product();
        let mut padded = Scratch::new::<u8>(len * width);
        copy::to_dense(
            level,
            width,
            View { bytes: init, offset: 0, shape: &[len], strides: &[0] },
            padded.get_mut(),
        );

        let (mut shape, mut strides) = (PerAxis::new(), row_major(extent));
        let (mut from, mut to) = (operand.offset as isize, 0);
        for (axis, window) in self.windows.iter().enumerate() {
            let (low, dilation) = (i128::from(window.padding_low), window.base_dilation as i128);
            let inputs_before = |place: i128| ((place - low).max(0) + dilation - 1) / dilation;
            let (first, end) = (
                inputs_before(0),
                inputs_before(extent[axis] as i128).min(operand.shape[axis] as i128),
            );
            if first >= end {
                return padded;
            }
            shape.push((end - first) as usize);
            from += first as isize * operand.strides[axis];
            to += (low + first * dilation) as usize * strides[axis] as usize;
            strides[axis] *= window.base_dilation.min(extent[axis]) as isize;
        }
        let kept = View { offset: from as usize, shape: &shape, ..operand };
        copy::to_strided(level, width, kept, padded.get_mut(), to, &strides);
        padded
    }
}
