//! Collectives and transfers. Processes only hand each other their operands; each then computes its own results.

pub(super) mod combine;
pub(super) mod parts;
mod transfer;

use dialect::ops::collective::{CollectiveOp, Groups, Pattern};
use ir::Type;
use ir::diagnostic::Finding;
use scalar::{Number, Scalar};
use spec::{Rule, rule};

use super::elementwise::binary;
use super::quantized::{dequantize, quantize};
use crate::grid::Offers;
use crate::runtime::context::OpContext;
use crate::runtime::value::one;
use crate::{Layout, Result, Tensor, Value, Values};
use combine::combine;
use parts::{join, part};

pub(super) fn evaluate(op: &CollectiveOp, context: &mut OpContext) -> Result<Values> {
    let id = |id: usize| Ok(one(Tensor::from_vec(Scalar::U32, &[], vec![id as u32])));
    match op {
        CollectiveOp::ReplicaId => id(context.process.member.replica()),
        CollectiveOp::PartitionId => id(context.process.member.partition()),
        CollectiveOp::Send(send) => transfer::send(send, context),
        CollectiveOp::Recv(recv) => transfer::recv(recv, context),
        CollectiveOp::Permute(permute) => transfer::permute(permute, context),
        CollectiveOp::Grouped(groups, pattern) => grouped(groups, *pattern, context),
    }
}

fn grouped(groups: &Groups, pattern: Pattern, context: &mut OpContext) -> Result<Values> {
    let has_root = matches!(pattern, Pattern::Broadcast { .. } | Pattern::Reduce { .. });
    let results = 0..context.result_types.len();
    let Some(group) = context.process.member.group(groups, has_root)? else {
        return results.map(|index| zeros(context.result_types[index]).map(Value::from)).collect();
    };
    let offers = meet(groups.channel, &group, context.tensors(), context)?;
    let place = group
        .iter()
        .position(|&id| id == context.process.member.id)
        .expect("a process is in its own group");
    let result = |index| {
        let inputs: Vec<&Tensor> = offers.iter().map(|offer| &offer[index]).collect();
        own_result(pattern, &inputs, place, index, context).map(Value::from)
    };
    results.map(result).collect()
}

/// Result `index` of the member at `place`, from operand `index` of every member.
fn own_result(
    pattern: Pattern,
    inputs: &[&Tensor],
    place: usize,
    index: usize,
    context: &mut OpContext,
) -> Result<Tensor> {
    let members = inputs.len();
    match pattern {
        Pattern::AllGather { dimension } => {
            let size = inputs[0].shape()[dimension].saturating_mul(members);
            require_size(
                rule::all_gather::C6,
                dimension,
                size,
                members,
                context.result_types[index],
            )?;
            join(inputs, dimension)
        }
        Pattern::AllReduce => combine(inputs, index, context),
        Pattern::Sum => sum(inputs, context),
        Pattern::AllToAll { split_dimension, concat_dimension } => {
            let parts: Vec<Tensor> =
                inputs.iter().map(|input| part(input, split_dimension, place, members)).collect();
            join(&parts.iter().collect::<Vec<_>>(), concat_dimension)
        }
        Pattern::ReduceScatter { dimension } => {
            let size = inputs[0].shape()[dimension];
            if !size.is_multiple_of(members) {
                let message =
                    format!("cannot cut a size of {size} into equal parts for {members} members");
                return Err(Finding::invalid(rule::reduce_scatter::C1, message));
            }
            require_size(
                rule::reduce_scatter::C8,
                dimension,
                size / members,
                members,
                context.result_types[index],
            )?;
            let parts: Vec<Tensor> =
                inputs.iter().map(|input| part(input, dimension, place, members)).collect();
            combine(&parts.iter().collect::<Vec<_>>(), index, context)
        }
        Pattern::Broadcast { dynamic_root } => Ok(inputs
            [root(rule::collective_broadcast::C6, dynamic_root, index, members, context)?]
        .clone()),
        Pattern::Reduce { dynamic_root } => {
            let is_root = place
                == root(rule::collective_reduce::root, dynamic_root, index, members, context)?;
            if is_root {
                combine(inputs, index, context)
            } else {
                zeros(context.result_types[index])
            }
        }
    }
}

/// Exchanges `offer` with the other members of `group`, who must all bring the same types.
pub(super) fn meet(
    channel: i64,
    group: &[usize],
    offer: Vec<Tensor>,
    context: &OpContext,
) -> Result<Offers<Tensor>> {
    let offers =
        context.process.member.meet(context.module(), context.id, channel, group, offer)?;
    let alike = |a: &Tensor, b: &Tensor| a.scalar() == b.scalar() && a.shape() == b.shape();
    let first = &offers[0];
    let differs = |offer: &&Vec<Tensor>| {
        offer.len() != first.len() || !offer.iter().zip(first).all(|(a, b)| alike(a, b))
    };
    if let Some(other) = offers.iter().find(differs) {
        let message = format!(
            "one member of the group brings {}, and another {}",
            types(first),
            types(other)
        );
        return Err(Finding::invalid(rule::grid::same_operands, message));
    }
    Ok(offers)
}

fn types(tensors: &[Tensor]) -> String {
    format!(
        "`({})`",
        tensors.iter().map(|tensor| tensor.ty().to_string()).collect::<Vec<_>>().join(", ")
    )
}

/// The verifier cannot know the size of a group that takes in all partitions.
fn require_size(
    rule: &'static Rule,
    dimension: usize,
    size: usize,
    members: usize,
    result: &Type,
) -> Result<()> {
    match result.as_tensor().and_then(|result| result.shape[dimension]) {
        Some(declared) if usize::try_from(declared) != Ok(size) => {
            let message = format!(
                "with {members} members in a group, dimension {dimension} of the result has size {size}, not {declared}"
            );
            Err(Finding::invalid(rule, message))
        }
        _ => Ok(()),
    }
}

/// The place in its group of the root for operand `index`.
fn root(
    rule: &'static Rule,
    dynamic: bool,
    index: usize,
    members: usize,
    context: &OpContext,
) -> Result<usize> {
    let root = if dynamic { context.tensor(context.operands.len() - 1).integer(index) } else { 0 };
    usize::try_from(root).ok().filter(|&root| root < members).ok_or_else(|| {
        Finding::invalid(rule, format!("expected a root from 0 to {}, found {root}", members - 1))
    })
}

fn sum(inputs: &[&Tensor], context: &OpContext) -> Result<Tensor> {
    let quantized =
        context.operand_element(0).as_quantized().zip(context.result_element(0).as_quantized());
    let real = |input: &Tensor| {
        quantized.map_or_else(|| Ok(input.clone()), |(from, _)| dequantize(input, from))
    };
    let add = |total, input: &&Tensor| {
        real(input).map(|input| binary(scalar::Binary::Add, &total, &input))
    };
    let total = inputs[1..].iter().try_fold(real(inputs[0])?, add)?;
    quantized.map_or_else(|| Ok(total.clone()), |(_, to)| quantize(&total, to))
}

/// A tensor in which every element stands for zero.
pub(crate) fn zeros(ty: &Type) -> Result<Tensor> {
    let Layout { scalar, shape } = Layout::of(ty)?;
    match ty.element().and_then(|element| element.as_quantized()) {
        Some(quantized) => quantize(&Tensor::zeros(quantized.expressed, &shape), quantized),
        None => Ok(Tensor::from_number(scalar, Number::Integer(0)).splat(&shape)),
    }
}
