//! What both engines stand on: tensors, values, the state of a run, and the context of an op.
//!
//! Nothing here knows an engine except as an `Executor`.

pub(crate) mod context;
pub(crate) mod executor;
pub(crate) mod feed;
pub(crate) mod handler;
pub(crate) mod launch;
pub(crate) mod lifetimes;
pub(crate) mod limits;
pub(crate) mod loaded;
pub(crate) mod machine;
pub(crate) mod observer;
pub(crate) mod process;
pub(crate) mod random;
pub(crate) mod settings;
pub(crate) mod statistics;
pub(crate) mod tensor;
pub(crate) mod uses;
pub(crate) mod value;
