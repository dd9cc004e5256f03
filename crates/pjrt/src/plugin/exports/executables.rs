//! Compiling, describing and running executables. One object stands for both a loaded executable and its bare form.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use interpreter::Feeds;
use ir::diagnostic::counted;
use prost::Message;

use super::channels::{self, Channels};
use super::errors::READY;
use super::{Table, destroy, layouts, lend};
use crate::abi::arguments::{
    Compile, Deserialize, Execute, ExecuteOptions, Get, ProgramCode, Ragged,
};
use crate::abi::element::ElementType;
use crate::abi::{Handle, List};
use crate::plugin::buffer::Buffer;
use crate::plugin::client::{Client, Device, MEMORY_KINDS};
use crate::plugin::executable::Executable;
use crate::plugin::execution::Participant;
use crate::plugin::signature::Port;
use crate::proto::{OpSharding, Request};
use crate::{Result, Status};

/// An executable, with the lists that its getters point into.
pub(super) struct Loaded {
    executable: Executable,
    pub(super) parameters: Ports,
    pub(super) results: Ports,
    devices: Vec<Handle>,
    places: Vec<[i32; 2]>,
}

/// The parameters or the results, as a list for each of their properties.
pub(super) struct Ports {
    elements: Vec<ElementType>,
    ranks: Vec<usize>,
    sizes: Vec<i64>,
    pub(super) layouts: Vec<Handle>,
    memory_kinds: Strings,
    shardings: Strings,
}

struct Strings {
    starts: Vec<Handle>,
    lengths: Vec<usize>,
    _owned: Vec<Vec<u8>>,
}

impl FromIterator<Vec<u8>> for Strings {
    fn from_iter<I: IntoIterator<Item = Vec<u8>>>(strings: I) -> Strings {
        let owned = Vec::from_iter(strings);
        let (starts, lengths) = owned.iter().map(|it| (Handle::to(&it[..]), it.len())).unzip();
        Strings { starts, lengths, _owned: owned }
    }
}

impl Strings {
    fn ragged(&self) -> Ragged<Handle> {
        ragged(&self.starts, &self.lengths)
    }
}

fn ragged<T>(items: &[T], lengths: &[usize]) -> Ragged<T> {
    Ragged { count: lengths.len(), items: items.as_ptr(), lengths: lengths.as_ptr() }
}

impl Ports {
    fn of(ports: &[Port]) -> Ports {
        let shapes: Vec<Vec<i64>> = ports.iter().map(Port::sizes).collect();
        Ports {
            elements: ports.iter().map(|port| port.element).collect(),
            ranks: shapes.iter().map(Vec::len).collect(),
            sizes: shapes.concat(),
            layouts: shapes.iter().map(|shape| layouts::of_rank(shape.len())).collect(),
            memory_kinds: ports.iter().map(|port| MEMORY_KINDS[port.memory_kind].into()).collect(),
            shardings: ports.iter().map(|port| port.sharding().encode_to_vec()).collect(),
        }
    }
}

impl Loaded {
    fn compile(client: Arc<Client>, request: Request) -> Result<Handle> {
        let executable = Executable::compile(client, request)?;
        let Executable { client, grid, signature, is_portable, .. } = &executable;
        let (devices, places) = match is_portable {
            true => Default::default(),
            false => {
                (grid.devices.iter().map(|&id| client.device_handles[id]).collect(), grid.places())
            }
        };
        let [parameters, mut results] =
            [&signature.parameters, &signature.results].map(|it| Ports::of(it));
        if signature.results.is_empty() {
            // To XLA that is an empty tuple, which has one sharding.
            results.shardings = [OpSharding::default().encode_to_vec()].into_iter().collect();
        }
        Ok(Handle::owning(Arc::new(Loaded { executable, parameters, results, devices, places })))
    }

    fn assignment(&self) -> Vec<u8> {
        let Executable { grid, is_portable, .. } = &self.executable;
        if *is_portable { Vec::new() } else { grid.assignment().encode_to_vec() }
    }

    /// A program that is not sharded has a null list.
    fn shardings(&self, ports: &Ports) -> Ragged<Handle> {
        match self.executable.grid.is_sharded {
            true => ports.shardings.ragged(),
            false => Ragged { count: 0, items: std::ptr::null(), lengths: std::ptr::null() },
        }
    }
}

pub(super) fn export(table: &mut Table) {
    handlers! { table;
        CLIENT_COMPILE => compile,
        CLIENT_DESERIALIZE => deserialize,
        EXECUTABLE_DESTROY => destroy::<Loaded>,
        EXECUTABLE_PROGRAM => program,
        LOADED_DESTROY => destroy::<Loaded>,
        LOADED_EXECUTABLE => share,
        LOADED_DELETE => delete,
        LOADED_EXECUTE => execute,
    }
    getters! { table, loaded: Loaded;
        EXECUTABLE_NAME => List::text(loaded.executable.name()),
        EXECUTABLE_REPLICAS => loaded.executable.grid.size.replicas,
        EXECUTABLE_PARTITIONS => loaded.executable.grid.size.partitions,
        EXECUTABLE_CODE_SIZE => loaded.executable.request.code.len() as i64,
        EXECUTABLE_SERIALIZE => lend(loaded.executable.request.encode_to_vec()),
        EXECUTABLE_OPTIONS => lend(loaded.executable.request.options.clone()),
        EXECUTABLE_RESULT_COUNT => loaded.results.elements.len(),
        EXECUTABLE_RESULT_TYPES => List::of(&loaded.results.elements),
        EXECUTABLE_RESULT_SIZES => ragged(&loaded.results.sizes, &loaded.results.ranks),
        EXECUTABLE_RESULT_MEMORY_KINDS => loaded.results.memory_kinds.ragged(),
        EXECUTABLE_PARAMETER_MEMORY_KINDS => loaded.parameters.memory_kinds.ragged(),
        LOADED_DEVICES => List::of(&loaded.devices),
        LOADED_GRID_PLACES => List::of(&loaded.places),
        LOADED_ASSIGNMENT => lend(loaded.assignment()),
        LOADED_IS_DELETED => loaded.executable.is_deleted.load(Ordering::Relaxed),
    }
}

pub(super) fn export_shardings(table: &mut Table) {
    getters! { table, loaded: Loaded;
        SHARDINGS_OF_PARAMETERS => loaded.shardings(&loaded.parameters),
        SHARDINGS_OF_RESULTS => loaded.shardings(&loaded.results),
    }
}

unsafe fn compile(call: &mut Compile) -> Result<()> {
    // SAFETY: the handles are of their kinds, and the lists are alive during the call.
    let (client, format, request) = unsafe {
        let program = call.program.get::<ProgramCode>()?;
        let request =
            Request { code: program.code.get().into(), options: call.options.get().into() };
        (call.client.share()?, program.format.to_text(), request)
    };
    if format != ProgramCode::MLIR {
        let message = format!("cannot read a program in the format {format:?}, only in \"mlir\"");
        return Err(Status::unimplemented(message));
    }
    call.executable = Loaded::compile(client, request)?;
    Ok(())
}

unsafe fn deserialize(call: &mut Deserialize) -> Result<()> {
    // SAFETY: the handle is a client, and the lists are alive during the call.
    let (client, serialized, options) =
        unsafe { (call.client.share()?, call.serialized.get(), call.options.get()) };
    let mut request = Request::decode(serialized)
        .map_err(|error| Status::invalid(format!("cannot read the executable: {error}")))?;
    if !options.is_empty() {
        request.options = options.into();
    }
    call.executable = Loaded::compile(client, request)?;
    Ok(())
}

/// A first call without room asks for the size. The program is the one that we were given.
unsafe fn program(call: &mut Get<*mut ProgramCode>) -> Result<()> {
    // SAFETY: the object is an executable, and the program is ours during the call.
    let (loaded, program) = unsafe { (call.object.get::<Loaded>()?, call.value.as_mut()) };
    let program = program.ok_or_else(|| Status::invalid("the program is null"))?;
    // A framework turns the program into HLO, which has none of these ops.
    if loaded.executable.has_sharding_ops() {
        return Err(Status::unimplemented("a program with ops of Shardy has no compiled form"));
    }
    let (code, room) = (&loaded.executable.request.code, program.code.start().cast_mut());
    if !room.is_null() {
        if program.code.length < code.len() {
            return Err(Status::invalid("there is no room for the program"));
        }
        // SAFETY: there is room for `length` bytes.
        unsafe { room.copy_from_nonoverlapping(code.as_ptr(), code.len()) };
    }
    (program.code.length, program.format) = (code.len(), List::text(ProgramCode::MLIR));
    Ok(())
}

unsafe fn share(call: &mut Get<Handle>) -> Result<()> {
    // SAFETY: the object is an executable.
    call.value = Handle::owning(unsafe { call.object.share::<Loaded>() }?);
    Ok(())
}

unsafe fn delete(object: &mut Handle) -> Result<()> {
    // SAFETY: the object is an executable.
    unsafe { object.get::<Loaded>() }?.executable.is_deleted.store(true, Ordering::Relaxed);
    Ok(())
}

unsafe fn execute(call: &mut Execute) -> Result<()> {
    let no_options = ExecuteOptions::default();
    // SAFETY: the handles are of their kinds, and the lists are alive during the call.
    let (executable, options, only_device, lists) = unsafe {
        let options = call.options.0.cast::<ExecuteOptions>().as_ref().unwrap_or(&no_options);
        let executable = &call.executable.get::<Loaded>()?.executable;
        (executable, options, call.device.get::<Device>().ok(), call.arguments.get())
    };
    let devices = match (only_device, &executable.grid.devices[..]) {
        (None, devices) => devices,
        (Some(device), [_]) => std::slice::from_ref(&device.id),
        (Some(_), _) => return Err(Status::unimplemented("cannot run one device of a grid alone")),
    };
    if call.arguments.length != devices.len() {
        let (expected, found) = (counted(devices.len(), "device"), call.arguments.length);
        return Err(Status::invalid(format!("expected arguments for {expected}, found {found}")));
    }
    // SAFETY: the options have callbacks for each device.
    let mut ends: Vec<_> =
        (0..devices.len()).map(|it| unsafe { Channels::of(options, it) }).collect();
    let mut participants = Vec::with_capacity(devices.len());
    for (index, Channels { incoming, outgoing }) in ends.iter_mut().enumerate() {
        let list = List::new(lists.get(index).copied().unwrap_or_default(), call.argument_count);
        // SAFETY: each device has `argument_count` buffers.
        let arguments =
            unsafe { list.get().iter().map(|it| it.get::<Buffer>()).collect::<Result<_>>() }?;
        let feeds = Feeds { infeed: incoming, outfeed: outgoing };
        participants.push(Participant { device: devices[index], arguments, feeds });
    }
    // SAFETY: the list is alive during the call.
    let results = executable.execute(participants, unsafe { options.kept.get() });
    let results = results.map_err(|status| channels::host_failure(ends).unwrap_or(status))?;
    for (device, buffers) in results.into_iter().enumerate() {
        // SAFETY: there is room for each result of each device, and for its event unless that list is null.
        unsafe {
            for (index, buffer) in buffers.into_iter().enumerate() {
                call.results.add(device).read().add(index).write(Handle::owning(buffer));
            }
            if !call.done.is_null() {
                call.done.add(device).write(READY);
            }
        }
    }
    Ok(())
}
