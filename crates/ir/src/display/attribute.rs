//! Attributes as MLIR text.

use std::fmt::{self, Display, Formatter, Write};

use scalar::Scalar;

use super::literal::{Literal, write_float};
use crate::limits::with_stack;
use crate::{Attribute, Element, Elements, Float, LocationId, NamedAttribute, Payload};

/// A literal with more elements is printed in hex, which is shorter and quicker to read back.
const MAX_LISTED: usize = 256;

/// The letters of a convolution's two dimensions that are not spatial, for the input, the kernel and the output.
pub const CONV_LETTERS: [[&str; 2]; 3] = [["b", "f"], ["i", "o"], ["b", "f"]];
const CONV_FIELDS: [[&str; 3]; 3] = [
    ["input_batch_dimension", "input_feature_dimension", "input_spatial_dimensions"],
    [
        "kernel_input_feature_dimension",
        "kernel_output_feature_dimension",
        "kernel_spatial_dimensions",
    ],
    ["output_batch_dimension", "output_feature_dimension", "output_spatial_dimensions"],
];

/// Displays bytes as a string in quotes, all in printable ASCII.
pub struct Quoted<'a>(pub &'a [u8]);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        self.0.iter().try_for_each(|&byte| match byte {
            b'\\' => f.write_str("\\\\"),
            b' '..=b'~' if byte != b'"' => f.write_char(byte.into()),
            _ => write!(f, "\\{byte:02X}"),
        })?;
        f.write_char('"')
    }
}

/// A name, in quotes only if it needs them.
pub fn word(name: &str) -> impl Display {
    let is_bare = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$.".contains(&byte));
    fmt::from_fn(move |f| if is_bare { f.write_str(name) } else { Quoted(name.as_bytes()).fmt(f) })
}

/// The items with `, ` between them.
pub fn list<T: Display>(items: impl IntoIterator<Item = T> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        let mut items = items.clone().into_iter().enumerate();
        items.try_for_each(|(position, item)| {
            write!(f, "{}{item}", if position == 0 { "" } else { ", " })
        })
    })
}

/// The name by which printed text refers to a location.
pub fn location_alias(id: LocationId) -> impl Display {
    fmt::from_fn(move |f| write!(f, "#loc{}", id.index()))
}

impl Display for NamedAttribute {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.value {
            Attribute::Unit => word(&self.name).fmt(f),
            value => write!(f, "{} = {value}", word(&self.name)),
        }
    }
}

/// A location displays as an alias, which only a printed module defines.
impl Display for Attribute {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Attribute::Unit => f.write_str("unit"),
            Attribute::Bool(value) => value.fmt(f),
            Attribute::Integer(value, ty) => write!(f, "{value} : {ty}"),
            Attribute::Float(value, Element::Scalar(scalar)) => {
                write!(f, "{} : {scalar}", float(*value, *scalar))
            }
            Attribute::Float(value, ty) => write!(f, "{value} : {ty}"),
            Attribute::String(bytes) => Quoted(bytes).fmt(f),
            Attribute::Symbol(path) => {
                let mut names = path.iter().enumerate();
                names.try_for_each(|(position, name)| {
                    write!(f, "{}@{}", if position == 0 { "" } else { "::" }, word(name))
                })
            }
            Attribute::Type(ty) => ty.fmt(f),
            Attribute::Array(items) => with_stack(|| write!(f, "[{}]", list(&items[..]))),
            Attribute::Dictionary(entries) => {
                with_stack(|| write!(f, "{{{}}}", list(&entries[..])))
            }
            Attribute::IntegerArray(scalar, values) if values.is_empty() => {
                write!(f, "array<{scalar}>")
            }
            Attribute::IntegerArray(Scalar::I1, values) => {
                write!(f, "array<i1: {}>", list(values.iter().map(|&value| value != 0)))
            }
            Attribute::IntegerArray(Scalar::U64, values) => {
                write!(f, "array<ui64: {}>", list(values.iter().map(|&value| value as u64)))
            }
            Attribute::IntegerArray(scalar, values) => {
                write!(f, "array<{scalar}: {}>", list(&values[..]))
            }
            Attribute::FloatArray(scalar, values) if values.is_empty() => {
                write!(f, "array<{scalar}>")
            }
            Attribute::FloatArray(scalar, values) => {
                write!(
                    f,
                    "array<{scalar}: {}>",
                    list(values.iter().map(|&value| float(value, *scalar)))
                )
            }
            Attribute::Elements(elements) => elements.fmt(f),
            Attribute::Enum { name, value } if name == "stablehlo.result_accuracy_mode" => {
                write!(f, "#{name}<{value}>")
            }
            Attribute::Enum { name, value } => {
                write!(f, "#{} {value}>", name.replacen('.', "<", 1))
            }
            Attribute::Record { name, .. } => with_stack(|| write_record(f, name, self)),
            Attribute::Location(id) => location_alias(*id).fmt(f),
            Attribute::Opaque(text) => f.write_str(text),
        }
    }
}

fn float(value: Float, scalar: Scalar) -> impl Display {
    fmt::from_fn(move |f| match scalar.float_format() {
        Some(format) if scalar != Scalar::F64 => write_float(f, scalar, format.encode(value.0)),
        _ => value.fmt(f),
    })
}

impl Display for Elements {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ty = &self.ty;
        let is_long = |bytes: &[u8]| {
            ty.element.storage().is_some_and(|scalar| {
                scalar.bits() >= 8 && bytes.len() > MAX_LISTED * scalar.size()
            })
        };
        match &self.payload {
            Payload::Inline(bytes) if is_long(bytes) => {
                write!(f, "dense<\"0x{}\"> : {ty}", const_hex::encode_upper(bytes))
            }
            Payload::Inline(bytes) => Literal { ty, bytes, shortened: false }.fmt(f),
            Payload::Resource(resource) => {
                write!(f, "dense_resource<{}> : {ty}", word(&resource.name))
            }
            Payload::Foreign(text) => write!(f, "{text} : {ty}"),
        }
    }
}

fn write_record(f: &mut Formatter<'_>, name: &str, record: &Attribute) -> fmt::Result {
    let fields =
        list(record.fields().iter().map(|field| {
            fmt::from_fn(move |f| write!(f, "{} = {}", field.name, bare(&field.value)))
        }));
    match (name, (name == "stablehlo.conv").then(|| conv_layouts(record)).flatten()) {
        (_, Some(layouts)) => write!(f, "#{name}<{layouts}>"),
        ("stablehlo.conv", None) => write!(f, "#{name}<raw {fields}>"),
        ("stablehlo.sub_axis_info", _) => write!(f, "#stablehlo<sub_axis_info{}>", bare(record)),
        _ => write!(f, "#{name}<{fields}>"),
    }
}

/// A value without what its place implies, as in a record's field or a pretty form.
pub fn bare(value: &Attribute) -> impl Display {
    fmt::from_fn(move |f| match (value, value.field("pre_size").zip(value.field("size"))) {
        (Attribute::Integer(value, _), _) => value.fmt(f),
        (Attribute::Float(value, _), _) => value.fmt(f),
        (Attribute::IntegerArray(_, values), _) => write!(f, "[{}]", list(&values[..])),
        (Attribute::Record { .. }, Some((pre_size, size))) => {
            write!(f, "({}){}", pre_size.as_integer().unwrap_or(0), size.as_integer().unwrap_or(0))
        }
        _ => value.fmt(f),
    })
}

/// `[b, 0, f]x[0, i, o]->[b, 0, f]`, if each layout names every dimension once.
fn conv_layouts(record: &Attribute) -> Option<String> {
    let layout = |index: usize| {
        let letters = CONV_LETTERS[index];
        let mut fields = CONV_FIELDS[index].iter().map(|name| record.field(name));
        let lettered = [fields.next()??.as_integer()?, fields.next()??.as_integer()?];
        let spatial = fields.next()?.and_then(Attribute::as_integer_array).unwrap_or_default();
        let names = letters
            .map(str::to_owned)
            .into_iter()
            .chain((0..).map(|number: usize| number.to_string()));
        let mut axes: Vec<(i64, String)> =
            lettered.iter().chain(spatial).copied().zip(names).collect();
        axes.sort();
        let is_complete = axes.iter().map(|&(position, _)| position).eq(0..axes.len() as i64);
        is_complete.then(|| format!("[{}]", list(axes.iter().map(|(_, name)| name))))
    };
    Some(format!("{}x{}->{}", layout(0)?, layout(1)?, layout(2)?))
}
