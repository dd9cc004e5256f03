//! The encodings of VHLO's attributes and types, read as their StableHLO and builtin counterparts.

use scalar::Scalar;

use super::builtin;
use super::cursor::Cursor;
use super::decoder::Decoder;
use super::fault::Result;
use super::records;
use ir::{Attribute, BufferType, Type};

/// The types that are a code and nothing more.
pub(super) const PLAIN_TYPES: &[(u64, &str)] = &[
    (0, "i1"),
    (2, "bf16"),
    (3, "f16"),
    (4, "f32"),
    (5, "f64"),
    (6, "f8E4M3FN"),
    (7, "f8E5M2"),
    (9, "index"),
    (10, "i4"),
    (11, "i8"),
    (12, "i16"),
    (13, "i32"),
    (14, "i64"),
    (15, "ui4"),
    (16, "ui8"),
    (17, "ui16"),
    (18, "ui32"),
    (19, "ui64"),
    (22, "!stablehlo.token"),
    (26, "!shape.witness"),
    (27, "f8E4M3FNUZ"),
    (28, "f8E5M2FNUZ"),
    (29, "f8E4M3B11FNUZ"),
    (31, "i2"),
    (32, "ui2"),
    (33, "none"),
    (34, "tf32"),
    (35, "f8E4M3"),
    (36, "f8E3M4"),
    (37, "f4E2M1FN"),
    (38, "f6E2M3FN"),
    (39, "f6E3M2FN"),
    (40, "f8E8M0FNU"),
    (43, "f8E5M3FNU"),
];

pub(super) fn attribute(
    decoder: &mut Decoder,
    code: u64,
    data: &mut Cursor,
) -> Result<Option<Attribute>> {
    let attribute = match code {
        1 => decoder.array(data),
        2 => data.entry(&[false, true], "truth value").map(|&value| Attribute::Bool(value)),
        5 => data
            .entry(&[0, 1, 2, 3, 4], "API version")
            .map(|&value| Attribute::Integer(value, Scalar::I32.into())),
        6 => decoder.dictionary(data),
        8 => builtin::float(decoder, data),
        9 => builtin::integer(decoder, data),
        14 => decoder.string(data),
        15 => builtin::dense_elements(decoder, data),
        17 => decoder.ty(data).map(|ty| Attribute::Type(ty.into())),
        _ => return records::attribute(decoder, "vhlo", code, data),
    };
    attribute.map(Some)
}

pub(super) fn ty(decoder: &mut Decoder, code: u64, data: &mut Cursor) -> Result<Option<Type>> {
    Ok(Some(match code {
        1 => builtin::complex(decoder, data)?,
        8 => builtin::function(decoder, data)?,
        20 | 21 => builtin::tensor(decoder, code == 21, data)?,
        23 => Type::Tuple(decoder.types(data)?.into()),
        24 | 30 => builtin::quantized(decoder, code == 30, data)?,
        25 => Type::Unranked(decoder.element(data)?),
        41 => Type::Buffer(
            BufferType {
                shape: builtin::shape(data)?,
                element: decoder.element(data)?,
                suffix: None,
            }
            .into(),
        ),
        42 => Type::Future(decoder.types(data)?.into()),
        _ => return builtin::plain_type(PLAIN_TYPES, code),
    }))
}
