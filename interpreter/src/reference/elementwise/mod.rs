//! The elementwise ops. What each means for one element is in `kernels::math`, which the fast engine shares.

mod casts;
mod maps;

use dialect::ops::elementwise::{ElementwiseOp, Unary};
use ir::Elements;
use ir::diagnostic::Finding;
use kernels::with_width;
use ndarray::{ArrayView1, Axis};
use scalar::Number;
use spec::rule;

pub(crate) use casts::{bitcast, convert};
pub(crate) use maps::{binary, compare, select, unary};

use super::quantized::in_floats;
use crate::runtime::context::OpContext;
use crate::runtime::value::one;
use crate::{Layout, Result, Tensor, Values};

pub(super) fn evaluate(op: &ElementwiseOp, context: &mut OpContext) -> Result<Values> {
    match op {
        ElementwiseOp::Constant(_) | ElementwiseOp::BitcastConvert => compute(op, context).map(one),
        // Every stored integer counts as finite, even if its float would overflow.
        ElementwiseOp::Test(_) if context.operand_element(0).as_quantized().is_some() => {
            let Layout { scalar, shape } = context.result(0)?;
            Ok(one(Tensor::from_number(scalar, Number::Integer(1)).splat(&shape)))
        }
        _ => in_floats(context, |context| compute(op, context).map(one)),
    }
}

/// Computes `op` on the elements as they are stored.
pub(super) fn compute(op: &ElementwiseOp, context: &OpContext) -> Result<Tensor> {
    let (x, result) = (|index| context.tensor(index), context.result(0)?);
    Ok(match *op {
        ElementwiseOp::Unary(function) if !function.accepts(x(0).scalar()) => {
            return Err(undefined(context));
        }
        ElementwiseOp::Binary(function) if !function.accepts(x(0).scalar()) => {
            return Err(undefined(context));
        }
        ElementwiseOp::Unary(Unary::Abs) => casts::real(&unary(Unary::Abs, x(0))),
        ElementwiseOp::Unary(function) => unary(function, x(0)),
        ElementwiseOp::Binary(function) => binary(function, x(0), x(1)),
        ElementwiseOp::Test(predicate) => maps::test(predicate, x(0)),
        ElementwiseOp::Compare(comparison) => compare(comparison, x(0), x(1)),
        ElementwiseOp::Select => select(x(0), x(1), x(2)),
        ElementwiseOp::Clamp => maps::clamp(x(0), x(1), x(2)),
        ElementwiseOp::Fma => maps::fma(x(0), x(1), x(2)),
        ElementwiseOp::ReducePrecision { exponent_bits, mantissa_bits } => {
            maps::reduce_precision(x(0), exponent_bits, mantissa_bits)
        }
        ElementwiseOp::Complex => casts::complex(x(0), x(1), result.scalar),
        ElementwiseOp::Real => casts::real(x(0)),
        ElementwiseOp::Imag => casts::imag(x(0)),
        ElementwiseOp::Convert => convert(x(0), result.scalar),
        ElementwiseOp::BitcastConvert => bitcast(x(0), &result),
        ElementwiseOp::Constant(ref elements) => constant(elements, &result)?,
        ElementwiseOp::Iota { dimension } => iota(&result, dimension),
    })
}

fn undefined(context: &OpContext) -> Finding {
    let message = format!(
        "cannot run `{}` on `{}` elements, for which nothing defines its result",
        context.module()[context.id].name,
        context.tensor(0).scalar()
    );
    Finding::cannot_judge(rule::run::unsupported, message)
}

pub(super) fn constant(elements: &Elements, result: &Layout) -> Result<Tensor> {
    let literal = Tensor::from_elements(elements).ok_or_else(|| {
        Finding::cannot_judge(
            rule::run::unsupported,
            "cannot run a constant whose elements are not in the file",
        )
    })?;
    Ok(bitcast(&literal, result))
}

pub(crate) fn iota(result: &Layout, dimension: usize) -> Tensor {
    let mut output = Tensor::zeros(result.scalar, &result.shape);
    // An empty tensor may still be very long along `dimension`.
    if !output.is_empty() {
        let indices = Tensor::from_numbers(
            result.scalar,
            &[result.shape[dimension]],
            (0..).map(Number::Integer),
        );
        with_width!(result.scalar.size(), T => {
            for mut lane in output.view_mut::<T>().lanes_mut(Axis(dimension)) {
                lane.assign(&ArrayView1::from(indices.as_slice::<T>()));
            }
        });
    }
    output
}
