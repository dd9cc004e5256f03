//! Ops that move elements without looking at them.

mod broadcast;
mod concatenate;
mod dimension_size;
mod dynamic_iota;
mod dynamic_slice;
mod pad;
mod quantization;
mod reshape;
mod reverse;
pub(super) mod shape_operand;
pub(super) mod shared;
mod slice;
mod transpose;

pub use broadcast::Broadcast;
pub use concatenate::Concatenate;
pub use pad::{Kept, Pad};
pub use reverse::Reverse;
pub use slice::Slice;
pub use transpose::Transpose;

use crate::definition::Definition;

/// Sizes that the result's type gives are not repeated here. Operands that only describe a shape have been read.
#[derive(Clone, Debug)]
pub enum LayoutOp {
    Transpose(Transpose),
    /// Also `dynamic_reshape`.
    Reshape,
    /// `broadcast`, `broadcast_in_dim` and `dynamic_broadcast_in_dim`.
    Broadcast(Broadcast),
    Concatenate(Concatenate),
    /// Also `dynamic_pad`.
    Pad(Pad),
    Reverse(Reverse),
    /// Also `real_dynamic_slice`.
    Slice(Slice),
    DynamicSlice,
    DynamicUpdateSlice,
    DynamicIota {
        dimension: usize,
    },
    GetDimensionSize {
        dimension: usize,
    },
    SetDimensionSize,
    /// An op whose parameters are operands. It becomes one of the others when a run refines it.
    Deferred,
}

pub(crate) static DEFINITIONS: &[Definition] = &[
    broadcast::BROADCAST,
    broadcast::BROADCAST_IN_DIM,
    broadcast::DYNAMIC_BROADCAST_IN_DIM,
    concatenate::DEFINITION,
    dimension_size::GET_DIMENSION_SIZE,
    dimension_size::SET_DIMENSION_SIZE,
    dynamic_iota::DEFINITION,
    dynamic_slice::DYNAMIC_SLICE,
    dynamic_slice::DYNAMIC_UPDATE_SLICE,
    pad::DYNAMIC_PAD,
    pad::PAD,
    reshape::DYNAMIC_RESHAPE,
    reshape::RESHAPE,
    reverse::DEFINITION,
    slice::REAL_DYNAMIC_SLICE,
    slice::SLICE,
    transpose::DEFINITION,
];
