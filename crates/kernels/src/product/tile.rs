//! The innermost loops of a matrix product: a tile of sums that lives in registers.

use std::ops::Range;

use super::lookahead::Lookahead;
use crate::simd::{Accumulator, Isa, Level, Vector, multiversion};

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
}

/// Element `(k, panel * width + lane)` is at `panel * panel_stride + k * depth_stride + lane`.
#[derive(Clone, Copy)]
pub(super) struct Panels<T> {
    pub start: *const T,
    pub depth_stride: isize,
    pub panel_stride: usize,
}

impl<T> Strip<T> {
    /// The same strip with pointers to another type.
    #[inline(always)]
    pub(super) fn cast<U>(&self) -> Strip<U> {
        let Self { rows, columns, depth, lhs_stride, sums_stride, resumes, finishes, .. } = *self;
        let Panels { start, depth_stride, panel_stride } = self.rhs;
        let (lhs, sums) = (self.lhs.cast(), self.sums.cast());
        let rhs = Panels { start: start.cast(), depth_stride, panel_stride };
        Strip { rows, columns, depth, lhs, lhs_stride, rhs, sums, sums_stride, resumes, finishes }
    }
}

impl<T: Accumulator> Strip<T> {
    /// All terms of the dense `sums`, given the first row of the lhs and its stride.
    #[inline(always)]
    pub(super) fn whole(
        (lhs, lhs_stride): (*const T, isize),
        rhs: Panels<T>,
        [depth, columns]: [usize; 2],
        sums: &mut [T],
    ) -> Self {
        let (rows, sums) = (sums.len() / columns, sums.as_mut_ptr());
        Self {
            rows,
            columns,
            depth,
            lhs,
            lhs_stride,
            rhs,
            sums,
            sums_stride: columns,
            resumes: false,
            finishes: true,
        }
    }

    /// The strip with only some of its terms.
    pub(super) fn terms(mut self, terms: Range<usize>) -> Self {
        self.lhs = self.lhs.wrapping_add(terms.start);
        self.rhs.start =
            self.rhs.start.wrapping_offset(terms.start as isize * self.rhs.depth_stride);
        Self { depth: terms.len(), ..self }
    }

    /// The strip with only the columns of one panel. Whole panels have `width` columns.
    pub(super) fn panel(mut self, columns: Range<usize>, width: usize) -> Self {
        self.rhs.start = self.rhs.start.wrapping_add(columns.start / width * self.rhs.panel_stride);
        Self { columns: columns.len(), sums: self.sums.wrapping_add(columns.start), ..self }
    }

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
            // SAFETY: a whole panel is left.
            unsafe { self.tile::<V, ROWS, VECTORS>(lhs, rhs, sums, None, ahead) };
            (rhs, sums, left) =
                (rhs.wrapping_add(self.rhs.panel_stride), sums.wrapping_add(width), left - width);
        }
        while left > 0 {
            let vectors = match left.div_ceil(V::LANES) {
                vectors if vectors < VECTORS => vectors,
                _ => VECTORS / 2,
            };
            let columns = left.min(vectors * V::LANES);
            let lanes = Some(columns - (vectors - 1) * V::LANES);
            // SAFETY: that many columns are left in the last panel.
            unsafe {
                match vectors {
                    3 if VECTORS > 3 => self.tile::<V, ROWS, 3>(lhs, rhs, sums, lanes, ahead),
                    2 if VECTORS > 2 => self.tile::<V, ROWS, 2>(lhs, rhs, sums, lanes, ahead),
                    _ => self.tile::<V, ROWS, 1>(lhs, rhs, sums, lanes, ahead),
                }
            }
            (rhs, sums, left) =
                (rhs.wrapping_add(columns), sums.wrapping_add(columns), left - columns);
        }
    }

    /// One tile; with `lanes`, only so many columns of its last vector.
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
        let lanes = |vector: usize| lanes.filter(|_| vector + 1 == VECTORS);
        // SAFETY: every access is to an element of the tile or to one of its factors.
        unsafe {
            let mut tile = [[V::splat(T::zeroed()); VECTORS]; ROWS];
            if self.resumes {
                for row in 0..ROWS {
                    for vector in 0..VECTORS {
                        tile[row][vector] = load(place(row, vector), lanes(vector));
                    }
                }
            }
            let mut k = 0;
            while k < self.depth {
                let mut end = self.depth;
                if !ahead.is_done() {
                    ahead.step();
                    end = end.min(k + VECTORS_PER_PREFETCH / VECTORS);
                }
                while k < end {
                    let mut factors = tile[0];
                    for vector in 0..VECTORS {
                        factors[vector] = load(rhs.add(vector * V::LANES), lanes(vector));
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
                    match lanes(vector) {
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
