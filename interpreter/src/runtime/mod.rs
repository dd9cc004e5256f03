//! What both engines stand on: tensors, values, and the state of a run.

pub(crate) mod feed;
pub(crate) mod limits;
pub(crate) mod machine;
pub(crate) mod observer;
pub(crate) mod process;
pub(crate) mod random;
pub(crate) mod settings;
pub(crate) mod shortcut;
pub(crate) mod statistics;
pub(crate) mod tensor;
pub(crate) mod value;
