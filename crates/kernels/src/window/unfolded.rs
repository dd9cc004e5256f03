//! All windows of an operand as one strided view.

use super::Window;
use crate::copy;
use crate::scratch::Scratch;
use crate::simd::Level;
use crate::view::{PerAxis, View, row_major};

/// The padded operand is built in memory, unless it is this many times larger than operand and result together.
const MOST_GROWTH: usize = 16;

/// A tensor with the axes of a window, followed by those of its places.
pub struct Unfolded<'a> {
    operand: View<'a>,
    padded: Option<Scratch>,
    shape: PerAxis<usize>,
    strides: PerAxis<isize>,
}

impl<'a> Unfolded<'a> {
    /// Padding and holes hold the element `init`. `None` if they would take too much memory. `places` has no zero.
    pub fn new(
        level: Level,
        windows: &[Window],
        operand: View<'a>,
        init: &[u8],
        places: &[usize],
    ) -> Option<Self> {
        let extent = extent(windows, operand, places)?;
        let is_unpadded =
            windows.iter().zip(extent.iter().zip(operand.shape)).all(|(window, (extent, size))| {
                window.padding_low == 0 && window.base_dilation == 1 && extent <= size
            });
        let (padded, source) = match is_unpadded {
            true => (None, PerAxis::from_slice(operand.strides)),
            false => (Some(padded(level, windows, operand, init, &extent)), row_major(&extent)),
        };
        let terms = windows.iter().map(|window| (window.size, window.window_dilation));
        let places = windows.iter().zip(places).map(|(window, &size)| (size, window.stride));
        let axis = |((size, step), stride): ((usize, usize), &isize)| {
            (size, if size > 1 { step as isize * stride } else { 0 })
        };
        let (shape, strides) = terms.zip(&source).chain(places.zip(&source)).map(axis).unzip();
        Some(Unfolded { operand, padded, shape, strides })
    }

    pub fn view(&self) -> View<'_> {
        let (bytes, offset) = match &self.padded {
            Some(padded) => (padded.get(), 0),
            None => (self.operand.bytes, self.operand.offset),
        };
        View { bytes, offset, shape: &self.shape, strides: &self.strides }
    }
}

/// The shape of the part of the padded operand that windows reach, if that is small enough to build.
fn extent(windows: &[Window], operand: View<'_>, shape: &[usize]) -> Option<PerAxis<usize>> {
    let reach = |(window, &outputs): (&Window, &usize)| {
        let last_window = (outputs - 1).checked_mul(window.stride)?;
        last_window
            .checked_add(window.size.checked_sub(1)?.checked_mul(window.window_dilation)?)?
            .checked_add(1)
    };
    let extent: PerAxis<usize> = windows.iter().zip(shape).map(reach).collect::<Option<_>>()?;
    let len = |shape: &[usize]| shape.iter().copied().fold(1, usize::saturating_mul);
    let allowed =
        len(operand.shape).saturating_add(len(shape)).max(1 << 12).checked_mul(MOST_GROWTH)?;
    (len(&extent) <= allowed).then_some(extent)
}

/// The operand with its padding and holes, as a dense tensor of shape `extent`.
fn padded(
    level: Level,
    windows: &[Window],
    operand: View<'_>,
    init: &[u8],
    extent: &[usize],
) -> Scratch {
    let width = init.len();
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
    for (axis, window) in windows.iter().enumerate() {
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
