//! `reduce` and `reduce_window`, and the order in which both combine elements.

use dialect::ops::reduction::{Slide, Window};
use kernels::reduce::RUN;
use ndarray::{Dimension, indices};

use super::{Body, elements_at, set_elements};
use crate::reference::arrays::{Index, grouped, other_axes, pick};
use crate::reference::window::{covered, window_length};
use crate::{Result, Tensor, Values};

/// `results[i] = fold(init_values, inputs[i, j] for each j)`, where `j` runs over `dimensions`.
pub(super) fn reduce(
    dimensions: &[usize],
    inputs: &[Tensor],
    init_values: &[Tensor],
    body: Body,
) -> Result<Vec<Tensor>> {
    let kept = other_axes(inputs[0].rank(), dimensions);
    let matrices: Vec<Tensor> =
        inputs.iter().map(|input| grouped(input, &[&kept, dimensions])).collect();
    let (rows, length) = (matrices[0].shape()[0], matrices[0].shape()[1]);
    let results = tabulate(init_values, &[rows], |i| {
        let mut elements = (0..length).map(|j| elements_at(&matrices, &[i[0], j]));
        fold(Some(elements_at(init_values, &[])), length, &mut elements, body)
    })?;
    let shape = pick(inputs[0].shape(), &kept);
    Ok(results.into_iter().map(|result| result.reshaped(&shape)).collect())
}

/// `results[place] = fold(init_values, inputs[covered(place, offset)] for each offset in the window)`, where padding
/// and holes count as `init_values`. `places` is their number along each dimension.
pub(crate) fn reduce_window(
    window: &Window,
    inputs: &[Tensor],
    init_values: &[Tensor],
    places: &[usize],
    body: Body,
) -> Result<Vec<Tensor>> {
    let element = |place: &[usize], offset: &[usize]| match covered(
        &window.slides,
        place,
        offset,
        inputs[0].shape(),
    ) {
        Some(position) => elements_at(inputs, &position),
        None => elements_at(init_values, &[]),
    };
    let length = window_length(window, places)?;
    if length > RUN
        && places == inputs[0].shape()
        && let Some(axis) = cumulative_axis(window, places)
    {
        let is_reversed = window.slides[axis].padding_low == 0;
        return accumulate(init_values, (places, axis), is_reversed, &element, body);
    }
    tabulate(init_values, places, |place| {
        let offsets = indices(&window.sizes[..]).into_iter();
        let mut elements = offsets.map(|offset| element(place, offset.slice()));
        fold(Some(elements_at(init_values, &[])), length, &mut elements, body)
    })
}

/// The one axis along which each window covers all elements up to its own, or all from its own on.
pub(crate) fn cumulative_axis(window: &Window, shape: &[usize]) -> Option<usize> {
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
    element: &dyn Fn(&[usize], &[usize]) -> Values,
    body: Body,
) -> Result<Vec<Tensor>> {
    let length = shape[axis];
    let mirrored = |index: usize| if is_reversed { length - 1 - index } else { index };
    let mut body = |mut arguments: Values| {
        arguments.rotate_left(if is_reversed { init_values.len() } else { 0 });
        body(arguments)
    };
    let mut offset = Index::from_elem(0, shape.len());
    let init = elements_at(init_values, &[]);
    if !shape.contains(&0) && body(init.iter().chain(&init).cloned().collect())? == init {
        // Padding changes nothing, so each result goes on from the one before it.
        let (mut results, mut lines) = (zeros(init_values, shape), shape.to_vec());
        (lines[axis], offset[axis]) = (1, mirrored(length - 1));
        for mut place in indices(lines) {
            let mut running = RunningFold { levels: vec![Some(init.clone())], count: 0 };
            for index in (0..length).map(mirrored) {
                place[axis] = index;
                let values = running.add(element(place.slice(), &offset), &mut body)?;
                set_elements(&mut results, place.slice(), &values);
            }
        }
        return Ok(results);
    }
    tabulate(init_values, shape, |place| {
        let padding = length - 1 - mirrored(place[axis]);
        let mut elements = (0..length).map(|index| {
            offset[axis] = mirrored(index);
            element(place, &offset)
        });
        let start = fold(Some(init.clone()), padding, &mut elements, &mut body)?;
        fold(Some(start), length - padding, &mut elements, &mut body)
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

/// `results[index] = values_at(index)`, in the types of `init_values`.
fn tabulate(
    init_values: &[Tensor],
    shape: &[usize],
    mut values_at: impl FnMut(&[usize]) -> Result<Values>,
) -> Result<Vec<Tensor>> {
    let mut results = zeros(init_values, shape);
    for index in indices(shape) {
        set_elements(&mut results, index.slice(), &values_at(index.slice())?);
    }
    Ok(results)
}

fn zeros(init_values: &[Tensor], shape: &[usize]) -> Vec<Tensor> {
    init_values.iter().map(|init| Tensor::zeros(init.scalar(), shape)).collect()
}

/// Folds the next `count` elements in at most `RUN` parts, from left to right. The parts are single elements, or whole
/// runs, or runs of runs, and so on. Only the very first element meets `init`.
fn fold(
    mut init: Option<Values>,
    count: usize,
    elements: &mut dyn Iterator<Item = Values>,
    body: Body,
) -> Result<Values> {
    let part = RUN.pow(count.saturating_sub(1).checked_ilog(RUN).unwrap_or(0));
    let mut accumulator = if part == 1 { init.take() } else { None };
    for done in (0..count).step_by(part) {
        let next = match part {
            1 => elements.next().expect("there are `count` elements"),
            _ => fold(init.take(), part.min(count - done), elements, body)?,
        };
        accumulator = Some(match accumulator {
            Some(accumulator) => body(accumulator.into_iter().chain(next).collect())?,
            None => next,
        });
    }
    Ok(accumulator.expect("only a fold that has an initial value can be empty"))
}

#[cfg(test)]
mod tests {
    use scalar::{Number, Scalar};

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
