//! The four-step method: a long line is a matrix, whose columns are transformed side by side, and then its rows.

use num_complex::{Complex, Complex64};

use super::butterflies::Stages;
use super::lines::Lines;
use super::pass::{Extra, Pass};
use super::plan::root;
use super::point::{Point, Slot};
use super::{Part, Transform};
use crate::parallel;
use crate::scratch::Scratch;
use crate::simd::doubles::{DoublesOf, LANES};
use crate::simd::{Level, multiversion};

pub(super) struct Split {
    columns: Stages,
    rows: Stages,
    /// Between the passes, element `(i, j)` takes the root's power `i j`. This has it for the first column of each group,
    by_group: Vec<Complex64>,
    /// and this for the columns of the first group.
    by_lane: Vec<Slot>,
}

impl Split {
    /// `length` has only small factors.
    pub fn new(length: usize) -> Self {
        // The squarest matrix, unless another leaves fewer lanes idle.
        let cost = |&height: &usize| {
            let width = length / height;
            let busy =
                height.next_multiple_of(LANES) * width + width.next_multiple_of(LANES) * height;
            busy + 2 * LANES * width
        };
        let heights = (1..=length.isqrt()).filter(|&height| length.is_multiple_of(height));
        let height = heights.min_by_key(cost).unwrap_or(1);
        let width = length / height;
        let powers = (0..width).step_by(LANES).flat_map(|j| (0..height).map(move |i| i * j));
        let lanes = |i: usize| {
            let roots: [Complex64; LANES] = std::array::from_fn(|j| root(i * j % length, length));
            [roots.map(|root| root.re), roots.map(|root| root.im)]
        };
        Self {
            columns: Stages::new(height),
            rows: Stages::new(width),
            by_group: powers.map(|power| root(power, length)).collect(),
            by_lane: (0..height).map(lanes).collect(),
        }
    }

    pub fn run<S: Part, T: Part>(
        &self,
        transform: Transform,
        from: &[Complex<S>],
        to: &mut [Complex<T>],
    ) {
        let Transform { level, is_inverse, extent } = transform;
        let (height, width) = (self.columns.length(), self.rows.length());
        // An odd number of slots spreads the rows over the cache sets.
        let stride = (width.div_ceil(LANES) | 1) * LANES;
        let pass =
            |stages, extra, count| Pass { level, stages, is_inverse, extra, blocks: 1, count };
        let (columns, rows) = (
            pass(&self.columns, Extra::Columns(self), width),
            pass(&self.rows, Extra::None, height),
        );
        parallel::for_each_chunk(to, extent.length, 2 * to.len(), &|start, lines| {
            let mut matrix = Scratch::new::<Complex64>(height * stride);
            let matrix: &mut [Complex64] = matrix.get_mut();
            for (from, to) in
                from[start..].chunks(extent.length).zip(lines.chunks_mut(extent.length))
            {
                columns.run(
                    from,
                    Lines::columns(height, width),
                    matrix,
                    Lines::columns(height, stride),
                );
                rows.run(matrix, Lines::rows(width, stride), to, Lines::columns(width, height));
            }
        });
    }

    /// Gives a group of transformed columns their roots.
    pub fn turn(&self, level: Level, group: usize, is_inverse: bool, work: &mut [Slot]) {
        let height = self.by_lane.len();
        turn(level)(&self.by_group[group * height..][..height], &self.by_lane, is_inverse, work);
    }
}

multiversion! {
    fn turn(by_group: &[Complex64], by_lane: &[Slot], is_inverse: bool, work: &mut [Slot]) {
        for i in 1..by_group.len() {
            let root = Point::<DoublesOf<Target>>::splat(by_group[i]) * Point::load(&by_lane[i]);
            (Point::load(&work[i]) * if is_inverse { root.conj() } else { root }).store(&mut work[i]);
        }
    }
}
