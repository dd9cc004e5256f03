//! Reads a strided tensor one tile at a time: a range of its elements in row-major order.

use std::ops::Range;

use bytemuck::Pod;

use crate::scratch::CACHE_LINE;
use crate::simd::{Level, multiversion, prefetch};
use crate::view::{Axis, PerAxis, merged, offset_of};
use crate::with_width;

/// A call to copy so few elements costs more than a loop over them.
const SHORT_ROW: usize = 4;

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

    /// All its elements are the same one.
    pub fn is_uniform(&self) -> bool {
        self.is_one_row() && (self.inner.size == 1 || self.inner.stride == 0)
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
        let (length, across) =
            (self.inner.size, *self.outer.last().unwrap_or(&Axis { size: 1, stride: 0 }));
        let (mut row, column) = (start / length, start % length);
        if column > 0 {
            let head = out.split_off_mut(..out.len().min(length - column)).unwrap_or_default();
            self.copy_row(elements, self.locate(offset, row, column), head);
            row += 1;
        }
        // Rows may be short, so a place is worked out only for the first of those that are evenly spaced.
        while !out.is_empty() {
            let (first, rows) = (self.locate(offset, row, 0), across.size - row % across.size);
            let plane = out.split_off_mut(..out.len().min(rows * length)).unwrap_or_default();
            let distinct = if across.stride == 0 { length.min(plane.len()) } else { plane.len() };
            for (index, piece) in plane[..distinct].chunks_mut(length).enumerate() {
                self.copy_row(
                    elements,
                    first.wrapping_add_signed(index as isize * across.stride),
                    piece,
                );
            }
            let mut done = distinct;
            while done < plane.len() {
                let more = done.min(plane.len() - done);
                plane.copy_within(..more, done);
                done += more;
            }
            row += rows;
        }
    }

    #[inline(always)]
    fn copy_row<T: Copy>(&self, elements: &[T], first: usize, out: &mut [T]) {
        match self.inner.stride {
            0 => out.fill(elements[first]),
            1 if out.len() > SHORT_ROW => out.copy_from_slice(&elements[first..first + out.len()]),
            stride => {
                for (index, place) in out.iter_mut().enumerate() {
                    *place = elements[first.wrapping_add_signed(index as isize * stride)];
                }
            }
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
            let (elements, out) = (bytemuck::cast_slice::<u8, T>(elements), bytemuck::cast_slice_mut(out));
            match times {
                2 => repeat_few::<T, 2>(elements, out),
                3 => repeat_few::<T, 3>(elements, out),
                4 => repeat_few::<T, 4>(elements, out),
                _ => {
                    for (piece, &element) in out.chunks_exact_mut(times).zip(elements) {
                        piece.fill(element);
                    }
                }
            }
        }
    }
    with_width!(width, T => repeat::<T>(Level::best())(elements, out));
}

/// With the length known, the compiler vectorises across the pieces.
#[inline(always)]
fn repeat_few<T: Copy, const TIMES: usize>(elements: &[T], out: &mut [T]) {
    for (piece, &element) in out.as_chunks_mut::<TIMES>().0.iter_mut().zip(elements) {
        *piece = [element; TIMES];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_tile_of_any_view_has_the_elements_of_its_positions() {
        let elements: Vec<u16> = (0..500).collect();
        let all_strides = [[35, 7, 1], [7, 0, 1], [0, 7, 1], [0, 0, -2], [5, 1, 0], [-40, 9, 1]];
        for (strides, shape) in all_strides.iter().flat_map(|it| [(it, [3, 5, 7]), (it, [5, 7, 3])])
        {
            let reader = Reader::new(2, &shape, strides);
            for (start, length) in [(0, 105), (1, 1), (4, 60), (21, 50), (104, 1)] {
                let mut out = vec![0_u16; length];
                reader.gather(
                    bytemuck::cast_slice(&elements),
                    200,
                    start,
                    bytemuck::cast_slice_mut(&mut out),
                );
                let expected =
                    (start..start + length).map(|index| reader.position(200, index) as u16);
                assert_eq!(out, Vec::from_iter(expected), "{shape:?} {strides:?} {start}");
            }
        }
    }
}
