//! Attributes. Each is self-contained and cheap to clone.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use scalar::Scalar;

use super::{Bytes, Element, Elements, LocationId, Name, Payload, Span, TensorType, Type};
use crate::limits::{Limit, Measure, with_stack};

#[derive(Clone, Debug, PartialEq)]
pub enum Attribute {
    Unit,
    /// `true`, `false`, and any integer of type `i1`.
    Bool(bool),
    Integer(i128, Element),
    /// The value is already rounded to the type.
    Float(Float, Element),
    /// MLIR strings need not be UTF-8.
    String(Arc<[u8]>),
    /// `@outer::@inner`, outermost first and never empty.
    Symbol(Arc<[Name]>),
    Type(Arc<Type>),
    Array(Arc<[Attribute]>),
    Dictionary(Arc<[NamedAttribute]>),
    /// `array<i64: 1, 2>` and `array<i1: true>`.
    IntegerArray(Scalar, Arc<[i64]>),
    FloatArray(Scalar, Arc<[Float]>),
    Elements(Arc<Elements>),
    /// `#stablehlo<precision HIGH>` has the name `stablehlo.precision`.
    Enum {
        name: Name,
        value: Name,
    },
    /// `#stablehlo.gather<...>` has the name `stablehlo.gather`. A list of integers in it is an `IntegerArray` of
    /// `i64`, a lone integer an `Integer` of `i64`, and a field that the text leaves out is absent.
    Record {
        name: Name,
        fields: Arc<[NamedAttribute]>,
    },
    Location(LocationId),
    /// Any other attribute, as text with its aliases expanded.
    Opaque(Arc<str>),
}

#[derive(Clone, Debug)]
pub struct NamedAttribute {
    pub name: Name,
    pub value: Attribute,
    /// Where the value stands. It plays no part in equality.
    pub span: Span,
}

impl NamedAttribute {
    /// An attribute with no place in the source.
    pub fn new(name: impl Into<Name>, value: Attribute) -> NamedAttribute {
        NamedAttribute { name: name.into(), value, span: Span::UNKNOWN }
    }
}

impl PartialEq for NamedAttribute {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.value == other.value
    }
}

impl Attribute {
    pub fn i64(value: i64) -> Attribute {
        Attribute::Integer(value.into(), Scalar::I64.into())
    }

    pub fn i64_array(values: impl Into<Arc<[i64]>>) -> Attribute {
        Attribute::IntegerArray(Scalar::I64, values.into())
    }

    /// `array<i64: ...>` of sizes, axes or offsets.
    ///
    /// # Panics
    /// One of them does not fit.
    pub fn integers<T: Copy + TryInto<i64>>(values: &[T]) -> Attribute {
        let narrow = |&value: &T| value.try_into().ok().expect("a size or an axis fits an `i64`");
        Attribute::IntegerArray(Scalar::I64, values.iter().map(narrow).collect())
    }

    pub fn i32(value: i32) -> Attribute {
        Attribute::Integer(value.into(), Scalar::I32.into())
    }

    pub fn f32(value: f32) -> Attribute {
        Attribute::Float(Float(value.into()), Scalar::F32.into())
    }

    pub fn symbol(name: &str) -> Attribute {
        Attribute::Symbol([name.into()].into())
    }

    /// `#stablehlo<precision HIGH>` is `case("stablehlo.precision", "HIGH")`.
    pub fn case(name: &str, value: &str) -> Attribute {
        Attribute::Enum { name: name.into(), value: value.into() }
    }

    /// The fields go in the order of the record's text. Empty lists are left out, as by the readers.
    pub fn record<'a>(
        name: &str,
        fields: impl IntoIterator<Item = (&'a str, Attribute)>,
    ) -> Attribute {
        let fields = fields.into_iter().filter(|(_, value)| value.as_integer_array() != Some(&[]));
        let fields = fields.map(|(name, value)| NamedAttribute::new(name, value)).collect();
        Attribute::Record { name: name.into(), fields }
    }

    /// `dense<...>` of all the elements as a tensor stores them, or of one that stands for all.
    pub fn dense(ty: TensorType, bytes: &[u8]) -> Attribute {
        let payload = Payload::Inline(Bytes::copy_of(bytes));
        Attribute::Elements(Arc::new(Elements { ty, payload }))
    }

    pub fn string(text: &str) -> Attribute {
        Attribute::String(text.as_bytes().into())
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Attribute::Bool(value) = self { Some(*value) } else { None }
    }

    /// An integer of any type that fits.
    pub fn as_integer(&self) -> Option<i64> {
        if let Attribute::Integer(value, _) = self { i64::try_from(*value).ok() } else { None }
    }

    pub fn as_float(&self) -> Option<f64> {
        if let Attribute::Float(value, _) = self { Some(value.0) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Attribute::String(bytes) = self { std::str::from_utf8(bytes).ok() } else { None }
    }

    /// The name in a symbol reference that has one part.
    pub fn as_symbol(&self) -> Option<&str> {
        match self {
            Attribute::Symbol(path) if path.len() == 1 => Some(&path[0]),
            _ => None,
        }
    }

    pub fn as_type(&self) -> Option<&Type> {
        if let Attribute::Type(ty) = self { Some(ty) } else { None }
    }

    pub fn as_array(&self) -> Option<&[Attribute]> {
        if let Attribute::Array(items) = self { Some(items) } else { None }
    }

    pub fn as_integer_array(&self) -> Option<&[i64]> {
        if let Attribute::IntegerArray(_, values) = self { Some(values) } else { None }
    }

    pub fn as_elements(&self) -> Option<&Arc<Elements>> {
        if let Attribute::Elements(elements) = self { Some(elements) } else { None }
    }

    pub fn as_enum(&self) -> Option<&str> {
        if let Attribute::Enum { value, .. } = self { Some(value) } else { None }
    }

    /// The entries of a dictionary or a record; nothing else has any.
    pub fn fields(&self) -> &[NamedAttribute] {
        match self {
            Attribute::Dictionary(fields) | Attribute::Record { fields, .. } => fields,
            _ => &[],
        }
    }

    pub fn field(&self, name: &str) -> Option<&Attribute> {
        self.fields().iter().find(|field| field.name == name).map(|field| &field.value)
    }

    /// Readers call this on whatever can be referred to more than once, such as an alias.
    pub fn check_limits(&self) -> Result<(), Limit> {
        self.measure(0, &mut Measure::default())
    }

    fn measure(&self, depth: usize, measure: &mut Measure) -> Result<(), Limit> {
        measure.part_at_depth(depth)?;
        if let Attribute::Type(ty) = self {
            return ty.measure(0, measure);
        }
        let mut parts = self
            .as_array()
            .unwrap_or(&[])
            .iter()
            .chain(self.fields().iter().map(|field| &field.value));
        parts.try_for_each(|part| with_stack(|| part.measure(depth + 1, measure)))
    }
}

/// An `f64` that equals only its own bits. A finite one displays as an MLIR literal that reads back exactly.
#[derive(Clone, Copy, Debug)]
pub struct Float(pub f64);

impl PartialEq for Float {
    fn eq(&self, other: &Float) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}

impl Eq for Float {}

impl Hash for Float {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}

impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{:?}", self.0);
        match text.split_once('e') {
            _ if !self.0.is_finite() => write!(f, "0x{:016X}", self.0.to_bits()),
            // MLIR takes digits without a point for an integer.
            Some((digits, exponent)) if !digits.contains('.') => write!(f, "{digits}.0e{exponent}"),
            _ => f.write_str(&text),
        }
    }
}
