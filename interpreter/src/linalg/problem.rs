//! One matrix problem of a batch: its operands widened to `f64`, and its results rounded once to their own type.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use kernels::columns::{Block, Grid};
use kernels::view::View;
use num_complex::{Complex32, Complex64};
use scalar::Scalar;

use super::batch::Batch;
use super::field::Field;
use super::matrix::{Matrix, copy_by_columns};

/// An element as a tensor holds it.
pub(super) trait Stored: Pod {
    fn widened<T: Field>(self) -> T;
    fn rounded<T: Field>(value: T) -> Self;
}

macro_rules! stored {
    ($($type:ty: |$x:ident| $re:expr, $im:expr, $rounded:expr;)*) => {$(
        impl Stored for $type {
            #[inline(always)]
            fn widened<T: Field>(self) -> T {
                let $x = self;
                T::from_parts($re.into(), $im.into())
            }

            #[inline(always)]
            fn rounded<T: Field>($x: T) -> Self {
                $rounded
            }
        }
    )*};
}

stored! {
    i32: |x| x, 0.0, x.re() as i32;
    f32: |x| x, 0.0, f32::from_bits(if x.re().is_nan() { 0x7FC0 << 16 } else { (x.re() as f32).to_bits() });
    f64: |x| x, 0.0, f64::from_bits(if x.re().is_nan() { 0x7FF8 << 48 } else { x.re().to_bits() });
    Complex32: |x| x.re, x.im, Self::new(Stored::rounded(x.re()), Stored::rounded(x.im()));
    Complex64: |x| x.re, x.im, Self::new(Stored::rounded(x.re()), Stored::rounded(x.im()));
}

macro_rules! with_stored {
    ($scalar:expr, $function:ident $arguments:tt) => {
        match $scalar {
            Scalar::I32 => $function::<i32, T> $arguments,
            Scalar::F32 => $function::<f32, T> $arguments,
            Scalar::F64 => $function::<f64, T> $arguments,
            Scalar::C64 => $function::<Complex32, T> $arguments,
            _ => $function::<Complex64, T> $arguments,
        }
    };
}

pub(super) struct Problem<'a, 'r> {
    pub batch: &'a Batch,
    pub operands: &'a [View<'a>],
    /// The results of some problems, of which this is number `place`.
    pub results: &'a mut [&'r mut [u8]],
    pub place: usize,
    /// The place of this problem in the whole batch.
    pub position: usize,
}

impl<'a> Problem<'a, '_> {
    /// The spacing of the routine's own floats at 1. Iterations stop where LAPACK's would.
    pub fn epsilon(&self) -> f64 {
        if self.batch.operands[0].part() == Scalar::F32 {
            f32::EPSILON.into()
        } else {
            f64::EPSILON
        }
    }

    /// An operand's matrix, or its vector as a column. One of rank 0 is shared by the whole batch.
    #[inline]
    pub fn grid(&self, operand: usize) -> Grid {
        let View { offset, shape, strides, .. } = self.operands[operand];
        let rank = self.batch.rank.min(shape.len());
        let (mut offset, mut position) = (offset, self.position);
        for axis in (0..rank).rev() {
            let index = if axis == 0 { position } else { position % shape[axis] };
            offset = offset.wrapping_add_signed(index as isize * strides[axis]);
            position /= if axis == 0 { 1 } else { shape[axis] };
        }
        let axis = |at: usize| shape.get(at).map_or((1, 0), |&size| (size, strides[at]));
        let ((rows, down), (columns, across)) = (axis(rank), axis(rank + 1));
        Grid { offset, rows, columns, down, across }
    }

    pub fn load<T: Field>(&self, operand: usize, grid: Grid) -> Matrix<T> {
        let mut matrix = Matrix::zeros(grid.rows, grid.columns);
        let (from, to) = (self.operands[operand].bytes, matrix.elements_mut());
        if !to.is_empty() {
            with_stored!(self.batch.operands[operand], load(from, grid, to));
        }
        matrix
    }

    pub fn matrix<T: Field>(&self, operand: usize) -> Matrix<T> {
        self.load(operand, self.grid(operand))
    }

    pub fn transposed<T: Field>(&self, operand: usize) -> Matrix<T> {
        self.load(operand, self.grid(operand).transposed())
    }

    pub fn vector<T: Field>(&self, operand: usize) -> Vec<T> {
        self.matrix(operand).into_elements()
    }

    /// An operand where it lies, or if its elements are narrower, in `room`.
    pub fn block<'b, T: Field>(
        &self,
        operand: usize,
        room: &'b mut Option<Matrix<T>>,
    ) -> Block<'b, T>
    where
        'a: 'b,
    {
        if self.batch.operands[operand].size() != size_of::<T>()
            || self.operands[operand].is_empty()
        {
            return room.insert(self.transposed(operand)).block().transposed();
        }
        let elements = cast_slice(self.operands[operand].bytes);
        Block { elements, grid: self.grid(operand), is_conjugated: false }
    }

    fn bytes_mut(&mut self, result: usize) -> &mut [u8] {
        let length = self.batch.result_bytes(result);
        &mut self.results[result][self.place * length..][..length]
    }

    pub fn clear_results(&mut self) {
        (0..self.results.len()).for_each(|result| self.bytes_mut(result).fill(0));
    }

    /// Writes as many elements as there are, in row-major order.
    pub fn set_matrix<T: Field>(&mut self, result: usize, matrix: Block<'_, T>) {
        if matrix.grid.rows > 0 && matrix.grid.columns > 0 {
            with_stored!(self.batch.results[result].scalar, store(matrix, self.bytes_mut(result)));
        }
    }

    pub fn set_vector<T: Field>(&mut self, result: usize, elements: &[T]) {
        let grid = Grid::by_columns(elements.len(), 1).transposed();
        self.set_matrix(result, Block { elements, grid, is_conjugated: false });
    }

    /// Positions, which LAPACK counts from 1 and XLA from 0.
    pub fn set_positions(&mut self, result: usize, positions: &[usize], first: usize) {
        for (out, position) in self.bytes_mut(result).as_chunks_mut().0.iter_mut().zip(positions) {
            *out = ((position + first) as i32).to_ne_bytes();
        }
    }

    /// `info` is the last result.
    pub fn set_info(&mut self, info: usize) {
        self.set_positions(self.results.len() - 1, &[info], 0);
    }

    /// A real routine returns eigenvalues as two results, a complex one as one. Returns the next result.
    pub fn set_eigenvalues(&mut self, result: usize, values: &[Complex64]) -> usize {
        self.set_vector(result, values);
        if self.batch.results[result].scalar.is_complex() {
            return result + 1;
        }
        self.set_vector(result + 1, &values.iter().map(|value| value.im).collect::<Vec<_>>());
        result + 2
    }
}

fn load<S: Stored, T: Field>(from: &[u8], grid: Grid, to: &mut [T]) {
    copy_by_columns(cast_slice(from), grid, to, S::widened);
}

fn store<S: Stored, T: Field>(from: Block<'_, T>, to: &mut [u8]) {
    let sign = if from.is_conjugated { -1.0 } else { 1.0 };
    let round = |x: T| S::rounded(T::from_parts(x.re(), sign * x.im()));
    copy_by_columns(from.elements, from.grid.transposed(), cast_slice_mut(to), round);
}
