//! A program in the form that a plugin takes: its entry is a plain `@main`, and its feeds are transfers with the host.

use std::sync::Arc;

use dialect::build::{Builder, NewOp};
use dialect::ops::Op;
use dialect::ops::collective::CollectiveOp;
use dialect::ops::control::ControlOp;
use dialect::ops::function::function_type;
use dialect::ops::sharding::ShardingOp;
use dialect::rewrite::Rewriter;
use dialect::verify::VerifiedModule;
use ir::{Attribute, OpId, TensorType, Type, ValueId};
use program::{Program, Source};
use scalar::Scalar;

use super::signature;
use crate::Result;

/// Beyond the channels that programs use for their collectives.
const FIRST_CHANNEL: i64 = 1 << 30;
const DEVICE_TO_HOST: i64 = 2;
const HOST_TO_DEVICE: i64 = 3;

pub struct Job {
    pub(super) module: Arc<VerifiedModule>,
    /// The file that it came from, if it needed no change.
    pub(super) source: Option<Source>,
    pub(super) channels: Vec<(i64, Channel)>,
    /// The element type of each result, before its signature was made plain.
    pub(super) results: Vec<Scalar>,
    /// The devices that its manual computations are written for. Any other program means the same on one.
    pub(super) partitions: usize,
}

/// Each carries one tensor.
pub(super) enum Channel {
    Out(TensorType),
    /// The first channel of an `infeed` has the types of all its tensors, which are taken at once. The rest have none.
    In(Vec<TensorType>),
}

impl Job {
    /// `program` has been read from `source`.
    pub fn new(source: &Source, program: &Program, entry: OpId) -> Result<Job> {
        let module = program.verified();
        let ty = function_type(&module[entry]).expect("a verified function has a type");
        let leaves = ty.results.iter().flat_map(Type::leaves);
        let results = leaves.filter_map(|ty| ty.element()?.storage()).collect();
        let partitions = largest_mesh(module);
        let is_plain = partitions == 1 && signature::is_plain(module, entry);
        let feeds: Vec<OpId> =
            module.walk(module.root()).filter(|&id| is_feed(module.op(id))).collect();
        if is_plain && feeds.is_empty() && module[entry].symbol_name() == Some("main") {
            return Ok(Job {
                module: module.clone(),
                source: Some(source.clone()),
                channels: Vec::new(),
                results,
                partitions,
            });
        }
        let (mut rewriter, mut channels) = (Rewriter::new(module), Vec::new());
        rewriter.set_attribute(entry, "sym_name", Attribute::string("main"));
        // From the last, so that the token which a feed takes is still there.
        for id in feeds.into_iter().rev() {
            rewriter.replace(id, |builder| transfers(builder, module, id, &mut channels))?;
        }
        if !is_plain {
            signature::make_plain(&mut rewriter, entry)?;
        }
        if partitions > 1 {
            signature::keep_whole(&mut rewriter, entry, partitions);
        }
        Ok(Job {
            module: Arc::new(rewriter.finish()?),
            source: None,
            channels,
            results,
            partitions,
        })
    }
}

fn largest_mesh(module: &VerifiedModule) -> usize {
    let sizes = module.walk(module.root()).filter_map(|id| match module.op(id) {
        Op::Sharding(ShardingOp::Manual(manual)) => Some(manual.mesh.size()),
        _ => None,
    });
    sizes.max().unwrap_or(1)
}

fn is_feed(op: &Op) -> bool {
    match op {
        Op::Control(ControlOp::Infeed | ControlOp::Outfeed) => true,
        Op::Collective(CollectiveOp::Send(it) | CollectiveOp::Recv(it)) => it.with_host,
        _ => false,
    }
}

/// A `send` for each tensor that a feed takes, and a `recv` for each that it gives, one after another.
fn transfers(
    builder: &mut Builder,
    module: &VerifiedModule,
    feed: OpId,
    channels: &mut Vec<(i64, Channel)>,
) -> interpreter::Result<Vec<ValueId>> {
    let mut open = |op: NewOp, kind, channel| {
        let id = FIRST_CHANNEL + channels.len() as i64;
        channels.push((id, channel));
        let fields = [("handle", Attribute::i64(id)), ("type", Attribute::i64(kind))];
        op.with("channel_handle", Attribute::record("stablehlo.channel_handle", fields))
            .with("is_host_transfer", Attribute::Bool(true))
    };
    let tensor = |value: ValueId| Some((value, module.type_of(value).as_tensor()?.clone()));
    let mut token = module[feed].operand_values().next_back().expect("a feed takes a token");
    for (value, ty) in module[feed].operand_values().filter_map(tensor) {
        let send = NewOp::new("send", [value, token]).result(Type::Token);
        token = builder.one(open(send, DEVICE_TO_HOST, Channel::Out(ty)))?;
    }
    let types: Vec<_> = module[feed].results.iter().filter_map(|&it| Some(tensor(it)?.1)).collect();
    let (mut taken, mut results) = (types.clone(), Vec::new());
    for ty in types {
        let recv = NewOp::new("recv", [token]).result(ty).result(Type::Token);
        let received =
            builder.add(open(recv, HOST_TO_DEVICE, Channel::In(std::mem::take(&mut taken))))?;
        results.push(received[0]);
        token = received[1];
    }
    results.push(token);
    Ok(results)
}
