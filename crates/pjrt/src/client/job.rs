//! A program in the form that a plugin takes: its entry is `@main`, and its feeds are transfers with the host.

use dialect::build::{Builder, NewOp};
use dialect::ops::Op;
use dialect::ops::collective::CollectiveOp;
use dialect::ops::control::ControlOp;
use dialect::ops::function::function_type;
use dialect::rewrite::Rewriter;
use dialect::verify::VerifiedModule;
use ir::{Attribute, OpId, TensorType, Type, ValueId};
use program::{Program, Source};

use super::Client;
use crate::{Result, Status};

/// Beyond the channels that programs use for their collectives.
const FIRST_CHANNEL: i64 = 1 << 30;
const DEVICE_TO_HOST: i64 = 2;
const HOST_TO_DEVICE: i64 = 3;

pub struct Job {
    pub code: Vec<u8>,
    pub(super) channels: Vec<(i64, Channel)>,
}

/// Each carries one tensor.
pub(super) enum Channel {
    Out(TensorType),
    /// The first channel of an `infeed` has the types of all its tensors, which are taken at once. The rest have none.
    In(Vec<TensorType>),
}

impl Client {
    /// The program goes as it is if it needs no change and the plugin can read it, and otherwise as text.
    pub fn prepare(&self, source: &Source, program: &Program, entry: OpId) -> Result<Job> {
        let module = program.verified();
        require_plain_signature(module, entry)?;
        let feeds: Vec<OpId> =
            module.walk(module.root()).filter(|&id| is_feed(module.op(id))).collect();
        let is_ready = feeds.is_empty() && module[entry].symbol_name() == Some("main");
        if let Some(code) = self.readable(source).filter(|_| is_ready) {
            return Ok(Job { code: code.to_vec(), channels: Vec::new() });
        }
        let (mut rewriter, mut channels) = (Rewriter::new(module), Vec::new());
        rewriter.set_attribute(entry, "sym_name", Attribute::string("main"));
        for id in feeds {
            rewriter.replace(id, |builder| transfers(builder, module, id, &mut channels))?;
        }
        let module = rewriter.finish()?;
        Ok(Job { code: dialect::print::module(&module, module.root()).into_bytes(), channels })
    }

    fn readable<'s>(&self, source: &'s Source) -> Option<&'s [u8]> {
        let Some(bytecode) = source.bytecode() else { return Some(source.text().as_bytes()) };
        let written = dialect::bytecode::release(bytecode)?.map(|number| number as i64);
        (written[..] <= self.release.as_ref()?[..]).then_some(bytecode)
    }
}

/// Plugins differ in how they pass anything but tensors.
fn require_plain_signature(module: &VerifiedModule, entry: OpId) -> Result<()> {
    let ty = function_type(&module[entry]).expect("a verified function has a type");
    let results = ty.results.iter().filter(|ty| !ty.is_token());
    match ty.inputs.iter().chain(results).find(|ty| !ty.is_tensor()) {
        Some(ty) => Err(Status::unimplemented(format!("cannot pass a `{ty}` through PJRT"))),
        None => Ok(()),
    }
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
