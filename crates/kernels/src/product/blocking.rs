//! How a matrix product is cut into tasks and cache-sized blocks.

use super::streams;
use super::tile::TILE_ROWS;
use crate::parallel;

/// The bytes of a packed block of the rhs, which must stay in the second-level cache.
const BLOCK_BYTES: usize = 256 << 10;
/// The most bytes of one row of that block.
const BLOCK_ROW_BYTES: usize = 1 << 10;
/// The most bytes of one lhs row in a pass, so that a tile's rows stay in the first-level cache.
const DEPTH_BYTES: usize = 3 << 10;
/// A rhs of this many bytes is close at hand without packing.
const SMALL_BYTES: usize = 32 << 10;
/// Two tiles' rows read the rhs twice, which costs no more than packing it, if it is in the second-level cache.
const TWO_TILES: usize = 2 * TILE_ROWS;
/// A rhs of this many bytes stays in the second-level cache from one product to the next.
const CACHED_BYTES: usize = 512 << 10;
/// The depth of a pass is a multiple of this, so that squares and streams divide it.
const DEPTH_STEP: usize = 16;
/// The most terms of a pass that streams the rhs. The lines that are fetched ahead must fit in the cache.
const STREAMED_DEPTH: usize = 4 << 10;
/// So many rows of the rhs are read side by side where they lie; processors prefetch about so many streams.
const SHALLOW: usize = 8;
/// The bytes of sums that a task updates while it streams the rhs.
const STREAMED_SUMS_BYTES: usize = 16 << 10;
/// With up to so many rows for each byte of a panel's width, waiting for the rhs would be much of a pass.
/// Processors with wider vectors finish a pass sooner, and have more cache for the next block.
const SHORT_PASS_ROWS_PER_BYTE: f32 = 1.5;
const WIDE_PANEL_BYTES: usize = 256;
const MOST_ROWS: usize = 170 * TILE_ROWS;
/// A task with fewer rows spends too much of its time on packing.
const AMPLE_ROWS: usize = 192;
/// A task with fewer columns spends too much of its time on reading the lhs.
const AMPLE_COLUMNS: usize = 96;
const TASKS_PER_THREAD: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub batches: usize,
    pub rows: usize,
    pub depth: usize,
    pub columns: usize,
}

impl Size {
    fn nanoseconds(self, width: usize) -> usize {
        let rhs_bytes = self.depth.saturating_mul(self.columns).saturating_mul(width);
        // Reading the rhs takes as long as multiplying so many rows by it.
        let reading = if rhs_bytes <= CACHED_BYTES { 2 } else { 12 };
        self.batches.saturating_mul(rhs_bytes.saturating_mul(self.rows + reading) / 320 + 50)
    }

    fn has_small_rhs(self, width: usize, rhs_stride: usize) -> bool {
        let most = if self.rows <= TWO_TILES { CACHED_BYTES } else { SMALL_BYTES };
        self.depth.saturating_mul(rhs_stride.max(self.columns) * width) <= most
    }
}

/// The product would be one task, over a rhs that needs no packing.
pub(super) fn is_one_block(size: Size, width: usize, rhs_stride: usize) -> bool {
    size.has_small_rhs(width, rhs_stride) && parallel::threads_for(size.nanoseconds(width)) == 1
}

pub(super) struct Blocking {
    /// The rows and columns of the result that one task computes.
    pub rows: usize,
    pub columns: usize,
    /// The terms that one pass over a task's sums adds.
    pub depth: usize,
    pub packs: bool,
    /// Whether the rhs is read once, where it lies.
    pub streams: bool,
    /// Whether the next block of the rhs is fetched during a pass.
    pub looks_ahead: bool,
    /// A guess at the time of the whole product on one thread.
    pub nanoseconds: usize,
}

impl Blocking {
    /// `rhs_stride` is the distance between rows of a rhs that the tile loop can read in place.
    pub(super) fn new(
        size: Size,
        width: usize,
        panel: usize,
        rhs_stride: Option<usize>,
        can_stream: bool,
    ) -> Self {
        let nanoseconds = Size { columns: size.columns.max(panel), ..size }.nanoseconds(width);
        let is_small = rhs_stride.is_some_and(|stride| size.has_small_rhs(width, stride));
        let is_at_hand =
            is_small || rhs_stride.is_some_and(|stride| stride <= panel || size.depth <= SHALLOW);
        let streams = can_stream && !is_at_hand && size.rows <= streams::MOST_ROWS;
        let packs = !(streams || is_at_hand);
        let most_columns = match streams || size.depth <= SHALLOW {
            true => (STREAMED_SUMS_BYTES / size.rows).max(BLOCK_ROW_BYTES) / width,
            false => BLOCK_ROW_BYTES / width,
        };
        let mut parts = (size.rows.div_ceil(MOST_ROWS), size.columns.div_ceil(most_columns));

        let threads = parallel::threads_for(nanoseconds);
        if threads > 1 {
            parts = shared_out(size, parts, threads, panel, streams);
        }
        let rows = size.rows.div_ceil(parts.0).next_multiple_of(TILE_ROWS).min(size.rows);
        let columns = size.columns.div_ceil(parts.1).next_multiple_of(if streams {
            panel / 2
        } else {
            panel
        });
        let looks_ahead = packs && rows as f32 <= SHORT_PASS_ROWS_PER_BYTE * (panel * width) as f32;
        let most_depth = if streams {
            STREAMED_DEPTH
        } else if size.columns <= panel && rhs_stride.is_some() {
            // Each lhs element is used once, so long runs matter more than the first-level cache.
            BLOCK_BYTES / panel / width
        } else {
            // Processors with wide vectors have room for two blocks: this and the next, or one twice as deep.
            let blocks = if !looks_ahead && panel * width >= WIDE_PANEL_BYTES { 2 } else { 1 };
            (blocks * BLOCK_BYTES / columns).min(DEPTH_BYTES) / width
        };
        let depth = size
            .depth
            .div_ceil(size.depth.div_ceil(most_depth))
            .next_multiple_of(DEPTH_STEP)
            .min(size.depth);
        Self {
            rows,
            columns: columns.min(size.columns),
            depth,
            packs,
            streams,
            looks_ahead,
            nanoseconds,
        }
    }
}

/// Raises the number of parts down and across the result until the threads have even shares.
fn shared_out(
    size: Size,
    mut parts: (usize, usize),
    threads: usize,
    panel: usize,
    streams: bool,
) -> (usize, usize) {
    loop {
        let tasks = size.batches * parts.0 * parts.1;
        let (rows, columns) = (size.rows / (parts.0 + 1), size.columns / (parts.1 + 1));
        let is_uneven = !tasks.is_multiple_of(threads) && tasks < 2 * TASKS_PER_THREAD * threads;
        let wants_more = !streams && tasks < TASKS_PER_THREAD * threads;
        if wants_more && columns >= AMPLE_COLUMNS && 2 * columns >= rows {
            parts.1 += 1;
        } else if wants_more && rows >= AMPLE_ROWS {
            parts.0 += 1;
        } else if is_uneven && columns >= panel && (2 * columns >= rows || rows < TILE_ROWS) {
            parts.1 += 1;
        } else if is_uneven && rows >= TILE_ROWS {
            parts.0 += 1;
        } else {
            return parts;
        }
    }
}
