//! The generic IR that both readers yield: every op as its generic form spells it, not yet verified.

mod attribute;
pub mod diagnostic;
pub mod display;
mod elements;
pub mod limits;
mod location;
mod module;
mod quantized;
mod shape;
mod span;
mod types;

pub use attribute::{Attribute, Float, NamedAttribute};
pub use cranelift_entity::{EntitySet, SecondaryMap, packed_option::PackedOption};
pub use elements::{Bytes, Elements, Payload, Resource};
pub use location::Location;
pub use module::{
    Block, BlockId, Extent, LocationId, Module, OpId, Operand, Operation, Region, RegionId, TypeId,
    Value, ValueId,
};
pub use quantized::Quantized;
pub use shape::{Dim, Shape, dims_compatible};
pub use span::Span;
pub use types::{BufferType, Element, Encoding, FunctionType, TensorType, Type};

/// A short string that is cheap to clone.
pub type Name = smol_str::SmolStr;
