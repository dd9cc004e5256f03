//! The binary layout of PJRT's C API, which the plugin and the client share.
#![allow(unsafe_code)]

pub(crate) mod arguments;
pub(crate) mod chunk;
pub(crate) mod element;
pub(crate) mod named;
mod pointers;
pub(crate) mod slots;

use std::ffi::c_void;
use std::marker::PhantomData;

pub(crate) use pointers::{Handle, List};

/// The major and minor version whose layout is written down here.
pub(crate) const VERSION: [i32; 2] = [0, 114];

/// What nearly every struct starts with. Later versions add fields only at a struct's end.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Header {
    pub(crate) size: usize,
    pub(crate) extensions: Handle,
}

impl Header {
    pub(crate) const fn of<T>() -> Header {
        Header { size: size_of::<T>(), extensions: Handle::NULL }
    }
}

/// The one parameter of a function, for both its inputs and its outputs.
#[repr(C)]
pub(crate) struct Call<A> {
    pub(crate) header: Header,
    pub(crate) arguments: A,
}

/// It takes a `Call`, and returns null or an error.
pub(crate) type Function = unsafe extern "C" fn(*mut c_void) -> Handle;

/// The place of a function in a table, with the type of its arguments.
pub(crate) struct Slot<A> {
    pub(crate) index: usize,
    pub(crate) name: &'static str,
    arguments: PhantomData<A>,
}

/// All of a plugin's table but its functions.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct ApiHead {
    pub(crate) header: Header,
    pub(crate) version_header: Header,
    pub(crate) version: [i32; 2],
}

/// The table of functions that `GetPjrtApi` returns.
#[repr(C)]
pub struct Api {
    pub(crate) head: ApiHead,
    pub(crate) functions: [Option<Function>; slots::COUNT],
    /// Frameworks test some later functions for null without looking at the table's size.
    pub(crate) later: [Option<Function>; 64],
}

/// A further table, in the list that starts at the header of `Api`.
#[repr(C)]
pub(crate) struct Extension<const N: usize> {
    pub(crate) size: usize,
    pub(crate) kind: i32,
    pub(crate) next: Handle,
    pub(crate) functions: [Option<Function>; N],
}
