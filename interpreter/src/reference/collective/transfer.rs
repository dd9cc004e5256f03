//! `send`, `recv` and `collective_permute`.

use dialect::ops::collective::{IdSpace, Transfer};
use ir::diagnostic::Finding;
use spec::rule;

use super::{meet, types, zeros};
use crate::grid::{Channel, Origin};
use crate::reference::control;
use crate::runtime::context::OpContext;
use crate::runtime::value::one;
use crate::{Result, Value, Values};

pub(super) fn send(op: &Transfer, context: &mut OpContext) -> Result<Values> {
    if uses_feeds(op, context) {
        return control::outfeed(Some(op.channel), context);
    }
    let member = &context.process.member;
    let message = context.operands.iter().filter_map(Value::as_tensor).cloned().collect();
    if !has_pairs(op) {
        member.send(Channel { id: op.channel, ends: None }, message);
    } else if let (_, Some(target)) =
        member.partners(rule::send::C4, id_space(op, context), &op.pairs)?
    {
        member.send(Channel { id: op.channel, ends: Some((member.id, target)) }, message);
    }
    Ok(one(Value::Token))
}

pub(super) fn recv(op: &Transfer, context: &mut OpContext) -> Result<Values> {
    if uses_feeds(op, context) {
        return control::infeed(Some(op.channel), context);
    }
    let (member, payload) =
        (&context.process.member, &context.result_types[..context.result_types.len() - 1]);
    let receive =
        |ends| member.receive(context.module(), context.id, Channel { id: op.channel, ends });
    let message = if !has_pairs(op) {
        receive(None)?
    } else if let (Some(source), _) =
        member.partners(rule::recv::C4, id_space(op, context), &op.pairs)?
    {
        receive(Some((source, member.id)))?
    } else {
        payload.iter().map(|ty| zeros(ty)).collect::<Result<_>>()?
    };
    let values: Values = message.iter().cloned().map(Value::Tensor).chain([Value::Token]).collect();
    if message.len() != payload.len()
        || !values.iter().zip(payload).all(|(value, ty)| value.conforms_to(ty))
    {
        let message = format!(
            "the message on channel {} is {}, not what this op returns",
            op.channel,
            types(&message)
        );
        return Err(Finding::invalid(rule::recv::message, message));
    }
    Ok(values)
}

pub(super) fn permute(op: &Transfer, context: &mut OpContext) -> Result<Values> {
    let member = &context.process.member;
    let ids = if op.channel > 0 { IdSpace::Partitions } else { IdSpace::Replicas };
    let (source, target) = member.partners(rule::collective_permute::C4, ids, &op.pairs)?;
    let mut received = None;
    if source.is_some() || target.is_some() {
        let mut row: Vec<usize> =
            op.pairs.iter().flat_map(|&(source, target)| [source, target]).collect();
        row.sort_unstable();
        row.dedup();
        let group = member.processes(ids, &row);
        let offers = meet(op.channel, &group, context.tensors(), context)?;
        received =
            group.iter().position(|&id| Some(id) == source).map(|place| offers[place][0].clone());
    }
    received.map_or_else(|| zeros(context.result_types[0]), Ok).map(one)
}

fn uses_feeds(op: &Transfer, context: &OpContext) -> bool {
    op.with_host && context.process.member.origin() != Origin::RunParallel
}

fn has_pairs(op: &Transfer) -> bool {
    !op.with_host && !op.pairs.is_empty()
}

fn id_space(op: &Transfer, context: &OpContext) -> IdSpace {
    let has_partitions = context.process.member.size().partitions > 1;
    if op.channel > 0 && has_partitions { IdSpace::Partitions } else { IdSpace::Replicas }
}
