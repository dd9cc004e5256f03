//! The product of two blocks, by the kernel of `dot_general`.

use std::marker::PhantomData;

use bytemuck::{cast_slice, cast_slice_mut};
use scalar::Scalar;

use super::{Block, Columns, Entry};
use crate::product::{Dot, Types};
use crate::scratch::Scratch;
use crate::simd::Level;
use crate::view::View;

/// It has its own memory, so it may then be taken from the matrix that its factors are parts of.
pub struct Product<T> {
    level: Level,
    rows: usize,
    elements: Scratch,
    entry: PhantomData<T>,
}

impl<T: Entry> Product<T> {
    /// Neither factor is empty.
    pub fn new(level: Level, a: Block<'_, T>, b: Block<'_, T>) -> Self {
        // Stored by columns, the product is that of the transposes. The parts of a complex number are one more axis.
        let parts = size_of::<T>() / size_of::<f64>();
        let (rows, columns, depth) = (a.grid.rows, b.grid.columns, a.grid.columns);
        let strides =
            |first: isize, second: isize| [first * parts as isize, second * parts as isize, 1];
        let (lhs_strides, rhs_strides) =
            (strides(b.grid.down, b.grid.across), strides(a.grid.across, a.grid.down));
        let (lhs_shape, rhs_shape) = ([depth, columns, parts], [depth, rows, parts]);
        let operands = [(b, &lhs_shape, &lhs_strides), (a, &rhs_shape, &rhs_strides)].map(
            |(block, shape, strides)| View {
                bytes: cast_slice(block.elements),
                offset: block.grid.offset * parts,
                shape: &shape[..1 + parts],
                strides: &strides[..1 + parts],
            },
        );
        let dot = Dot {
            lhs_batching_dimensions: &[],
            rhs_batching_dimensions: &[],
            lhs_contracting_dimensions: &[0],
            rhs_contracting_dimensions: &[0],
        };
        let types =
            Types::new(Scalar::F64, Scalar::F64, Scalar::F64).expect("the types are floats");
        let mut elements = Scratch::new::<T>(rows * columns * parts);
        dot.run(level, &types, operands, elements.get_mut(), None);
        if T::IS_COMPLEX {
            let sign = |block: Block<T>| if block.is_conjugated { -1.0 } else { 1.0 };
            elements = joined::<T>(elements.get(), rows, sign(a), sign(b));
        }
        Self { level, rows, elements, entry: PhantomData }
    }

    /// Column after column.
    pub fn elements_mut(&mut self) -> &mut [T] {
        self.elements.get_mut()
    }

    pub fn subtract_from(&self, target: Columns<'_, T>) {
        let columns = target
            .elements
            .chunks_mut(target.stride)
            .zip(self.elements.get::<T>().chunks(self.rows));
        self.level.vectorize(
            #[inline(always)]
            || {
                for (target, source) in columns {
                    for (x, y) in
                        cast_slice_mut::<T, f64>(target)
                            .iter_mut()
                            .zip(cast_slice::<T, f64>(source))
                    {
                        *x -= y;
                    }
                }
            },
        );
    }
}

/// Each column from two: `a` times the real parts of `b`, and times the imaginary ones.
fn joined<T: Entry>(products: &[T], rows: usize, a_sign: f64, b_sign: f64) -> Scratch {
    let mut result = Scratch::new::<T>(products.len() / 2);
    for (column, pair) in result.get_mut::<T>().chunks_mut(rows).zip(products.chunks(2 * rows)) {
        for (out, (x, y)) in column.iter_mut().zip(pair.iter().zip(&pair[rows..])) {
            *out =
                T::from_parts(x.re() - a_sign * b_sign * y.im(), a_sign * x.im() + b_sign * y.re());
        }
    }
    result
}
