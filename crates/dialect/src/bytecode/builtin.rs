//! The encodings of MLIR's own attributes, locations and types. VHLO shares many of them, under other codes.

use std::sync::Arc;

use scalar::Scalar;

use super::cursor::Cursor;
use super::decoder::Decoder;
use super::fault::{Fault, Result};
use crate::text;
use ir::limits::{Limit, MAX_RANK};
use ir::{
    Attribute, BufferType, Bytes, Dim, Element, Elements, Encoding, Float, FunctionType, Location,
    Payload, Shape, TensorType, Type,
};

/// The types that are a code and nothing more.
const PLAIN_TYPES: &[(u64, &str)] = &[
    (1, "index"),
    (3, "bf16"),
    (4, "f16"),
    (5, "f32"),
    (6, "f64"),
    (7, "f80"),
    (8, "f128"),
    (12, "none"),
    (21, "tf32"),
    (22, "f8E5M2"),
    (23, "f8E4M3"),
    (24, "f8E4M3FN"),
    (25, "f8E5M2FNUZ"),
    (26, "f8E4M3FNUZ"),
    (27, "f8E4M3B11FNUZ"),
    (28, "f8E3M4"),
    (29, "f4E2M1FN"),
    (30, "f6E2M3FN"),
    (31, "f6E3M2FN"),
    (32, "f8E8M0FNU"),
];

pub(super) fn attribute(
    decoder: &mut Decoder,
    code: u64,
    data: &mut Cursor,
) -> Result<Option<Attribute>> {
    Ok(Some(match code {
        0 => decoder.array(data)?,
        1 => decoder.dictionary(data)?,
        2 => decoder.string(data)?,
        3 => {
            let string = decoder.string(data)?;
            decoder.ty(data)?;
            string
        }
        4 => Attribute::Symbol([decoder.name(data)?].into()),
        5 => nested_symbol(decoder, data)?,
        6 => Attribute::Type(decoder.ty(data)?.into()),
        7 => Attribute::Unit,
        8 => integer(decoder, data)?,
        9 => float(decoder, data)?,
        16 => {
            let (ty, payload) =
                (literal_type(decoder, data)?, Payload::Resource(decoder.resource(data)?));
            Attribute::Elements(Elements { ty, payload }.into())
        }
        17 => dense_array(decoder, data)?,
        18 => dense_elements(decoder, data)?,
        _ => {
            let location = location(decoder, code, data)?;
            return Ok(
                location.map(|location| Attribute::Location(decoder.module.add_location(location)))
            );
        }
    }))
}

fn location(decoder: &mut Decoder, code: u64, data: &mut Cursor) -> Result<Option<Location>> {
    let number = |data: &mut Cursor| Ok(data.unsigned()? as u32);
    Ok(Some(match code {
        10 => {
            Location::CallSite { callee: decoder.location(data)?, caller: decoder.location(data)? }
        }
        11 => Location::File {
            path: decoder.name(data)?.into(),
            line: number(data)?,
            column: number(data)?,
            end: None,
        },
        12 | 13 => Location::Fused {
            parts: data.list(|data| decoder.location(data))?.into(),
            metadata: (code == 13).then(|| decoder.attribute(data)).transpose()?,
        },
        14 => {
            let (name, child) = (decoder.name(data)?.into(), decoder.location(data)?);
            Location::Named {
                name,
                child: Some(child).filter(|&child| decoder.module[child] != Location::Unknown),
            }
        }
        15 => Location::Unknown,
        22 => {
            let path = decoder.name(data)?.into();
            let (line, column, end) = match data.list(number)?[..] {
                [] => (0, 0, None),
                [line] => (line, 0, None),
                [line, column] => (line, column, None),
                [line, column, end_column] => (line, column, Some((line, end_column))),
                [line, column, end_line, end_column] => {
                    (line, column, Some((end_line, end_column)))
                }
                _ => return Err(data.damaged("a source range has more than four numbers")),
            };
            Location::File { path, line, column, end }
        }
        _ => return Ok(None),
    }))
}

fn nested_symbol(decoder: &mut Decoder, data: &mut Cursor) -> Result<Attribute> {
    let mut path = vec![decoder.name(data)?];
    for _ in 0..data.count()? {
        match decoder.attribute(data)? {
            Attribute::Symbol(part) if part.len() == 1 => path.push(part[0].clone()),
            _ => return Err(data.damaged("expected a symbol")),
        }
    }
    Ok(Attribute::Symbol(path.into()))
}

pub(super) fn integer(decoder: &mut Decoder, data: &mut Cursor) -> Result<Attribute> {
    let element = decoder.element(data)?;
    let layout = match &element {
        Element::Scalar(Scalar::I1) => return Ok(Attribute::Bool(data.byte()? & 1 == 1)),
        Element::Scalar(scalar) if scalar.is_integer() => Some((scalar.bits(), scalar.is_signed())),
        Element::Index => Some((64, true)),
        Element::Other(name) => {
            let width = name
                .trim_start_matches(['s', 'u'])
                .strip_prefix('i')
                .and_then(|digits| digits.parse().ok());
            width.map(|width| (width, !name.starts_with('u')))
        }
        _ => None,
    };
    let (width, is_signed) = layout.ok_or_else(|| data.damaged("expected an integer type"))?;
    if !(1..=64).contains(&width) {
        return Err(Fault::Unsupported(format!("an integer attribute of {width} bits")));
    }
    let aligned = data.bits(width)? << (64 - width);
    let value = if is_signed { i128::from(aligned as i64) } else { i128::from(aligned) };
    Ok(Attribute::Integer(value >> (64 - width), element))
}

pub(super) fn float(decoder: &mut Decoder, data: &mut Cursor) -> Result<Attribute> {
    let element = decoder.element(data)?;
    match (
        &element,
        element.as_scalar().and_then(|scalar| Some((scalar.bits(), scalar.float_format()?))),
    ) {
        (_, Some((width, format))) => {
            let code = data.bits(width)? & (u64::MAX >> (64 - width));
            Ok(Attribute::Float(Float(format.decode(code)), element))
        }
        (Element::Other(name), _) => {
            Err(Fault::Unsupported(format!("a float attribute of type `{name}`")))
        }
        _ => Err(data.damaged("expected a float type")),
    }
}

fn dense_array(decoder: &mut Decoder, data: &mut Cursor) -> Result<Attribute> {
    let (element, count, bytes) = (decoder.element(data)?, data.size()?, data.blob()?.rest());
    let scalar = element.as_scalar().filter(|scalar| !scalar.is_complex());
    let scalar = scalar.ok_or_else(|| Fault::Unsupported(format!("an array of `{element}`")))?;
    if count.checked_mul(scalar.size()) != Some(bytes.len()) {
        return Err(data.damaged("the data of an array does not fit its length"));
    }
    let numbers = bytes.chunks_exact(scalar.size()).map(|bytes| scalar.read(bytes));
    Ok(if scalar.is_float() {
        Attribute::FloatArray(scalar, numbers.map(|number| Float(number.parts().0)).collect())
    } else {
        Attribute::IntegerArray(
            scalar,
            numbers.filter_map(|number| Some(number.as_integer()? as i64)).collect(),
        )
    })
}

fn literal_type(decoder: &mut Decoder, data: &mut Cursor) -> Result<TensorType> {
    match decoder.ty(data)? {
        Type::Tensor(tensor) if tensor.shape.is_static() => Ok(tensor),
        _ => Err(data.damaged("the type of a literal is no tensor of static shape")),
    }
}

pub(super) fn dense_elements(decoder: &mut Decoder, data: &mut Cursor) -> Result<Attribute> {
    let (ty, raw) = (literal_type(decoder, data)?, data.blob()?.rest());
    let payload = match ty.element.storage() {
        Some(scalar) => {
            let count = ty.shape.element_count().ok_or(Limit::Elements)?;
            let bytes = stored_elements(raw, scalar, count as u64);
            Payload::Inline(
                bytes.ok_or_else(|| data.damaged("the data of a literal does not fit its type"))?,
            )
        }
        None => Payload::Foreign(format!("dense<\"0x{}\">", const_hex::encode_upper(raw)).into()),
    };
    Ok(Attribute::Elements(Elements { ty, payload }.into()))
}

/// From a blob that holds `count` elements, or one for a splat. `None` if its length fits neither.
fn stored_elements(raw: &[u8], scalar: Scalar, count: u64) -> Option<Bytes> {
    let (length, size) = (raw.len() as u64, scalar.size() as u64);
    // Booleans come eight to a byte, or from some writers one to a byte.
    if scalar == Scalar::I1 && !matches!(raw, [0 | 0xFF]) && length == count.div_ceil(8) {
        return Some(Bytes::unpacked(raw, count as usize));
    }
    match () {
        _ if length != size && Some(length) != count.checked_mul(size) => None,
        _ if count == 0 => Some(Bytes::default()),
        _ => Some(Bytes::copy_of(raw).normalized(scalar)),
    }
}

pub(super) fn ty(decoder: &mut Decoder, code: u64, data: &mut Cursor) -> Result<Option<Type>> {
    Ok(Some(match code {
        0 => {
            let code = data.size()?;
            let prefix = data.look_up(&["i", "si", "ui"], code & 3, "signedness")?;
            spelled(&format!("{prefix}{}", code >> 2))?
        }
        2 => function(decoder, data)?,
        9 => complex(decoder, data)?,
        10 | 11 => {
            let space = (code == 11).then(|| decoder.attribute(data)).transpose()?;
            let (shape, element, layout) =
                (shape(data)?, decoder.element(data)?, decoder.attribute(data)?);
            let parts = [layout].into_iter().chain(space).map(|part| decoder.spell(&part));
            let mut parts = parts.collect::<Result<Vec<_>>>()?;
            parts.retain(|part| *part != identity_layout(shape.rank()));
            let suffix = (!parts.is_empty()).then(|| parts.join(", ").into());
            Type::Buffer(BufferType { shape, element, suffix }.into())
        }
        13 | 14 => tensor(decoder, code == 14, data)?,
        15 => Type::Tuple(decoder.types(data)?.into()),
        18 => Type::Unranked(decoder.element(data)?),
        _ => return plain_type(PLAIN_TYPES, code),
    }))
}

fn identity_layout(rank: usize) -> String {
    let dimensions = (0..rank).map(|axis| format!("d{axis}")).collect::<Vec<_>>().join(", ");
    format!("affine_map<({dimensions}) -> ({dimensions})>")
}

pub(super) fn quant_type(
    decoder: &mut Decoder,
    code: u64,
    data: &mut Cursor,
) -> Result<Option<Type>> {
    matches!(code, 4 | 5).then(|| quantized(decoder, code == 5, data)).transpose()
}

/// The reader of text knows which types exist, and what each demands of its parameters.
pub(super) fn spelled(text: &str) -> Result<Type> {
    match Scalar::from_name(text) {
        Some(scalar) => Ok(Type::Element(scalar.into())),
        None => text::parse_type(text).map_err(Fault::in_text),
    }
}

pub(super) fn plain_type(table: &[(u64, &str)], code: u64) -> Result<Option<Type>> {
    table.iter().find(|row| row.0 == code).map(|(_, name)| spelled(name)).transpose()
}

/// An element type that is a part of another, as text.
fn number_type(decoder: &mut Decoder, data: &mut Cursor) -> Result<String> {
    let text = decoder.element(data)?.to_string();
    decoder.charge(text.len())?;
    Ok(text)
}

pub(super) fn complex(decoder: &mut Decoder, data: &mut Cursor) -> Result<Type> {
    spelled(&format!("complex<{}>", number_type(decoder, data)?))
}

pub(super) fn function(decoder: &mut Decoder, data: &mut Cursor) -> Result<Type> {
    Ok(Type::Function(
        FunctionType { inputs: decoder.types(data)?, results: decoder.types(data)? }.into(),
    ))
}

/// The least integer stands for `?`.
fn dim(size: i64) -> Dim {
    Some(size).filter(|&size| size != i64::MIN)
}

pub(super) fn shape(data: &mut Cursor) -> Result<Shape> {
    let shape: Shape = data.integers()?.into_iter().map(dim).collect();
    match () {
        _ if shape.iter().flatten().any(|&size| size < 0) => {
            Err(data.damaged("a dimension has a negative size"))
        }
        _ if shape.rank() > MAX_RANK => Err(Limit::Rank.into()),
        _ => Ok(shape),
    }
}

pub(super) fn tensor(decoder: &mut Decoder, has_encoding: bool, data: &mut Cursor) -> Result<Type> {
    let encoding = match has_encoding.then(|| decoder.attribute(data)).transpose()? {
        None => None,
        Some(attribute) => {
            Some(match attribute.field("bounds").and_then(Attribute::as_integer_array) {
                Some(bounds) => {
                    decoder.charge(bounds.len())?;
                    Encoding::Bounds(bounds.iter().copied().map(dim).collect())
                }
                None => Encoding::Opaque(Arc::from(decoder.spell(&attribute)?)),
            })
        }
    };
    Ok(TensorType { shape: shape(data)?, element: decoder.element(data)?, encoding }.into())
}

pub(super) fn quantized(decoder: &mut Decoder, per_axis: bool, data: &mut Cursor) -> Result<Type> {
    let is_signed = data.unsigned()? & 1 == 1;
    let (storage, expressed) = (number_type(decoder, data)?, number_type(decoder, data)?);
    let storage = match storage.strip_prefix('i') {
        Some(width) if !is_signed => format!("u{width}"),
        _ => storage,
    };
    let pair = |scale, zero_point| format!("{}:{zero_point}", Float(scale));
    let (min, max, parameters);
    if per_axis {
        let dimension = data.unsigned()?;
        (min, max) = (data.signed()?, data.signed()?);
        let (scales, zero_points) = (data.list(Cursor::double)?, data.integers()?);
        if scales.len() != zero_points.len() {
            return Err(data.damaged("a quantized type has not one zero point for each scale"));
        }
        let pairs: Vec<_> =
            scales.into_iter().zip(zero_points).map(|(scale, zero)| pair(scale, zero)).collect();
        parameters = format!(":{dimension}, {{{}}}", pairs.join(","));
    } else {
        parameters = format!(", {}", pair(data.double()?, data.signed()?));
        (min, max) = (data.signed()?, data.signed()?);
    }
    spelled(&format!("!quant.uniform<{storage}<{min}:{max}>:{expressed}{parameters}>"))
}
