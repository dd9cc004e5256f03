//! Folds down the columns of a matrix, a few rows at a time so that the running values are seldom stored.

use std::ops::Add;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use scalar::{Binary, Scalar};

use super::{Combine, Greatest, Least, Sum};
use crate::math::Native;
use crate::simd::{Accumulator, Level, multiversion};

const ROWS_AT_ONCE: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct ColumnReducer(fn(&[u8], &mut [u8]));

impl ColumnReducer {
    /// The fold by `op`, where there is a kernel for it.
    pub fn new(level: Level, op: Binary, scalar: Scalar) -> Option<ColumnReducer> {
        use Binary::{Add, And, Maximum, Minimum, Or};
        Some(ColumnReducer(match (op, scalar) {
            (Add, Scalar::F32) => fold::<f32, FloatSum>(level),
            (Add, Scalar::F64) => fold::<f64, FloatSum>(level),
            (Add, Scalar::I32 | Scalar::U32) => fold::<i32, Sum>(level),
            (Add, Scalar::I64 | Scalar::U64) => fold::<i64, Sum>(level),
            (Maximum, Scalar::F32) => fold::<f32, Greatest>(level),
            (Minimum, Scalar::F32) => fold::<f32, Least>(level),
            (Maximum, Scalar::F64) => fold::<f64, Greatest>(level),
            (Minimum, Scalar::F64) => fold::<f64, Least>(level),
            (Maximum, Scalar::I32) => fold::<i32, Greatest>(level),
            (Minimum, Scalar::I32) => fold::<i32, Least>(level),
            (Or | Maximum, Scalar::I1) => fold::<i8, Greatest>(level),
            (And | Minimum, Scalar::I1) => fold::<i8, Least>(level),
            _ => return None,
        }))
    }

    /// Folds `rows`, each as long as `running`, into it in order.
    pub fn run(&self, rows: &[u8], running: &mut [u8]) {
        self.0(rows, running);
    }
}

trait Step<T> {
    fn step(running: T, element: T) -> T;

    #[inline(always)]
    fn finish(running: T) -> T {
        running
    }
}

impl<T: Native, C: Combine> Step<T> for C {
    #[inline(always)]
    fn step(running: T, element: T) -> T {
        C::of(running, element)
    }
}

/// Each addition waits for the one before, so a NaN is made canonical only after several.
struct FloatSum;

impl<T: Accumulator + Add<Output = T>> Step<T> for FloatSum {
    #[inline(always)]
    fn step(running: T, element: T) -> T {
        running + element
    }

    #[inline(always)]
    fn finish(running: T) -> T {
        running.canonical()
    }
}

multiversion! {
    fn fold<T: Pod, S: Step<T>>(rows: &[u8], running: &mut [u8]) {
        let (rows, running) = (cast_slice::<u8, T>(rows), cast_slice_mut::<u8, T>(running));
        let mut groups = rows.chunks_exact(ROWS_AT_ONCE * running.len());
        for rows in &mut groups {
            fold_rows::<T, S, ROWS_AT_ONCE>(rows, running);
        }
        for row in groups.remainder().chunks_exact(running.len()) {
            fold_rows::<T, S, 1>(row, running);
        }
    }
}

#[inline(always)]
fn fold_rows<T: Pod, S: Step<T>, const ROWS: usize>(rows: &[T], running: &mut [T]) {
    let mut lines = [&rows[..running.len()]; ROWS];
    for (row, line) in lines.iter_mut().enumerate() {
        *line = &rows[row * running.len()..][..running.len()];
    }
    let mut column = 0;
    while column < running.len() {
        let mut value = running[column];
        for line in lines {
            value = S::step(value, line[column]);
        }
        running[column] = S::finish(value);
        column += 1;
    }
}
