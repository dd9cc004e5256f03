//! Ops that read or write at positions which a tensor of indices gives.

mod gather;
mod scatter;
mod torch_index_select;
mod windows;

pub use gather::Gather;
pub use scatter::Scatter;
pub use windows::Windows;

use crate::definition::Definition;

#[derive(Clone, Debug)]
pub enum IndexingOp {
    /// Also `dynamic_gather` and `torch_index_select`.
    Gather(Box<Gather>),
    Scatter(Box<Scatter>),
    /// An op whose slice sizes are not known yet. It becomes a `Gather` when a run refines it.
    Deferred,
}

pub(crate) static DEFINITIONS: &[Definition] =
    &[gather::GATHER, gather::DYNAMIC_GATHER, scatter::DEFINITION, torch_index_select::DEFINITION];
