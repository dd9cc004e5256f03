//! Copies between any two layouts: transposes, broadcasts, slices, reversals, and writes into a larger tensor.
#![allow(unsafe_code)]

mod run;
mod table;
#[cfg(test)]
mod tests;
mod transpose;

use std::ops::Range;

use bytemuck::Pod;
pub(crate) use run::{copy_ends, copy_run, with_run_copy};
pub(crate) use transpose::transpose;

use crate::parallel::{self, SharedSlice};
use crate::scratch::Scratch;
use crate::simd::Level;
use crate::view::{Axis, PerAxis, View, assert_in_bounds, row_major};
use crate::with_width;

/// How many rows and columns of a transpose make one piece of work.
const TILE: (usize, usize) = (512, 64);
/// How many elements of a long row make one piece of work.
const PIECE: usize = 1 << 14;
/// A transpose by squares needs this many rows and columns.
const LEAST_SQUARE: usize = 8;
const SHORT_LINE: usize = 16;

/// Writes the elements of `from`, each of `width` bytes, to `to` in row-major order.
pub fn to_dense(level: Level, width: usize, from: View<'_>, to: &mut [u8]) {
    to_strided(level, width, from, to, 0, &row_major(from.shape));
}

/// Writes the elements of `from` to the places in `to` that `offset` and `strides` give, which must all differ.
pub fn to_strided(
    level: Level,
    width: usize,
    from: View<'_>,
    to: &mut [u8],
    offset: usize,
    strides: &[isize],
) {
    if from.is_empty() {
        return;
    }
    from.assert_in_bounds(width);
    assert_in_bounds(to.len() / width, offset, from.shape, strides);
    let axes = copy_axes(from, strides);
    with_width!(width, T => {
        let (source, target): (&[T], &mut [T]) = (bytemuck::cast_slice(from.bytes), bytemuck::cast_slice_mut(to));
        if !(has_short_lines(&axes) && table::try_copy(source, from.offset, &mut target[offset..], &axes)) {
            Transfer::new(level, source, from.offset, target, offset, axes).run();
        }
    });
}

/// A dense copy of the elements that `axes` reach from `offset`.
pub(crate) fn gathered(
    level: Level,
    width: usize,
    bytes: &[u8],
    offset: usize,
    axes: &[Axis],
) -> Scratch {
    let (shape, strides): (PerAxis<usize>, PerAxis<isize>) =
        axes.iter().map(|axis| (axis.size, axis.stride)).unzip();
    let mut dense = Scratch::new::<u8>(crate::view::count(axes).saturating_mul(width));
    to_dense(
        level,
        width,
        View { bytes, offset, shape: &shape, strides: &strides },
        dense.get_mut(),
    );
    dense
}

/// One axis of a copy, with its stride on each side.
#[derive(Clone, Copy)]
struct CopyAxis {
    size: usize,
    from: isize,
    to: isize,
}

const UNIT_AXIS: CopyAxis = CopyAxis { size: 1, from: 1, to: 1 };

/// The fewest axes that describe a copy, in the order in which the target is laid out.
fn copy_axes(from: View<'_>, strides: &[isize]) -> PerAxis<CopyAxis> {
    let axes = (0..strides.len()).map(|d| CopyAxis {
        size: from.shape[d],
        from: from.strides[d],
        to: strides[d],
    });
    let mut sorted: PerAxis<CopyAxis> = axes.filter(|axis| axis.size > 1).collect();
    sorted.sort_unstable_by_key(|axis| axis.to.unsigned_abs());
    let mut merged = PerAxis::<CopyAxis>::new();
    let mut reach = 0;
    for axis in sorted {
        assert!(axis.to.unsigned_abs() > reach, "a copy writes an element twice");
        reach += axis.to.unsigned_abs() * (axis.size - 1);
        match merged.last_mut() {
            Some(inner)
                if (axis.from, axis.to)
                    == (inner.from * inner.size as isize, inner.to * inner.size as isize) =>
            {
                inner.size *= axis.size;
            }
            _ => merged.push(axis),
        }
    }
    merged.reverse();
    merged
}

/// Whether the target's lines are too short for a loop each, and make no squares either.
fn has_short_lines(axes: &[CopyAxis]) -> bool {
    let Some((line, outer)) = axes.split_last() else { return false };
    let makes_squares =
        outer.iter().any(|axis| axis.from == 1 && axis.size.min(line.size) >= LEAST_SQUARE);
    line.size < SHORT_LINE && !makes_squares
}

/// A copy as a grid of blocks, each of some `rows` by some `columns`.
struct Transfer<'a, T> {
    level: Level,
    source: &'a [T],
    target: SharedSlice<'a, T>,
    origin: (isize, isize),
    outer: PerAxis<CopyAxis>,
    rows: CopyAxis,
    columns: CopyAxis,
    block: (usize, usize),
    transposes: bool,
}

impl<'a, T: Pod + Send + Sync> Transfer<'a, T> {
    fn new(
        level: Level,
        source: &'a [T],
        from: usize,
        target: &'a mut [T],
        to: usize,
        mut outer: PerAxis<CopyAxis>,
    ) -> Self {
        let mut columns = outer.pop().unwrap_or(UNIT_AXIS);
        let across = outer
            .iter()
            .rposition(|axis| axis.from == 1)
            .filter(|_| columns.from.unsigned_abs() > 1);
        let mut rows =
            across.map(|at| outer.remove(at)).or_else(|| outer.pop()).unwrap_or(UNIT_AXIS);
        let transposes =
            across.is_some() && columns.to == 1 && rows.size.min(columns.size) >= LEAST_SQUARE;
        let mut block = if across.is_some() { TILE } else { (PIECE.div_ceil(columns.size), PIECE) };
        if columns.size < LEAST_SQUARE && rows.size > columns.size {
            // The inner loop runs along the longer side.
            (rows, columns, block) = (columns, rows, (LEAST_SQUARE, PIECE / LEAST_SQUARE));
        }
        let origin = (from as isize, to as isize);
        Self {
            level,
            source,
            target: SharedSlice::new(target),
            origin,
            outer,
            rows,
            columns,
            block,
            transposes,
        }
    }

    fn run(&self) {
        let planes: usize = self.outer.iter().map(|axis| axis.size).product();
        let (down, across) =
            (self.rows.size.div_ceil(self.block.0), self.columns.size.div_ceil(self.block.1));
        let elements = planes * self.rows.size * self.columns.size;
        let is_streamed = self.columns.to == 1 && matches!(self.columns.from, 0 | 1);
        let nanoseconds = if is_streamed { elements * size_of::<T>() / 24 } else { elements / 2 };
        parallel::for_each_range(planes * down * across, 1, nanoseconds, &|blocks| {
            for block in blocks {
                let (plane, within) = (block / (down * across), block % (down * across));
                let (row, column) =
                    (within / across * self.block.0, within % across * self.block.1);
                let rows = row..self.rows.size.min(row + self.block.0);
                self.copy_block(plane, rows, column..self.columns.size.min(column + self.block.1));
            }
        });
    }

    fn copy_block(&self, mut plane: usize, rows: Range<usize>, columns: Range<usize>) {
        let (mut from, mut to) = self.origin;
        let mut advance = |axis: &CopyAxis, index: usize| {
            from += axis.from * index as isize;
            to += axis.to * index as isize;
        };
        advance(&self.rows, rows.start);
        advance(&self.columns, columns.start);
        for axis in self.outer.iter().rev() {
            advance(axis, plane % axis.size);
            plane /= axis.size;
        }
        // SAFETY: both views were checked to be in bounds, and no two blocks write the same element.
        unsafe {
            let (from, to) = (self.source.as_ptr().offset(from), self.target.as_ptr().offset(to));
            if self.transposes {
                return transpose(
                    self.level,
                    from,
                    self.columns.from,
                    to,
                    self.rows.to,
                    rows.len(),
                    columns.len(),
                );
            }
            for row in 0..rows.len() as isize {
                let line = CopyAxis { size: columns.len(), ..self.columns };
                copy_line(from.offset(row * self.rows.from), to.offset(row * self.rows.to), line);
            }
        }
    }
}

/// # Safety
/// Both lines are valid and apart.
#[inline(always)]
unsafe fn copy_line<T: Copy>(from: *const T, to: *mut T, line: CopyAxis) {
    // SAFETY: every access is to an element of one of the lines.
    unsafe {
        match (line.from, line.to) {
            (1, 1) => to.copy_from_nonoverlapping(from, line.size),
            (0, 1) => std::slice::from_raw_parts_mut(to, line.size).fill(*from),
            _ => (0..line.size as isize)
                .for_each(|at| *to.offset(at * line.to) = *from.offset(at * line.from)),
        }
    }
}
