//! The kinds of value that an op's attribute may have.

use std::fmt;

use scalar::Scalar;

use super::{Enumeration, Record};
use ir::{Attribute, Element, Type};

#[derive(Clone, Copy)]
pub enum AttributeKind {
    Any,
    Unit,
    Bool,
    /// An integer of exactly this type.
    Integer(Scalar),
    /// A float of exactly this type.
    Float(Scalar),
    String,
    /// A reference with one part, such as `@main`.
    Symbol,
    Type,
    FunctionType,
    Dictionary,
    /// `array<i64>` or `array<i1>`.
    IntegerArray(Scalar),
    /// Any `dense<...>` or `dense_resource<...>`.
    Elements,
    /// `dense<...>` with this element type.
    ElementsOf(Scalar),
    Enum(&'static Enumeration),
    Record(&'static Record),
    Either(&'static AttributeKind, &'static AttributeKind),
    ArrayOf(&'static AttributeKind),
    /// The description completes "expected ...".
    Custom(&'static str, fn(&Attribute) -> bool),
}

impl AttributeKind {
    pub const I32: AttributeKind = AttributeKind::Integer(Scalar::I32);
    pub const I64: AttributeKind = AttributeKind::Integer(Scalar::I64);
    pub const I64_ARRAY: AttributeKind = AttributeKind::IntegerArray(Scalar::I64);

    pub fn accepts(&self, attribute: &Attribute) -> bool {
        use AttributeKind as Kind;
        match (*self, attribute) {
            (Kind::Any, _)
            | (Kind::Unit, Attribute::Unit)
            | (Kind::Bool, Attribute::Bool(_))
            | (Kind::String, Attribute::String(_))
            | (Kind::Type, Attribute::Type(_))
            | (Kind::Dictionary, Attribute::Dictionary(_))
            | (Kind::Elements, Attribute::Elements(_)) => true,
            (Kind::Integer(wanted), Attribute::Integer(_, found))
            | (Kind::Float(wanted), Attribute::Float(_, found)) => {
                *found == Element::Scalar(wanted)
            }
            (Kind::Symbol, _) => attribute.as_symbol().is_some(),
            (Kind::FunctionType, Attribute::Type(ty)) => matches!(**ty, Type::Function(_)),
            (Kind::IntegerArray(wanted), Attribute::IntegerArray(found, _)) => wanted == *found,
            (Kind::ElementsOf(wanted), Attribute::Elements(elements)) => {
                elements.ty.element == Element::Scalar(wanted) && elements.bytes().is_some()
            }
            (Kind::Enum(wanted), Attribute::Enum { name, .. }) => name == wanted.name,
            (Kind::Record(wanted), Attribute::Record { name, .. }) => name == wanted.name,
            (Kind::Either(first, second), _) => {
                first.accepts(attribute) || second.accepts(attribute)
            }
            (Kind::ArrayOf(kind), Attribute::Array(items)) => {
                items.iter().all(|item| kind.accepts(item))
            }
            (Kind::Custom(_, accepts), _) => accepts(attribute),
            _ => false,
        }
    }
}

impl fmt::Display for AttributeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            AttributeKind::Any => f.write_str("any attribute"),
            AttributeKind::Unit => f.write_str("a name without a value"),
            AttributeKind::Bool => f.write_str("`true` or `false`"),
            AttributeKind::Integer(scalar) => write!(f, "an integer of type `{scalar}`"),
            AttributeKind::Float(scalar) => write!(f, "a float of type `{scalar}`"),
            AttributeKind::String => f.write_str("a string"),
            AttributeKind::Symbol => f.write_str("a symbol such as `@name`"),
            AttributeKind::Type => f.write_str("a type"),
            AttributeKind::FunctionType => f.write_str("a function type"),
            AttributeKind::Dictionary => f.write_str("a dictionary"),
            AttributeKind::IntegerArray(scalar) => write!(f, "`array<{scalar}: ...>`"),
            AttributeKind::Elements => f.write_str("a `dense<...>` literal"),
            AttributeKind::ElementsOf(scalar) => write!(f, "a `dense<...>` literal of `{scalar}`"),
            AttributeKind::Enum(cases) => write!(f, "`#{} ...>`", cases.name.replacen('.', "<", 1)),
            AttributeKind::Record(record) => write!(f, "`#{}<...>`", record.name),
            AttributeKind::Either(first, second) => write!(f, "{first}, or {second}"),
            AttributeKind::ArrayOf(kind) => write!(f, "a list in which each item is {kind}"),
            AttributeKind::Custom(description, _) => f.write_str(description),
        }
    }
}

/// Completes "found ...".
pub(crate) fn describe(attribute: &Attribute) -> String {
    match attribute {
        Attribute::Unit => "no value".to_owned(),
        Attribute::Bool(value) => format!("`{value}`"),
        Attribute::Integer(_, ty) => format!("an integer of type `{ty}`"),
        Attribute::Float(_, ty) => format!("a float of type `{ty}`"),
        Attribute::String(_) => "a string".to_owned(),
        Attribute::Symbol(path) => format!("the symbol `@{}`", path.join("::@")),
        Attribute::Type(ty) => format!("the type `{ty}`"),
        Attribute::Array(items) => match items.first() {
            Some(Attribute::Array(_)) => "a list of lists".to_owned(),
            Some(first) => format!("a list that starts with {}", describe(first)),
            None => "an empty list".to_owned(),
        },
        Attribute::Dictionary(_) => "a dictionary".to_owned(),
        Attribute::IntegerArray(scalar, _) | Attribute::FloatArray(scalar, _) => {
            format!("`array<{scalar}: ...>`")
        }
        Attribute::Elements(elements) => format!("a literal of type `{}`", elements.ty),
        Attribute::Enum { name, value } => format!("`#{} {value}>`", name.replacen('.', "<", 1)),
        Attribute::Record { name, .. } => format!("`#{name}<...>`"),
        Attribute::Location(_) => "a location".to_owned(),
        Attribute::Opaque(_) => "an attribute of another kind".to_owned(),
    }
}
