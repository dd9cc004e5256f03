//! Terms that are left out because a factor is +0, as most are in a banded, triangular or one-hot matrix.
//!
//! That keeps the bits unless the other factor is not finite, or the sum so far is -0. Both are looked for.

use std::cell::OnceCell;
use std::ops::Range;

use bytemuck::{Pod, bytes_of};
use smallvec::SmallVec;

use super::lookahead::Lookahead;
use super::matrix::pieces;
use super::tile::{Panels, Strip};
use crate::simd::{Accumulator, Level, multiversion};

/// Leaving out fewer terms does not pay for the checks.
const LEAST_SKIPPED: usize = 24;
/// How many elements are compared with zero at once.
const GROUP: usize = 16;

/// What is known of one block of the rhs.
pub(super) struct Survey {
    panel: usize,
    /// For each panel, the terms outside which it is zero. Empty if no panel has many zeros.
    terms: SmallVec<[Range<usize>; 4]>,
    is_finite: OnceCell<bool>,
}

impl Survey {
    /// # Safety
    /// The panels have so many valid terms and columns.
    pub(super) unsafe fn of<T: Accumulator>(
        level: Level,
        rhs: Panels<T>,
        [depth, columns]: [usize; 2],
        panel: usize,
    ) -> Self {
        let nonzero = |columns: Range<usize>| {
            // SAFETY: passed on from the caller.
            let rows = unsafe { rhs.rows(depth, columns, panel) };
            let is_used = |row: &[T]| !are_zeros::<T>(level)(row);
            let first = rows.clone().position(is_used).unwrap_or(depth);
            let end = depth - rows.skip(first).rev().position(is_used).unwrap_or(0);
            worthwhile(first..end, depth)
        };
        let mut terms: SmallVec<_> =
            pieces(0..columns, panel).filter(|_| depth >= LEAST_SKIPPED).map(nonzero).collect();
        if terms.iter().all(|terms: &Range<usize>| terms.len() == depth) {
            terms.clear();
        }
        Self { panel, terms, is_finite: OnceCell::new() }
    }

    /// Runs a strip over the block, without the zeros at either end of its terms.
    ///
    /// # Safety
    /// As for [`Strip::run`], and the strip's rhs is the block that was surveyed.
    pub(super) unsafe fn run<T: Accumulator>(
        &self,
        level: Level,
        strip: Strip<T>,
        ahead: &mut Lookahead,
    ) {
        let Strip { rows, columns, depth, .. } = strip;
        // SAFETY: the caller vouches for all of the strip, of which only parts are used.
        unsafe {
            let lhs = lines(strip.lhs, strip.lhs_stride, rows, depth);
            let rhs_is_finite = || {
                pieces(0..columns, self.panel)
                    .flat_map(|columns| strip.rhs.rows(depth, columns, self.panel))
                    .all(are_finite::<T>(level))
            };
            let mut terms = nonzero_terms(level, lhs.clone(), depth);
            if terms.len() < depth && !self.is_finite.get_or_init(rhs_is_finite) {
                terms = 0..depth;
            }
            let used = |row: &[T]| are_finite::<T>(level)(&row[terms.clone()]);
            if self.terms.is_empty() || !lhs.clone().all(used) {
                return run_terms(level, strip, terms, ahead);
            }
            for (columns, used) in pieces(0..columns, self.panel).zip(&self.terms) {
                let first = terms.start.max(used.start);
                let terms = first..terms.end.min(used.end).max(first);
                run_terms(level, strip.panel(columns, self.panel), terms, ahead);
            }
        }
    }
}

fn worthwhile(terms: Range<usize>, depth: usize) -> Range<usize> {
    if depth - terms.len() < LEAST_SKIPPED { 0..depth } else { terms }
}

/// The terms outside which all rows are zero. Dense rows are told by their first and last elements.
fn nonzero_terms<'a, T: Accumulator>(
    level: Level,
    rows: impl Iterator<Item = &'a [T]>,
    depth: usize,
) -> Range<usize> {
    let (mut before, mut after) = (depth, depth);
    for row in rows {
        if before + after < LEAST_SKIPPED {
            return 0..depth;
        }
        [before, after] = zeros_at_ends::<T>(level)(&row[..before], &row[depth - after..]);
    }
    worthwhile(before..(depth - after).max(before), depth)
}

/// Runs a strip all of whose other terms are zeros.
///
/// # Safety
/// As for [`Strip::run`].
unsafe fn run_terms<T: Accumulator>(
    level: Level,
    strip: Strip<T>,
    mut terms: Range<usize>,
    ahead: &mut Lookahead,
) {
    // SAFETY: passed on from the caller. The sums are read only once they have been written.
    unsafe {
        let zeros_matter = || {
            !lines(strip.sums, strip.sums_stride as isize, strip.rows, strip.columns)
                .all(ignore_zeros::<T>(level))
        };
        if terms.start > 0 && strip.resumes && zeros_matter() {
            terms.start = 0;
        }
        strip.terms(terms.clone()).run(level, ahead);
        if terms.end < strip.depth && zeros_matter() {
            Strip { resumes: true, ..strip.terms(terms.end..strip.depth) }.run(level, ahead);
        }
    }
}

impl<T: Accumulator> Panels<T> {
    /// The rows of the panel that has these columns.
    ///
    /// # Safety
    /// They are valid while they are used.
    unsafe fn rows<'a>(
        self,
        depth: usize,
        columns: Range<usize>,
        width: usize,
    ) -> impl DoubleEndedIterator<Item = &'a [T]> + ExactSizeIterator + Clone {
        let first = self.start.wrapping_add(columns.start / width * self.panel_stride);
        // SAFETY: passed on from the caller.
        unsafe { lines(first, self.depth_stride, depth, columns.len()) }
    }
}

/// # Safety
/// The lines are valid while they are used.
unsafe fn lines<'a, T: 'a>(
    first: *const T,
    stride: isize,
    count: usize,
    len: usize,
) -> impl DoubleEndedIterator<Item = &'a [T]> + ExactSizeIterator + Clone {
    // SAFETY: passed on from the caller.
    (0..count).map(move |line| unsafe {
        std::slice::from_raw_parts(first.offset(line as isize * stride), len)
    })
}

/// Whether each element gives a pair with equal bits. It never stops early, so that it vectorises.
#[inline(always)]
fn all_agree<T: Pod>(elements: &[T], pair: impl Fn(T) -> [T; 2]) -> bool {
    elements.iter().fold(true, |all, &element| {
        let [a, b] = pair(element);
        all & (bytes_of(&a) == bytes_of(&b))
    })
}

#[inline(always)]
fn is_zero<T: Pod>(elements: &[T]) -> bool {
    all_agree(elements, |element| [element, T::zeroed()])
}

multiversion! {
    fn are_zeros<T: Accumulator>(elements: &[T]) -> bool {
        is_zero(elements)
    }
}

multiversion! {
    /// How many zeros `head` starts with, and how many `tail` ends with.
    fn zeros_at_ends<T: Accumulator>(head: &[T], tail: &[T]) -> [usize; 2] {
        let (mut before, mut after) = (0, 0);
        // Memory is read fastest forwards, so a long run of zeros at the end is measured that way.
        if tail.last_chunk::<GROUP>().is_some_and(|last| is_zero(last)) {
            let (rest, stretches) = tail.as_rchunks::<{ 4 * GROUP }>();
            after = rest.len() * usize::from(is_zero(rest));
            for stretch in stretches {
                after = if is_zero(stretch) { after + stretch.len() } else { 0 };
            }
        }
        for step in [GROUP, 1] {
            while before + step <= head.len() && is_zero(&head[before..][..step]) {
                before += step;
            }
            while after + step <= tail.len() && is_zero(&tail[tail.len() - after - step..][..step]) {
                after += step;
            }
        }
        [before, after]
    }
}

multiversion! {
    /// Whether zero times each factor is a zero.
    pub(super) fn are_finite<T: Accumulator>(factors: &[T]) -> bool {
        all_agree(factors, #[inline(always)] |factor| [T::zeroed().add_product(T::zeroed(), factor), T::zeroed()])
    }
}

multiversion! {
    /// Whether each sum stays as it is when a zero is added, which -0 does not.
    pub(super) fn ignore_zeros<T: Accumulator>(sums: &[T]) -> bool {
        all_agree(sums, #[inline(always)] |sum| [sum.add_product(T::zeroed(), T::zeroed()), sum])
    }
}
