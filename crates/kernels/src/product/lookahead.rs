//! Memory that is needed next, and is fetched bit by bit while a product computes.

use crate::scratch::CACHE_LINE;
use crate::simd::prefetch;

#[derive(Clone, Copy)]
pub(super) struct Lookahead {
    run: *const u8,
    stride: isize,
    run_bytes: usize,
    runs: usize,
    /// How much of the first run has been asked for.
    done: usize,
}

impl Lookahead {
    pub(super) const NONE: Self =
        Self { run: std::ptr::null(), stride: 0, run_bytes: 0, runs: 0, done: 0 };

    /// `runs` runs of `run_bytes`, `stride` bytes apart. Any addresses will do.
    #[inline(always)]
    pub(super) fn new(first: *const u8, stride: isize, run_bytes: usize, runs: usize) -> Self {
        let (run_bytes, runs) =
            if stride == run_bytes as isize { (run_bytes * runs, 1) } else { (run_bytes, runs) };
        let skew = first.addr() % CACHE_LINE;
        Self { run: first.wrapping_sub(skew), stride, run_bytes: run_bytes + skew, runs, done: 0 }
    }

    #[inline(always)]
    pub(super) fn is_done(&self) -> bool {
        self.runs == 0
    }

    /// Asks for one more cache line, of which there must be one.
    #[inline(always)]
    pub(super) fn step(&mut self) {
        prefetch(self.run.wrapping_add(self.done));
        self.done += CACHE_LINE;
        if self.done >= self.run_bytes {
            (self.run, self.runs, self.done) =
                (self.run.wrapping_offset(self.stride), self.runs - 1, 0);
        }
    }

    /// Asks for so many more bytes, or for as many as are left.
    #[inline(always)]
    pub(super) fn fetch(&mut self, bytes: usize) {
        for _ in 0..bytes.div_ceil(CACHE_LINE) {
            if !self.is_done() {
                self.step();
            }
        }
    }

    #[inline(always)]
    pub(super) fn fetch_rest(&mut self) {
        while !self.is_done() {
            self.step();
        }
    }
}
