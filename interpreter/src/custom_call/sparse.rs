//! The product of a sparse matrix and a dense one, which `jax.experimental.sparse.BCSR` calls on a CPU.

use kernels::with_width;
use ndarray::Axis;
use scalar::Binary;

use super::{BuiltIn, Call, TargetClass};
use crate::reference::arrays::take;
use crate::reference::elementwise::binary;
use crate::runtime::value::one;
use crate::{Result, Tensor, Values};

pub(super) fn find(target: &str) -> Option<BuiltIn> {
    (target == "cpu_csr_sparse_dense_ffi").then_some((TargetClass::Sum, product))
}

/// Row `i` of the sparse matrix has the entries `starts[i]..starts[i + 1]` of `values` and of `columns`.
fn product(call: &mut Call) -> Result<Values> {
    let ([values, starts, columns, dense], result) = (call.tensors()?, call.result(0)?);
    let scalar = result.scalar;
    let is_index_list = |list: &Tensor| list.rank() == 1 && list.scalar().is_integer();
    if !(is_index_list(&starts) && is_index_list(&columns) && values.shape() == columns.shape()) {
        return Err(
            call.mismatch("lists of values, of the rows' starts and of the values' columns")
        );
    }
    let fits = |(&depth, row_shape): (&usize, &[usize])| {
        (result.shape.split_first() == Some((&starts.len().wrapping_sub(1), row_shape))
            && [values.scalar(), dense.scalar()] == [scalar; 2])
            .then_some(depth)
    };
    let Some(depth) = dense.shape().split_first().and_then(fits) else {
        return Err(call.mismatch("a dense operand and a result whose types fit the sparse matrix"));
    };
    call.context.process.run.check_memory(result.byte_count())?;

    let (mut product, row_shape) = (Tensor::zeros(scalar, &result.shape), &result.shape[1..]);
    if product.is_empty() {
        return Ok(one(product));
    }
    let out_of_range = call.mismatch("indices within the sparse matrix");
    let index = |list: &Tensor, position, count: usize| {
        let index = usize::try_from(list.integer(position)).ok().filter(|&index| index < count);
        index.ok_or_else(|| out_of_range.clone())
    };
    for row in 0..result.shape[0] {
        call.context.process.poll()?;
        let mut sum = Tensor::zeros(scalar, row_shape);
        for entry in
            index(&starts, row, values.len() + 1)?..index(&starts, row + 1, values.len() + 1)?
        {
            let dense_row = take(&dense, 0, &[index(&columns, entry, depth)?]).reshaped(row_shape);
            let factor = values.element(entry).splat(row_shape);
            let term = binary(Binary::Multiply, &factor, &dense_row);
            sum = binary(Binary::Add, &sum, &term);
        }
        with_width!(scalar.size(), T => product.view_mut::<T>().index_axis_move(Axis(0), row).assign(&sum.view()));
    }
    Ok(one(product))
}
