//! The first half of `select_and_scatter`: which element each window selects, as in the gradient of max pooling.

use bytemuck::Pod;
use scalar::Scalar;

use super::Window;
use crate::budget::Charge;
use crate::math::Direction;
use crate::scratch::Scratch;
use crate::simd::Level;
use crate::view::{PerAxis, View, row_major};
use crate::{copy, elementwise, parallel};

/// Windows with more elements than this are left to the caller, since each element gets an entry in a table.
const MOST_TAPS: usize = 1 << 16;

/// For each place of the window (`places` is their shape), the row-major position of the selected element, or -1.
///
/// A window keeps its choice while `choice DIRECTION next` holds, and never selects padding. Windows are not dilated.
/// `None` for a case without a kernel.
pub fn select(
    level: Level,
    scalar: Scalar,
    direction: Direction,
    operand: View<'_>,
    windows: &[Window],
    places: &[usize],
) -> Option<Vec<i64>> {
    let taps = windows.iter().map(|window| window.size).fold(1, usize::saturating_mul);
    let is_near = |window: &Window| {
        i32::try_from(window.padding_low).is_ok() && i32::try_from(window.stride).is_ok()
    };
    if !scalar.is_float() || taps > MOST_TAPS || operand.is_empty() || !windows.iter().all(is_near)
    {
        return None;
    }
    let dense = copy::gathered(
        level,
        scalar.size(),
        operand.bytes,
        operand.offset,
        &operand.axes(0..windows.len()),
    );
    let search = Search { direction, shape: operand.shape, windows, places, taps };
    Some(match scalar {
        Scalar::F32 => search.run::<f32>(dense.get()),
        Scalar::F64 => search.run::<f64>(dense.get()),
        _ => {
            let mut wide = Scratch::new::<f32>(operand.shape.iter().product());
            elementwise::convert(scalar, Scalar::F32)?.run(dense.get(), wide.get_mut());
            search.run::<f32>(wide.get())
        }
    })
}

struct Search<'a> {
    direction: Direction,
    shape: &'a [usize],
    windows: &'a [Window],
    places: &'a [usize],
    taps: usize,
}

impl Search<'_> {
    fn run<T: Pod + PartialOrd + Sync>(&self, values: &[T]) -> Vec<i64> {
        let (strides, sizes) = (
            row_major(self.shape),
            self.windows.iter().map(|window| window.size).collect::<Vec<_>>(),
        );
        let tap = |number: usize| {
            let index = unravel(number, &sizes);
            (index.iter().zip(&strides).map(|(&at, stride)| at as isize * stride).sum(), index)
        };
        let taps: Vec<(isize, PerAxis<usize>)> = (0..self.taps).map(tap).collect();
        let count = self.places.iter().product();
        let _room = Charge::for_vectors(count * size_of::<i64>());
        let mut chosen = vec![0; count];
        let nanoseconds = chosen.len().saturating_mul(10 + 2 * self.taps);
        parallel::for_each_chunk(&mut chosen, 1, nanoseconds, &|start, chunk| {
            let mut place = unravel(start, self.places);
            for position in chunk {
                let source = |axis: usize, tap: usize| {
                    let window = &self.windows[axis];
                    (place[axis] * window.stride + tap) as isize - window.padding_low as isize
                };
                let is_inside = |axis: usize, tap: usize| {
                    (0..self.shape[axis] as isize).contains(&source(axis, tap))
                };
                let is_whole = (0..sizes.len())
                    .all(|axis| is_inside(axis, 0) && is_inside(axis, sizes[axis] - 1));
                let corner = (0..sizes.len()).fold(0_isize, |sum, axis| {
                    sum.wrapping_add(source(axis, 0).wrapping_mul(strides[axis]))
                });
                let inside = taps.iter().filter(|(_, index)| {
                    is_whole || (0..).zip(index).all(|(axis, &tap)| is_inside(axis, tap))
                });
                let positions = inside.map(|(offset, _)| (corner + offset) as usize);
                let choice = positions.reduce(|choice, next| {
                    if self.keeps(values[choice], values[next]) { choice } else { next }
                });
                *position = choice.map_or(-1, |choice| choice as i64);
                for (at, &size) in place.iter_mut().zip(self.places).rev() {
                    *at = if *at + 1 < size { *at + 1 } else { 0 };
                    if *at > 0 {
                        break;
                    }
                }
            }
        });
        chosen
    }

    #[inline]
    fn keeps<T: PartialOrd>(&self, choice: T, next: T) -> bool {
        match self.direction {
            Direction::Ge => choice >= next,
            Direction::Gt => choice > next,
            Direction::Le => choice <= next,
            Direction::Lt => choice < next,
            Direction::Eq => choice == next,
            Direction::Ne => choice != next,
        }
    }
}

fn unravel(mut number: usize, shape: &[usize]) -> PerAxis<usize> {
    let mut index = PerAxis::from_elem(0, shape.len());
    for (at, size) in index.iter_mut().zip(shape).rev() {
        (*at, number) = (number % size, number / size);
    }
    index
}
