//! The plugin's C functions.
//!
//! Each trusts its caller to keep the API's contract: a handle is null or is one of the right kind that we gave out
//! and that is not destroyed, and a list is as long as it says. That is the safety condition of every `unsafe fn` here.
#![allow(unsafe_code)]

/// Puts handlers into a table. Each is an `unsafe fn(&mut Arguments) -> Result<()>`.
macro_rules! handlers {
    ($table:ident; $($slot:ident => $handler:expr,)*) => {$({
        unsafe extern "C" fn entry(call: *mut std::ffi::c_void) -> $crate::abi::Handle {
            // SAFETY: the function in this slot is called with this slot's arguments.
            unsafe { $crate::plugin::exports::guarded(&$crate::abi::slots::$slot, call, $handler) }
        }
        $table[$crate::abi::slots::$slot.index] = Some(entry as $crate::abi::Function);
    })*};
}

/// The same for functions that only ask an object of one type for a value.
macro_rules! getters {
    ($table:ident, $name:ident: $object:ty; $($slot:ident => $value:expr,)*) => {
        handlers! { $table; $($slot => |call| {
            #[allow(unused_variables)]
            let $name = call.object.get::<$object>()?;
            call.value = $value;
            Ok(())
        },)* }
    };
}

mod buffers;
mod channels;
mod clients;
mod errors;
mod executables;
mod layouts;
mod memories;

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock};

use crate::abi::arguments::Lent;
use crate::abi::{
    Api, ApiHead, Call, Extension, Function, Handle, Header, List, Slot, VERSION, slots,
};
use crate::{Result, Status};
pub(super) use memories::MemoryHead;

type Table = [Option<Function>];

/// The table of our plugin.
pub fn api() -> &'static Api {
    static API: LazyLock<Api> = LazyLock::new(|| {
        let mut functions = [Some(unimplemented as Function); slots::COUNT];
        let parts = [
            errors::export,
            clients::export,
            memories::export,
            buffers::export,
            executables::export,
            channels::export,
        ];
        parts.iter().for_each(|export| export(&mut functions));
        let header =
            Header { size: std::mem::offset_of!(Api, later), extensions: Handle::to(&*LAYOUTS) };
        let version_header = Header::of::<Call<[i32; 2]>>();
        let head = ApiHead { header, version_header, version: VERSION };
        Api { head, functions, later: [None; _] }
    });
    &API
}

static LAYOUTS: LazyLock<Extension<{ slots::LAYOUTS.1 }>> =
    LazyLock::new(|| extension(slots::LAYOUTS.0, layouts::export, Handle::to(&*SHARDINGS)));
static SHARDINGS: LazyLock<Extension<{ slots::SHARDINGS.1 }>> =
    LazyLock::new(|| extension(slots::SHARDINGS.0, executables::export_shardings, Handle::NULL));

fn extension<const N: usize>(kind: i32, export: fn(&mut Table), next: Handle) -> Extension<N> {
    let mut functions = [Some(unimplemented as Function); N];
    export(&mut functions);
    Extension { size: size_of::<Extension<N>>(), kind, next, functions }
}

extern "C" fn unimplemented(_: *mut c_void) -> Handle {
    errors::make(Status::unimplemented("the platform `oracle` does not have this function of PJRT"))
}

/// Runs a handler, and turns its failure or its panic into an error.
unsafe fn guarded<A>(
    slot: &Slot<A>,
    call: *mut c_void,
    handler: unsafe fn(&mut A) -> Result<()>,
) -> Handle {
    let run = || {
        // SAFETY: every call starts with a header.
        let size = unsafe { Handle(call).get::<Header>() }?.size;
        // A stated size leaves out the padding at the end.
        if size.next_multiple_of(align_of::<Header>()) < size_of::<Call<A>>() {
            return Err(Status::invalid(format!("the arguments of {} are too short", slot.name)));
        }
        // SAFETY: the call is as long as its type, and is ours until we return.
        unsafe { handler(&mut (*call.cast::<Call<A>>()).arguments) }
    };
    let outcome = catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Status::internal(format!("a bug in stablehlo-oracle, in {}: {text}", slot.name)))
    });
    outcome.err().map_or(Handle::NULL, errors::make)
}

fn nothing<A>(_: &mut A) -> Result<()> {
    Ok(())
}

unsafe fn destroy<T: Send + Sync>(object: &mut Handle) -> Result<()> {
    // SAFETY: the caller gives up its handle.
    unsafe { object.release::<T>() };
    Ok(())
}

fn lend<T: Send + Sync>(elements: Vec<T>) -> Lent<T> {
    let elements = Arc::new(elements);
    let list = List::of(&elements);
    Lent { list, owner: Handle::owning(elements), release: Some(Handle::release::<Vec<T>>) }
}
