//! The same program with the noise of sums that are kept in a narrow type all along, as the spec allows.

use dialect::ops::Op;
use dialect::ops::linalg::LinalgOp;
use dialect::verify::VerifiedModule;
use ir::{OpId, Shape};

use super::perturb::{accumulates, noise};
use super::rewrite::Rewriter;
use interpreter::Executable;

/// The noise leaves so many leading bits alone: a sum that loses more is of no use, and would excuse any fault.
const KEPT_BITS: u32 = 5;

/// `None` if the program has no sum in a narrow type.
pub(super) fn roughened(original: &VerifiedModule) -> Option<Executable> {
    original.walk(original.root()).find_map(|op| ulps_of_sum(original, op))?;
    Rewriter::apply(original, (**original).clone(), |rewriter, op| {
        let Some(ulps) = ulps_of_sum(original, op) else { return };
        for (index, value) in original[op].operand_values().enumerate() {
            rewriter.filter_operand(op, index, noise(ulps, true), original[value].ty);
        }
        for (index, &value) in original[op].results.iter().enumerate() {
            rewriter.filter_result(op, index, noise(ulps, true), original[value].ty);
        }
    })
}

/// Each term adds a rounding, and they cancel as the steps of a random walk do.
fn ulps_of_sum(module: &VerifiedModule, op: OpId) -> Option<i64> {
    let result = module.type_of(*module[op].results.first()?).as_tensor()?;
    let scalar = result.element.as_scalar().filter(|scalar| scalar.is_narrow_float())?;
    let most = 1 << scalar.float_format()?.mantissa_bits.checked_sub(KEPT_BITS)?;
    accumulates(module, op).then_some(())?;
    let terms = terms(module, op, &result.shape).unwrap_or(i64::MAX);
    Some((terms.isqrt() / 2 + 1).min(most))
}

/// About how many terms make one element of the result; `None` where a size is dynamic.
fn terms(module: &VerifiedModule, op: OpId, result: &Shape) -> Option<i64> {
    let shape = |index: usize| {
        Some(&module.type_of(module[op].operands.get(index)?.value).as_tensor()?.shape)
    };
    match module.op(op) {
        Op::Linalg(LinalgOp::DotGeneral(dot)) => {
            shape(0)?.select(&dot.lhs.contracting).element_count()
        }
        Op::Linalg(LinalgOp::Convolution(convolution) | LinalgOp::DynamicConv(convolution)) => {
            let kernel = &convolution.kernel;
            shape(1)?.select(&[&kernel.spatial[..], &[kernel.feature]].concat()).element_count()
        }
        _ => {
            let longest = shape(0)?.sizes()?.into_iter().max().unwrap_or(1) as i64;
            Some(longest.max(shape(0)?.element_count()? / result.element_count()?.max(1)))
        }
    }
}
