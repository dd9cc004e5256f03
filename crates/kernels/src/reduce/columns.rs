//! Folds down the columns of a matrix, a few rows at a time so that the running values are seldom stored.

use bytemuck::{cast_slice, cast_slice_mut};
use scalar::{Binary, Scalar};

use super::{Combine, Greatest, Least, Sum};
use crate::math::Native;
use crate::simd::{Level, multiversion};

const ROWS_AT_ONCE: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct ColumnReducer(fn(&[u8], usize, usize, &mut [u8]));

impl ColumnReducer {
    /// The fold by `op`, where there is a kernel for it.
    pub fn new(level: Level, op: Binary, scalar: Scalar) -> Option<ColumnReducer> {
        fn of<T: Native>(level: Level, op: Binary) -> Option<ColumnReducer> {
            Some(ColumnReducer(match op {
                Binary::Add => fold::<T, Sum>(level),
                Binary::Maximum => fold::<T, Greatest>(level),
                Binary::Minimum => fold::<T, Least>(level),
                _ => return None,
            }))
        }
        match scalar {
            Scalar::F32 => of::<f32>(level, op),
            Scalar::F64 => of::<f64>(level, op),
            Scalar::I32 => of::<i32>(level, op),
            _ => None,
        }
    }

    /// Folds `count` rows, which start `stride` elements apart, into the row `running`, in order.
    pub fn run(&self, rows: &[u8], stride: usize, count: usize, running: &mut [u8]) {
        self.0(rows, stride, count, running);
    }
}

multiversion! {
    fn fold<T: Native, C: Combine>(rows: &[u8], stride: usize, count: usize, running: &mut [u8]) {
        let (rows, running) = (cast_slice::<u8, T>(rows), cast_slice_mut::<u8, T>(running));
        let whole = count - count % ROWS_AT_ONCE;
        for first in (0..whole).step_by(ROWS_AT_ONCE) {
            fold_rows::<T, C, ROWS_AT_ONCE>(&rows[first * stride..], stride, running);
        }
        for row in whole..count {
            fold_rows::<T, C, 1>(&rows[row * stride..], stride, running);
        }
    }
}

#[inline(always)]
fn fold_rows<T: Native, C: Combine, const ROWS: usize>(
    rows: &[T],
    stride: usize,
    running: &mut [T],
) {
    let mut lines = [&rows[..running.len()]; ROWS];
    for (row, line) in lines.iter_mut().enumerate() {
        *line = &rows[row * stride..][..running.len()];
    }
    let mut column = 0;
    while column < running.len() {
        let mut value = running[column];
        for line in lines {
            value = C::of(value, line[column]);
        }
        running[column] = value;
        column += 1;
    }
}
