//! The ops that change the element type.

use kernels::math::Element;
use kernels::{with_storage, with_width};
use ndarray::{ArrayView1, Ix2};
use scalar::{Number, Scalar};

use crate::reference::arrays::take;
use crate::{Layout, Tensor};

pub(crate) fn convert(operand: &Tensor, to: Scalar) -> Tensor {
    let mut result = Tensor::zeros(to, operand.shape());
    with_storage!(to, T => for (y, x) in result.as_slice_mut().iter_mut().zip(operand.numbers()) {
        *y = T::from_number(to, x);
    });
    result
}

/// The same bits, lowest first, as elements of another type.
pub(crate) fn bitcast(operand: &Tensor, result: &Layout) -> Tensor {
    let (from, to) = (operand.scalar(), result.scalar);
    if from == to || (from.bits().is_multiple_of(8) && to.bits().is_multiple_of(8)) {
        return operand.clone().reinterpreted(to, &result.shape);
    }
    // An element that is narrower than a byte is padded in memory, so the bits go one at a time.
    let mut bits = operand.bytes().chunks_exact(from.size()).flat_map(|element| {
        let code = from.read_code(element);
        (0..from.bits()).map(move |place| (code >> place) & 1)
    });
    let mut output = Tensor::zeros(to, &result.shape);
    for element in output.bytes_mut().chunks_exact_mut(to.size()) {
        let code: u64 = (0..to.bits()).zip(&mut bits).map(|(place, bit)| bit << place).sum();
        let extended = to.wrap(code.into());
        element.copy_from_slice(&extended.to_le_bytes()[..to.size()]);
    }
    output
}

pub(super) fn complex(real: &Tensor, imag: &Tensor, scalar: Scalar) -> Tensor {
    let mut pairs = Tensor::zeros(real.scalar(), &[real.len(), 2]);
    with_width!(real.scalar().size(), T => for (index, part) in [real, imag].into_iter().enumerate() {
        pairs.array_mut::<T, Ix2>().column_mut(index).assign(&ArrayView1::from(part.as_slice()));
    });
    pairs.reinterpreted(scalar, real.shape())
}

pub(super) fn real(operand: &Tensor) -> Tensor {
    if operand.scalar().is_complex() { part(operand, 0) } else { operand.clone() }
}

pub(super) fn imag(operand: &Tensor) -> Tensor {
    if operand.scalar().is_complex() {
        part(operand, 1)
    } else {
        Tensor::from_number(operand.scalar(), Number::Float(0.0)).splat(operand.shape())
    }
}

/// The first or the second half of each complex number, bit for bit.
fn part(operand: &Tensor, index: usize) -> Tensor {
    let scalar = operand.scalar().part();
    let pairs = operand.clone().reinterpreted(scalar, &[operand.len(), 2]);
    take(&pairs, 1, &[index]).reshaped(operand.shape())
}
