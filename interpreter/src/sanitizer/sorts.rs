//! Ties, and comparators that are no order.

use dialect::ops::reduction::{Sort, TopK};

use super::nan_sign::{UNSURE_SIGN, may_be_computed};
use super::{Body, Freedom, Inspection, positions_along, strides, take};
use crate::{Result, Tensor};

/// In a line of up to this many elements, every pair is compared.
const SHORT_LINE: usize = 16;

/// The lines along one axis of the sorted results.
struct Lines {
    starts: Vec<usize>,
    stride: usize,
    length: usize,
}

impl Lines {
    fn position(&self, line: usize, place: usize) -> usize {
        self.starts[line] + place * self.stride
    }
}

pub(super) fn sort(op: &Sort, it: &mut Inspection) -> Result<()> {
    let shape = it.result(0).shape();
    let starts = positions_along(shape, (0..shape.len()).filter(|&axis| axis != op.dimension));
    let lines = Lines { starts, stride: strides(shape)[op.dimension], length: shape[op.dimension] };
    let (count, length) = (lines.starts.len(), lines.length);
    if length < 2 {
        return Ok(());
    }
    let Some(body) = Body::of(it.context.module(), it.context.id, 0) else {
        it.mark_every_result(Freedom::Limited, "the comparator may be no order");
        return Ok(());
    };

    // For each place, the first of the run of places that tie with it. It is filled from the first pairs.
    let mut runs: Vec<usize> = Vec::new();
    let (mut is_no_order, mut is_lax) = (vec![false; count], vec![false; count]);
    for pairs in pairs_to_compare(length) {
        let answers = compare(&body, &lines, &pairs, &mut is_no_order, it)?;
        if runs.is_empty() {
            for line in answers.chunks(length - 1) {
                runs.push(0);
                for (place, [before, after]) in (1..).zip(line) {
                    runs.push(if before == after { runs[runs.len() - 1] } else { place });
                }
            }
        }
        for (line, answers) in answers.chunks(pairs.len()).enumerate() {
            for (&(a, b), &[before, after]) in pairs.iter().zip(answers) {
                let ties = runs[line * length + a] == runs[line * length + b];
                is_no_order[line] |= if ties { before != after } else { !before || after };
                is_lax[line] |= before && after;
            }
        }
    }

    for result in 0..it.results.len() {
        let sorted = it.result(result);
        let (mut disordered, mut tied) = (vec![false; sorted.len()], vec![false; sorted.len()]);
        for (line, runs) in runs.chunks(length).enumerate() {
            let mark = |mask: &mut [bool], places: std::ops::Range<usize>| {
                let first = element(sorted, lines.position(line, places.start));
                let positions = places.map(|place| lines.position(line, place));
                if positions.clone().any(|position| element(sorted, position) != first) {
                    positions.for_each(|position| mask[position] = true);
                }
            };
            if is_no_order[line] {
                mark(&mut disordered, 0..length);
            } else if !op.is_stable || is_lax[line] {
                runs.chunk_by(|a, b| a == b)
                    .for_each(|run| mark(&mut tied, run[0]..run[0] + run.len()));
            }
        }
        it.mark(result, Freedom::Limited, disordered, |_| {
            "the comparator is no strict weak order on these elements, so their order is open"
                .to_owned()
        });
        let cause =
            if op.is_stable { "the comparator is not strict" } else { "the sort is not stable" };
        it.mark(result, Freedom::Limited, tied, |_| {
            format!("{cause}, and different elements tie, so their order is open")
        });
    }
    Ok(())
}

fn element(tensor: &Tensor, position: usize) -> &[u8] {
    &tensor.bytes()[position * tensor.scalar().size()..][..tensor.scalar().size()]
}

/// Lists of pairs of places, the earlier first. The first list is all neighbours.
fn pairs_to_compare(length: usize) -> impl Iterator<Item = Vec<(usize, usize)>> {
    let is_short = length <= SHORT_LINE;
    let apart = (1..if is_short { length } else { 4 })
        .map(move |distance| (0..length - distance).map(|a| (a, a + distance)).collect());
    let pivots = [0, length / 2, length - 1].into_iter().filter(move |_| !is_short);
    apart.chain(pivots.map(move |pivot| {
        (0..length).filter(|&a| a != pivot).map(|a| (a.min(pivot), a.max(pivot))).collect()
    }))
}

/// For each line and pair, what the comparator says of it in both directions.
fn compare(
    body: &Body,
    lines: &Lines,
    pairs: &[(usize, usize)],
    is_no_order: &mut [bool],
    it: &mut Inspection,
) -> Result<Vec<[bool; 2]>> {
    let side = |place: fn(&(usize, usize)) -> usize| {
        let line = |line| pairs.iter().map(move |pair| lines.position(line, place(pair)));
        let positions: Vec<usize> = (0..lines.starts.len()).flat_map(line).collect();
        it.results.iter().map(|sorted| take(sorted.tensor(), &positions)).collect::<Vec<_>>()
    };
    let (earlier, later) = (side(|pair| pair.0), side(|pair| pair.1));
    let mut ask = |first: &[Tensor], second: &[Tensor]| {
        let arguments = first.iter().zip(second).flat_map(|(a, b)| [a.clone(), b.clone()]);
        let mut applied = body.apply(it.context, &arguments.collect::<Vec<_>>())?;
        for (lane, &is_open) in applied.open.iter().flat_map(|(open, _)| open).enumerate() {
            is_no_order[lane / pairs.len()] |= is_open;
        }
        Result::Ok(applied.results.swap_remove(0))
    };
    let (before, after) = (ask(&earlier, &later)?, ask(&later, &earlier)?);
    Ok(before.bytes().iter().zip(after.bytes()).map(|(&a, &b)| [a != 0, b != 0]).collect())
}

/// Elements that tie in the total order have the same bits, so only their indices are open.
pub(super) fn top_k(op: &TopK, it: &mut Inspection) {
    let (operand, values) = (it.operand(0), it.result(0));
    let length = operand.shape()[operand.rank() - 1];
    let is_nan = |at: usize| operand.number(at).parts().0.is_nan();
    let lines = 0..operand.len() / length.max(1);
    let has_nan =
        Vec::from_iter(lines.map(|line| (line * length..(line + 1) * length).any(is_nan)));
    if has_nan.contains(&true) && may_be_computed(it.context.module(), it.context.id, 0) {
        for result in 0..2 {
            it.mark_where(result, Freedom::Limited, |at| has_nan[at / op.k], UNSURE_SIGN);
        }
    }
    if op.is_stable {
        return;
    }
    let ties = |at: usize| {
        let (line, place, value) = (at / op.k, at % op.k, element(values, at));
        let is_same = |other: usize| element(operand, line * length + other) == value;
        (place > 0 && element(values, at - 1) == value)
            || match place + 1 < op.k {
                true => element(values, at + 1) == value,
                false => (0..length).filter(|&other| is_same(other)).count() > 1,
            }
    };
    let reason = "`is_stable` is false, and elements tie, so their indices are open";
    it.mark_where(1, Freedom::Limited, ties, reason);
}
