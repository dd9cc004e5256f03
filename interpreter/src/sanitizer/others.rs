//! Open behaviour of layout ops, random numbers, custom calls and collectives.

use dialect::ops::collective::{CollectiveOp, Groups, Pattern};
use dialect::ops::control::{BufferTarget, ControlOp};
use dialect::ops::layout::LayoutOp;
use dialect::ops::random::RandomOp;
use scalar::Binary;

use super::folds::{Rows, dynamic_reduce_window, joined, overflow, rows};
use super::{Freedom, Inspection, elementwise, index, strides};
use crate::{Result, Tensor};

const OWN_BITS: &str = "each back end has its own bits for `rng_bit_generator`";

pub(super) fn layout(op: &LayoutOp, it: &mut Inspection) {
    match op {
        LayoutOp::DynamicIota { dimension } => elementwise::iota(*dimension, it),
        LayoutOp::GetDimensionSize { dimension } => {
            let size = it.operand(0).shape()[*dimension];
            it.mark(0, Freedom::Limited, vec![i32::try_from(size).is_err()], |_| {
                format!("the size {size} does not fit an `i32`")
            });
        }
        LayoutOp::SetDimensionSize => {
            let (old, new) = (it.operand(0).shape(), it.result(0).shape());
            if new.iter().zip(old).any(|(new, old)| new > old) {
                let is_new = |at| index(at, new).iter().zip(old).any(|(index, size)| index >= size);
                let reason = "the dimension grows, and its new elements are not defined";
                it.mark_where(0, Freedom::Any, is_new, reason);
            }
        }
        LayoutOp::Slice(slice) if it.operands.len() > 1 => {
            let used = slice.starts.iter().map(|&start| start as i64);
            if !used.eq(it.operand(1).integers()) {
                it.mark_every_result(Freedom::Limited, "the slice sticks out of the operand");
            }
        }
        _ => {}
    }
}

pub(super) fn random(op: &RandomOp, it: &mut Inspection) {
    let reason = match op {
        RandomOp::Rng(_) => "each back end has its own numbers for `rng`",
        RandomOp::RngBitGenerator(_) => OWN_BITS,
    };
    it.mark_every_result(Freedom::Limited, reason);
}

pub(super) fn control(op: &ControlOp, it: &mut Inspection) -> Result<()> {
    let ControlOp::CustomCall(call) = op else { return Ok(()) };
    let (freedom, reason) = match call.target.as_str() {
        target if it.context.process.run.settings.custom_calls.class(target).is_none() => {
            return Ok(());
        }
        "stablehlo.dynamic_reduce_window" => return dynamic_reduce_window(it),
        target if target == "AllocateBuffer" || target == BufferTarget::Create.name() => {
            (Freedom::Any, "the contents of a new buffer are unspecified")
        }
        "ApproxTopK" | "stablehlo.dynamic_approx_top_k" => {
            (Freedom::Limited, "an approximate top k may miss some of the best elements")
        }
        "stablehlo.dynamic_rng_bit_generator" => (Freedom::Limited, OWN_BITS),
        _ => return Ok(()),
    };
    it.mark_every_result(freedom, reason);
    Ok(())
}

pub(super) fn collective(op: &CollectiveOp, it: &mut Inspection) -> Result<()> {
    match op {
        CollectiveOp::Recv(recv) if !recv.with_host && recv.pairs.is_empty() => {
            let reason = "a transfer between devices without `source_target_pairs` is undefined";
            it.mark_every_result(Freedom::Limited, reason);
            Ok(())
        }
        CollectiveOp::Grouped(groups, pattern) if combines(*pattern) => {
            combination(groups, *pattern, it)
        }
        _ => Ok(()),
    }
}

fn combination(groups: &Groups, pattern: Pattern, it: &mut Inspection) -> Result<()> {
    let own = it.operands.iter().map(|operand| operand.tensor().clone()).collect();
    let Some((offers, place)) = it.context.process.exchange(it.context.id, groups, pattern, own)?
    else {
        return Ok(());
    };
    for result in 0..it.results.len() {
        let (whole, shape) = (it.operand(result), it.result(result).shape());
        if offers.len() < 2 || whole.is_empty() {
            continue;
        }
        let all =
            joined(&offers.iter().map(|offer| offer[result].clone()).collect::<Vec<Tensor>>());
        // A scattered result is made of one run of elements from each block of an operand.
        let (run, block, first) = match pattern {
            Pattern::ReduceScatter { dimension } => {
                let run = shape[dimension] * strides(shape)[dimension];
                (run, run * offers.len(), run * place)
            }
            _ => (whole.len(), whole.len(), 0),
        };
        let position = |row: usize, member: usize| {
            member * whole.len() + row / run * block + first + row % run
        };
        let totals = |term: &dyn Fn(f64) -> f64| {
            let terms = |row| (0..offers.len()).map(move |member| position(row, member));
            let total = |row| terms(row).map(|at| term(all.number(at).parts().0)).sum();
            (0..shape.iter().product()).map(total).collect()
        };
        if matches!(pattern, Pattern::Sum) {
            overflow(Binary::Add, result, &totals, it);
            continue;
        }
        let (position, length) = (&|row, member| Some(position(row, member)), offers.len());
        rows(
            &Rows {
                inputs: &[&all],
                init_values: &[],
                first_result: result,
                length,
                position,
                totals: &totals,
            },
            it,
        )?;
    }
    Ok(())
}

/// Whether a collective reduces the operands of its members.
pub fn combines(pattern: Pattern) -> bool {
    match pattern {
        Pattern::AllReduce
        | Pattern::Sum
        | Pattern::ReduceScatter { .. }
        | Pattern::Reduce { .. } => true,
        Pattern::AllGather { .. } | Pattern::AllToAll { .. } | Pattern::Broadcast { .. } => false,
    }
}
