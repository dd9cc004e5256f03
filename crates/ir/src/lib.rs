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
mod types;

pub use attribute::{Attribute, Float, NamedAttribute};
pub use cranelift_entity::{EntitySet, SecondaryMap, packed_option::PackedOption};
pub use elements::{Bytes, Elements, Payload, Resource};
pub use location::Location;
pub use module::{
    Block, BlockId, LocationId, Module, OpId, Operand, Operation, Region, RegionId, TypeId, Value,
    ValueId,
};
pub use quantized::Quantized;
pub use shape::{Dim, Shape, dims_compatible};
pub use types::{BufferType, Element, Encoding, FunctionType, TensorType, Type};

/// A short string that is cheap to clone.
pub type Name = smol_str::SmolStr;

/// A range of bytes in the source text. The default is for what has no place there, as in a portable artifact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const UNKNOWN: Span = Span { start: 0, end: 0 };

    /// Readers refuse a source whose offsets would not fit.
    pub fn new(range: std::ops::Range<usize>) -> Span {
        Span { start: range.start as u32, end: range.end as u32 }
    }

    pub fn is_known(self) -> bool {
        self != Span::UNKNOWN
    }

    pub fn or(self, fallback: Span) -> Span {
        if self.is_known() { self } else { fallback }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}
