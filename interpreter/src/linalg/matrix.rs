//! A dense matrix, stored by columns.

use std::ops::{Index, IndexMut, Range};

use kernels::budget::{Charge, spend};
use kernels::columns::{Block, Columns, Grid, Rotations, Sweep};
use kernels::simd::Level;

use super::field::Field;

/// How many columns elimination takes at a time. More make the products faster, and the work within a panel longer.
pub(crate) const PANEL: usize = 48;

pub(crate) fn panels(count: usize) -> impl DoubleEndedIterator<Item = Range<usize>> {
    (0..count).step_by(PANEL).map(move |start| start..count.min(start + PANEL))
}

/// A copy between layouts takes this many rows at a time, so that both sides use whole cache lines.
const COPIED_ROWS: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Matrix<T> {
    rows: usize,
    columns: usize,
    /// Comes first, so that a clone is charged before it is made.
    charge: Charge,
    data: Vec<T>,
}

impl<T: Field> Matrix<T> {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let charge = Charge::for_vectors((rows * columns).saturating_mul(size_of::<T>()));
        Self { rows, columns, charge, data: bytemuck::zeroed_vec(rows * columns) }
    }

    pub fn from_fn(rows: usize, columns: usize, element: impl Fn(usize, usize) -> T) -> Self {
        let mut matrix = Self::zeros(rows, columns);
        for j in 0..if rows == 0 { 0 } else { columns } {
            matrix.column_mut(j).iter_mut().enumerate().for_each(|(i, x)| *x = element(i, j));
        }
        matrix
    }

    pub fn from_block(block: Block<'_, T>) -> Self {
        let mut matrix = Self::zeros(block.grid.rows, block.grid.columns);
        if !matrix.data.is_empty() {
            let convert = |x: T| if block.is_conjugated { x.conjugate() } else { x };
            copy_by_columns(block.elements, block.grid, &mut matrix.data, convert);
        }
        matrix
    }

    pub fn identity(rows: usize, columns: usize) -> Self {
        let mut matrix = Self::zeros(rows, columns);
        (0..rows.min(columns)).for_each(|k| matrix[(k, k)] = T::ONE);
        matrix
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Column after column.
    pub fn elements_mut(&mut self) -> &mut [T] {
        &mut self.data
    }

    pub fn into_elements(self) -> Vec<T> {
        self.data
    }

    pub fn block(&self) -> Block<'_, T> {
        Block {
            elements: &self.data,
            grid: Grid::by_columns(self.rows, self.columns),
            is_conjugated: false,
        }
    }

    pub fn part_mut(&mut self, rows: Range<usize>, columns: Range<usize>) -> Columns<'_, T> {
        let elements =
            self.data.get_mut(columns.start * self.rows + rows.start..).unwrap_or_default();
        Columns { elements, rows: rows.len(), count: columns.len(), stride: self.rows }
    }

    pub fn rotations(&mut self) -> Rotations<'_> {
        Rotations::new(Level::best(), &mut self.data, self.columns)
    }

    /// In `rows`, takes from column `j` a multiple of each of the `others`, which are at most a panel on one side of it.
    pub fn subtract_columns(
        &mut self,
        rows: Range<usize>,
        j: usize,
        others: Range<usize>,
        factor: impl Fn(&Self, usize) -> T,
    ) {
        if others.is_empty() {
            return;
        }
        let mut factors = [T::ZERO; PANEL];
        others.clone().zip(&mut factors).for_each(|(k, out)| *out = -factor(self, k));
        let (stride, start) = (self.rows, |column: usize| column * self.rows + rows.start);
        let (own, first) = (start(j), start(others.start));
        let (low, high) = self.data.split_at_mut(own.max(first));
        let (sum, elements) =
            if own < first { (&mut low[own..], high) } else { (high, &mut low[first..]) };
        Sweep { updates: [], projections: None, combination: Some((&factors, sum)) }.run(
            Level::best(),
            Columns { elements, rows: rows.len(), count: others.len(), stride },
        );
    }

    pub fn column(&self, j: usize) -> &[T] {
        spend(self.rows);
        &self.data[j * self.rows..][..self.rows]
    }

    pub fn column_mut(&mut self, j: usize) -> &mut [T] {
        spend(self.rows);
        &mut self.data[j * self.rows..][..self.rows]
    }

    /// Two different columns.
    pub fn column_pair(&mut self, j: usize, k: usize) -> (&mut [T], &mut [T]) {
        spend(self.rows);
        let (before, after) = self.data.split_at_mut(j.max(k) * self.rows);
        let low = &mut before[j.min(k) * self.rows..][..self.rows];
        let high = &mut after[..self.rows];
        if j < k { (low, high) } else { (high, low) }
    }

    pub fn row(&self, i: usize) -> Vec<T> {
        (0..self.columns).map(|j| self[(i, j)]).collect()
    }

    pub fn swap_rows(&mut self, i: usize, k: usize) {
        spend(self.columns);
        (0..self.columns).for_each(|j| self.data.swap(j * self.rows + i, j * self.rows + k));
    }

    pub fn swap_columns(&mut self, j: usize, k: usize) {
        if j != k {
            let (first, second) = self.column_pair(j, k);
            first.swap_with_slice(second);
        }
    }

    pub fn scale_row(&mut self, i: usize, factor: T) {
        (0..self.columns).for_each(|j| self[(i, j)] *= factor);
    }

    pub fn scale_column(&mut self, j: usize, factor: T) {
        self.column_mut(j).iter_mut().for_each(|x| *x *= factor);
    }

    pub fn map<U: Field>(&self, function: impl Fn(T) -> U) -> Matrix<U> {
        let charge = Charge::for_vectors(self.data.len() * size_of::<U>());
        let data = self.data.iter().map(|&x| function(x)).collect();
        Matrix { rows: self.rows, columns: self.columns, charge, data }
    }

    pub fn adjoint(&self) -> Self {
        Self::from_block(self.block().transposed().conjugated())
    }

    /// Reverses the order of the rows and of the columns, which exchanges the triangles.
    pub fn flip(&mut self) {
        self.data.reverse();
    }

    pub fn is_finite(&self) -> bool {
        self.data.iter().all(|x| x.re().is_finite() && x.im().is_finite())
    }

    /// Scales a very large or very small matrix by a power of two, so that an iteration can square
    /// its elements. Returns the factor that undoes this.
    pub fn moderate(&mut self) -> f64 {
        // Sizes are in the order of their bits, whose maximum vectorises.
        let parts: &[u64] = bytemuck::cast_slice(&self.data);
        let largest = f64::from_bits(parts.iter().fold(0, |most, bits| most.max(bits << 1)) >> 1);
        let exponent = libm::frexp(largest).1;
        let excess = exponent - exponent.clamp(-100, 100);
        if excess != 0 {
            let factor = libm::scalbn(1.0, -excess);
            self.data.iter_mut().for_each(|x| *x = x.times(factor));
        }
        libm::scalbn(1.0, excess)
    }
}

impl<T> Index<(usize, usize)> for Matrix<T> {
    type Output = T;

    fn index(&self, (i, j): (usize, usize)) -> &T {
        &self.data[j * self.rows + i]
    }
}

impl<T> IndexMut<(usize, usize)> for Matrix<T> {
    fn index_mut(&mut self, (i, j): (usize, usize)) -> &mut T {
        &mut self.data[j * self.rows + i]
    }
}

/// Writes the matrix that `grid` finds in `from`, which is not empty, column after column.
pub(super) fn copy_by_columns<S: Copy, T>(
    from: &[S],
    grid: Grid,
    to: &mut [T],
    convert: impl Fn(S) -> T,
) {
    let Grid { rows, columns, .. } = grid;
    spend(rows * columns);
    if grid.down == 1 {
        for j in 0..columns {
            let pairs = to[j * rows..][..rows].iter_mut().zip(&from[grid.at(0, j)..][..rows]);
            pairs.for_each(|(out, &x)| *out = convert(x));
        }
        return;
    }
    let mut top = 0;
    while top < rows {
        let bottom = rows.min(top + COPIED_ROWS);
        for j in 0..columns {
            let run = &mut to[j * rows..][top..bottom];
            run.iter_mut().zip(top..).for_each(|(out, i)| *out = convert(from[grid.at(i, j)]));
        }
        top = bottom;
    }
}
