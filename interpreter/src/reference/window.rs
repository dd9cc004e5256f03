//! Windows that slide over a tensor, for convolutions and reductions.

use dialect::ops::reduction::{Slide, Window};
use scalar::Scalar;

use super::arrays::Index;
use crate::{Layout, Result};

/// The position in an input of this shape that lies under `offset` when the window is at `place`; `None` for padding
/// and holes.
pub(super) fn covered(
    slides: &[Slide],
    place: &[usize],
    offset: &[usize],
    input: &[usize],
) -> Option<Index> {
    let source =
        |(axis, slide): (usize, &Slide)| slide.source(place[axis], offset[axis], input[axis]);
    slides.iter().enumerate().map(source).collect()
}

/// How many elements a window has, if it has any place at all.
pub(super) fn window_length(window: &Window, places: &[usize]) -> Result<usize> {
    if places.contains(&0) { Ok(0) } else { Ok(Layout::new(Scalar::U8, &window.sizes)?.count()) }
}
