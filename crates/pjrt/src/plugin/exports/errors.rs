//! Errors, and events. All work is done within the call that asks for it, so an event is ready and has no error.

use std::sync::Arc;

use super::{Table, destroy, nothing};
use crate::abi::arguments::OnReady;
use crate::abi::{Handle, List};
use crate::{Code, Result, Status};

/// Every event is this one.
pub(super) const READY: Handle = Handle::to(&0_u8);

#[repr(C)]
pub(super) struct Error {
    methods: &'static Methods,
    pub(super) status: Status,
}

/// Newer frameworks reach an error through these, and older ones through the main table.
#[repr(C)]
struct Methods {
    size: usize,
    instance_size: usize,
    extensions: Handle,
    destroy: unsafe extern "C" fn(Handle),
    message: extern "C" fn(&Error, &mut *const u8, &mut usize),
    code: extern "C" fn(&Error) -> Code,
    visit_payloads: extern "C" fn(&Error, Handle, Handle),
}

static METHODS: Methods = Methods {
    size: size_of::<Methods>(),
    instance_size: size_of::<&Methods>(),
    extensions: Handle::NULL,
    destroy: Handle::release::<Error>,
    message,
    code,
    visit_payloads,
};

extern "C" fn message(error: &Error, start: &mut *const u8, length: &mut usize) {
    (*start, *length) = (error.status.message.as_ptr(), error.status.message.len());
}

extern "C" fn code(error: &Error) -> Code {
    error.status.code
}

extern "C" fn visit_payloads(_: &Error, _visitor: Handle, _data: Handle) {}

pub(super) fn make(status: Status) -> Handle {
    Handle::owning(Arc::new(Error { methods: &METHODS, status }))
}

pub(super) fn export(table: &mut Table) {
    getters! { table, error: Error;
        ERROR_MESSAGE => List::text(&error.status.message),
        ERROR_CODE => error.status.code,
    }
    getters! { table, event: u8;
        EVENT_IS_READY => true,
    }
    handlers! { table;
        ERROR_DESTROY => destroy::<Error>,
        ERROR_PAYLOADS => nothing,
        EVENT_DESTROY => nothing,
        EVENT_ERROR => nothing,
        EVENT_AWAIT => nothing,
        EVENT_ON_READY => on_ready,
    }
}

unsafe fn on_ready(call: &mut OnReady) -> Result<()> {
    let callback = call.callback.ok_or_else(|| Status::invalid("the callback is null"))?;
    // SAFETY: the callback gets the data that came with it.
    unsafe { callback(Handle::NULL, call.data) };
    Ok(())
}
