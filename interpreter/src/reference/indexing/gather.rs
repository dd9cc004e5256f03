use dialect::ops::indexing::Gather;
use ndarray::Dimension;

use super::locator::Locator;
use crate::reference::Step;
use crate::{Result, Tensor};

pub(super) fn gather(op: &Gather, step: &mut Step) -> Result<Tensor> {
    let (operand, indices, result) = (step.take_tensor(0), step.take_tensor(1), step.result(0)?);
    let mut output = Tensor::zeros(result.scalar, &result.shape);
    if output.is_empty() {
        return Ok(output);
    }
    let locator =
        Locator::new(&op.windows, &indices, operand.shape(), Some(&op.slice_sizes), output.rank());

    let size = result.scalar.size();
    let elements = output.bytes_mut().chunks_exact_mut(size);
    for (position, element) in ndarray::indices(&result.shape[..]).into_iter().zip(elements) {
        step.process.poll()?;
        if let Some(source) = locator.locate(position.slice()) {
            element.copy_from_slice(&operand.bytes()[source * size..][..size]);
        }
    }
    Ok(output)
}
