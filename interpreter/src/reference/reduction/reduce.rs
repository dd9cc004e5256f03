//! `reduce` and `reduce_window`, and the order in which both combine elements.

use std::ops::Range;

use dialect::ops::reduction::{Slide, Window};
use kernels::reduce::RUN;
use scalar::Scalar;

use super::{Body, elements_at};
use crate::reference::linalg::grouped;
use crate::{Layout, Result, Tensor, Values};

pub(super) fn reduce(
    dimensions: &[usize],
    inputs: &[Tensor],
    init_values: &[Tensor],
    body: Body,
) -> Result<Vec<Tensor>> {
    let kept: Vec<usize> =
        (0..inputs[0].rank()).filter(|axis| !dimensions.contains(axis)).collect();
    let shape: Vec<usize> = kept.iter().map(|&axis| inputs[0].shape()[axis]).collect();
    let rows: Vec<Tensor> =
        inputs.iter().map(|input| grouped(input, &[&kept, dimensions])).collect();
    let length = rows[0].shape()[1];
    fold_each(
        init_values,
        &shape,
        length,
        &|row, column| elements_at(&rows, row * length + column),
        body,
    )
}

/// `shape` is the number of the window's places along each dimension.
pub(crate) fn reduce_window(
    window: &Window,
    inputs: &[Tensor],
    init_values: &[Tensor],
    shape: &[usize],
    body: Body,
) -> Result<Vec<Tensor>> {
    let element = |place, offset| match covered(
        &window.slides,
        (shape, place),
        (&window.sizes, offset),
        inputs[0].shape(),
    ) {
        Some(position) => elements_at(inputs, position),
        None => elements_at(init_values, 0),
    };
    let length = window_length(window, shape)?;
    match cumulative_axis(window, shape).filter(|_| length > RUN && shape == inputs[0].shape()) {
        Some(axis) => {
            let is_reversed = window.slides[axis].padding_low == 0;
            accumulate(init_values, (shape, axis), is_reversed, &element, body)
        }
        None => fold_each(init_values, shape, length, &element, body),
    }
}

/// The one axis along which each window covers all elements up to its own, or all from its own on.
fn cumulative_axis(window: &Window, shape: &[usize]) -> Option<usize> {
    let axis = window.sizes.iter().position(|&size| size > 1)?;
    let fits = |(other, (slide, &size)): (usize, (&Slide, &usize))| {
        [slide.stride, slide.base_dilation, slide.window_dilation] == [1; 3]
            && size == if other == axis { shape[axis] } else { 1 }
            && [0, size as i64 - 1].contains(&slide.padding_low)
    };
    window.slides.iter().zip(&window.sizes).enumerate().all(fits).then_some(axis)
}

/// Folds the padding of each cumulative window, and then its elements, so that their runs are the same in all windows.
/// Padding at the far end gives the mirror image of that.
fn accumulate(
    init_values: &[Tensor],
    (shape, axis): (&[usize], usize),
    is_reversed: bool,
    element: &dyn Fn(usize, usize) -> Values,
    body: Body,
) -> Result<Vec<Tensor>> {
    let (length, stride) = (shape[axis], shape[axis + 1..].iter().product::<usize>());
    let mirrored = |index: usize| if is_reversed { length - 1 - index } else { index };
    let mut body = |mut arguments: Values| {
        arguments.rotate_left(if is_reversed { init_values.len() } else { 0 });
        body(arguments)
    };
    let init = elements_at(init_values, 0);
    if !shape.contains(&0) && body(init.iter().chain(&init).cloned().collect())? == init {
        // Padding changes nothing, so each result goes on from the one before it.
        let mut results = zeros(init_values, shape);
        for line in 0..results[0].len() / length {
            let mut running = RunningFold { levels: vec![Some(init.clone())], count: 0 };
            for index in (0..length).map(mirrored) {
                let position = (line / stride * length + index) * stride + line % stride;
                let own = element(position, mirrored(length - 1));
                set_elements(&mut results, position, &running.add(own, &mut body)?);
            }
        }
        return Ok(results);
    }
    tabulate(init_values, shape, |position| {
        let padding = length - 1 - mirrored(position / stride % length);
        let element = |index| element(position, mirrored(index));
        let start = fold(Some(elements_at(init_values, 0)), 0..padding, &element, &mut body)?;
        fold(Some(start), padding..length, &element, &mut body)
    })
}

/// The state of a `fold` that is given one element after another.
struct RunningFold {
    /// The fold of the unfinished run of elements, then that of the unfinished run of whole runs, and so on.
    levels: Vec<Option<Values>>,
    count: usize,
}

impl RunningFold {
    /// Returns the fold of all elements so far.
    fn add(&mut self, mut value: Values, body: Body) -> Result<Values> {
        self.count += 1;
        self.levels.resize(self.count.ilog(RUN) as usize + 1, None);
        let mut finished = Some(self.count);
        for level in &mut self.levels {
            if let Some(earlier) = level {
                value = body(earlier.iter().cloned().chain(value).collect())?;
            }
            if let Some(count) = finished {
                finished = count.is_multiple_of(RUN).then_some(count / RUN);
                *level = finished.is_none().then(|| value.clone());
            }
        }
        Ok(value)
    }
}

/// How many elements a window has, if it has any place at all.
pub(super) fn window_length(window: &Window, places: &[usize]) -> Result<usize> {
    if places.contains(&0) { Ok(0) } else { Ok(Layout::new(Scalar::U8, &window.sizes)?.count()) }
}

/// The row-major position in the input that a window's element covers; `None` for padding and holes.
/// The window's place and the element's offset are row-major positions too, each given with its shape.
pub(crate) fn covered(
    slides: &[Slide],
    (places, mut place): (&[usize], usize),
    (window, mut offset): (&[usize], usize),
    input: &[usize],
) -> Option<usize> {
    let (mut position, mut stride) = (0, 1);
    for axis in (0..slides.len()).rev() {
        position += stride
            * slides[axis].source(place % places[axis], offset % window[axis], input[axis])?;
        (place, offset, stride) =
            (place / places[axis], offset / window[axis], stride * input[axis]);
    }
    Some(position)
}

/// Results of `shape`, in which each position combines `element(position, 0)` to `element(position, length - 1)`.
fn fold_each(
    init_values: &[Tensor],
    shape: &[usize],
    length: usize,
    element: &dyn Fn(usize, usize) -> Values,
    body: Body,
) -> Result<Vec<Tensor>> {
    tabulate(init_values, shape, |position| {
        fold(Some(elements_at(init_values, 0)), 0..length, &|index| element(position, index), body)
    })
}

/// Results of `shape` and of the types of `init_values`.
fn tabulate(
    init_values: &[Tensor],
    shape: &[usize],
    mut values_at: impl FnMut(usize) -> Result<Values>,
) -> Result<Vec<Tensor>> {
    let mut results = zeros(init_values, shape);
    for position in 0..results[0].len() {
        set_elements(&mut results, position, &values_at(position)?);
    }
    Ok(results)
}

fn zeros(init_values: &[Tensor], shape: &[usize]) -> Vec<Tensor> {
    init_values.iter().map(|init| Tensor::zeros(init.scalar(), shape)).collect()
}

fn set_elements(results: &mut [Tensor], position: usize, values: &Values) {
    for (result, value) in results.iter_mut().zip(values) {
        result.set_element(position, value.tensor());
    }
}

/// Folds at most `RUN` parts from left to right: single elements, or whole runs, or runs of runs, and so on.
/// Only the very first element meets `init`.
fn fold(
    mut init: Option<Values>,
    range: Range<usize>,
    element: &dyn Fn(usize) -> Values,
    body: Body,
) -> Result<Values> {
    let part = RUN.pow(range.len().saturating_sub(1).checked_ilog(RUN).unwrap_or(0));
    let mut accumulator = if part == 1 { init.take() } else { None };
    for start in range.clone().step_by(part) {
        let next = match part {
            1 => element(start),
            _ => fold(init.take(), start..range.end.min(start + part), element, body)?,
        };
        accumulator = Some(match accumulator {
            Some(accumulator) => body(accumulator.into_iter().chain(next).collect())?,
            None => next,
        });
    }
    Ok(accumulator.expect("only a range that has an initial value can be empty"))
}

#[cfg(test)]
mod tests {
    use scalar::Number;

    use super::*;
    use crate::runtime::value::one;

    /// The order as the spec words it, level by level.
    fn by_levels(init: i64, elements: &[i64], combine: fn(i64, i64) -> i64) -> i64 {
        let mut level = elements.to_vec();
        level[0] = combine(init, level[0]);
        while level.len() > 1 {
            level =
                level.chunks(RUN).filter_map(|run| run.iter().copied().reduce(combine)).collect();
        }
        level[0]
    }

    #[test]
    fn elements_are_combined_in_runs_of_runs() {
        let combine = |a: i64, b: i64| a.wrapping_mul(31).wrapping_add(b.wrapping_mul(17)) ^ 5;
        let number = |value: i64| Tensor::from_number(Scalar::I64, Number::Integer(value.into()));
        for length in [1, 2, 255, 256, 257, 512, 513, 65_536, 65_537, 66_000] {
            let elements: Vec<i64> = (0..length as i64).collect();
            let input = Tensor::from_vec(Scalar::I64, &[length], elements.clone());
            let mut body = |pair: Values| {
                Ok(one(number(combine(pair[0].tensor().integer(0), pair[1].tensor().integer(0)))))
            };
            let results = reduce(&[0], &[input], &[number(7)], &mut body).unwrap();
            assert_eq!(
                results[0].integer(0),
                by_levels(7, &elements, combine),
                "{length} elements"
            );
            let mut running = RunningFold { levels: vec![Some(one(number(7)))], count: 0 };
            let last = elements
                .iter()
                .map(|&element| running.add(one(number(element)), &mut body).unwrap())
                .fold(None, |_, sum| Some(sum));
            assert_eq!(last, Some(one(results[0].clone())), "{length} elements, one by one");
        }
    }
}
