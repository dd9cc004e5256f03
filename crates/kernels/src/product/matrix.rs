//! The factors of a matrix product, and how blocks of them are laid out for the tile loops.

use std::ops::Range;

use super::Conversion;
use super::lookahead::Lookahead;
use super::streams::{self, Stream};
use super::tile::{Panels, panel_width};
use crate::copy::{gathered, transpose};
use crate::scratch::{CACHE_LINE, Scratch};
use crate::simd::{Accumulator, Level, multiversion};
use crate::view::{Axis, PerAxis, View, collapsed, count, merged, offset_of};

/// How many rows of the rhs are widened and packed at a time.
const PACKED_ROWS: usize = 8;

/// A part of one matrix of a batch.
#[derive(Clone)]
pub(super) struct Block {
    pub batch: usize,
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

/// A source of lhs rows.
pub(super) trait Rows<T>: Sync {
    /// The block's first element and its row stride, if its rows are in memory as they are.
    fn in_place(&self, _block: &Block) -> Option<(*const T, isize)> {
        None
    }

    /// Writes the block to `to`, with rows `stride` elements apart.
    fn write(&self, level: Level, block: &Block, to: &mut [T], stride: usize);
}

/// A batch of matrices in which either the rows or the columns are contiguous.
pub(super) struct Matrix<'a> {
    bytes: &'a [u8],
    /// Takes the place of `bytes` when the tensor had no such layout.
    copy: Option<Scratch>,
    offset: usize,
    conversion: Conversion,
    batch: PerAxis<Axis>,
    pub rows: Axis,
    pub columns: Axis,
}

impl<'a> Matrix<'a> {
    /// The axes must only reach elements of `view`, which must be in bounds and not empty.
    pub(super) fn new(
        level: Level,
        view: View<'a>,
        conversion: Conversion,
        [batch, rows, columns]: [&[Axis]; 3],
    ) -> Self {
        let View { bytes, offset, .. } = view;
        if let (Some(rows), Some(columns)) = (collapsed(rows), collapsed(columns))
            && [rows, columns]
                .iter()
                .any(|axis| axis.stride == 1 && (axis.size > 1 || rows.size * columns.size == 1))
        {
            return Self {
                bytes,
                copy: None,
                offset,
                conversion,
                batch: merged(batch),
                rows,
                columns,
            };
        }
        let copy =
            gathered(level, conversion.width, bytes, offset, &[batch, rows, columns].concat());
        let columns = Axis { size: count(columns), stride: 1 };
        let rows = Axis { size: count(rows), stride: columns.size as isize };
        Self::dense(copy, conversion, count(batch), [rows, columns])
    }

    /// Matrices that follow each other in `copy` without gaps.
    pub(super) fn dense(
        copy: Scratch,
        conversion: Conversion,
        batches: usize,
        [rows, columns]: [Axis; 2],
    ) -> Self {
        let batch = PerAxis::from_elem(
            Axis { size: batches, stride: (rows.size * columns.size) as isize },
            1,
        );
        Self { bytes: &[], copy: Some(copy), offset: 0, conversion, batch, rows, columns }
    }

    pub(super) fn batches(&self) -> usize {
        count(&self.batch)
    }

    pub(super) fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows, ..self }
    }

    /// The only matrix of the batch, so many times.
    pub(super) fn repeated(self, times: usize) -> Self {
        Self { batch: PerAxis::from_elem(Axis { size: times, stride: 0 }, 1), ..self }
    }

    /// The batch axis, if there is exactly one.
    pub(super) fn batch_axis(&self) -> Option<Axis> {
        self.batch.first().copied().filter(|_| self.batch.len() == 1)
    }

    /// A batch of single rows as one matrix.
    pub(super) fn stacked(self) -> Self {
        Self { rows: self.batch_axis().unwrap_or(self.rows), batch: PerAxis::new(), ..self }
    }

    /// Whether each row is one run of memory. If not, each column is.
    pub(super) fn is_row_major(&self) -> bool {
        self.columns.stride == 1
            && (self.columns.size > 1 || self.rows.stride != 1 || self.rows.size == 1)
    }

    /// The position of the first element of one matrix of the batch.
    #[inline]
    pub(super) fn origin(&self, batch: usize) -> isize {
        self.offset as isize + offset_of(&self.batch, batch)
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.copy.as_ref().map_or(self.bytes, Scratch::get)
    }

    /// The number and the length of the lines, which are the rows or the columns, whichever are contiguous.
    pub(super) fn lines_and_length(&self) -> [usize; 2] {
        let (rows, columns) = (self.rows.size, self.columns.size);
        if self.is_row_major() { [rows, columns] } else { [columns, rows] }
    }

    /// The stored elements of one line.
    pub(super) fn line(&self, batch: usize, number: usize) -> &[u8] {
        let (first, stride, _, len) =
            self.runs(&Block { batch, rows: 0..self.rows.size, columns: 0..self.columns.size });
        let width = self.conversion.width;
        &self.bytes()[(first + number as isize * stride) as usize * width..][..len * width]
    }

    /// The contiguous runs of a block: the position of the first, their stride, their number and their length.
    fn runs(&self, block: &Block) -> (isize, isize, usize, usize) {
        let corner = block.rows.start as isize * self.rows.stride
            + block.columns.start as isize * self.columns.stride;
        let first = self.origin(block.batch) + corner;
        if self.is_row_major() {
            (first, self.rows.stride, block.rows.len(), block.columns.len())
        } else {
            (first, self.columns.stride, block.columns.len(), block.rows.len())
        }
    }

    /// The way to multiply a few rows by this matrix where it lies, if there is one.
    pub(super) fn stream<T: Accumulator>(&self, level: Level) -> Option<Stream> {
        let sides = [self.rows.size, self.columns.size];
        match self.is_row_major() {
            true => streams::by_rows::<T>(level, self.conversion, sides),
            false => streams::by_columns(level, self.conversion, sides),
        }
    }

    /// Whether a vector can be multiplied by each line of this matrix in a stream.
    pub(super) fn streams_lines(&self, level: Level) -> bool {
        streams::by_columns(level, self.conversion, self.lines_and_length()).is_some()
    }

    /// A block as a [`Stream`] takes it.
    pub(super) fn stored<T>(&self, block: &Block) -> Panels<T> {
        let (first, depth_stride, ..) = self.runs(block);
        let start = self.bytes().as_ptr().wrapping_offset(first * self.conversion.width as isize);
        Panels { start: start.cast(), depth_stride, panel_stride: 0 }
    }

    /// The memory that a block takes.
    pub(super) fn lookahead(&self, block: &Block) -> Lookahead {
        let ((first, stride, runs, len), width) = (self.runs(block), self.conversion.width);
        let run = self.bytes().as_ptr().wrapping_offset(first * width as isize);
        Lookahead::new(run, stride * width as isize, len * width, runs)
    }

    /// Converts the runs of a block into `to`, `to_stride` elements apart.
    fn widen<T: Accumulator>(&self, block: &Block, to: &mut [T], to_stride: usize) {
        let ((first, stride, runs, len), width, bytes) =
            (self.runs(block), self.conversion.width, self.bytes());
        for run in 0..runs {
            let from = &bytes[(first + run as isize * stride) as usize * width..][..len * width];
            self.conversion.run(from, bytemuck::cast_slice_mut(&mut to[run * to_stride..][..len]));
        }
    }

    /// Calls `body` with the first of a block's runs, as accumulators, and their stride.
    pub(super) fn with_runs<T: Accumulator>(
        &self,
        block: &Block,
        body: impl FnOnce(*const T, isize),
    ) {
        let (first, stride, runs, len) = self.runs(block);
        if self.conversion.kernel.is_none() {
            return body(
                bytemuck::cast_slice::<u8, T>(self.bytes()).as_ptr().wrapping_offset(first),
                stride,
            );
        }
        let mut wide = Scratch::new::<T>(runs * len);
        self.widen::<T>(block, wide.get_mut(), len);
        body(wide.get().as_ptr(), len as isize);
    }

    /// The elements that [`Self::pack`] needs for a block.
    pub(super) fn packed_len<T>(level: Level, depth: usize, columns: usize) -> usize {
        let width = panel_width::<T>(level);
        columns.div_ceil(width) * panel_stride::<T>(depth, width)
    }

    /// Copies a block of the rhs into panels, each of which the tile loop reads from start to end.
    pub(super) fn pack<T: Accumulator>(
        &self,
        level: Level,
        block: &Block,
        to: &mut [T],
    ) -> Panels<T> {
        let width = panel_width::<T>(level);
        let panel_stride = panel_stride::<T>(block.rows.len(), width);
        assert!(to.len() >= Self::packed_len::<T>(level, block.rows.len(), block.columns.len()));
        if self.is_row_major() {
            for (number, rows) in pieces(block.rows.clone(), PACKED_ROWS).enumerate() {
                let (to, size) =
                    (&mut to[number * PACKED_ROWS * width..], (rows.len(), block.columns.len()));
                self.with_runs(&Block { rows, ..block.clone() }, |from, stride| {
                    // SAFETY: these are the rows of a block that is in bounds.
                    unsafe { spread::<T>(level)(from, stride, size, to, panel_stride) };
                });
            }
        } else {
            for (columns, panel) in
                pieces(block.columns.clone(), width).zip(to.chunks_mut(panel_stride))
            {
                self.write(level, &Block { columns, ..block.clone() }, panel, width);
            }
        }
        Panels { start: to.as_ptr(), depth_stride: width as isize, panel_stride }
    }
}

impl<T: Accumulator> Rows<T> for Matrix<'_> {
    fn in_place(&self, block: &Block) -> Option<(*const T, isize)> {
        let mut found = None;
        if self.is_row_major() && self.conversion.kernel.is_none() {
            self.with_runs(block, |first, stride| found = Some((first, stride)));
        }
        found
    }

    fn write(&self, level: Level, block: &Block, to: &mut [T], stride: usize) {
        if self.is_row_major() {
            return self.widen(block, to, stride);
        }
        let (rows, columns) = (block.rows.len(), block.columns.len());
        let to = to[..(rows - 1) * stride + columns].as_mut_ptr();
        // SAFETY: the block is inside a view that is in bounds, and `to` was just checked.
        self.with_runs(block, |from, step| unsafe {
            transpose(level, from, step, to, stride as isize, rows, columns)
        });
    }
}

/// One cache line more than a panel needs, so that the panels do not compete for the same cache sets.
fn panel_stride<T>(depth: usize, width: usize) -> usize {
    depth * width + CACHE_LINE / size_of::<T>()
}

/// Cuts a range into pieces of `step`; the last may be shorter.
pub(super) fn pieces(range: Range<usize>, step: usize) -> impl Iterator<Item = Range<usize>> {
    let end = range.end;
    std::iter::successors(Some(range.start), move |start| Some(start + step))
        .take_while(move |&start| start < end)
        .map(move |start| start..end.min(start + step))
}

multiversion! {
    /// Deals `size.0` rows of `size.1` elements out to the panels.
    ///
    /// # Safety
    /// Those elements are valid.
    unsafe fn spread<T: Accumulator>(from: *const T, stride: isize, size: (usize, usize), to: &mut [T], panel_stride: usize) {
        let width = super::tile::panel_bytes(VECTOR_BYTES) / size_of::<T>();
        for (columns, panel) in pieces(0..size.1, width).zip(to.chunks_mut(panel_stride)) {
            for (row, to) in panel[..size.0 * width].chunks_exact_mut(width).enumerate() {
                // SAFETY: the caller vouches for the rows.
                let from = unsafe { std::slice::from_raw_parts(from.offset(row as isize * stride), size.1) };
                if columns.len() == width {
                    to.copy_from_slice(&from[columns.start..][..width]);
                } else {
                    to[..columns.len()].copy_from_slice(&from[columns.clone()]);
                }
            }
        }
    }
}
