//! `send` and `recv` between a running program and the host's callbacks, which is how JAX calls back into Python.

use std::sync::{Arc, Condvar, Mutex, PoisonError};

use interpreter::{Infeed, Layout, Outfeed, Tensor, as_caller};
use ir::TensorType;
use ir::diagnostic::Finding;
use spec::rule;

use super::Table;
use super::errors::{self, Error, READY};
use crate::abi::arguments::{Callback, Exchange, ExecuteOptions, MakeError, OnReceive, OnSend};
use crate::abi::chunk::Chunk;
use crate::abi::{Handle, List};
use crate::{Code, Result, Status, host, lock};

/// The callbacks of one device.
pub(super) struct Channels<'a> {
    pub(super) incoming: Incoming<'a>,
    pub(super) outgoing: Outgoing<'a>,
}

pub(super) struct Incoming<'a>(&'a [Callback<OnReceive>]);

pub(super) struct Outgoing<'a> {
    callbacks: &'a [Callback<OnSend>],
    failure: Option<Status>,
}

impl<'a> Channels<'a> {
    pub(super) unsafe fn of(options: &'a ExecuteOptions, device: usize) -> Channels<'a> {
        unsafe fn row<'a, T>(rows: *const *const T, index: usize, length: usize) -> &'a [T] {
            if length == 0 {
                return &[];
            }
            // SAFETY: unless they are empty, there is a row of this length for each device.
            unsafe { List::new(rows.add(index).read(), length).get() }
        }
        // SAFETY: the callbacks live as long as the options.
        unsafe {
            let callbacks = row(options.sends, device, options.send_count);
            Channels {
                incoming: Incoming(row(options.receives, device, options.receive_count)),
                outgoing: Outgoing { callbacks, failure: None },
            }
        }
    }
}

/// The error of the callback that ended a run, as the host worded it.
pub(super) fn host_failure(ends: Vec<Channels>) -> Option<Status> {
    ends.into_iter().find_map(|end| end.outgoing.failure)
}

fn find<F>(callbacks: &[Callback<F>], channel: i64) -> interpreter::Result<&Callback<F>> {
    callbacks.iter().find(|callback| callback.channel == channel).ok_or_else(|| {
        let message = format!("the host has no callback for channel {channel}");
        Finding::cannot_judge(rule::run::unsupported, message)
    })
}

fn no_feeds() -> Finding {
    Finding::cannot_judge(rule::run::unsupported, "PJRT's C API has no infeed and no outfeed")
}

impl Outfeed for Outgoing<'_> {
    fn send(&mut self, _: &Tensor, _: &TensorType) -> interpreter::Result<()> {
        Err(no_feeds())
    }

    fn send_on(
        &mut self,
        channel: i64,
        tensor: &Tensor,
        _: &TensorType,
    ) -> interpreter::Result<()> {
        let callback = find(self.callbacks, channel)?;
        let (mut chunk, size) = (host::chunk(tensor), tensor.bytes().len());
        let fail: MakeError = make_error;
        // SAFETY: the callback gets its own data, and what it returns is null or came from `make_error`.
        self.failure = as_caller(|| unsafe {
            let error = (callback.function)(&mut chunk, &fail, size, true, callback.data);
            let status = error.get::<Error>().ok().map(|error| error.status.clone());
            error.release::<Error>();
            status
        });
        let stop = |_: &Status| Finding::cannot_judge(rule::run::interrupted, "a callback failed");
        self.failure.as_ref().map(stop).map_or(Ok(()), Err)
    }
}

unsafe extern "C" fn make_error(code: Code, message: *const u8, length: usize) -> Handle {
    // SAFETY: the message is alive during the call.
    errors::make(Status { code, message: unsafe { List::new(message, length).to_text() } })
}

impl Infeed for Incoming<'_> {
    fn take(&mut self, _: &[&TensorType]) -> interpreter::Result<Vec<Tensor>> {
        Err(no_feeds())
    }

    fn take_from(
        &mut self,
        channel: i64,
        wanted: &[&TensorType],
    ) -> interpreter::Result<Vec<Tensor>> {
        let callback = find(self.0, channel)?;
        let receive = |ty: &&TensorType| {
            let layout = Layout::of_tensor(ty)?;
            let stream = Arc::new(Stream { total: layout.byte_count(), ..Stream::default() });
            let bytes = as_caller(|| {
                // SAFETY: the callback gets its own data, and a stream to destroy.
                unsafe { (callback.function)(Handle::owning(stream.clone()), callback.data) };
                stream.wait()
            });
            if bytes.len() < stream.total {
                let message = format!("the host sent {} bytes for a `{ty}`", bytes.len());
                return Err(Finding::bad_data(rule::recv::message, message));
            }
            Ok(Tensor::from_bytes(layout.scalar, &layout.shape, &bytes))
        };
        wanted.iter().map(receive).collect()
    }
}

/// The bytes of one tensor on their way from the host, which may add them from any thread.
#[derive(Default)]
struct Stream {
    total: usize,
    state: Mutex<Received>,
    changed: Condvar,
}

#[derive(Default)]
struct Received {
    bytes: Vec<u8>,
    is_closed: bool,
}

impl Stream {
    fn wait(&self) -> Vec<u8> {
        let is_pending = |state: &mut Received| state.bytes.len() < self.total && !state.is_closed;
        let state = self.changed.wait_while(lock(&self.state), is_pending);
        state.unwrap_or_else(PoisonError::into_inner).bytes.clone()
    }

    fn add(&self, bytes: &[u8]) -> Result<()> {
        let mut state = lock(&self.state);
        if state.bytes.len() + bytes.len() > self.total {
            return Err(Status::invalid(format!("the stream takes only {} bytes", self.total)));
        }
        state.bytes.extend_from_slice(bytes);
        self.changed.notify_all();
        Ok(())
    }
}

pub(super) fn export(table: &mut Table) {
    handlers! { table;
        STREAM_DESTROY => close,
        STREAM_ADD_CHUNK => add_chunk,
    }
    getters! { table, stream: Stream;
        STREAM_TOTAL_BYTES => stream.total as i64,
        STREAM_GRANULE => 1,
        STREAM_CURRENT_BYTES => lock(&stream.state).bytes.len() as i64,
    }
}

unsafe fn close(object: &mut Handle) -> Result<()> {
    // SAFETY: the object is a stream, which the caller gives up.
    unsafe {
        if let Ok(stream) = object.get::<Stream>() {
            lock(&stream.state).is_closed = true;
            stream.changed.notify_all();
        }
        super::destroy::<Stream>(object)
    }
}

unsafe fn add_chunk(call: &mut Exchange<Handle>) -> Result<()> {
    // SAFETY: the object is a stream, and the chunk is ours.
    unsafe { call.input.get::<Chunk>()?.consume(|bytes| call.object.get::<Stream>()?.add(bytes)) }?;
    call.output = READY;
    Ok(())
}
