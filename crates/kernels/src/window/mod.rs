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
mod unfolded;

use fold::Folder;
use scalar::Scalar;
pub use scan::scanned_axis;
pub use select::select;
pub use unfolded::Unfolded;

use crate::elementwise;
use crate::math::Binary;
use crate::simd::Level;
use crate::view::View;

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
        let Some(unfolded) = Unfolded::new(level, self.windows, operand, init, shape) else {
            return false;
        };
        let (all, rank) = (unfolded.view(), shape.len());
        folder.reduce(all.bytes, all.offset, &all.axes(rank..2 * rank), &all.axes(0..rank), result);
        true
    }
}
