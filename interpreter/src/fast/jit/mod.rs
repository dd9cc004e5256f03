//! Compiles one op with all that its regions hold to machine code, which gives the reference engine's bits.
//!
//! `emitter` walks the ops. A small tensor is broken into `elements`, which live in registers, and any other lies in
//! `memory`. What has no code of its own becomes one of the `steps`, which the code asks the engine to take. Whatever
//! returns `None` here leaves the whole op to its plan.

mod arithmetic;
mod control;
mod elements;
mod elementwise;
mod emitter;
mod folds;
mod guesses;
mod indexing;
mod indices;
mod layout;
mod loops;
mod mapping;
mod memory;
mod operation;
mod products;
mod program;
mod sort;
mod steps;
#[cfg(test)]
mod tests;
mod translation;

pub(super) use program::Program;
pub(super) use translation::Translation;
