//! Kernels for ops whose shapes only a run can tell, and for observed runs. Each is planned on its own, when it is met.

use dialect::ops::Op;
use dialect::ops::control::ControlOp;
use dialect::ops::linalg::LinalgOp;
use kernels::view::{View, row_major};

use super::frame::{self, allocate, exclusive};
use super::lower::Typed;
use super::{builder, kernel};
use crate::reference;
use crate::runtime::context::OpContext;
use crate::runtime::statistics::Manner;
use crate::{Layout, Result, Tensor, Value, Values};

/// For fewer elements the reference engine is done before a plan would be.
const LEAST_PLANNED: usize = 64;

pub(crate) fn evaluate(op: &Op, context: &mut OpContext) -> Result<Values> {
    let (module, typed) = (
        context.module(),
        Typed {
            id: context.id,
            op,
            operand_types: context.operand_types,
            result_types: context.result_types,
        },
    );
    let is_large = |ty: &&ir::Type| {
        builder::plain_layout(ty).is_some_and(|layout| layout.count() >= LEAST_PLANNED)
    };
    let calls = &context.process.run.settings.custom_calls;
    let is_users = matches!(op, Op::Control(ControlOp::CustomCall(call)) if calls.class(&call.target).is_none());
    if is_users || !typed.operand_types.iter().chain(typed.result_types).any(is_large) {
        return reference::evaluate(op, context);
    }
    if let Some(plan) = builder::plan_one(module, &typed) {
        let operands = context.take_operands();
        return frame::run(&plan, context.process, operands);
    }
    match typed.kernel(module).map(|kernel| run_kernel(&kernel, context)).transpose()?.flatten() {
        Some(results) => Ok(results),
        None => fall_back(op, context),
    }
}

/// Leaves an op to the reference engine. The statistics say so if it is of a kind that has kernels.
pub(super) fn fall_back(op: &Op, context: &mut OpContext) -> Result<Values> {
    // These are made of other ops, which come back to this engine and speak for themselves.
    let has_steps = match op {
        Op::Linalg(LinalgOp::DotGeneral(dot)) => {
            dot.algorithm.is_some() && context.result(0)?.scalar.is_float()
        }
        _ => matches!(op, Op::Linalg(LinalgOp::ScaledDot(_))),
    };
    if !has_steps
        && matches!(
            op,
            Op::Elementwise(_)
                | Op::Layout(_)
                | Op::Indexing(_)
                | Op::Reduction(_)
                | Op::Linalg(_)
                | Op::Chlo(_)
        )
    {
        context.process.manner = Manner::Fallback;
    }
    reference::evaluate(op, context)
}

/// `None` if the kernel declines; the operands are then as they were.
fn run_kernel(kernel: &kernel::Kernel, context: &mut OpContext) -> Result<Option<Values>> {
    let layouts =
        context.operand_types.iter().map(|ty| Layout::of(ty)).collect::<Result<Vec<_>>>()?;
    let mut results = match kernel.in_place_operand() {
        Some(operand) => {
            let tensor = context.take_tensor(operand);
            vec![exclusive(context.process, tensor)?]
        }
        None => kernel
            .results()
            .iter()
            .map(|layout| allocate(context.process, layout))
            .collect::<Result<_>>()?,
    };
    let strides: Vec<_> = layouts.iter().map(|layout| row_major(&layout.shape)).collect();
    let view = |index: usize| {
        let bytes = context.operands[index].as_tensor().map_or(&[][..], Tensor::bytes);
        View { bytes, offset: 0, shape: &layouts[index].shape, strides: &strides[index] }
    };
    let views: Vec<View> = (0..layouts.len()).map(view).collect();
    if kernel.run(&views, &mut results.iter_mut().map(Tensor::bytes_mut).collect::<Vec<_>>(), None)
    {
        return Ok(Some(results.into_iter().map(Value::Tensor).collect()));
    }
    if let Some(operand) = kernel.in_place_operand() {
        context.operands[operand] = results.swap_remove(0).into();
    }
    Ok(None)
}
