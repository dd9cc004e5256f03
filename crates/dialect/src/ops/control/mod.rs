//! Ops that steer a run or pass values on: feeds, branches, loops, tuples and calls of every kind.

mod agreement;
mod asynchronous;
mod branch;
mod composite;
mod custom_call;
mod feed;
mod looping;
mod tuple;

pub use custom_call::{BufferTarget, CustomCall};

pub(crate) use agreement::{Agreement, Models};
pub(crate) use feed::{PAYLOAD_THEN_TOKEN, verify_payload_then_token};

use crate::definition::Definition;
use ir::OpId;

/// A run does not verify these again. It holds each value that crosses into a declared type to that type.
#[derive(Clone, Debug)]
pub enum ControlOp {
    /// `after_all` and `create_token`.
    Token,
    Infeed,
    Outfeed,
    If,
    Case,
    While,
    Return,
    Tuple,
    GetTupleElement {
        index: usize,
    },
    OptimizationBarrier,
    Composite {
        decomposition: OpId,
    },
    CustomCall(Box<CustomCall>),
    AsyncStart,
    AsyncDone,
}

/// The terminator of the regions of StableHLO ops.
pub(crate) const RETURN: &str = "stablehlo.return";

pub(crate) static DEFINITIONS: &[Definition] = &[
    feed::AFTER_ALL,
    feed::CREATE_TOKEN,
    feed::INFEED,
    feed::OUTFEED,
    branch::IF,
    branch::CASE,
    looping::WHILE,
    looping::RETURN_DEFINITION,
    tuple::TUPLE,
    tuple::GET_TUPLE_ELEMENT,
    tuple::OPTIMIZATION_BARRIER,
    composite::DEFINITION,
    custom_call::DEFINITION,
    asynchronous::START,
    asynchronous::DONE,
];
