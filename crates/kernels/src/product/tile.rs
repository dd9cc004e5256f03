//! The innermost loops of a matrix product: a tile of sums that lives in registers.

use crate::scratch::CACHE_LINE;
use crate::simd::{Accumulator, Isa, Level, Vector, multiversion, prefetch};

/// The most rows of a tile.
pub(super) const TILE_ROWS: usize = 6;

/// A tile asks for one cache line of the next block after so many vectors of this one: about the pace of main memory.
const VECTORS_PER_PREFETCH: usize = 16;

/// How many vectors wide a tile is. AVX-512 has twice the registers.
const fn tile_vectors(vector_bytes: usize) -> usize {
    if vector_bytes == 64 { 4 } else { 2 }
}

pub(super) const fn panel_bytes(vector_bytes: usize) -> usize {
    vector_bytes * tile_vectors(vector_bytes)
}

/// How many columns a whole tile has. The rhs is read in panels of this width.
pub(super) fn panel_width<T>(level: Level) -> usize {
    multiversion! {
        fn bytes() -> usize {
            panel_bytes(VECTOR_BYTES)
        }
    }
    bytes(level)() / size_of::<T>()
}

/// A product of some rows by any number of columns, made [`TILE_ROWS`] rows at a time. Strides count elements.
#[derive(Clone, Copy)]
pub(super) struct Strip<T> {
    pub rows: usize,
    pub columns: usize,
    pub depth: usize,
    /// Element `(row, k)` is at `row * lhs_stride + k`.
    pub lhs: *const T,
    pub lhs_stride: isize,
    pub rhs: Panels<T>,
    /// Element `(row, column)` is at `row * sums_stride + column`.
    pub sums: *mut T,
    pub sums_stride: usize,
    /// Whether the sums hold earlier terms; otherwise they start from zero.
    pub resumes: bool,
    /// Whether these are the last terms, so that a NaN must become the canonical one.
    pub finishes: bool,
    /// Whether the rhs comes straight from main memory, so that the rows of the next pass should be fetched.
    pub streams: bool,
}

/// Element `(k, panel * width + lane)` is at `panel * panel_stride + k * depth_stride + lane`.
#[derive(Clone, Copy)]
pub(super) struct Panels<T> {
    pub start: *const T,
    pub depth_stride: isize,
    pub panel_stride: usize,
}

/// Memory that is needed next and is fetched while the tiles compute: `runs` runs of `run_bytes`, `stride` apart.
#[derive(Clone, Copy)]
pub(super) struct Lookahead {
    pub run: *const u8,
    pub stride: isize,
    pub run_bytes: usize,
    pub runs: usize,
    /// How much of the first run has been asked for.
    pub done: usize,
}

impl Lookahead {
    pub(super) const NONE: Self =
        Self { run: std::ptr::null(), stride: 0, run_bytes: 0, runs: 0, done: 0 };

    #[inline(always)]
    fn step(&mut self) {
        prefetch(self.run.wrapping_add(self.done));
        self.done += CACHE_LINE;
        if self.done >= self.run_bytes {
            (self.run, self.runs, self.done) =
                (self.run.wrapping_offset(self.stride), self.runs - 1, 0);
        }
    }
}

impl<T: Accumulator> Strip<T> {
    /// # Safety
    /// Every element that the fields describe is valid, and nothing else uses the sums.
    #[inline]
    pub(super) unsafe fn run(mut self, level: Level, ahead: &mut Lookahead) {
        let mut left = self.rows;
        while left > 0 {
            // A very short tile waits for its own sums, so the last two share their rows evenly.
            let is_uneven = (TILE_ROWS + 1..2 * TILE_ROWS).contains(&left);
            self.rows = if is_uneven { left / 2 } else { left.min(TILE_ROWS) };
            // SAFETY: these are some of the rows for which the caller vouches.
            unsafe { run_strip::<T>(level)(&self, ahead) };
            self.lhs = self.lhs.wrapping_offset(self.rows as isize * self.lhs_stride);
            self.sums = self.sums.wrapping_add(self.rows * self.sums_stride);
            left -= self.rows;
        }
    }

    #[inline(always)]
    unsafe fn run_with<V: Vector<T>, const VECTORS: usize>(&self, ahead: &mut Lookahead) {
        // SAFETY: passed on from the caller.
        unsafe {
            match self.rows {
                1 => self.run_rows::<V, 1, VECTORS>(ahead),
                2 => self.run_rows::<V, 2, VECTORS>(ahead),
                3 => self.run_rows::<V, 3, VECTORS>(ahead),
                4 => self.run_rows::<V, 4, VECTORS>(ahead),
                5 => self.run_rows::<V, 5, VECTORS>(ahead),
                _ => self.run_rows::<V, TILE_ROWS, VECTORS>(ahead),
            }
        }
    }

    #[inline(always)]
    unsafe fn run_rows<V: Vector<T>, const ROWS: usize, const VECTORS: usize>(
        self,
        ahead: &mut Lookahead,
    ) {
        let width = VECTORS * V::LANES;
        // Hidden from the optimiser, which would otherwise work each row's address out anew for every term.
        let lhs = std::hint::black_box(std::array::from_fn(|row| {
            self.lhs.wrapping_offset(row as isize * self.lhs_stride)
        }));
        let (mut rhs, mut sums, mut left) = (self.rhs.start, self.sums, self.columns);
        while left >= width {
            if self.streams {
                for k in self.depth..2 * self.depth {
                    let row = rhs.wrapping_offset(k as isize * self.rhs.depth_stride);
                    for byte in (0..VECTORS * size_of::<V>()).step_by(CACHE_LINE) {
                        prefetch(row.wrapping_byte_add(byte));
                    }
                }
            }
            // SAFETY: a whole panel is left.
            unsafe { self.tile::<V, ROWS, VECTORS>(lhs, rhs, sums, None, ahead) };
            (rhs, sums, left) =
                (rhs.wrapping_add(self.rhs.panel_stride), sums.wrapping_add(width), left - width);
        }
        while left > 0 {
            let lanes = left.min(V::LANES);
            // SAFETY: that many columns are left in the last panel.
            unsafe { self.tile::<V, ROWS, 1>(lhs, rhs, sums, Some(lanes), ahead) };
            (rhs, sums, left) = (rhs.wrapping_add(lanes), sums.wrapping_add(lanes), left - lanes);
        }
    }

    /// One tile; with `lanes`, only so many of its columns.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "constant indices keep the tile in registers")]
    unsafe fn tile<V: Vector<T>, const ROWS: usize, const VECTORS: usize>(
        &self,
        lhs: [*const T; ROWS],
        mut rhs: *const T,
        sums: *mut T,
        lanes: Option<usize>,
        ahead: &mut Lookahead,
    ) {
        let place = |row: usize, vector: usize| {
            sums.wrapping_add(row * self.sums_stride + vector * V::LANES)
        };
        // SAFETY: every access is to an element of the tile or to one of its factors.
        unsafe {
            let mut tile = [[V::splat(T::zeroed()); VECTORS]; ROWS];
            if self.resumes {
                for row in 0..ROWS {
                    for vector in 0..VECTORS {
                        tile[row][vector] = load(place(row, vector), lanes);
                    }
                }
            }
            let mut k = 0;
            while k < self.depth {
                let mut end = self.depth;
                if ahead.runs > 0 {
                    ahead.step();
                    end = end.min(k + VECTORS_PER_PREFETCH / VECTORS);
                }
                while k < end {
                    let mut factors = tile[0];
                    for vector in 0..VECTORS {
                        factors[vector] = load(rhs.add(vector * V::LANES), lanes);
                    }
                    for row in 0..ROWS {
                        let factor = V::splat(*lhs[row].add(k));
                        for vector in 0..VECTORS {
                            tile[row][vector] =
                                tile[row][vector].add_product(factor, factors[vector]);
                        }
                    }
                    (k, rhs) = (k + 1, rhs.wrapping_offset(self.rhs.depth_stride));
                }
            }
            if self.finishes {
                for row in 0..ROWS {
                    for vector in 0..VECTORS {
                        tile[row][vector] = tile[row][vector].canonical();
                    }
                }
            }
            for row in 0..ROWS {
                for vector in 0..VECTORS {
                    match lanes {
                        Some(lanes) if lanes < V::LANES => {
                            tile[row][vector].store_first(place(row, vector), lanes)
                        }
                        _ => tile[row][vector].store(place(row, vector)),
                    }
                }
            }
        }
    }
}

#[inline(always)]
unsafe fn load<T, V: Vector<T>>(from: *const T, lanes: Option<usize>) -> V {
    // SAFETY: the caller vouches for the lanes.
    unsafe {
        match lanes {
            Some(lanes) => V::load_first(from, lanes),
            None => V::load(from),
        }
    }
}

multiversion! {
    /// # Safety
    /// As for [`Strip::run`].
    unsafe fn run_strip<T: Accumulator>(strip: &Strip<T>, ahead: &mut Lookahead) {
        // SAFETY: the caller vouches for the strip, and this code is compiled for `Target`.
        unsafe { strip.run_with::<T::Vector<Target>, { tile_vectors(<Target as Isa>::VECTOR_BYTES) }>(ahead) }
    }
}
