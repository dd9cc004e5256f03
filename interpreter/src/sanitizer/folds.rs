//! Ops that combine many elements with a body, in an order that the spec leaves open.

use dialect::ops::reduction::{ReductionOp, Window};
use ndarray::{ArrayD, Axis};
use scalar::Binary;

use super::{Body, Freedom, Inspection, index, magnitude, positions_along, sorts, strides, take};
use crate::{Result, Tensor};

/// Rows are folded side by side, in groups of about this many elements.
const GROUP_ELEMENTS: usize = 1 << 20;

pub(super) const CANNOT_REORDER: &str = "the order in which the body meets the elements may matter";
const NO_IDENTITY: &str =
    "the initial value is not the body's identity, and may be used any number of times";

/// For each element of a result, the sum of a function of the elements that go into it.
pub(super) type Totals<'a> = &'a dyn Fn(&dyn Fn(f64) -> f64) -> Vec<f64>;

/// The elements that an op combines: one row for each element of its results.
pub(super) struct Rows<'a> {
    pub(super) inputs: &'a [&'a Tensor],
    /// Empty if the op has none.
    pub(super) init_values: &'a [&'a Tensor],
    /// The result that the first input goes to.
    pub(super) first_result: usize,
    pub(super) length: usize,
    /// The position in the inputs of a row's element; `None` for the initial value.
    pub(super) position: &'a dyn Fn(usize, usize) -> Option<usize>,
    /// Of the first input.
    pub(super) totals: Totals<'a>,
}

pub(super) fn inspect(op: &ReductionOp, it: &mut Inspection) -> Result<()> {
    if it.results.iter().all(|result| result.tensor().is_empty()) {
        return Ok(());
    }
    let operands: Vec<&Tensor> = it.operands.iter().map(|operand| operand.tensor()).collect();
    let (inputs, init_values) = operands.split_at(operands.len() / 2);
    match op {
        ReductionOp::Reduce(op) => {
            let shape = inputs[0].shape();
            let kept = (0..shape.len()).filter(|axis| !op.dimensions.contains(axis));
            let starts = std::cell::LazyCell::new(|| positions_along(shape, kept));
            let offsets =
                std::cell::LazyCell::new(|| positions_along(shape, op.dimensions.iter().copied()));
            let totals = |term: &dyn Fn(f64) -> f64| {
                let along = |sums: ArrayD<f64>, &axis: &usize| sums.sum_axis(Axis(axis));
                op.dimensions
                    .iter()
                    .rev()
                    .fold(terms(inputs[0], term), along)
                    .iter()
                    .copied()
                    .collect()
            };
            let length = op.dimensions.iter().map(|&axis| shape[axis]).product();
            let position = &|row: usize, column: usize| Some(starts[row] + offsets[column]);
            rows(
                &Rows { inputs, init_values, first_result: 0, length, position, totals: &totals },
                it,
            )
        }
        ReductionOp::ReduceWindow(op) => windows(&op.window, inputs, init_values, it),
        ReductionOp::SelectAndScatter(window) => select_and_scatter(window, it),
        ReductionOp::Map => {
            if let Some(body) = Body::of(it.context.module(), it.context.id, 0) {
                let inputs: Vec<Tensor> = operands.into_iter().cloned().collect();
                if let Some((mask, reason)) = body.apply(it.context, &inputs)?.open {
                    it.mark(0, Freedom::Limited, mask, |_| reason);
                }
            }
            Ok(())
        }
        ReductionOp::Sort(op) => sorts::sort(op, it),
        ReductionOp::TopK(op) => {
            sorts::top_k(op, it);
            Ok(())
        }
        ReductionOp::Scan(_) => Ok(()),
    }
}

/// The call has run, so its operands are as they must be.
pub(super) fn dynamic_reduce_window(it: &mut Inspection) -> Result<()> {
    let operands = Vec::from_iter((0..it.operands.len()).map(|index| it.operand(index)));
    match operands.split_last_chunk::<5>() {
        Some((data, lists)) if !it.result(0).is_empty() => {
            let (inputs, init_values) = data.split_at(data.len() / 2);
            windows(&Window::of_lists(lists.map(Tensor::integers)), inputs, init_values, it)
        }
        _ => Ok(()),
    }
}

fn windows(
    window: &Window,
    inputs: &[&Tensor],
    init_values: &[&Tensor],
    it: &mut Inspection,
) -> Result<()> {
    let (shape, places) = (inputs[0].shape(), it.result(0).shape());
    let (length, steps) = (window.sizes.iter().product(), strides(shape));
    let position = &|mut place: usize, mut offset: usize| {
        (0..shape.len()).rev().try_fold(0, |position, axis| {
            let (count, size) = (places[axis], window.sizes[axis]);
            let source = window.slides[axis].source(place % count, offset % size, shape[axis])?;
            (place, offset) = (place / count, offset / size);
            Some(position + source * steps[axis])
        })
    };
    let totals = |term: &dyn Fn(f64) -> f64| {
        window_sums(window, terms(inputs[0], term), places).iter().copied().collect()
    };
    rows(&Rows { inputs, init_values, first_result: 0, length, position, totals: &totals }, it)
}

fn terms(tensor: &Tensor, term: &dyn Fn(f64) -> f64) -> ArrayD<f64> {
    let terms = tensor.numbers().map(|number| term(number.parts().0)).collect();
    ArrayD::from_shape_vec(tensor.shape(), terms).expect("there is a term for each element")
}

/// The sum of the elements that the window covers in each of its `places`.
pub fn window_sums(window: &Window, mut sums: ArrayD<f64>, places: &[usize]) -> ArrayD<f64> {
    for (axis, (slide, &size)) in window.slides.iter().zip(&window.sizes).enumerate() {
        let mut shape = sums.shape().to_vec();
        let length = std::mem::replace(&mut shape[axis], places[axis]);
        let mut next = ArrayD::zeros(shape);
        for (line, mut totals) in sums.lanes(Axis(axis)).into_iter().zip(next.lanes_mut(Axis(axis)))
        {
            // Differences of running sums keep a cumulative window linear.
            let mut running = vec![0.0];
            line.iter().for_each(|term| running.push(running[running.len() - 1] + term));
            for (place, total) in totals.iter_mut().enumerate() {
                let first =
                    place as i128 * i128::from(slide.stride) - i128::from(slide.padding_low);
                let before = |position: i128| running[position.clamp(0, length as i128) as usize];
                *total = match (slide.base_dilation, slide.window_dilation) {
                    (1, 1) => before(first + size as i128) - before(first),
                    _ => (0..size)
                        .filter_map(|at| Some(line[slide.source(place, at, length)?]))
                        .sum(),
                };
            }
        }
        sums = next;
    }
    sums
}

pub(super) fn rows(rows: &Rows, it: &mut Inspection) -> Result<()> {
    let results = rows.first_result..rows.first_result + rows.inputs.len();
    let Some(body) = Body::of(it.context.module(), it.context.id, 0) else {
        results
            .for_each(|result| it.mark_where(result, Freedom::Limited, |_| true, CANNOT_REORDER));
        return Ok(());
    };
    let Some(function) = body.symmetric else { return try_other_orders(&body, rows, it) };
    if let [init] = rows.init_values {
        require_identity(&body, init, it)?;
    }
    overflow(function, rows.first_result, rows.totals, it);
    Ok(())
}

/// An initial value that gives itself when it meets itself may be used any number of times.
fn require_identity(body: &Body, init: &Tensor, it: &mut Inspection) -> Result<()> {
    let init = body.argument(0, init);
    let twice = body.apply(it.context, &[init.clone(), init.clone()])?.results.swap_remove(0);
    if twice != init && twice.number(0) != init.number(0) && !magnitude(init.number(0)).is_nan() {
        it.mark_where(0, Freedom::Limited, |_| true, NO_IDENTITY);
    }
    Ok(())
}

/// Marks the integer sums and products that overflow in some order of their terms.
pub(super) fn overflow(function: Binary, result: usize, totals: Totals, it: &mut Inspection) {
    let Some((least, greatest)) = it.integer_result(result).and_then(|it| it.integer_range())
    else {
        return;
    };
    let (least, greatest) = (least as f64 - 0.5, greatest as f64 + 0.5);
    let both = |a: Vec<f64>, b: Vec<f64>, test: &dyn Fn(f64, f64) -> bool| {
        a.into_iter().zip(b).map(|(a, b)| test(a, b)).collect()
    };
    match function {
        Binary::Add => {
            let (up, down) = (totals(&|x| x.max(0.0)), totals(&|x| x.min(0.0)));
            let mask = both(up, down, &|up, down| up >= greatest || down <= least);
            it.mark_overflow(result, mask, |_| "a partial sum".to_owned());
        }
        Binary::Multiply => {
            let (bits, zeros) =
                (totals(&|x| libm::log2(x.abs().max(1.0))), totals(&|x| f64::from(x == 0.0)));
            let mask =
                both(bits, zeros, &|bits, zeros| zeros == 0.0 && bits >= libm::log2(greatest));
            it.mark_overflow(result, mask, |_| "a product".to_owned());
        }
        _ => {}
    }
}

/// Folds each row as a tree: forwards, backwards, and with the initial value between all elements.
fn try_other_orders(body: &Body, rows: &Rows, it: &mut Inspection) -> Result<()> {
    let (count, length) = (it.result(rows.first_result).len(), rows.length);
    let init = (!rows.init_values.is_empty()).then_some(None);
    let forwards: Vec<Option<usize>> = init.into_iter().chain((0..length).map(Some)).collect();
    let backwards = forwards.iter().rev().copied().collect();
    let mut orders = vec![(forwards, CANNOT_REORDER), (backwards, CANNOT_REORDER)];
    if init.is_some() {
        let mixed = (0..length).flat_map(|column| [None, Some(column)]).chain([None, None]);
        orders.push((mixed.collect(), NO_IDENTITY));
    }
    // The initial value follows the elements of each input.
    let with_init = |(index, input): (usize, &&Tensor)| {
        let parts = [input].into_iter().chain(rows.init_values.get(index));
        joined(&parts.map(|part| body.argument(index, part)).collect::<Vec<_>>())
    };
    let inputs: Vec<Tensor> = rows.inputs.iter().enumerate().map(with_init).collect();
    let (init_position, group) = (rows.inputs[0].len(), (GROUP_ELEMENTS / (length + 1)).max(1));

    for (order, reason) in orders {
        let (mut masks, mut reason) = (vec![vec![false; count]; inputs.len()], reason.to_owned());
        for first in (0..count).step_by(group) {
            let lanes = first..count.min(first + group);
            let column = |&column: &Option<usize>| {
                let position = move |row| (rows.position)(row, column?);
                lanes.clone().map(move |row| position(row).unwrap_or(init_position))
            };
            let positions: Vec<usize> = order.iter().flat_map(column).collect();
            let leaves: Vec<Tensor> = inputs.iter().map(|input| take(input, &positions)).collect();
            let mut inside = vec![false; lanes.len()];
            let roots = fold_tree(body, leaves.clone(), (&mut inside, &mut reason), it)?;
            for (index, (root, mask)) in roots.iter().zip(&mut masks).enumerate() {
                let ours = it.result(rows.first_result + index);
                for (lane, row) in lanes.clone().enumerate() {
                    let pair = [ours.number(row), root.number(lane)];
                    let scale = || {
                        let terms = (lane..positions.len()).step_by(lanes.len());
                        let terms = terms.map(|at| magnitude(leaves[index].number(at)));
                        terms.filter(|term| term.is_finite()).sum::<f64>()
                            + (length as f64).sqrt() * magnitude(pair[0])
                    };
                    mask[row] = inside[lane]
                        || (pair[0] != pair[1] && !body.agree(ours.scalar(), pair, scale()));
                }
            }
        }
        for (index, mask) in masks.into_iter().enumerate() {
            it.mark(rows.first_result + index, Freedom::Limited, mask, |_| reason.clone());
        }
    }
    Ok(())
}

/// Each of `level` holds columns of as many lanes as `open` has. Neighbouring columns are combined until one is left.
fn fold_tree(
    body: &Body,
    mut level: Vec<Tensor>,
    (open, reason): (&mut [bool], &mut String),
    it: &mut Inspection,
) -> Result<Vec<Tensor>> {
    let lanes = open.len();
    while level[0].len() > lanes {
        let paired = level[0].len() / lanes / 2 * 2;
        let columns = |columns: &mut dyn Iterator<Item = usize>| {
            let positions: Vec<usize> =
                columns.flat_map(|at| at * lanes..(at + 1) * lanes).collect();
            level.iter().map(|input| take(input, &positions)).collect::<Vec<_>>()
        };
        let sides = [0, 1].map(|first| columns(&mut (first..paired).step_by(2)));
        let rest = columns(&mut (paired..level[0].len() / lanes));
        let applied = body.apply(it.context, &sides.concat())?;
        if let Some((inside, why)) = applied.open {
            inside.iter().enumerate().for_each(|(at, &inside)| open[at % lanes] |= inside);
            *reason = why;
        }
        let next = |(index, (pairs, rest))| joined(&[body.argument(index, pairs), rest]);
        level = applied.results.iter().zip(rest).enumerate().map(next).collect();
    }
    Ok(level)
}

/// The elements of all `parts`, which have one type, as a vector.
pub(super) fn joined(parts: &[Tensor]) -> Tensor {
    let bytes = parts.iter().map(Tensor::bytes).collect::<Vec<_>>().concat();
    Tensor::from_bytes(parts[0].scalar(), &[parts.iter().map(Tensor::len).sum()], &bytes)
}

fn select_and_scatter(window: &Window, it: &mut Inspection) -> Result<()> {
    let (shape, source) = (it.operand(0).shape(), it.operand(1));
    let covered = window_sums(window, ArrayD::ones(shape), source.shape());
    if let Some(place) = covered.iter().position(|&count| count == 0.0) {
        let place = index(place, source.shape());
        let reason =
            format!("the window at {place:?} covers only padding, so there is nothing to select");
        it.mark_every_result(Freedom::Limited, &reason);
    }
    let body = Body::of(it.context.module(), it.context.id, 1);
    let Some((function, body)) = body.and_then(|body| Some((body.symmetric?, body))) else {
        it.mark_every_result(Freedom::Limited, CANNOT_REORDER);
        return Ok(());
    };
    // No element gets more than one term from each place that covers it.
    let (count, most) =
        (it.result(0).len(), window.sizes.iter().product::<usize>().min(source.len()));
    let totals = |term: &dyn Fn(f64) -> f64| {
        let extreme = terms(source, term).into_iter().max_by(|a, b| a.abs().total_cmp(&b.abs()));
        vec![extreme.unwrap_or(0.0) * most as f64; count]
    };
    overflow(function, 0, &totals, it);
    require_identity(&body, it.operand(2), it)
}
