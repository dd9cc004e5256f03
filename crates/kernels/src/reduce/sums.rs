//! Float sums of rows, cut into the runs of the reference order.

use bytemuck::{cast_slice, cast_slice_mut, pod_read_unaligned};
use smallvec::SmallVec;

use super::{RUN, Real};
use crate::simd::Level;
use crate::simd::sums::{CHAINS, add_runs};

/// Plain additions overlap just as well in so few runs, or in runs this short.
const FEW_RUNS: usize = 2;
const SHORT_RUN: usize = 32;

pub(super) fn of_rows<T: Real>(
    level: Level,
    rows: &[u8],
    length: usize,
    init: &[u8],
    out: &mut [u8],
) {
    let out = cast_slice_mut::<u8, T>(out);
    sum_rows(level, cast_slice(rows), length, pod_read_unaligned(init), out);
    for sum in out {
        *sum = if sum.is_nan() { T::NAN } else { *sum };
    }
}

fn sum_rows<T: Real>(level: Level, rows: &[T], length: usize, init: T, out: &mut [T]) {
    if length <= 4 {
        return level.vectorize(
            #[inline(always)]
            || match length {
                1 => sum_few::<T, 1>(rows, init, out),
                2 => sum_few::<T, 2>(rows, init, out),
                3 => sum_few::<T, 3>(rows, init, out),
                _ => sum_few::<T, 4>(rows, init, out),
            },
        );
    } else if length <= SHORT_RUN {
        return out
            .iter_mut()
            .zip(rows.chunks_exact(length))
            .for_each(|(sum, row)| *sum = fold(init, row));
    } else if length <= RUN {
        out.fill(init);
        return add_to(level, out, rows.chunks_exact(length));
    }
    let runs = length.div_ceil(RUN);
    let mut partial = SmallVec::<[T; 64]>::from_elem(T::NOTHING, out.len() * runs);
    partial.iter_mut().step_by(runs).for_each(|first| *first = init);
    add_to(level, &mut partial, rows.chunks_exact(length).flat_map(|row| row.chunks(RUN)));
    sum_rows(level, &partial, runs, T::NOTHING, out);
}

/// With the length known, the compiler vectorises across the rows.
#[inline(always)]
fn sum_few<T: Real, const LENGTH: usize>(rows: &[T], init: T, out: &mut [T]) {
    for (sum, row) in out.iter_mut().zip(rows.as_chunks::<LENGTH>().0) {
        *sum = fold(init, row);
    }
}

#[inline(always)]
fn fold<T: Real>(init: T, run: &[T]) -> T {
    run.iter().fold(init, |sum, &term| sum + term)
}

/// Adds a run to each sum. The runs follow each other in memory.
fn add_to<'a, T: Real>(level: Level, sums: &mut [T], mut runs: impl Iterator<Item = &'a [T]>) {
    // A few runs are a fusion's tile, which is in the cache already.
    let fetches = sums.len() > 4 * CHAINS;
    for sums in sums.chunks_mut(CHAINS) {
        let mut group = [&[][..]; CHAINS];
        group[..sums.len()].iter_mut().zip(&mut runs).for_each(|(place, run)| *place = run);
        if sums.len() <= FEW_RUNS {
            for (sum, run) in sums.iter_mut().zip(group) {
                *sum = fold(*sum, run);
            }
        } else {
            add_group(level, sums, group, fetches);
        }
    }
}

/// The runs advance together as far as the shortest, which then idles on another's elements.
fn add_group<T: Real>(level: Level, sums: &mut [T], mut runs: [&[T]; CHAINS], fetches: bool) {
    let mut ahead = fetches.then(|| runs[sums.len() - 1].as_ptr_range().end);
    if let Ok(sums) = <&mut [T; CHAINS]>::try_from(&mut *sums)
        && runs.iter().all(|run| run.len() == runs[0].len())
    {
        return add_runs::<T>(level)(&runs, runs[0].len(), ahead, sums);
    }
    let mut lanes = [T::NOTHING; CHAINS];
    lanes[..sums.len()].copy_from_slice(sums);
    while let Some(shortest) =
        runs.into_iter().filter(|run| !run.is_empty()).min_by_key(|run| run.len())
    {
        let (busy, length) =
            (runs.map(|run| if run.is_empty() { shortest } else { run }), shortest.len());
        add_runs::<T>(level)(&busy, length, ahead, &mut lanes);
        ahead = ahead.map(|ahead| ahead.wrapping_add(length * CHAINS));
        for ((run, sum), lane) in runs.iter_mut().zip(&mut *sums).zip(lanes) {
            if !run.is_empty() {
                (*run, *sum) = (&run[length..], lane);
            }
        }
    }
}
