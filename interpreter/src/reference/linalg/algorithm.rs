//! Products that follow a `#stablehlo.dot_algorithm`.

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::ops::linalg::{DotAlgorithm, DotGeneral, LinalgOp, PrecisionType};
use ir::diagnostic::Finding;
use scalar::{Binary, FloatFormat, Number, Scalar, Specials};
use spec::rule;

use super::steps::{binary, converted};
use crate::runtime::context::OpContext;
use crate::{Layout, Result, Tensor};

const TF32: FloatFormat =
    FloatFormat { exponent_bits: 8, mantissa_bits: 10, bias: 127, specials: Specials::Ieee };

pub(super) fn products(
    algorithm: DotAlgorithm,
    op: &DotGeneral,
    context: &mut OpContext,
    result: &Layout,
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
    let [lhs, rhs] = [0, 1].map(|side| context.tensor(side).clone());
    let (lhs, rhs) =
        (parts(context, &lhs, algorithm.lhs, count)?, parts(context, &rhs, algorithm.rhs, count)?);

    let plain =
        Op::Linalg(LinalgOp::DotGeneral(DotGeneral { algorithm: None, ..op.clone() }.into()));
    let product = |context: &mut OpContext, left: usize, right: usize| {
        let sums = Layout::new(holder(lhs[left].scalar()), &result.shape)?;
        context.compute(&plain, &[lhs[left].clone(), rhs[right].clone()], &sums)
    };
    let mut sums = product(context, 0, 0)?;
    if !lesser_pairs.is_empty() {
        let mut lesser = Tensor::zeros(Scalar::F32, sums.shape());
        for &(left, right) in lesser_pairs {
            let term = product(context, left, right)?;
            lesser = binary(context, Binary::Add, [lesser, term])?;
        }
        // An infinity times the zero rest of an exact factor is NaN, where the true product is infinite.
        lesser
            .as_slice_mut::<f32>()
            .iter_mut()
            .filter(|sum| !sum.is_finite())
            .for_each(|sum| *sum = 0.0);
        sums = binary(context, Binary::Add, [lesser, sums])?;
    }
    let sums = converted(context, &sums, algorithm.accumulation)?;
    converted(context, &sums, result.scalar)
}

/// `f32` or `f64`, whichever is the least that holds the values of a float type.
pub(super) fn holder(scalar: Scalar) -> Scalar {
    if scalar == Scalar::F64 { scalar } else { Scalar::F32 }
}

/// `operand` with values of the type `precision`.
pub(super) fn rounded(
    context: &mut OpContext,
    operand: &Tensor,
    precision: PrecisionType,
) -> Result<Tensor> {
    match precision {
        PrecisionType::Float(scalar) => converted(context, operand, scalar),
        PrecisionType::Tf32 if operand.scalar() == Scalar::F32 => {
            let FloatFormat { exponent_bits, mantissa_bits, .. } = TF32;
            let op =
                Op::Elementwise(ElementwiseOp::ReducePrecision { exponent_bits, mantissa_bits });
            context.compute(
                &op,
                std::slice::from_ref(operand),
                &Layout::new(Scalar::F32, operand.shape())?,
            )
        }
        PrecisionType::Tf32 => {
            let round = |number: Number| Number::Float(TF32.decode(TF32.encode(number.parts().0)));
            Ok(Tensor::from_numbers(Scalar::F32, operand.shape(), operand.numbers().map(round)))
        }
    }
}

/// Tensors with values of the type `precision` that add up to `operand` as nearly as `count` can.
fn parts(
    context: &mut OpContext,
    operand: &Tensor,
    precision: PrecisionType,
    count: usize,
) -> Result<Vec<Tensor>> {
    let format = match precision {
        PrecisionType::Float(scalar) => scalar.float_format().expect("a precision type is a float"),
        PrecisionType::Tf32 => TF32,
    };
    let mut parts = Vec::new();
    let mut rest = operand.clone();
    for _ in 1..count {
        rest = converted(context, &rest, Scalar::F32)?;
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
    parts.push(rounded(context, &rest, precision)?);
    Ok(parts)
}
