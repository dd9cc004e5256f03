//! A routine on a batch of matrices, as both engines run it. Threads share out the matrices.

use kernels::columns::small::LANES;
use kernels::parallel;
use kernels::view::{View, row_major};
use num_complex::Complex64;
use scalar::Scalar;

use super::problem::Problem;
use super::routine::Routine;
use super::small;
use crate::runtime::tensor::{Layout, Tensor};

/// The types have been checked against the routine. Elements are `i32`, or have parts of `f32` or `f64`.
pub(crate) struct Batch {
    pub(super) routine: Routine,
    /// How many dimensions come before those of a matrix.
    pub(super) rank: usize,
    pub(super) operands: Vec<Scalar>,
    pub(super) results: Vec<Layout>,
    count: usize,
    is_small: bool,
    /// A guess at the time for one matrix.
    nanoseconds: usize,
}

impl Batch {
    pub fn takes(scalar: Scalar) -> bool {
        matches!(scalar.part(), Scalar::F32 | Scalar::F64)
    }

    pub fn new(routine: Routine, rank: usize, operands: &[Layout], results: &[Layout]) -> Self {
        let is_empty = results.iter().all(|result| result.count() == 0);
        let count = if is_empty { 0 } else { results[0].shape[..rank].iter().product() };
        let sides = operands.iter().flat_map(|operand| operand.shape.iter().skip(rank));
        let longest = sides.copied().max().unwrap_or(0);
        let is_small = small::takes(routine, operands, longest);
        let elements =
            operands.iter().map(|operand| operand.count() / count.max(1)).max().unwrap_or(0);
        let work = elements.saturating_mul(2 + elements.isqrt() / 16);
        Self {
            routine,
            rank,
            operands: operands.iter().map(|operand| operand.scalar).collect(),
            results: results.to_vec(),
            count,
            is_small,
            nanoseconds: if is_small { work } else { work.saturating_mul(4).saturating_add(300) },
        }
    }

    /// The bytes of a result that belong to one matrix.
    #[inline]
    pub(super) fn result_bytes(&self, result: usize) -> usize {
        let Layout { scalar, shape } = &self.results[result];
        shape[self.rank..].iter().product::<usize>() * scalar.size()
    }

    /// Fills the dense `results`.
    pub fn run(&self, operands: &[View], results: &mut [&mut [u8]]) {
        let solve = |positions: std::ops::Range<usize>, results: &mut [&mut [u8]]| {
            let mut problem =
                Problem { batch: self, operands, results, place: 0, position: positions.start };
            if self.is_small {
                return small::run(&mut problem, positions.len());
            }
            for (place, position) in positions.enumerate() {
                (problem.place, problem.position) = (place, position);
                match self.operands[0].is_complex() {
                    true => self.routine.run::<Complex64>(&mut problem),
                    false => self.routine.run::<f64>(&mut problem),
                }
            }
        };
        let grain = if self.is_small { LANES } else { 1 };
        match self.count {
            0 => {}
            1 => solve(0..1, results),
            count => parallel::for_each_rows(
                results,
                count,
                grain,
                count.saturating_mul(self.nanoseconds),
                solve,
            ),
        }
    }

    pub fn on_tensors(&self, operands: &[Tensor]) -> Vec<Tensor> {
        let strides: Vec<_> = operands.iter().map(|operand| row_major(operand.shape())).collect();
        let views: Vec<View> = (operands.iter().zip(&strides))
            .map(|(operand, strides)| View::dense(operand.bytes(), operand.shape(), strides))
            .collect();
        let mut results: Vec<Tensor> =
            self.results.iter().map(|layout| Tensor::zeros(layout.scalar, &layout.shape)).collect();
        self.run(&views, &mut results.iter_mut().map(Tensor::bytes_mut).collect::<Vec<_>>());
        results
    }
}
