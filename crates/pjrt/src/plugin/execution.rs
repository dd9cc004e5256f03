//! One run of an executable, from buffers to buffers. It has ended when the call returns.

use std::convert::Infallible;
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use dialect::ops::function::function_type;
use interpreter::{Feeds, Value, Values, shard_of, whole_of, within_limits};
use ir::diagnostic::{Finding, counted};
use rustc_hash::FxHashMap;

use super::buffer::Buffer;
use super::client::Place;
use super::executable::Executable;
use super::signature::Port;
use crate::status::describe;
use crate::{Result, Status};

/// What one device brings to an execution.
pub(super) struct Participant<'a> {
    pub(super) device: usize,
    pub(super) arguments: Vec<&'a Buffer>,
    pub(super) feeds: Feeds<'a>,
}

impl Executable {
    /// Gives the results of each participant. The arguments at the indices `kept` are not donated.
    pub(super) fn execute(
        &self,
        participants: Vec<Participant>,
        kept: &[i64],
    ) -> Result<Vec<Vec<Arc<Buffer>>>> {
        if self.is_deleted.load(Ordering::Relaxed) {
            return Err(Status::invalid("the executable has been deleted"));
        }
        let arguments: Vec<Vec<Value>> =
            participants.iter().map(|it| self.read_arguments(it)).collect::<Result<_>>()?;
        self.donate(&participants, kept)?;
        let (devices, mut feeds): (Vec<usize>, Vec<Feeds>) =
            participants.into_iter().map(|it| (it.device, it.feeds)).unzip();
        let results = if self.grid.is_sharded {
            let settings = &self.client.options.settings;
            let wholes = within_limits(settings, || self.gather(arguments)).flatten()?;
            feeds.truncate(1);
            let results = self.run(vec![wholes], feeds)?;
            within_limits(settings, || self.scatter(&results[0])).flatten()?
        } else {
            self.run(arguments, feeds)?
        };
        let buffers = |(values, device): (Vec<Value>, usize)| {
            let buffer = |(value, port): (Value, &Port)| {
                Buffer::new(&self.client, Place { device, kind: port.memory_kind }, value)
            };
            values.into_iter().zip(&self.signature.results).map(buffer).collect()
        };
        results.into_iter().zip(devices).map(buffers).collect()
    }

    fn read_arguments(&self, participant: &Participant) -> Result<Vec<Value>> {
        let Participant { device, arguments, .. } = participant;
        let parameters = &self.signature.parameters;
        if arguments.len() != parameters.len() {
            let (expected, found) = (counted(parameters.len(), "argument"), arguments.len());
            return Err(Status::invalid(format!("expected {expected}, found {found}")));
        }
        let read = |(index, (buffer, port)): (usize, (&&Buffer, &Port))| {
            let value = buffer.value()?;
            let flaw = match value.as_tensor() {
                _ if buffer.place.device != *device => {
                    format!("on device {device}, found it on device {}", buffer.place.device)
                }
                // JAX passes an empty array for a token.
                _ if port.ty.is_token() => return Ok(Value::Token),
                _ if value.conforms_to(&port.ty) => return Ok(value),
                Some(tensor) => format!("to be a `{}`, found a `{}`", port.ty, tensor.ty()),
                None => format!("to be a `{}`, found a token", port.ty),
            };
            Err(Status::invalid(format!("expected argument {index} {flaw}")))
        };
        arguments.iter().zip(parameters).enumerate().map(read).collect()
    }

    /// Deletes the donated buffers, so that the run may write into their elements.
    fn donate(&self, participants: &[Participant], kept: &[i64]) -> Result<()> {
        let is_donated = |index: usize| {
            self.signature.parameters[index].is_donated && !kept.contains(&(index as i64))
        };
        if !(0..self.signature.parameters.len()).any(is_donated) {
            return Ok(());
        }
        let uses = || participants.iter().flat_map(|it| it.arguments.iter().enumerate());
        let mut first_uses = FxHashMap::default();
        for (index, &buffer) in uses() {
            if let Some(first) = first_uses.insert(std::ptr::from_ref(buffer), index)
                && (is_donated(first) || is_donated(index))
            {
                let message =
                    format!("arguments {first} and {index} are one buffer, which is donated");
                return Err(Status::invalid(message));
            }
        }
        uses().filter(|&(index, _)| is_donated(index)).for_each(|(_, buffer)| buffer.delete());
        Ok(())
    }

    /// From the shards of each device to whole arguments.
    fn gather(&self, shards: Vec<Vec<Value>>) -> interpreter::Result<Vec<Value>> {
        let whole = |(index, port): (usize, &Port)| match &port.distribution {
            Some(it) => {
                let shard_at = |position| {
                    let shard = shards[it.mesh.device_at(position)][index].as_tensor();
                    shard.expect("only tensors are cut")
                };
                whole_of(&it.spread, 0, &shard_at).map(Value::from)
            }
            None => Ok(shards[0][index].clone()),
        };
        self.signature.parameters.iter().enumerate().map(whole).collect()
    }

    /// From whole results to the shards of each device.
    fn scatter(&self, wholes: &[Value]) -> interpreter::Result<Vec<Vec<Value>>> {
        let shards = |device| {
            let shard = |(whole, port): (&Value, &Port)| match &port.distribution {
                Some(it) => shard_of(whole, &it.spread, it.mesh.position_of(device)),
                None => Ok(whole.clone()),
            };
            wholes.iter().zip(&self.signature.results).map(shard).collect()
        };
        (0..self.grid.size.partitions).map(shards).collect()
    }

    /// Takes and gives the leaves of the values of each process.
    fn run(&self, arguments: Vec<Vec<Value>>, feeds: Vec<Feeds>) -> Result<Vec<Vec<Value>>> {
        let (executable, settings) = (self.program.executable(), &self.client.options.settings);
        let ty = function_type(&executable.module()[self.function]).expect("it is a function");
        let assemble = |leaves: Vec<Value>| -> Values {
            let mut leaves = leaves.into_iter();
            let mut next =
                |_: &_| Ok::<_, Infallible>(leaves.next().expect("each leaf has a port"));
            ty.inputs.iter().flat_map(|ty| Value::assemble(ty, &mut next)).collect()
        };
        let mut processes: Vec<_> = arguments.into_iter().map(assemble).zip(feeds).collect();
        let (mut notices, is_alone) = (Vec::new(), processes.len() == 1);
        let results = match processes.pop_if(|_| is_alone) {
            Some((arguments, feeds)) => executable
                .run(self.function, arguments, feeds, settings, &mut notices)
                .map(|results| vec![results]),
            None => executable.run_grid(
                self.function,
                self.grid.size,
                processes,
                settings,
                &mut notices,
            ),
        };
        let results = results.map_err(|fault| self.program.error(fault))?;
        self.report(notices)?;
        let leaves = |values: &Values| values.iter().flat_map(Value::leaves).cloned().collect();
        Ok(results.iter().map(leaves).collect())
    }

    /// PJRT has no way to warn, so what the sanitizer finds is an error unless the client asks otherwise.
    fn report(&self, notices: Vec<Finding>) -> Result<()> {
        if notices.is_empty() {
            return Ok(());
        }
        let notices: Vec<_> = notices.into_iter().map(|it| self.program.diagnostic(it)).collect();
        let (options, text) = (&self.client.options, describe(&notices));
        if options.settings.sanitize && !options.only_warns {
            let message = format!("the program met behaviour that the spec leaves open\n{text}");
            return Err(Status::invalid(message));
        }
        // A closed standard error is no reason to lose the results.
        let _ = writeln!(std::io::stderr(), "{text}");
        Ok(())
    }
}
