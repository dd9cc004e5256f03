//! Products of many reflectors.

use std::ops::Range;

use kernels::columns::{Block, Columns, Grid, Product};
use kernels::parallel;
use kernels::simd::Level;

use super::field::Field;
use super::matrix::Matrix;
use super::reflector::Reflector;

/// How many reflectors are applied at a time, as products of matrices.
pub(super) const BUNCH: usize = 24;
/// Fewer reflectors, or fewer columns, do not pay for those products.
const LEAST_BUNCHED: usize = 16;
/// How many columns take a bunch at a time, so that they stay in the cache between its two products.
const SLAB: usize = 96;

/// `a = H1 * H2 * ... * a` in the given columns, or the same with the adjoint of that product. The starts ascend.
pub(crate) fn apply_product<T: Field>(
    reflectors: &[Reflector<T>],
    adjoint: bool,
    a: &mut Matrix<T>,
    columns: Range<usize>,
) {
    let mut bunches = reflectors.chunks(BUNCH);
    while let Some(bunch) = if adjoint { bunches.next() } else { bunches.next_back() } {
        if bunch.len().min(columns.len()) >= LEAST_BUNCHED {
            apply_bunch(bunch, adjoint, a, columns.clone());
        } else if adjoint {
            bunch.iter().for_each(|reflector| reflector.apply_left(true, a, columns.clone()));
        } else {
            bunch
                .iter()
                .rev()
                .for_each(|reflector| reflector.apply_left(false, a, columns.clone()));
        }
    }
}

/// Each column loses a multiple of each vector. The multiples follow from the vectors' inner products with the column and
/// with each other.
fn apply_bunch<T: Field>(
    bunch: &[Reflector<T>],
    adjoint: bool,
    a: &mut Matrix<T>,
    columns: Range<usize>,
) {
    let (level, count, top, stride) = (Level::best(), bunch.len(), bunch[0].start, a.rows());
    let in_turn = |i: usize| &bunch[if adjoint { i } else { count - 1 - i }];
    let rows = stride - top;
    let mut vectors = Matrix::zeros(rows, count);
    for i in (0..count).filter(|&i| in_turn(i).tau != T::ZERO) {
        vectors.column_mut(i)[in_turn(i).start - top..][..in_turn(i).v.len()]
            .copy_from_slice(&in_turn(i).v);
    }
    // The product kernel is quickest if the rows of its result are adjacent in its first factor.
    let (adjoints, vectors) = (vectors.adjoint(), vectors.block());
    let mut overlaps = Product::new(level, adjoints.block(), vectors);
    let overlaps = &*overlaps.elements_mut();
    let nanoseconds = rows * count * columns.len() / 16;
    let elements = &mut a.elements_mut()[columns.start * stride..columns.end * stride];
    parallel::for_each_chunk(elements, BUNCH * stride, nanoseconds, &|_, chunk| {
        for slab in chunk.chunks_mut(SLAB * stride) {
            let width = slab.len() / stride;
            let grid = Grid::by_columns(stride, width).part(top..stride, 0..width);
            let mut inner = Product::new(
                level,
                adjoints.block(),
                Block { elements: slab, grid, is_conjugated: false },
            );
            let grid = Grid::by_columns(count, width).transposed();
            let mut multiples = Matrix::from_block(Block {
                elements: inner.elements_mut(),
                grid,
                is_conjugated: false,
            });
            for i in 0..count {
                multiples.subtract_columns(0..width, i, 0..i, |_, j| overlaps[j * count + i]);
                multiples.scale_column(i, in_turn(i).factor(adjoint));
            }
            Product::new(level, vectors, multiples.block().transposed()).subtract_from(Columns {
                elements: &mut slab[top..],
                rows,
                count: width,
                stride,
            });
        }
    });
}

/// The first columns of `H1 * H2 * ...`, for reflectors whose starts ascend.
pub(crate) fn product<T: Field>(
    reflectors: &[Reflector<T>],
    rows: usize,
    columns: usize,
) -> Matrix<T> {
    let mut q = Matrix::identity(rows, columns);
    for bunch in reflectors.chunks(BUNCH).rev() {
        apply_product(bunch, false, &mut q, bunch[0].start..columns);
    }
    q
}
