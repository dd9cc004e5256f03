//! Products that follow a `#stablehlo.dot_algorithm`.

use dialect::ops::linalg::{DotAlgorithm, PrecisionType};
use ir::diagnostic::Finding;
use scalar::{Binary, FloatFormat, Number, Scalar, Specials};
use spec::rule;

use super::dot::matmul;
use super::widened;
use crate::reference::elementwise::{binary, convert};
use crate::runtime::context::OpContext;
use crate::{Result, Tensor};

const TF32: FloatFormat =
    FloatFormat { exponent_bits: 8, mantissa_bits: 10, bias: 127, specials: Specials::Ieee };

pub(super) fn products(
    algorithm: DotAlgorithm,
    context: &mut OpContext,
    lhs: &Tensor,
    rhs: &Tensor,
    result: Scalar,
) -> Result<Tensor> {
    if algorithm.operations > 1 && algorithm.lhs == PrecisionType::Float(Scalar::F8E4M3FN) {
        let message = "cannot run a product that is split into `f8E4M3FN` parts: nothing defines their scales";
        return Err(Finding::cannot_judge(rule::run::unsupported, message));
    }
    // Which part of each operand meets which; part 0 is the largest.
    const LESSER_PAIRS: [(usize, usize); 8] =
        [(2, 2), (1, 2), (2, 1), (1, 1), (0, 2), (2, 0), (0, 1), (1, 0)];
    let lesser_pairs = &LESSER_PAIRS[9 - algorithm.operations..];
    let count = lesser_pairs.iter().map(|pair| pair.0).max().unwrap_or(0) + 1;
    let (lhs, rhs) =
        (parts(context, lhs, algorithm.lhs, count)?, parts(context, rhs, algorithm.rhs, count)?);

    let mut product = |left: usize, right: usize| {
        matmul(context, lhs[left].clone(), rhs[right].clone(), lhs[left].scalar())
    };
    let mut sums = product(0, 0)?;
    if !lesser_pairs.is_empty() {
        let mut lesser = Tensor::zeros(Scalar::F32, sums.shape());
        for &(left, right) in lesser_pairs {
            lesser = binary(Binary::Add, &lesser, &product(left, right)?);
        }
        // An infinity times the zero rest of an exact factor is NaN, where the true product is infinite.
        lesser
            .as_slice_mut::<f32>()
            .iter_mut()
            .filter(|sum| !sum.is_finite())
            .for_each(|sum| *sum = 0.0);
        sums = binary(Binary::Add, &lesser, &sums);
    }
    Ok(convert(&convert(&sums, algorithm.accumulation), result))
}

/// `operand` with values of the type `precision`, held as `f32` or `f64`.
pub(super) fn rounded(
    context: &OpContext,
    operand: &Tensor,
    precision: PrecisionType,
) -> Result<Tensor> {
    Ok(parts(context, operand, precision, 1)?.remove(0))
}

/// Tensors with values of the type `precision` that add up to `operand` as nearly as `count` can.
fn parts(
    context: &OpContext,
    operand: &Tensor,
    precision: PrecisionType,
    count: usize,
) -> Result<Vec<Tensor>> {
    let format = match precision {
        PrecisionType::Float(Scalar::F64) => {
            return Ok(vec![widened(context, operand, Scalar::F64)?]);
        }
        PrecisionType::Float(scalar) => scalar.float_format().expect("a precision type is a float"),
        PrecisionType::Tf32 => TF32,
    };
    let mut parts = Vec::new();
    let mut rest = operand.clone();
    for _ in 1..count {
        rest = widened(context, &rest, Scalar::F32)?;
        let mut part = rest.clone();
        for (part, rest) in part.as_slice_mut::<f32>().iter_mut().zip(rest.as_slice_mut::<f32>()) {
            if rest.is_finite() {
                *part = f32::from_bits(
                    rest.to_bits() & u32::MAX << (f32::MANTISSA_DIGITS - 1 - format.mantissa_bits),
                );
                *rest -= *part;
            } else {
                *rest = 0.0;
            }
        }
        parts.push(part);
    }
    let rounded =
        rest.numbers().map(|number| Number::Float(format.decode(format.encode(number.parts().0))));
    parts.push(Tensor::from_numbers(Scalar::F32, operand.shape(), rounded));
    Ok(parts)
}
