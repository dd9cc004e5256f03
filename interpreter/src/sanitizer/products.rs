//! Products: integer sums that overflow, and elements that get no terms.

use dialect::ops::Op;
use dialect::ops::linalg::{LinalgOp, Ragged};
use scalar::{Binary, Number, Scalar};

use super::folds::overflow;
use super::{Freedom, Inspection, evaluate_on, magnitude};
use crate::{Result, Tensor, Value};

pub(super) fn inspect(op: &Op, linalg: &LinalgOp, it: &mut Inspection) -> Result<()> {
    if it.result(0).is_empty() || it.operand(0).is_empty() {
        return Ok(());
    }
    let most_terms = match linalg {
        LinalgOp::DotGeneral(dot) => {
            dot.lhs.contracting.iter().map(|&axis| it.operand(0).shape()[axis]).product()
        }
        LinalgOp::Einsum(_) => it
            .operands
            .iter()
            .fold(1, |count: usize, operand| count.saturating_mul(operand.tensor().len())),
        LinalgOp::RaggedDot(ragged) => {
            if !matches!(ragged.ragged, Ragged::Contracting) {
                let mask = product(op, &|_| 1.0, it)?.iter().map(|&terms| terms == 0.0).collect();
                it.mark(0, Freedom::Any, mask, |_| "a row is in no group".to_owned());
            }
            it.operand(0).len()
        }
        LinalgOp::Convolution(convolution) | LinalgOp::DynamicConv(convolution) => {
            let (kernel, result) = (it.operand(1), it.result(0));
            let adds_zeros = convolution.slides.iter().any(|slide| {
                slide.padding_low > 0 || slide.padding_high > 0 || slide.base_dilation > 1
            });
            if adds_zeros && !kernel.numbers().all(|weight| magnitude(weight).is_finite()) {
                let is_open = |at| !magnitude(result.number(at)).is_finite();
                it.mark_where(
                    0,
                    Freedom::Limited,
                    is_open,
                    "a weight that is not finite may meet padding",
                );
            }
            kernel.len() / kernel.shape()[convolution.kernel.batch]
        }
        LinalgOp::ScaledDot(scaled) => {
            for sparsity in scaled.sparsity.iter().flatten() {
                let is_outside = |&slot: &i64| !(0..sparsity.block_size as i64).contains(&slot);
                if let Some(slot) = it.operand(sparsity.idx).integers().into_iter().find(is_outside)
                {
                    let reason = format!(
                        "the sparsity index {slot} is outside its group of {}",
                        sparsity.block_size
                    );
                    it.mark_every_result(Freedom::Limited, &reason);
                }
            }
            return Ok(());
        }
        LinalgOp::Cholesky(_)
        | LinalgOp::TriangularSolve(_)
        | LinalgOp::Fft(_)
        | LinalgOp::BatchNorm(_) => return Ok(()),
    };
    let Some((_, greatest)) = it.integer_result(0).and_then(Scalar::integer_range) else {
        return Ok(());
    };
    let largest = |factor: &Value| factor.tensor().numbers().map(magnitude).fold(0.0, f64::max);
    let bound = most_terms as f64 * it.operands.iter().take(2).map(largest).product::<f64>();
    if bound > greatest as f64 || it.result(0).scalar().is_unsigned() {
        // Half the sum of the magnitudes and the sum is that of the positive terms.
        let (magnitudes, sums) = (product(op, &f64::abs, it)?, product(op, &|x| x, it)?);
        let totals = |term: &dyn Fn(f64) -> f64| {
            let halves =
                |(all, sum): (&f64, &f64)| term((sum + all) / 2.0) + term((sum - all) / 2.0);
            magnitudes.iter().zip(&sums).map(halves).collect()
        };
        overflow(Binary::Add, 0, &totals, it);
    }
    Ok(())
}

/// The op in `f64`, on a function of each element of its factors.
fn product(op: &Op, function: &dyn Fn(f64) -> f64, it: &mut Inspection) -> Result<Vec<f64>> {
    let mut operands: crate::Values = it.operands.into();
    for factor in operands.iter_mut().take(2) {
        let numbers = factor.tensor().numbers().map(|it| Number::Float(function(it.parts().0)));
        *factor = Tensor::from_numbers(Scalar::F64, factor.tensor().shape(), numbers).into();
    }
    let result = it.result_type_of(Scalar::F64);
    Ok(evaluate_on(it.context, op, (operands, None), &[result])?[0].tensor().as_slice().to_vec())
}
