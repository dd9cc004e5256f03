//! `gather` and `scatter`: windows of an operand, at starts that a tensor of indices gives.

mod gather;
mod rows;
mod scatter;
mod starts;
#[cfg(test)]
mod tests;

use std::ops::Range;

use scalar::Scalar;

use crate::view::{PerAxis, View};

/// How many windows have their starts worked out together.
const RUN: usize = 256;

/// The dimension numbers that both ops have. "Slices" are a gather's result or a scatter's updates.
#[derive(Clone, Copy, Debug)]
pub struct Indexing<'a> {
    /// The dimensions of the slices that run within a window: `offset_dims` or `update_window_dims`.
    pub window_dims: &'a [usize],
    /// The dimension of the operand along which each of those runs.
    pub operand_dims: &'a [usize],
    /// Pairs of a dimension of the operand and one of the indices, which share their position.
    pub batching: &'a [(usize, usize)],
    /// `start_index_map` or `scatter_dims_to_operand_dims`.
    pub index_map: &'a [usize],
    pub index_vector_dim: usize,
}

/// A tensor of integers.
#[derive(Clone, Copy, Debug)]
pub struct Indices<'a> {
    pub values: View<'a>,
    pub scalar: Scalar,
}

/// A position in each of the three tensors, or a step in each.
#[derive(Clone, Copy, Default, PartialEq)]
struct Place {
    operand: isize,
    slices: isize,
    indices: isize,
}

impl Place {
    #[inline]
    fn moved(self, step: Self, times: isize) -> Self {
        Self {
            operand: self.operand + step.operand * times,
            slices: self.slices + step.slices * times,
            indices: self.indices + step.indices * times,
        }
    }
}

/// One dimension of the slices.
#[derive(Clone, Copy)]
struct Loop {
    size: usize,
    step: Place,
}

/// One component of an index vector.
#[derive(Clone, Copy)]
struct Component {
    /// Its distance from the start of the vector.
    position: isize,
    /// The size and stride of the operand dimension that it indexes.
    size: usize,
    stride: isize,
    /// Which of the window's loops runs along that dimension, if one does.
    window: Option<usize>,
}

/// The loops of either op.
struct Loops {
    batch: PerAxis<Loop>,
    window: PerAxis<Loop>,
    components: PerAxis<Component>,
}

impl Indexing<'_> {
    /// Takes the shape and strides of the operand and of the slices.
    fn loops(
        &self,
        operand: (&[usize], &[isize]),
        slices: (&[usize], &[isize]),
        indices: View<'_>,
    ) -> Loops {
        let along = |axis: usize, operand, indices| Loop {
            size: slices.0[axis],
            step: Place { operand, slices: slices.1[axis], indices },
        };

        let batch_dims = (0..slices.0.len()).filter(|axis| !self.window_dims.contains(axis));
        let indices_dims = (0..indices.shape.len()).filter(|&axis| axis != self.index_vector_dim);
        let batch = batch_dims.zip(indices_dims).map(|(axis, indices_axis)| {
            let batching = self.batching.iter().find(|pair| pair.1 == indices_axis);
            along(axis, batching.map_or(0, |pair| operand.1[pair.0]), indices.strides[indices_axis])
        });
        let window = self
            .window_dims
            .iter()
            .zip(self.operand_dims)
            .map(|(&axis, &from)| along(axis, operand.1[from], 0));
        let components = self.index_map.iter().zip(0..).map(|(&axis, number)| Component {
            position: number * indices.strides.get(self.index_vector_dim).unwrap_or(&0),
            size: operand.0[axis],
            stride: operand.1[axis],
            window: self.operand_dims.iter().position(|&other| other == axis),
        });
        Loops { batch: batch.collect(), window: window.collect(), components: components.collect() }
    }
}

fn count(loops: &[Loop]) -> usize {
    loops.iter().map(|each| each.size).product()
}

/// The fewest loops that make the same steps, at least one.
fn merged(loops: &[Loop]) -> PerAxis<Loop> {
    let mut merged = PerAxis::<Loop>::new();
    for &inner in loops.iter().filter(|each| each.size != 1) {
        match merged.last_mut() {
            Some(outer)
                if outer.step == Place::default().moved(inner.step, inner.size as isize) =>
            {
                *outer = Loop { size: outer.size * inner.size, ..inner };
            }
            _ => merged.push(inner),
        }
    }
    if merged.is_empty() {
        merged.push(Loop { size: 1, step: Place::default() });
    }
    merged
}

/// Visits the places numbered `numbers` in the row-major order of `loops`, as runs of at most `most` along the last.
#[inline(always)]
fn for_each_run(
    loops: &[Loop],
    origin: Place,
    numbers: Range<usize>,
    most: usize,
    mut visit: impl FnMut(Place, Loop),
) {
    let Some((last, outer)) = loops.split_last() else {
        return visit(origin, Loop { size: 1, step: Place::default() });
    };
    let mut number = numbers.start;
    while number < numbers.end {
        let (mut line, first) =
            if number < last.size { (0, number) } else { (number / last.size, number % last.size) };
        let mut place = origin.moved(last.step, first as isize);
        for each in outer.iter().rev() {
            place = place.moved(each.step, (line % each.size) as isize);
            line /= each.size;
        }
        let size = (last.size - first).min(numbers.end - number).min(most);
        visit(place, Loop { size, ..*last });
        number += size;
    }
}

/// Visits each whole line of `loops`.
#[inline(always)]
fn for_each_line(loops: &[Loop], origin: Place, visit: impl FnMut(Place, Loop)) {
    for_each_run(loops, origin, 0..count(loops), usize::MAX, visit);
}

impl Loop {
    #[inline(always)]
    fn places(self, first: Place) -> impl Iterator<Item = Place> {
        (0..self.size as isize).map(move |at| first.moved(self.step, at))
    }

    fn is_contiguous(self) -> bool {
        self.step.operand == 1 && self.step.slices == 1
    }
}
