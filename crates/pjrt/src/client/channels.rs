//! The host's end of a program's `send` and `recv`, which stand for its feeds.
#![allow(unsafe_code)]

use std::collections::VecDeque;
use std::sync::Mutex;

use interpreter::{Feeds, Layout, Tensor};
use ir::TensorType;

use super::job::{Channel, Job};
use super::table::Table;
use crate::abi::arguments::{Callback, Exchange, MakeError, OnReceive, OnSend};
use crate::abi::chunk::Chunk;
use crate::abi::{Handle, slots};
use crate::{Result, Status, host, lock};

/// A plugin may call back on any of its threads.
pub(super) struct Host<'a> {
    table: Table,
    state: Mutex<State<'a>>,
}

struct State<'a> {
    feeds: Feeds<'a>,
    /// What an `infeed` has taken and its later channels are yet to carry.
    taken: VecDeque<Tensor>,
    /// The chunks of the tensor that is being sent.
    partial: Vec<u8>,
    failure: Option<Status>,
}

/// The data of one callback.
struct End<'h, 'a> {
    host: &'h Host<'a>,
    types: &'h [TensorType],
}

impl<'a> Host<'a> {
    pub(super) fn new(table: Table, feeds: Feeds<'a>) -> Host<'a> {
        let state = State { feeds, taken: VecDeque::new(), partial: Vec::new(), failure: None };
        Host { table, state: Mutex::new(state) }
    }

    /// The callbacks may be called until `run` returns.
    pub(super) fn with_callbacks<T>(
        &self,
        job: &Job,
        run: impl FnOnce(&[Callback<OnSend>], &[Callback<OnReceive>]) -> T,
    ) -> T {
        let ends = job.channels.iter().map(|(_, channel)| match channel {
            Channel::Out(ty) => End { host: self, types: std::slice::from_ref(ty) },
            Channel::In(types) => End { host: self, types },
        });
        let (ends, mut sends, mut receives) = (Vec::from_iter(ends), Vec::new(), Vec::new());
        for (&(channel, ref kind), data) in job.channels.iter().zip(ends.iter().map(Handle::to)) {
            match kind {
                Channel::Out(_) => {
                    sends.push(Callback { channel, data, function: on_send as OnSend })
                }
                Channel::In(_) => {
                    receives.push(Callback { channel, data, function: on_receive as OnReceive })
                }
            }
        }
        run(&sends, &receives)
    }

    /// The first failure of a feed, which is the cause of whatever the plugin then said.
    pub(super) fn finish(self) -> Result<()> {
        lock(&self.state).failure.take().map_or(Ok(()), Err)
    }

    fn note<T>(&self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|status| lock(&self.state).failure.get_or_insert(status).code).ok()
    }
}

impl End<'_, '_> {
    fn accept(&self, bytes: &[u8], is_last: bool) -> Result<()> {
        let (mut state, ty) = (lock(&self.host.state), &self.types[0]);
        state.partial.extend_from_slice(bytes);
        if !is_last {
            return Ok(());
        }
        let (bytes, layout) = (std::mem::take(&mut state.partial), Layout::of_tensor(ty)?);
        if bytes.len() != layout.byte_count() {
            return Err(Status::internal(format!(
                "the plugin sent {} bytes for a `{ty}`",
                bytes.len()
            )));
        }
        Ok(state
            .feeds
            .outfeed
            .send(&Tensor::from_bytes(layout.scalar, &layout.shape, &bytes), ty)?)
    }

    fn next(&self) -> Result<Tensor> {
        let mut state = lock(&self.host.state);
        if !self.types.is_empty() {
            state.taken = state.feeds.infeed.take(&Vec::from_iter(self.types))?.into();
        }
        state
            .taken
            .pop_front()
            .ok_or_else(|| Status::internal("the plugin ran a `recv` out of order"))
    }
}

unsafe extern "C" fn on_send(
    chunk: *mut Chunk,
    _: *const MakeError,
    _: usize,
    is_last: bool,
    data: Handle,
) -> Handle {
    // SAFETY: the data is the `End` that we gave with this function, and the chunk is ours.
    unsafe {
        let end = &*data.0.cast::<End>();
        end.host.note((*chunk).consume(|bytes| end.accept(bytes, is_last)));
    }
    Handle::NULL
}

unsafe extern "C" fn on_receive(stream: Handle, data: Handle) {
    // SAFETY: the data is the `End` that we gave with this function, the stream is ours, and it takes the chunk.
    unsafe {
        let end = &*data.0.cast::<End>();
        let table = end.host.table;
        let stream = table.own(stream, &slots::STREAM_DESTROY);
        let sent = end.next().and_then(|tensor| {
            let chunk = host::chunk(&tensor);
            let call =
                Exchange { object: stream.handle, input: Handle::to(&chunk), output: Handle::NULL };
            table.wait(table.call(&slots::STREAM_ADD_CHUNK, call)?.output)
        });
        end.host.note(sent);
    }
}
