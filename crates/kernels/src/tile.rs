//! Reads a strided tensor one tile at a time: a range of its elements in row-major order.

use std::ops::Range;

use bytemuck::Pod;

use crate::scratch::CACHE_LINE;
use crate::simd::{Level, multiversion, prefetch};
use crate::view::{Axis, PerAxis, merged, offset_of};
use crate::with_width;

/// How to find the elements of one non-empty view, worked out once.
#[derive(Clone, Debug)]
pub struct Reader {
    width: usize,
    outer: PerAxis<Axis>,
    inner: Axis,
}

impl Reader {
    pub fn new(width: usize, shape: &[usize], strides: &[isize]) -> Reader {
        let axes: PerAxis<Axis> =
            shape.iter().zip(strides).map(|(&size, &stride)| Axis { size, stride }).collect();
        let mut outer = merged(&axes);
        let inner = outer.pop().unwrap_or(Axis { size: 1, stride: 1 });
        Reader { width, outer, inner }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// The length of the innermost run, and the distance between its elements.
    pub fn row(&self) -> (usize, isize) {
        (self.inner.size, self.inner.stride)
    }

    /// The distance between the rows, if they all have the same one.
    pub fn row_stride(&self) -> Option<isize> {
        if let [rows] = self.outer[..] { Some(rows.stride) } else { None }
    }

    pub fn is_one_row(&self) -> bool {
        self.outer.is_empty()
    }

    /// Where element `index` of the view is, if its first is at `offset`.
    pub fn position(&self, offset: usize, index: usize) -> usize {
        self.locate(offset, index / self.inner.size, index % self.inner.size)
    }

    #[inline]
    fn locate(&self, offset: usize, row: usize, column: usize) -> usize {
        offset
            .wrapping_add_signed(offset_of(&self.outer, row) + column as isize * self.inner.stride)
    }

    /// The tile where it lies, if that needs no copy. A tile of one repeated element comes as that element alone.
    #[inline]
    pub fn borrow<'a>(
        &self,
        bytes: &'a [u8],
        offset: usize,
        tile: &Range<usize>,
    ) -> Option<&'a [u8]> {
        let (row, column) = if self.outer.is_empty() {
            (0, tile.start)
        } else {
            (tile.start / self.inner.size, tile.start % self.inner.size)
        };
        let count = match self.inner.stride {
            _ if column + tile.len() > self.inner.size => return None,
            0 => 1,
            1 => tile.len(),
            _ if tile.len() == 1 => 1,
            _ => return None,
        };
        let first = self.locate(offset, row, column);
        Some(&bytes[first * self.width..][..count * self.width])
    }

    /// Copies the tile that starts at element `start` and fills `out`.
    pub fn gather(&self, bytes: &[u8], offset: usize, start: usize, out: &mut [u8]) {
        with_width!(self.width, T => self.gather_as::<T>(bytemuck::cast_slice(bytes), offset, start, bytemuck::cast_slice_mut(out)));
    }

    fn gather_as<T: Copy>(&self, elements: &[T], offset: usize, start: usize, mut out: &mut [T]) {
        let (mut row, mut column) = (start / self.inner.size, start % self.inner.size);
        while !out.is_empty() {
            let first = self.locate(offset, row, column);
            let (piece, rest) = out.split_at_mut(out.len().min(self.inner.size - column));
            match self.inner.stride {
                0 => piece.fill(elements[first]),
                1 => piece.copy_from_slice(&elements[first..first + piece.len()]),
                stride => {
                    for (index, place) in piece.iter_mut().enumerate() {
                        *place = elements[first.wrapping_add_signed(index as isize * stride)];
                    }
                }
            }
            (out, row, column) = (rest, row + 1, 0);
        }
    }
}

/// Starts to bring `bytes` into the cache.
#[inline]
pub fn warm(bytes: &[u8]) {
    bytes.chunks(CACHE_LINE).for_each(|line| prefetch(line.as_ptr()));
}

/// Fills `out` with each of the `width`-byte `elements` equally often, one after the other.
pub fn repeat_each(width: usize, elements: &[u8], out: &mut [u8]) {
    multiversion! {
        fn repeat<T: Pod>(elements: &[u8], out: &mut [u8]) {
            let times = out.len() / elements.len();
            let pieces = bytemuck::cast_slice_mut::<u8, T>(out).chunks_exact_mut(times);
            for (piece, &element) in pieces.zip(bytemuck::cast_slice::<u8, T>(elements)) {
                piece.fill(element);
            }
        }
    }
    with_width!(width, T => repeat::<T>(Level::best())(elements, out));
}
