//! Our engines as a PJRT plugin.
//!
//! `exports/` is the C side, and holds all that is unsafe. The other modules are the objects behind its handles.

mod buffer;
mod client;
mod executable;
mod execution;
mod exports;
mod grid;
mod options;
mod propagation;
mod signature;

pub use exports::api;
