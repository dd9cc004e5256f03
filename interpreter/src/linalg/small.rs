//! LU, Cholesky and triangular solves of small real matrices, which go side by side in the lanes of vectors.

use bytemuck::{cast_slice, cast_slice_mut};
use kernels::budget::spend;
use kernels::columns::Grid;
use kernels::columns::small::{self, LANES, Lanes};
use kernels::simd::Level;
use scalar::Scalar;

use super::problem::{Problem, Stored};
use super::routine::Routine;
use super::solve::{Side, Triangle, TriangularSystem};
use crate::runtime::tensor::Layout;

const LONGEST_SIDE: usize = 16;
/// Clearing room for the longest sides would take longer than the smallest problems do.
const SHORT_SIDE: usize = 4;

/// The choice does not depend on the size of the batch, and so neither do the bits.
pub(super) fn takes(routine: Routine, operands: &[Layout], longest_side: usize) -> bool {
    matches!(routine, Routine::Getrf | Routine::Potrf(_) | Routine::Cholesky(_) | Routine::Trsm(_))
        && operands.len() <= 2
        && longest_side <= LONGEST_SIDE
        && operands.iter().all(|operand| !operand.scalar.is_complex() && operand.count() > 0)
}

/// Solves `count` problems from this one on.
pub(super) fn run(problem: &mut Problem, count: usize) {
    let is_short = |operand| {
        let grid = problem.grid(operand);
        grid.rows.max(grid.columns) <= SHORT_SIDE
    };
    let run = match (0..problem.operands.len()).all(is_short) {
        true => in_room::<{ 2 * SHORT_SIDE * SHORT_SIDE }>,
        false => in_room::<{ 2 * LONGEST_SIDE * LONGEST_SIDE }>,
    };
    run(problem, count);
}

fn in_room<const LENGTH: usize>(problem: &mut Problem, count: usize) {
    #[repr(align(64))]
    struct Room<const LENGTH: usize>([Lanes; LENGTH]);
    let (mut room, first) = (Room([[0.0; LANES]; LENGTH]), problem.position);
    let (a, b) = room.0.split_at_mut(LENGTH / 2);
    let solve = if problem.batch.operands[0] == Scalar::F32 { solve::<f32> } else { solve::<f64> };
    for place in (0..count).step_by(LANES) {
        spend(LENGTH * LANES);
        (problem.place, problem.position) = (place, first + place);
        solve(&mut Group { problem, live: LANES.min(count - place) }, a, b);
    }
}

fn solve<S: Stored>(group: &mut Group, a: &mut [Lanes], b: &mut [Lanes]) {
    let (level, Grid { rows: n, columns, .. }) = (Level::best(), group.problem.grid(0));
    match group.problem.batch.routine {
        Routine::Trsm(system) => {
            let TriangularSystem { side, unit_diagonal, .. } = system;
            // Every system is turned into one from the left with a lower triangle.
            let transposes = system.is_transposed() != (side == Side::Right);
            let flips = (system.triangle == Triangle::Lower) == transposes;
            let turned = |transposes: bool| {
                move |grid: Grid| {
                    let grid = if transposes { grid.transposed() } else { grid };
                    if flips { grid.flipped() } else { grid }
                }
            };
            let a = group.load::<S>(0, turned(transposes), a);
            let b = group.load::<S>(1, turned(side == Side::Right), b);
            small::substitute(level)(a, n, unit_diagonal, b);
            group.store::<S>(1, turned(side == Side::Right), b);
        }
        routine @ (Routine::Potrf(triangle) | Routine::Cholesky(triangle)) => {
            let turned =
                |grid: Grid| if triangle == Triangle::Lower { grid.transposed() } else { grid };
            let a = group.load::<S>(0, turned, a);
            small::cholesky(level)(a, n);
            for lane in 0..group.live {
                let info = first_failure(n, |k| a[k * n + k][lane] > 0.0);
                if matches!(routine, Routine::Potrf(_)) {
                    group.integers(1, 1, lane)[0] = info;
                } else if info > 0 {
                    a.iter_mut().for_each(|x| x[lane] = f64::NAN);
                } else {
                    (1..n).for_each(|i| a[i * n..][..i].iter_mut().for_each(|x| x[lane] = 0.0));
                }
            }
            group.store::<S>(0, turned, a);
        }
        _ => {
            let (a, steps) = (group.load::<S>(0, |grid| grid, a), n.min(columns));
            small::lu(level)(a, columns, group.live, &mut b[..steps]);
            for lane in 0..group.live {
                let pivots = group.integers(1, steps, lane);
                pivots.iter_mut().zip(&*b).for_each(|(out, row)| *out = row[lane] as i32 + 1);
                group.integers(2, 1, lane)[0] =
                    first_failure(steps, |k| a[k * columns + k][lane] != 0.0);
            }
            group.store::<S>(0, |grid| grid, a);
        }
    }
}

fn first_failure(steps: usize, succeeds: impl Fn(usize) -> bool) -> i32 {
    (0..steps).position(|k| !succeeds(k)).map_or(0, |k| k as i32 + 1)
}

/// A problem and the next ones, `live` in all.
struct Group<'g, 'a, 'r> {
    problem: &'g mut Problem<'a, 'r>,
    live: usize,
}

impl Group<'_, '_, '_> {
    fn load<'l, S: Stored>(
        &mut self,
        operand: usize,
        turned: impl Fn(Grid) -> Grid,
        room: &'l mut [Lanes],
    ) -> &'l mut [Lanes] {
        let (first, from): (_, &[S]) =
            (self.problem.position, cast_slice(self.problem.operands[operand].bytes));
        let (start, grid) = (self.problem.grid(operand).offset, turned(self.problem.grid(operand)));
        let mut shifts = [0; LANES];
        for (lane, shift) in shifts.iter_mut().enumerate().take(self.live).skip(1) {
            self.problem.position = first + lane;
            *shift = self.problem.grid(operand).offset.wrapping_sub(start);
        }
        self.problem.position = first;
        for i in 0..grid.rows {
            for (j, x) in room[i * grid.columns..][..grid.columns].iter_mut().enumerate() {
                // A lane without a problem repeats the first.
                *x = match self.live {
                    1 => [from[grid.at(i, j)].widened(); LANES],
                    _ => shifts.map(|shift| from[grid.at(i, j).wrapping_add(shift)].widened()),
                };
            }
        }
        &mut room[..grid.rows * grid.columns]
    }

    /// Writes the first result, which has the shape of `operand`.
    fn store<S: Stored>(
        &mut self,
        operand: usize,
        turned: impl Fn(Grid) -> Grid,
        values: &[Lanes],
    ) {
        let Grid { rows, columns, .. } = self.problem.grid(operand);
        let (grid, size) = (turned(Grid::by_columns(columns, rows).transposed()), values.len());
        let to: &mut [S] =
            &mut cast_slice_mut(self.problem.results[0])[self.problem.place * size..];
        for i in 0..grid.rows {
            for (j, x) in values[i * grid.columns..][..grid.columns].iter().enumerate() {
                for (lane, &x) in x.iter().enumerate().take(self.live) {
                    to[lane * size + grid.at(i, j)] = S::rounded(x);
                }
            }
        }
    }

    fn integers(&mut self, result: usize, count: usize, lane: usize) -> &mut [i32] {
        &mut cast_slice_mut(self.problem.results[result])[(self.problem.place + lane) * count..]
            [..count]
    }
}
