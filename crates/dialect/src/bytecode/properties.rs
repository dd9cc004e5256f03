//! An op's attributes, from the two places that hold them: a dictionary, and the op's properties.
//!
//! Properties carry no names. They are the attributes that the op declares, in the order of their names.

use scalar::Scalar;

use super::container::{OpName, since};
use super::cursor::Cursor;
use super::decoder::Decoder;
use super::fault::{Fault, Result};
use super::upgrade::VersionedOp;
use crate::definition::Field;
use crate::ops;
use ir::{Attribute, Name, NamedAttribute};

/// How the ops of one name are stored.
pub(super) enum OpKind {
    Versioned(VersionedOp),
    Registered(Name),
    Unregistered(Name),
}

impl OpKind {
    pub fn new(
        decoder: &Decoder,
        &OpName { dialect, name, is_unregistered }: &OpName,
    ) -> Result<Self> {
        if dialect == "vhlo" {
            let op = VersionedOp::new(name)
                .ok_or_else(|| decoder.unknown(dialect, format!("op `{name}`")))?;
            return Ok(OpKind::Versioned(op));
        }
        let name = format!("{dialect}.{name}").into();
        Ok(if is_unregistered { OpKind::Unregistered(name) } else { OpKind::Registered(name) })
    }

    pub fn name(&self) -> &Name {
        let (OpKind::Versioned(VersionedOp { name, .. })
        | OpKind::Registered(name)
        | OpKind::Unregistered(name)) = self;
        name
    }

    /// Sorted by name. Of two with one name, the property wins.
    pub fn attributes(
        &self,
        decoder: &mut Decoder,
        dictionary: &[NamedAttribute],
        properties: Option<Cursor>,
    ) -> Result<Vec<NamedAttribute>> {
        let mut discardable = dictionary.to_vec();
        let mut attributes = match (self, properties) {
            (OpKind::Versioned(op), _) => {
                let values = versioned_values(decoder, op, &mut discardable, properties)?;
                op.upgrade(decoder, &values)?
            }
            (OpKind::Registered(name), Some(data)) => declared(decoder, name, data)?,
            (OpKind::Unregistered(_), Some(mut data)) => {
                decoder.attribute(&mut data)?.fields().to_vec()
            }
            (_, None) => Vec::new(),
        };
        attributes.append(&mut discardable);
        decoder.charge(attributes.len())?;
        attributes.sort_by(|a, b| a.name.cmp(&b.name));
        attributes.dedup_by(|a, b| a.name == b.name);
        Ok(attributes)
    }
}

/// Containers that have no properties keep these values in the dictionary.
fn versioned_values(
    decoder: &mut Decoder,
    op: &VersionedOp,
    dictionary: &mut Vec<NamedAttribute>,
    properties: Option<Cursor>,
) -> Result<Vec<Attribute>> {
    let Some(mut data) = properties else {
        let mut take = |name| {
            Some(dictionary.remove(dictionary.iter().position(|named| named.name == name)?).value)
        };
        return op
            .stored
            .iter()
            .map(|&name| take(name).ok_or_else(|| op.malformed(name)))
            .collect();
    };
    let values = op.stored.iter().map(|_| decoder.attribute(&mut data)).collect::<Result<_>>()?;
    data.expect_end("the properties of an op")?;
    Ok(values)
}

fn declared(decoder: &mut Decoder, op: &str, mut data: Cursor) -> Result<Vec<NamedAttribute>> {
    let unsupported = || Fault::Unsupported(format!("this encoding of `{op}`"));
    let listed = ops::definition(op).ok_or_else(unsupported)?.attributes;
    let mut fields: Vec<Field> = listed.to_vec();
    // `dlti` comes from an interface, whose properties follow the op's own.
    fields.sort_by_key(|field| (field.name == "dlti", field.name));
    let has_native_segments = decoder.container.version >= since::NATIVE_SEGMENT_SIZES;
    let segments: Vec<Field> = fields
        .extract_if(.., |field| has_native_segments && field.name.ends_with("SegmentSizes"))
        .collect();
    if segments.is_empty() {
        let mut ahead = data;
        let count = std::iter::from_fn(|| ahead.unsigned().ok()).take(fields.len() + 1).count();
        // Only their number says which attributes the writer knew.
        for late in listed.iter().rev().filter(|field| field.late) {
            if fields.len() > count {
                fields.retain(|field| field.name != late.name);
            }
        }
        if fields.len() != count {
            return Err(unsupported());
        }
    }
    let mut attributes = Vec::new();
    for field in fields {
        let value = if field.required {
            Some(decoder.attribute(&mut data)?)
        } else {
            decoder.optional_attribute(&mut data)?
        };
        attributes.extend(value.map(|value| NamedAttribute::new(field.name, value)));
    }
    for field in segments {
        attributes.push(NamedAttribute::new(field.name, segment_sizes(&mut data)?));
    }
    data.expect_end("the properties of an op")?;
    Ok(attributes)
}

/// How an op's operands or results divide into two groups. The sparse form lists only the sizes that are not zero,
/// each with its position in the low bits.
fn segment_sizes(data: &mut Cursor) -> Result<Attribute> {
    let mut sizes = [0; 2];
    let (count, is_sparse) = data.flagged()?;
    let position_bits = if is_sparse && count > 0 { data.unsigned()?.min(63) } else { 0 };
    for item in 0..count {
        let code = data.unsigned()?;
        let position = if is_sparse { (code % (1 << position_bits)) as usize } else { item };
        let size = sizes
            .get_mut(position)
            .ok_or_else(|| data.damaged("an op has too many groups of values"))?;
        *size = i64::from((code >> position_bits) as i32);
    }
    Ok(Attribute::IntegerArray(Scalar::I32, sizes.into()))
}
