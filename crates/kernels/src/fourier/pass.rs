//! One pass over a tensor, which transforms its lines in groups.

use num_complex::{Complex, Complex64};

use super::butterflies::Stages;
use super::lines::{Lines, store_groups};
use super::point::Slot;
use super::split::Split;
use super::{Part, real};
use crate::simd::Level;

/// What else is done to a group while it is in the cache.
#[derive(Clone, Copy)]
pub(super) enum Extra<'a> {
    None,
    /// The lines are real signals of twice the length, which take these factors.
    Real(&'a [Complex64]),
    /// The lines are the columns of one long line.
    Columns(&'a Split),
}

pub(super) struct Pass<'a> {
    pub level: Level,
    pub stages: &'a Stages,
    pub is_inverse: bool,
    pub extra: Extra<'a>,
    pub blocks: usize,
    /// The lines in each block.
    pub count: usize,
}

impl Pass<'_> {
    pub fn run<S: Part, T: Part>(
        &self,
        from: &[Complex<S>],
        source: Lines,
        to: &mut [Complex<T>],
        target: Lines,
    ) {
        let &Self { level, stages, is_inverse, extra, blocks, count } = self;
        let (length, slots) = (stages.length(), stages.slots(is_inverse));
        let compute = |group: usize, work: &mut [Slot]| {
            source.group(count, group).load(level, from, slots, work);
            if let (Extra::Real(factors), true) = (extra, is_inverse) {
                real::tangle(level)(factors, slots, work);
            }
            stages.run(level, work);
            match extra {
                Extra::Real(factors) if !is_inverse => real::untangle(level)(factors, work),
                Extra::Columns(split) => split.turn(level, group, is_inverse, work),
                _ => {}
            }
        };
        let (divisor, cost) = (if is_inverse { length } else { 1 }, stages.nanoseconds());
        store_groups(level, (to, target, divisor), [blocks, count], (length + 1, cost), &compute);
    }
}
