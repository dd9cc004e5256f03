//! Copies between a tensor and the host's memory, which has a byte or more for each element.

use std::ops::Range;

use interpreter::{Layout, Sizes, Tensor};
use ir::limits::{Limit, MAX_RANK};
use kernels::copy::to_dense;
use kernels::simd::Level;
use kernels::view::{View, row_major};

use crate::abi::chunk::Chunk;
use crate::abi::element::ElementType;
use crate::{Result, Status};

/// The numbers from `MAX_RANK` down to 0.
pub(crate) static DESCENDING: [i64; MAX_RANK + 1] = {
    let (mut numbers, mut number) = ([0; MAX_RANK + 1], 0);
    while number <= MAX_RANK {
        numbers[MAX_RANK - number] = number as i64;
        number += 1;
    }
    numbers
};

/// The dimensions from the fastest to the slowest.
pub(crate) fn row_major_order(rank: usize) -> &'static [i64] {
    &DESCENDING[MAX_RANK + 1 - rank..]
}

pub(crate) fn layout(element: ElementType, sizes: &[i64]) -> Result<Layout> {
    if sizes.len() > MAX_RANK {
        return Err(Limit::Rank.diagnostic().into());
    }
    let shape: Option<Sizes> = sizes.iter().map(|&size| usize::try_from(size).ok()).collect();
    let shape = shape.ok_or_else(|| Status::invalid(format!("the shape {sizes:?} is negative")))?;
    Ok(Layout::new(element.scalar()?, &shape)?)
}

/// An array in the host's memory.
pub(crate) struct Strided {
    layout: Layout,
    byte_strides: Vec<isize>,
    /// The bytes that it covers, counted from its first element.
    pub(crate) extent: Range<isize>,
}

impl Strided {
    /// Without strides it is row-major.
    pub(crate) fn new(layout: Layout, byte_strides: &[i64]) -> Result<Strided> {
        let width = layout.scalar.size() as isize;
        let byte_strides: Vec<isize> = match byte_strides {
            [] => row_major(&layout.shape).iter().map(|stride| stride * width).collect(),
            given => given.iter().map(|&stride| stride as isize).collect(),
        };
        let widen = |extent: Range<isize>, (&size, &stride): (&usize, &isize)| {
            let reach = stride.checked_mul(size as isize - 1)?;
            Some(extent.start.checked_add(reach.min(0))?..extent.end.checked_add(reach.max(0))?)
        };
        let extent = match layout.count() {
            _ if byte_strides.len() != layout.shape.len() => None,
            0 => Some(0..0),
            _ => layout.shape.iter().zip(&byte_strides).try_fold(0..width, widen),
        };
        let extent = extent.ok_or_else(|| {
            Status::invalid(format!("the strides {byte_strides:?} do not fit {:?}", layout.shape))
        })?;
        Ok(Strided { layout, byte_strides, extent })
    }

    /// `bytes` are those of `extent`.
    pub(crate) fn read(&self, bytes: &[u8]) -> Tensor {
        let Layout { scalar, shape } = &self.layout;
        let is_aligned = Tensor::is_aligned(*scalar, bytes)
            && self.byte_strides.iter().all(|stride| stride % scalar.size() as isize == 0);
        let unit = if is_aligned { scalar.size() } else { 1 };
        let units: Sizes = shape.iter().copied().chain([scalar.size() / unit]).collect();
        let strides: Vec<isize> =
            self.byte_strides.iter().map(|stride| stride / unit as isize).chain([1]).collect();
        let offset = self.extent.start.unsigned_abs() / unit;
        let view = View { bytes, offset, shape: &units, strides: &strides };
        let mut tensor = Tensor::zeros(*scalar, shape);
        to_dense(Level::best(), unit, view, tensor.bytes_mut());
        tensor.normalized()
    }
}

/// The dimensions from the slowest to the fastest, of an `order` that starts with the fastest.
fn axes(order: &[i64], rank: usize) -> Result<Sizes> {
    let axes: Sizes = order.iter().rev().map(|&axis| axis as usize).collect();
    if axes.len() != rank || !(0..rank).all(|axis| axes.contains(&axis)) {
        return Err(Status::invalid(format!("{order:?} is no order of {rank} dimensions")));
    }
    Ok(axes)
}

fn transposed(tensor: Tensor, axes: &[usize]) -> Result<Tensor> {
    if axes.is_sorted() {
        return Ok(tensor);
    }
    let (scalar, strides) = (tensor.scalar(), row_major(tensor.shape()));
    let shape = axes.iter().map(|&axis| tensor.shape()[axis]).collect();
    let strides: Vec<i64> =
        axes.iter().map(|&axis| strides[axis] as i64 * scalar.size() as i64).collect();
    Ok(Strided::new(Layout { scalar, shape }, &strides)?.read(tensor.bytes()))
}

/// The same shape, with the elements as they lie when the dimensions are stored in `order`.
pub(crate) fn to_order(tensor: Tensor, order: &[i64]) -> Result<Tensor> {
    let (axes, shape) = (axes(order, tensor.rank())?, Sizes::from_slice(tensor.shape()));
    Ok(transposed(tensor, &axes)?.reshaped(&shape))
}

/// The reverse of `to_order`.
pub(crate) fn from_order(stored: Tensor, order: &[i64]) -> Result<Tensor> {
    let axes = axes(order, stored.rank())?;
    let shape: Sizes = axes.iter().map(|&axis| stored.shape()[axis]).collect();
    let mut inverse: Sizes = (0..axes.len()).collect();
    inverse.sort_by_key(|&place| axes[place]);
    transposed(stored.reshaped(&shape), &inverse)
}

/// Hosts keep the unused bits of a narrow integer clear, where we extend its sign.
pub(crate) fn write(tensor: &Tensor, target: &mut [u8]) {
    target.copy_from_slice(tensor.bytes());
    if let bits @ ..8 = tensor.scalar().bits() {
        target.iter_mut().for_each(|byte| *byte &= (1 << bits) - 1);
    }
}

/// The elements as a host has them, in memory that nothing shares.
pub(crate) fn copy(tensor: &Tensor) -> Tensor {
    let mut copy = Tensor::zeros(tensor.scalar(), tensor.shape());
    write(tensor, copy.bytes_mut());
    copy
}

/// The same, to be given away. Its receiver may write to it, and reads it as aligned elements.
pub(crate) fn chunk(tensor: &Tensor) -> Chunk {
    Chunk::owning(copy(tensor), Tensor::bytes_mut)
}
