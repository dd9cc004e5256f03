//! A client for any plugin, which runs one program at a time.
//!
//! A plugin is foreign code that may crash or hang, so load it in a process that can be spared.
#![allow(unsafe_code)]

mod channels;
mod formats;
mod job;
mod signature;
mod table;

use std::path::Path;

use interpreter::{Feeds, Tensor};
use prost::Message;

use crate::abi::arguments::{
    Compile, CreateClient, Execute, ExecuteOptions, FromHost, MemoryLayout, ProgramCode, ToHost,
};
use crate::abi::element::ElementType;
use crate::abi::named::{NamedValue, Setting};
use crate::abi::{Api, Handle, Header, List, slots};
use crate::proto::{BuildOptions, CompileOptions};
use crate::{Code, Result, Status, host};
use channels::Host;
use formats::Formats;
pub use job::Job;
use signature::{carrier, converted};
use table::{Owned, Padded, Table};

pub struct Client {
    table: Table,
    client: Owned,
    device_count: usize,
    formats: Formats,
}

/// A program that a plugin has compiled.
pub struct Compiled<'c> {
    client: &'c Client,
    executable: Owned,
    /// Each gets the whole of each argument, and the first gives the results.
    devices: Vec<Handle>,
}

impl Client {
    /// Loads a shared library, which stays loaded, and makes a client of it.
    ///
    /// # Safety
    /// The library runs in this process, and must keep the contract of the C API.
    pub unsafe fn open(library: &Path, options: &[(String, Setting)]) -> Result<Client> {
        // SAFETY: the caller's promise.
        Client::of_table(unsafe { Table::load(library) }?, options)
    }

    /// For a plugin that is linked in.
    pub fn new(api: &'static Api, options: &[(String, Setting)]) -> Result<Client> {
        // SAFETY: only our own plugin makes an `Api`.
        Client::of_table(unsafe { Table::at(std::ptr::from_ref(api).cast()) }?, options)
    }

    fn of_table(table: Table, options: &[(String, Setting)]) -> Result<Client> {
        let named: Vec<_> = options.iter().map(|(name, it)| NamedValue::new(name, it)).collect();
        // SAFETY: the options outlive the call, and the lists that come back live as long as the client.
        unsafe {
            // Plugins of the first versions have neither function.
            optional(table.call(&slots::PLUGIN_INITIALIZE, ()))?;
            let attributes = optional(table.call(&slots::PLUGIN_ATTRIBUTES, List::default()))?;
            let mut attributes =
                attributes.unwrap_or_default().get().iter().flat_map(|it| it.read());
            let release = attributes.find_map(|attribute| match attribute {
                (name, Setting::Integers(release)) if name == "stablehlo_current_version" => {
                    Some(release)
                }
                _ => None,
            });
            let call = CreateClient { options: List::of(&named), ..CreateClient::default() };
            let client = table.call(&slots::CLIENT_CREATE, call)?.client;
            let client = table.own(client, &slots::CLIENT_DESTROY);
            let device_count = table.get(&slots::CLIENT_ADDRESSABLE_DEVICES, client.handle)?.length;
            if device_count == 0 {
                return Err(Status::invalid("it has no device"));
            }
            let mut client = Client { table, client, device_count, formats: Formats::new(release) };
            let reads_text = client.compile_code(formats::PROBE.as_bytes()).is_ok();
            client.formats.reads_text = reads_text;
            Ok(client)
        }
    }

    /// Tries each form of the program that the plugin may read. The error is that of the first.
    pub fn compile(&self, job: &Job) -> Result<Compiled<'_>> {
        let partitions = Some(job.partitions).filter(|&it| it <= self.device_count).unwrap_or(1);
        let mut refusal = None;
        for code in self.formats.of(job) {
            match self.compile_for(partitions, &code) {
                Err(status) if status.code != Code::INTERNAL => refusal.get_or_insert(status),
                outcome => return outcome,
            };
        }
        Err(refusal.expect("a program always has a text"))
    }

    /// `code` is MLIR text or a portable artifact.
    pub fn compile_code(&self, code: &[u8]) -> Result<Compiled<'_>> {
        self.compile_for(1, code)
    }

    fn compile_for(&self, partitions: usize, code: &[u8]) -> Result<Compiled<'_>> {
        let is_spmd = partitions > 1;
        let build = BuildOptions {
            device: -1,
            replicas: 1,
            partitions: partitions as i64,
            is_spmd,
            uses_shardy: is_spmd,
            ..BuildOptions::default()
        };
        let options = CompileOptions { build: Some(build), is_portable: false }.encode_to_vec();
        let program = ProgramCode {
            header: Header::of::<ProgramCode>(),
            code: List::of(code),
            format: List::text(ProgramCode::MLIR),
        };
        let call = Compile {
            client: self.client.handle,
            program: Handle::to(&program),
            options: List::of(&options),
            executable: Handle::NULL,
        };
        // SAFETY: all that the call points to outlives it, and it gives us an executable.
        unsafe {
            let executable = self.table.call(&slots::CLIENT_COMPILE, call)?.executable;
            let executable = self.table.own(executable, &slots::LOADED_DESTROY);
            let devices = self.table.get(&slots::LOADED_DEVICES, executable.handle)?.get().to_vec();
            Ok(Compiled { client: self, executable, devices })
        }
    }

    fn upload(&self, tensor: &Tensor, device: Handle) -> Result<Owned> {
        let sizes: Vec<i64> = tensor.shape().iter().map(|&size| size as i64).collect();
        let copy = host::copy(&converted(tensor, carrier(tensor.scalar())));
        let call = FromHost {
            client: self.client.handle,
            data: Handle::to(copy.bytes()),
            element: ElementType::of(copy.scalar())?,
            sizes: List::of(&sizes),
            device,
            ..FromHost::default()
        };
        // SAFETY: the elements outlive the event that says that they have been read.
        unsafe {
            let FromHost { buffer, done, .. } =
                self.table.call(&slots::CLIENT_BUFFER_FROM_HOST, call)?;
            let buffer = self.table.own(buffer, &slots::BUFFER_DESTROY);
            self.table.wait(done).map(|()| buffer)
        }
    }

    /// Plugins differ in whether they heed the order that is asked for, so we ask for the device's and undo it here.
    fn download(&self, buffer: &Owned) -> Result<Tensor> {
        let (table, buffer) = (self.table, buffer.handle);
        // SAFETY: the handle is a buffer, whose lists live as long as it does. The target outlives the event that says
        // that it is filled.
        unsafe {
            let element = table.get(&slots::BUFFER_ELEMENT_TYPE, buffer)?;
            let layout = host::layout(element, table.get(&slots::BUFFER_SIZES, buffer)?.get())?;
            let on_device = optional(table.get(&slots::BUFFER_LAYOUT, buffer))?;
            let order = match on_device.filter(|it| it.is_strided == 0) {
                Some(on_device) => on_device.order.get(),
                None => host::row_major_order(layout.shape.len()),
            };
            let mut stored = Tensor::zeros(layout.scalar, &layout.shape);
            let (asked, bytes) = (MemoryLayout::ordered(order), stored.bytes_mut());
            let (target, size) = (Handle(bytes.as_mut_ptr().cast()), bytes.len());
            let call =
                ToHost { buffer, layout: Handle::to(&asked), target, size, done: Handle::NULL };
            table.wait(table.call(&slots::BUFFER_TO_HOST, call)?.done)?;
            host::from_order(stored.normalized(), order)
        }
    }
}

/// For a function that a plugin need not have.
fn optional<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(status) if status.code == Code::UNIMPLEMENTED => Ok(None),
        outcome => outcome.map(Some),
    }
}

impl Compiled<'_> {
    /// Runs what was compiled from `job`, and gives the tensors among its results.
    pub fn run(&self, job: &Job, arguments: &[Tensor], feeds: Feeds) -> Result<Vec<Tensor>> {
        let (client, table) = (self.client, self.client.table);
        let upload = |&device| arguments.iter().map(|it| client.upload(it, device)).collect();
        let buffers: Vec<Vec<Owned>> = self.devices.iter().map(upload).collect::<Result<_>>()?;
        let handles: Vec<Vec<Handle>> =
            buffers.iter().map(|row| row.iter().map(|it| it.handle).collect()).collect();
        let (count, result_count) = (self.devices.len(), self.result_count()?);
        let mut results = vec![vec![Handle::NULL; result_count]; count];
        let mut done = vec![Handle::NULL; count];
        let host = Host::new(table, feeds);
        let ran = host.with_callbacks(job, |sends, receives| {
            let (send_rows, receive_rows) =
                (vec![sends.as_ptr(); count], vec![receives.as_ptr(); count]);
            let options = Padded::new(ExecuteOptions {
                header: Header::of::<Padded<ExecuteOptions>>(),
                sends: send_rows.as_ptr(),
                receives: receive_rows.as_ptr(),
                send_count: sends.len(),
                receive_count: receives.len(),
                ..ExecuteOptions::default()
            });
            let argument_rows = Vec::from_iter(handles.iter().map(|row| row.as_ptr()));
            let result_rows = Vec::from_iter(results.iter_mut().map(|row| row.as_mut_ptr()));
            let call = Execute {
                executable: self.executable.handle,
                options: Handle::to(&options),
                arguments: List::of(&argument_rows),
                argument_count: arguments.len(),
                results: result_rows.as_ptr(),
                done: done.as_mut_ptr(),
                device: Handle::NULL,
            };
            // SAFETY: all that the call points to outlives the events that say that the run has ended.
            unsafe {
                table.call(&slots::LOADED_EXECUTE, call)?;
                let outcomes = Vec::from_iter(done.iter().map(|&event| table.wait(event)));
                outcomes.into_iter().collect::<Result<()>>()
            }
        });
        // SAFETY: each is null or a buffer that the run gave us.
        let results: Vec<Owned> = results
            .into_iter()
            .flatten()
            .map(|it| unsafe { table.own(it, &slots::BUFFER_DESTROY) })
            .collect();
        host.finish().and(ran)?;
        let download = |(index, buffer)| {
            let tensor = client.download(buffer)?;
            // A result of another type than was asked for stays so, for the judge to see.
            let declared = job.results.get(index).filter(|&&it| carrier(it) == tensor.scalar());
            Ok(converted(&tensor, declared.copied().unwrap_or(tensor.scalar())))
        };
        results.iter().take(result_count).enumerate().map(download).collect()
    }

    fn result_count(&self) -> Result<usize> {
        let table = self.client.table;
        // SAFETY: a loaded executable gives us a bare one.
        unsafe {
            let bare = table.get(&slots::LOADED_EXECUTABLE, self.executable.handle)?;
            let bare = table.own(bare, &slots::EXECUTABLE_DESTROY);
            table.get(&slots::EXECUTABLE_RESULT_COUNT, bare.handle)
        }
    }
}
