//! PJRT's C API, both ways: our engines as a plugin, and a client for any plugin.

mod abi;
mod client;
mod host;
mod plugin;
mod proto;
mod status;
#[cfg(test)]
mod tests;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use abi::Api;
pub use abi::named::Setting;
pub use client::{Client, Compiled, Job};
pub use plugin::api;
pub use status::{Code, Status};

type Result<T> = std::result::Result<T, Status>;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
