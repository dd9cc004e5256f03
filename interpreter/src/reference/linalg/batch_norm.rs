use dialect::ops::linalg::{BatchNorm, BatchNormKind};
use ndarray::{ArrayViewD, ArrayViewMutD, Axis, Zip};
use scalar::Scalar;

use super::widened;
use crate::reference::arrays::allocate;
use crate::reference::elementwise::convert;
use crate::runtime::context::OpContext;
use crate::{Result, Tensor, Values};

pub(super) fn evaluate(op: &BatchNorm, context: &mut OpContext) -> Result<Values> {
    let widen = |operand: &Tensor| widened(context, operand, Scalar::F64);
    let operands = context.tensors().iter().map(widen).collect::<Result<Vec<_>>>()?;
    let (axis, shape) = (Axis(op.feature_index), operands[0].shape());
    let features = shape[op.feature_index];
    let mut output = allocate(context, Scalar::F64, shape)?;
    let mut statistics = [(); 2].map(|()| Tensor::zeros(Scalar::F64, &[features]));
    for feature in 0..features {
        context.process.poll()?;
        let slice = |operand: usize| operands[operand].view::<f64>().index_axis_move(axis, feature);
        let value = |operand: usize| operands[operand].as_slice::<f64>()[feature];
        let (x, y) = (slice(0), output.view_mut().index_axis_move(axis, feature));
        let pair = match op.kind {
            BatchNormKind::Inference => normalize(op, x, y, [1, 2, 3, 4].map(value)),
            BatchNormKind::Training => {
                let mean = x.iter().fold(0.0, |sum, x| sum + x) / x.len() as f64;
                let variance =
                    x.iter().fold(0.0, |sum, x| sum + (x - mean) * (x - mean)) / x.len() as f64;
                normalize(op, x, y, [value(1), value(2), mean, variance])
            }
            BatchNormKind::Grad => gradients(op, x, slice(4), y, [1, 2, 3].map(value)),
        };
        for (statistic, value) in statistics.iter_mut().zip(pair) {
            statistic.as_slice_mut()[feature] = value;
        }
    }
    let results = [output].into_iter().chain(statistics).take(context.result_types.len());
    results.map(|result| Ok(convert(&result, context.result(0)?.scalar).into())).collect()
}

/// Gives the mean and the variance back.
fn normalize(
    op: &BatchNorm,
    operand: ArrayViewD<f64>,
    output: ArrayViewMutD<f64>,
    [scale, offset, mean, variance]: [f64; 4],
) -> [f64; 2] {
    let deviation = (variance + op.epsilon).sqrt();
    Zip::from(output).and(operand).for_each(|y, x| *y = scale * ((x - mean) / deviation) + offset);
    [mean, variance]
}

/// Gives the gradients of the scale and of the offset.
fn gradients(
    op: &BatchNorm,
    operand: ArrayViewD<f64>,
    grad_output: ArrayViewD<f64>,
    grad_operand: ArrayViewMutD<f64>,
    [scale, mean, variance]: [f64; 3],
) -> [f64; 2] {
    let (count, variance) = (operand.len() as f64, variance + op.epsilon);
    let total = grad_output.iter().fold(0.0, |sum, grad| sum + grad);
    let moment =
        grad_output.iter().zip(&operand).fold(0.0, |sum, (grad, x)| sum + grad * (x - mean));
    Zip::from(grad_operand).and(operand).and(grad_output).for_each(|y, x, grad| {
        *y = scale / variance.sqrt() / count
            * (count * grad - total - (x - mean) * moment / variance);
    });
    [moment / variance.sqrt(), total]
}
