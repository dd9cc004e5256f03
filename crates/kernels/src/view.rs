//! Tensors as kernels see them: bytes, with a size and a stride for each axis.

use smallvec::SmallVec;

/// One item for each axis, without allocation at the usual ranks.
pub type PerAxis<T> = SmallVec<[T; 6]>;

/// A tensor to read. Element `i` is at `offset + Σ i[d] * strides[d]`, counted in elements.
///
/// Strides may be zero or negative. `bytes` is aligned for the element type; a kernel panics if the view leaves it.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub bytes: &'a [u8],
    pub offset: usize,
    pub shape: &'a [usize],
    pub strides: &'a [isize],
}

impl<'a> View<'a> {
    /// All of a tensor, given the [`row_major`] strides of its shape.
    pub fn dense(bytes: &'a [u8], shape: &'a [usize], strides: &'a [isize]) -> Self {
        Self { bytes, offset: 0, shape, strides }
    }

    pub fn is_empty(&self) -> bool {
        self.shape.contains(&0)
    }

    pub(crate) fn axis(&self, dimension: usize) -> Axis {
        Axis { size: self.shape[dimension], stride: self.strides[dimension] }
    }

    pub(crate) fn axes(&self, dimensions: impl IntoIterator<Item = usize>) -> PerAxis<Axis> {
        dimensions.into_iter().map(|dimension| self.axis(dimension)).collect()
    }

    pub(crate) fn assert_in_bounds(&self, width: usize) {
        assert_in_bounds(self.bytes.len() / width, self.offset, self.shape, self.strides);
    }
}

pub(crate) fn assert_in_bounds(len: usize, offset: usize, shape: &[usize], strides: &[isize]) {
    assert_eq!(shape.len(), strides.len());
    if shape.contains(&0) {
        return;
    }
    let (mut least, mut most) = (offset as i128, offset as i128);
    for (&size, &stride) in shape.iter().zip(strides) {
        let reach = (size as i128 - 1) * stride as i128;
        let end = if reach < 0 { &mut least } else { &mut most };
        *end = end.saturating_add(reach);
    }
    assert!(least >= 0 && most < len as i128, "a view leaves its buffer");
}

/// The strides of a dense tensor in row-major order.
pub fn row_major(shape: &[usize]) -> PerAxis<isize> {
    let mut strides = PerAxis::from_elem(1_isize, shape.len());
    for axis in (1..shape.len()).rev() {
        // Only the strides of an empty tensor can overflow, and they are never used.
        strides[axis - 1] = strides[axis].wrapping_mul(shape[axis] as isize);
    }
    strides
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Axis {
    pub size: usize,
    pub stride: isize,
}

/// The number of positions of some axes.
pub(crate) fn count(axes: &[Axis]) -> usize {
    axes.iter().fold(1, |count, axis| count.saturating_mul(axis.size))
}

/// The offset of the position that is number `index` in row-major order.
#[inline]
pub(crate) fn offset_of(axes: &[Axis], mut index: usize) -> isize {
    let Some((outermost, inner)) = axes.split_first() else { return 0 };
    let mut offset = 0;
    for axis in inner.iter().rev() {
        offset += (index % axis.size) as isize * axis.stride;
        index /= axis.size;
    }
    offset + index as isize * outermost.stride
}

/// The fewest axes that visit the same offsets in the same order.
pub(crate) fn merged(axes: &[Axis]) -> PerAxis<Axis> {
    let mut merged = PerAxis::<Axis>::new();
    for &axis in axes.iter().filter(|axis| axis.size != 1) {
        match merged.last_mut() {
            Some(outer) if outer.stride == axis.stride * axis.size as isize => {
                *outer = Axis { size: outer.size * axis.size, stride: axis.stride };
            }
            _ => merged.push(axis),
        }
    }
    merged
}

/// The one axis that visits the same offsets in the same order, if there is one.
pub(crate) fn collapsed(axes: &[Axis]) -> Option<Axis> {
    match merged(axes)[..] {
        [] => Some(Axis { size: 1, stride: 1 }),
        [axis] => Some(axis),
        _ => None,
    }
}
