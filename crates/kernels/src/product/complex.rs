//! `dot_general` on complex numbers. Each product is rounded before it is added, as in XLA.

use bytemuck::Pod;
use num_complex::{Complex, ComplexFloat};
use scalar::Scalar;

use super::dot::{Dot, groups};
use crate::copy::gathered;
use crate::parallel;
use crate::simd::Level;
use crate::view::{Axis, View};

impl Dot<'_> {
    /// Like [`Self::run`] on complex numbers whose parts have the type `part`, which is `f32` or `f64`.
    pub fn run_complex(
        &self,
        level: Level,
        part: Scalar,
        operands: [View<'_>; 2],
        result: &mut [u8],
    ) {
        result.fill(0);
        if operands.iter().any(View::is_empty) {
            return;
        }
        if part == Scalar::F32 {
            self.add_products::<Complex<f32>>(level, operands, result);
            canonicalize::<f32>(result, f32::from_bits(0x7FC0 << 16));
        } else {
            self.add_products::<Complex<f64>>(level, operands, result);
            canonicalize::<f64>(result, f64::from_bits(0x7FF8 << 48));
        }
    }

    fn add_products<T: ComplexFloat + Pod + Send + Sync>(
        &self,
        level: Level,
        [lhs, rhs]: [View<'_>; 2],
        result: &mut [u8],
    ) {
        let size = |axes: &[Axis]| axes.iter().map(|axis| axis.size).product::<usize>();
        let dense = |view: View<'_>, axes: [&[Axis]; 3]| {
            gathered(level, size_of::<T>(), view.bytes, view.offset, &axes.concat())
        };
        let [batch, free, contracting] =
            groups(lhs, self.lhs_batching_dimensions, self.lhs_contracting_dimensions);
        let (lhs, rows, terms) =
            (dense(lhs, [&batch, &free, &contracting]), size(&free), size(&contracting));
        let [batch, free, contracting] =
            groups(rhs, self.rhs_batching_dimensions, self.rhs_contracting_dimensions);
        let (rhs, columns) = (dense(rhs, [&batch, &contracting, &free]), size(&free));
        let (lhs, rhs, result) =
            (lhs.get::<T>(), rhs.get::<T>(), bytemuck::cast_slice_mut::<u8, T>(result));

        let nanoseconds = result.len().saturating_mul(terms) / 2;
        parallel::for_each_chunk(result, columns, nanoseconds, &|start, chunk| {
            level.vectorize(
                #[inline(always)]
                || {
                    for (row, sums) in (start / columns..).zip(chunk.chunks_exact_mut(columns)) {
                        let matrix = rhs[row / rows * terms * columns..].chunks_exact(columns);
                        for (&a, factors) in lhs[row * terms..][..terms].iter().zip(matrix) {
                            for (sum, &b) in sums.iter_mut().zip(factors) {
                                *sum = *sum + a * b;
                            }
                        }
                    }
                },
            );
        });
    }
}

fn canonicalize<T: ComplexFloat + Pod>(parts: &mut [u8], nan: T) {
    bytemuck::cast_slice_mut::<u8, T>(parts)
        .iter_mut()
        .filter(|part| part.is_nan())
        .for_each(|part| *part = nan);
}
