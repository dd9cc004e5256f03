//! The `check` and `interpreter` dialects, with which a program tests itself.

mod expect;
mod interpreter;

pub use expect::{Closeness, Expect, Expected};
pub use interpreter::RunParallel;

use crate::definition::Definition;
use ir::Name;

#[derive(Clone, Debug)]
pub enum CheckOp {
    Expect(Box<Expect>),
    Print,
    Probe { id: Name },
    RunParallel(Box<RunParallel>),
}

pub(crate) static DEFINITIONS: &[Definition] = &[
    expect::EQ,
    expect::EQ_CONST,
    expect::ALMOST_EQ,
    expect::ALMOST_EQ_CONST,
    expect::CLOSE,
    expect::SERIALIZED_EQ,
    interpreter::PRINT,
    interpreter::PROBE,
    interpreter::RUN_PARALLEL,
];
