//! Types. Each is self-contained, and displays as MLIR text.

use std::fmt;
use std::sync::Arc;

use scalar::Scalar;

use super::shape::dim_list;
use super::{Dim, Quantized, Shape};
use crate::limits::{Limit, MAX_RANK, Measure, with_stack};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Tensor(TensorType),
    /// `tensor<*xf32>`
    Unranked(Element),
    /// A number outside any tensor, such as `index`.
    Element(Element),
    Token,
    Tuple(Arc<[Type]>),
    Future(Arc<[Type]>),
    Buffer(Arc<BufferType>),
    Function(Arc<FunctionType>),
    /// Any other type, as text with its aliases expanded, such as `!shape.witness`.
    Opaque(Arc<str>),
    /// Stands for a type that could not be read. It has been reported, so nothing that follows from it is.
    Invalid,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TensorType {
    pub shape: Shape,
    pub element: Element,
    pub encoding: Option<Encoding>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// `#stablehlo.bounds<...>`, one for each dimension.
    Bounds(Arc<[Dim]>),
    Opaque(Arc<str>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    Scalar(Scalar),
    Index,
    Quantized(Arc<Quantized>),
    /// A type that no StableHLO tensor holds, as text: `si32`, `i3`, `tf32`, `complex<f16>`.
    Other(Arc<str>),
}

/// A ranked `memref`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BufferType {
    pub shape: Shape,
    pub element: Element,
    /// The layout and memory space, as text.
    pub suffix: Option<Arc<str>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub inputs: Vec<Type>,
    pub results: Vec<Type>,
}

impl FunctionType {
    /// A reader could not make out one of its types.
    pub fn is_damaged(&self) -> bool {
        self.inputs.iter().chain(&self.results).any(|ty| matches!(ty, Type::Invalid))
    }
}

impl Type {
    /// A tensor of static shape.
    pub fn tensor(sizes: &[usize], element: impl Into<Element>) -> Type {
        TensorType::new(Shape::of_sizes(sizes), element).into()
    }

    pub fn as_tensor(&self) -> Option<&TensorType> {
        if let Type::Tensor(tensor) = self { Some(tensor) } else { None }
    }

    pub fn is_tensor(&self) -> bool {
        matches!(self, Type::Tensor(_))
    }

    pub fn is_token(&self) -> bool {
        matches!(self, Type::Token)
    }

    /// The element type of a shaped type, or a bare number's own type.
    pub fn element(&self) -> Option<&Element> {
        match self {
            Type::Tensor(TensorType { element, .. })
            | Type::Unranked(element)
            | Type::Element(element) => Some(element),
            Type::Buffer(buffer) => Some(&buffer.element),
            _ => None,
        }
    }

    /// The types inside nested tuples, in order; any other type is its own one leaf.
    pub fn leaves(&self) -> impl Iterator<Item = &Type> {
        let mut pending = smallvec::SmallVec::<[&Type; 4]>::from_elem(self, 1);
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    Type::Tuple(parts) => pending.extend(parts.iter().rev()),
                    leaf => return Some(leaf),
                }
            }
        })
    }

    /// No size or rank in it is left to run time.
    pub fn is_static(&self) -> bool {
        match self {
            Type::Tensor(tensor) => tensor.shape.is_static(),
            Type::Buffer(buffer) => buffer.shape.is_static(),
            Type::Unranked(_) => false,
            Type::Tuple(parts) | Type::Future(parts) => parts.iter().all(Type::is_static),
            _ => true,
        }
    }

    pub fn check_limits(&self) -> Result<(), Limit> {
        self.measure(0, &mut Measure::default())
    }

    pub(super) fn measure(&self, depth: usize, measure: &mut Measure) -> Result<(), Limit> {
        measure.part_at_depth(depth)?;
        let mut nested = |parts: &[Type]| {
            with_stack(|| parts.iter().try_for_each(|part| part.measure(depth + 1, measure)))
        };
        match self {
            Type::Tensor(tensor) if tensor.rank() > MAX_RANK => Err(Limit::Rank),
            Type::Buffer(buffer) if buffer.shape.rank() > MAX_RANK => Err(Limit::Rank),
            Type::Tuple(parts) | Type::Future(parts) => nested(parts),
            Type::Function(function) => {
                nested(&function.inputs).and_then(|()| nested(&function.results))
            }
            _ => Ok(()),
        }
    }
}

impl TensorType {
    pub fn new(shape: Shape, element: impl Into<Element>) -> TensorType {
        TensorType { shape, element: element.into(), encoding: None }
    }

    pub fn rank(&self) -> usize {
        self.shape.rank()
    }

    pub fn bounds(&self) -> Option<&[Dim]> {
        if let Some(Encoding::Bounds(bounds)) = &self.encoding { Some(bounds) } else { None }
    }

    pub fn bound(&self, axis: usize) -> Dim {
        *self.bounds()?.get(axis)?
    }

    /// Attaches bounds, unless all are unknown.
    pub fn with_bounds(self, bounds: &[Dim]) -> TensorType {
        let encoding = bounds.iter().any(Option::is_some).then(|| Encoding::Bounds(bounds.into()));
        TensorType { encoding, ..self }
    }
}

impl Element {
    pub fn as_scalar(&self) -> Option<Scalar> {
        if let Element::Scalar(scalar) = self { Some(*scalar) } else { None }
    }

    pub fn as_quantized(&self) -> Option<&Quantized> {
        if let Element::Quantized(quantized) = self { Some(quantized) } else { None }
    }

    /// How a value of this type is stored.
    pub fn storage(&self) -> Option<Scalar> {
        match self {
            Element::Scalar(scalar) => Some(*scalar),
            Element::Index => Some(Scalar::I64),
            Element::Quantized(quantized) => Some(quantized.storage),
            Element::Other(_) => None,
        }
    }
}

impl From<Scalar> for Element {
    fn from(scalar: Scalar) -> Element {
        Element::Scalar(scalar)
    }
}

impl From<TensorType> for Type {
    fn from(tensor: TensorType) -> Type {
        Type::Tensor(tensor)
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Element::Scalar(scalar) => scalar.fmt(f),
            Element::Index => f.write_str("index"),
            Element::Quantized(quantized) => quantized.fmt(f),
            Element::Other(text) => f.write_str(text),
        }
    }
}

impl fmt::Display for TensorType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_shaped(f, "tensor", &self.shape, &self.element)?;
        match &self.encoding {
            Some(Encoding::Bounds(bounds)) => {
                write!(f, ", #stablehlo.bounds<{}>>", dim_list(bounds))
            }
            Some(Encoding::Opaque(text)) => write!(f, ", {text}>"),
            None => f.write_str(">"),
        }
    }
}

impl fmt::Display for FunctionType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_list(f, "(", &self.inputs, ") -> ")?;
        match &self.results[..] {
            [only] if !matches!(only, Type::Function(_)) => only.fmt(f),
            results => write_list(f, "(", results, ")"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Tensor(tensor) => tensor.fmt(f),
            Type::Unranked(element) => write!(f, "tensor<*x{element}>"),
            Type::Element(element) => element.fmt(f),
            Type::Token => f.write_str("!stablehlo.token"),
            Type::Tuple(parts) => write_list(f, "tuple<", parts, ">"),
            Type::Future(parts) => write_list(f, "!stablehlo.future<", parts, ">"),
            Type::Buffer(buffer) => {
                write_shaped(f, "memref", &buffer.shape, &buffer.element)?;
                buffer.suffix.iter().try_for_each(|suffix| write!(f, ", {suffix}"))?;
                f.write_str(">")
            }
            Type::Function(function) => function.fmt(f),
            Type::Opaque(text) => f.write_str(text),
            Type::Invalid => f.write_str("<invalid>"),
        }
    }
}

fn write_shaped(
    f: &mut fmt::Formatter<'_>,
    keyword: &str,
    shape: &Shape,
    element: &Element,
) -> fmt::Result {
    write!(f, "{keyword}<")?;
    shape.iter().try_for_each(|dim| match dim {
        Some(size) => write!(f, "{size}x"),
        None => f.write_str("?x"),
    })?;
    write!(f, "{element}")
}

fn write_list(f: &mut fmt::Formatter<'_>, open: &str, types: &[Type], close: &str) -> fmt::Result {
    f.write_str(open)?;
    for (position, ty) in types.iter().enumerate() {
        with_stack(|| write!(f, "{}{ty}", if position == 0 { "" } else { ", " }))?;
    }
    f.write_str(close)
}
