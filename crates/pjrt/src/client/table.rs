//! Calls into a plugin's table of functions, whichever minor version it has.
#![allow(unsafe_code)]

use std::error::Error;
use std::path::Path;

use crate::abi::arguments::Get;
use crate::abi::{ApiHead, Call, Function, Handle, Header, Slot, VERSION, slots};
use crate::{Code, Result, Status};

#[derive(Clone, Copy)]
pub(super) struct Table {
    functions: &'static [Option<Function>],
}

/// A struct with zeros for the fields that we do not know. A plugin refuses one that is shorter than its own.
#[repr(C)]
pub(super) struct Padded<T> {
    known: T,
    later: [usize; 32],
}

impl<T> Padded<T> {
    pub(super) fn new(known: T) -> Padded<T> {
        Padded { known, later: [0; _] }
    }
}

/// An object of the plugin's that we must destroy.
pub(super) struct Owned {
    pub(super) handle: Handle,
    table: Table,
    destroy: &'static Slot<Handle>,
}

impl Drop for Owned {
    fn drop(&mut self) {
        if !self.handle.is_null() {
            // SAFETY: `Table::own` got the two together. A failure leaves nothing for us to do.
            let _ = unsafe { self.table.call(self.destroy, self.handle) };
        }
    }
}

impl Table {
    /// # Safety
    /// The library keeps the contract of the C API.
    pub(super) unsafe fn load(path: &Path) -> Result<Table> {
        let cause = |error: libloading::Error| error.source().unwrap_or(&error).to_string();
        // SAFETY: the caller's promise, and the library is never unloaded.
        unsafe {
            let library =
                libloading::Library::new(path).map_err(|it| Status::invalid(cause(it)))?;
            let entry = Box::leak(Box::new(library))
                .get::<unsafe extern "C" fn() -> *const ApiHead>("GetPjrtApi")
                .map_err(|_| Status::invalid("it is no PJRT plugin: it has no `GetPjrtApi`"))?;
            Table::at(entry())
        }
    }

    /// # Safety
    /// `start` is null, or a table that lives for ever and whose functions keep the contract of the C API.
    pub(super) unsafe fn at(start: *const ApiHead) -> Result<Table> {
        // SAFETY: the caller's promise.
        let head = unsafe { start.as_ref() }.ok_or_else(|| Status::invalid("it gives no table"))?;
        let [major, minor] = head.version;
        if major != VERSION[0] {
            return Err(Status::unimplemented(format!(
                "it has version {major}.{minor} of PJRT's C API, and we know only {}.x",
                VERSION[0]
            )));
        }
        let count = head.header.size.saturating_sub(size_of::<ApiHead>()) / size_of::<Function>();
        // SAFETY: the functions follow the head, up to the size that it states.
        Ok(Table { functions: unsafe { std::slice::from_raw_parts(start.add(1).cast(), count) } })
    }

    /// Gives the arguments back, with their outputs filled in.
    ///
    /// # Safety
    /// The arguments are what the C API asks for.
    pub(super) unsafe fn call<A>(self, slot: &Slot<A>, arguments: A) -> Result<A> {
        // SAFETY: the caller's promise, and what a function returns is null or an error.
        unsafe {
            let (arguments, error) = self.invoke(slot, arguments)?;
            if error.is_null() { Ok(arguments) } else { Err(self.take_error(error)?) }
        }
    }

    /// # Safety
    /// `object` is of the kind that the function takes.
    pub(super) unsafe fn get<T: Default>(self, slot: &Slot<Get<T>>, object: Handle) -> Result<T> {
        // SAFETY: the caller's promise.
        unsafe { self.call(slot, Get { object, value: T::default() }) }.map(|call| call.value)
    }

    /// # Safety
    /// `handle` is null, or is ours and of the kind that `destroy` takes.
    pub(super) unsafe fn own(self, handle: Handle, destroy: &'static Slot<Handle>) -> Owned {
        Owned { handle, table: self, destroy }
    }

    /// # Safety
    /// `event` is null or an event, which the caller gives up.
    pub(super) unsafe fn wait(self, event: Handle) -> Result<()> {
        if event.is_null() {
            return Ok(());
        }
        // SAFETY: the caller's promise.
        unsafe {
            let event = self.own(event, &slots::EVENT_DESTROY);
            self.call(&slots::EVENT_AWAIT, event.handle).map(drop)
        }
    }

    /// What comes back beside the arguments means nothing for a function that cannot fail.
    unsafe fn invoke<A>(self, slot: &Slot<A>, arguments: A) -> Result<(A, Handle)> {
        let function = self.functions.get(slot.index).copied().flatten().ok_or_else(|| {
            Status::unimplemented(format!("the plugin has no function for {}", slot.name))
        })?;
        let mut call = Padded::new(Call { header: Header::of::<Padded<Call<A>>>(), arguments });
        // SAFETY: the function in this slot takes these arguments.
        let error = unsafe { function((&raw mut call).cast()) };
        Ok((call.known.arguments, error))
    }

    unsafe fn take_error(self, error: Handle) -> Result<Status> {
        // SAFETY: the handle is an error, whose message lives until it is destroyed.
        unsafe {
            let (text, _) =
                self.invoke(&slots::ERROR_MESSAGE, Get { object: error, ..Get::default() })?;
            let message = text.value.to_text();
            let (code, _) =
                self.invoke(&slots::ERROR_CODE, Get { object: error, value: Code::INTERNAL })?;
            self.invoke(&slots::ERROR_DESTROY, error)?;
            Ok(Status { code: code.value, message })
        }
    }
}
