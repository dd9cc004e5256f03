//! The blocked matrix product behind `dot_general` and `convolution`.
//!
//! A task owns a block of the result. It packs one block of the rhs at a time, and runs every strip of lhs rows
//! over it. Each pass resumes from the running sums, so tasks share nothing and never wait for each other.

use std::ops::Range;

use super::blocking::{Blocking, Size};
use super::lookahead::Lookahead;
use super::matrix::{Block, Matrix, Rows, pieces};
use super::streams::Stream;
use super::tile::{Panels, Strip, TILE_ROWS, panel_width};
use super::zeros::Survey;
use super::{Conversion, Epilogue, run_epilogue};
use crate::budget::spend;
use crate::parallel::{self, SharedSlice};
use crate::scratch::{CACHE_LINE, Scratch};
use crate::simd::{Accumulator, Level};

/// How many rows of the lhs are laid out at a time.
const SLAB_ROWS: usize = 4 * TILE_ROWS;
/// A result of this size is still in the last-level cache when it is finished.
const CACHED_RESULT_BYTES: usize = 8 << 20;

/// Where results go: `(batch, row, column)` is element `batch * batch_stride + row * row_stride + column`.
pub(super) struct Target<'a> {
    pub bytes: &'a mut [u8],
    pub batch_stride: usize,
    pub row_stride: usize,
    pub conversion: Conversion,
    pub epilogue: Option<Epilogue<'a>>,
}

/// Multiplies `rows` rows of `lhs` by `rhs`, for each batch. No size may be zero.
pub(super) fn multiply<T: Accumulator>(
    level: Level,
    rows: usize,
    lhs: &dyn Rows<T>,
    rhs: &Matrix,
    target: Target,
) {
    let size =
        Size { batches: rhs.batches(), rows, depth: rhs.rows.size, columns: rhs.columns.size };
    let Target { bytes, batch_stride, row_stride, conversion, epilogue } = target;
    assert!(
        batch_stride.min(row_stride) >= size.columns
            && bytes.len() == size.batches * rows * size.columns * conversion.width
    );
    assert!(
        (size.batches - 1) * batch_stride + (rows - 1) * row_stride + size.columns
            == bytes.len() / conversion.width
    );
    assert!(bytes.as_ptr().addr().is_multiple_of(conversion.width));

    let whole = Block { batch: 0, rows: 0..size.depth, columns: 0..size.columns };
    let rhs_stride = Rows::<T>::in_place(rhs, &whole).map(|(_, stride)| stride.unsigned_abs());
    let panel = panel_width::<T>(level);
    let stream = rhs.stream::<T>(level);
    let blocking = Blocking::new(size, size_of::<T>(), panel, rhs_stride, stream.is_some());
    let stream = stream.filter(|_| blocking.streams);
    // Pieces of rows are too short to pay for the start of an epilogue, unless they would leave the cache otherwise.
    let follows_blocks = blocking.columns == row_stride || bytes.len() > CACHED_RESULT_BYTES;
    let result = SharedSlice::new(bytes);
    let product = Product {
        level,
        size,
        blocking,
        panel,
        stream,
        lhs,
        rhs,
        result,
        batch_stride,
        row_stride,
        conversion,
        epilogue: epilogue.filter(|_| follows_blocks),
    };
    product.run();
    run_epilogue(conversion.width, bytes, epilogue.filter(|_| !follows_blocks));
}

struct Product<'a, T> {
    level: Level,
    size: Size,
    blocking: Blocking,
    panel: usize,
    stream: Option<Stream>,
    lhs: &'a dyn Rows<T>,
    rhs: &'a Matrix<'a>,
    result: SharedSlice<'a, u8>,
    batch_stride: usize,
    row_stride: usize,
    conversion: Conversion,
    epilogue: Option<Epilogue<'a>>,
}

/// How strips run over one block of the rhs.
enum Method {
    Stream(Stream),
    Tiles(Survey),
}

/// The working memory of one thread. Parts that a product does not need are empty.
struct Workspace {
    panels: Scratch,
    slab: Option<Scratch>,
    sums: Scratch,
}

impl<T: Accumulator> Product<'_, T> {
    fn run(&self) {
        let Blocking { rows, columns, depth, packs, looks_ahead, nanoseconds, .. } = self.blocking;
        let (down, across) = (self.size.rows.div_ceil(rows), self.size.columns.div_ceil(columns));
        let count = self.size.batches * down * across;
        let block = |task: usize| {
            let (batch, within) = (task / (down * across), task % (down * across));
            let (row, column) = (within / across * rows, within % across * columns);
            Block {
                batch,
                rows: row..self.size.rows.min(row + rows),
                columns: column..self.size.columns.min(column + columns),
            }
        };
        parallel::for_each_range(count, 1, nanoseconds, &|tasks| {
            let mut workspace = Workspace {
                panels: Scratch::new::<T>(if packs {
                    Matrix::packed_len::<T>(self.level, depth, columns)
                } else {
                    0
                }),
                slab: None,
                sums: Scratch::new::<T>(if self.conversion.kernel.is_some() {
                    rows * columns
                } else {
                    0
                }),
            };
            for task in tasks {
                let next = (looks_ahead && task + 1 < count).then(|| block(task + 1));
                self.compute(&block(task), next, &mut workspace);
            }
        });
    }

    fn position(&self, block: &Block, row: usize) -> usize {
        block.batch * self.batch_stride + row * self.row_stride + block.columns.start
    }

    /// `next` is the block that this thread is likely to compute afterwards.
    fn compute(&self, block: &Block, next: Option<Block>, workspace: &mut Workspace) {
        let (sums, sums_stride) = match self.conversion.kernel {
            Some(_) => (workspace.sums.get_mut::<T>().as_mut_ptr(), block.columns.len()),
            None => (
                self.result
                    .as_ptr()
                    .cast::<T>()
                    .wrapping_add(self.position(block, block.rows.start)),
                self.row_stride,
            ),
        };
        for terms in pieces(0..self.size.depth, self.blocking.depth) {
            spend(block.rows.len() * block.columns.len() / 32 * terms.len());
            let factors = Block { rows: terms.clone(), ..block.clone() };
            let (rhs, method) = self.factors(&factors, &mut workspace.panels);
            let mut ahead = self.lookahead(block, terms.end, next.as_ref());
            for rows in pieces(block.rows.clone(), SLAB_ROWS) {
                let slab = Block { batch: block.batch, rows: rows.clone(), columns: terms.clone() };
                let (lhs, lhs_stride) = self.slab(&slab, &mut workspace.slab);
                let sums = sums.wrapping_add((rows.start - block.rows.start) * sums_stride);
                let strip = Strip {
                    rows: rows.len(),
                    columns: block.columns.len(),
                    depth: terms.len(),
                    lhs,
                    lhs_stride,
                    rhs,
                    sums,
                    sums_stride,
                    resumes: terms.start > 0,
                    finishes: terms.end == self.size.depth,
                };
                // SAFETY: the factors are blocks that are in bounds, and this task alone has these sums.
                unsafe {
                    match &method {
                        Method::Stream(stream) => stream(&strip.cast()),
                        Method::Tiles(survey) => survey.run(self.level, strip, &mut ahead),
                    }
                }
                if strip.finishes {
                    // SAFETY: `sums` is where the strip has just left these rows.
                    unsafe { self.finish(block, rows, sums) };
                }
            }
        }
    }

    /// The part of the rhs that is packed after the terms before `done`.
    fn lookahead(&self, block: &Block, done: usize, next: Option<&Block>) -> Lookahead {
        let (block, start) = if done < self.size.depth { (Some(block), done) } else { (next, 0) };
        let rows = start..self.size.depth.min(start + self.blocking.depth);
        let block = block.filter(|_| self.blocking.looks_ahead);
        block.map_or(Lookahead::NONE, |block| self.rhs.lookahead(&Block { rows, ..block.clone() }))
    }

    fn factors(&self, block: &Block, room: &mut Scratch) -> (Panels<T>, Method) {
        if let Some(stream) = self.stream {
            return (self.rhs.stored(block), Method::Stream(stream));
        }
        let panels = match self.rhs.in_place(block).filter(|_| !self.blocking.packs) {
            Some((start, depth_stride)) => Panels { start, depth_stride, panel_stride: self.panel },
            None => self.rhs.pack(self.level, block, room.get_mut()),
        };
        let sides = [block.rows.len(), block.columns.len()];
        // SAFETY: the panels hold a block that is in bounds.
        (panels, Method::Tiles(unsafe { Survey::of(self.level, panels, sides, self.panel) }))
    }

    fn slab(&self, block: &Block, room: &mut Option<Scratch>) -> (*const T, isize) {
        self.lhs.in_place(block).unwrap_or_else(|| {
            // An odd number of cache lines spreads the rows over the cache sets.
            let line = CACHE_LINE / size_of::<T>();
            let stride = (self.blocking.depth.div_ceil(line) | 1) * line;
            let room = room
                .get_or_insert_with(|| {
                    Scratch::new::<T>(SLAB_ROWS.min(self.blocking.rows) * stride)
                })
                .get_mut();
            self.lhs.write(self.level, block, room, stride);
            (room.as_ptr(), stride as isize)
        })
    }

    /// Rounds finished rows to the result's type and hands them to the epilogue.
    ///
    /// # Safety
    /// This task alone has the block, and `sums` holds the sums of its `rows`.
    unsafe fn finish(&self, block: &Block, rows: Range<usize>, sums: *const T) {
        if self.conversion.kernel.is_none() && self.epilogue.is_none() {
            return;
        }
        let (columns, width) = (block.columns.len(), self.conversion.width);
        let rows_per_run = if columns == self.row_stride { rows.len() } else { 1 };
        for row in rows.clone().step_by(rows_per_run) {
            let (start, len) = (self.position(block, row), rows_per_run * columns);
            // SAFETY: this task alone has these results.
            let run = unsafe { self.result.slice(start * width..(start + len) * width) };
            if self.conversion.kernel.is_some() {
                // SAFETY: with a conversion the sums are dense rows in this thread's workspace.
                let sums = unsafe {
                    std::slice::from_raw_parts(sums.add((row - rows.start) * columns), len)
                };
                self.conversion.run(bytemuck::cast_slice(sums), run);
            }
            if let Some(epilogue) = self.epilogue {
                epilogue(start, run);
            }
        }
    }
}
