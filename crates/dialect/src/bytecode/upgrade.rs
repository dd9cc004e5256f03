//! From an op of VHLO, in any version, to the op of today's StableHLO.
//!
//! VHLO stores every attribute, even one that is not set. It stores arrays as tensors, symbols as strings and flags as
//! booleans, and it takes most records apart. The op's definition says how to undo all that.

use scalar::{Number, Scalar};

use super::decoder::Decoder;
use super::fault::{Fault, Result};
use crate::definition::{
    AttributeKind, Definition, Field, Holds, InVhlo, Member, Record, Unset, Vhlo,
};
use crate::ops;
use ir::{Attribute, Name, NamedAttribute, Span, Type};

pub(super) const CHANNEL: [&str; 2] = ["channel_id", "channel_type"];

/// One version of one op.
pub(super) struct VersionedOp {
    /// The name that the op has today.
    pub name: Name,
    /// The names of what it stores. They are sorted, which is the order of their encoding.
    pub stored: Vec<&'static str>,
    /// The attributes of today's op that this version has.
    fields: Vec<&'static Field>,
}

/// The definition of an op that VHLO calls `op`, without its version.
fn definition(op: &str) -> Option<&'static Definition> {
    ["stablehlo", "func"].iter().find_map(|dialect| ops::definition(&format!("{dialect}.{op}")))
}

impl VersionedOp {
    /// For a name such as `gather_v2`.
    pub fn new(versioned_name: &str) -> Option<Self> {
        let (op, version) = versioned_name.rsplit_once("_v")?;
        let (definition, version) = (definition(op)?, version.parse::<u8>().ok()?);
        (1..=definition.vhlo.versions()).contains(&version).then_some(())?;
        let is_stored = |field: &&Field| field.since.is_some_and(|since| since <= version);
        let fields: Vec<_> = definition.attributes.iter().filter(is_stored).collect();
        let mut stored = Vec::new();
        for field in &fields {
            match field.kind {
                AttributeKind::Record(Record { vhlo: InVhlo::Spread, members, .. }) => {
                    stored
                        .extend(members.iter().filter(|it| it.since <= version).map(|it| it.name));
                }
                AttributeKind::Record(Record { vhlo: InVhlo::Channel, .. }) => {
                    stored.extend(&CHANNEL[..if field.required { 2 } else { 1 }]);
                }
                _ => stored.push(field.name),
            }
        }
        if let (Vhlo::Dropping { first_also_stores, .. }, 1) = (definition.vhlo, version) {
            stored.push(first_also_stores);
        }
        stored.sort_unstable();
        Some(Self { name: Name::new_static(definition.name), stored, fields })
    }

    /// The attributes of today's op, from the value of each that is stored.
    pub fn upgrade(
        &self,
        decoder: &mut Decoder,
        values: &[Attribute],
    ) -> Result<Vec<NamedAttribute>> {
        let value_of = |name: &str| Some(&values[self.stored.binary_search(&name).ok()?]);
        let mut attributes = Vec::new();
        for &field in &self.fields {
            let value = match (field.kind, value_of(field.name)) {
                (_, Some(value)) if !field.required && is_unset(field.unset, value, value_of) => {
                    continue;
                }
                (kind, Some(value)) => self.convert(decoder, field.name, kind, value)?,
                (AttributeKind::Record(record @ Record { vhlo: InVhlo::Channel, .. }), None) => {
                    let zero = Attribute::i64(0);
                    let parts = CHANNEL.map(|name| value_of(name).unwrap_or(&zero));
                    if !field.required && parts[0].as_integer() == Some(0) {
                        continue;
                    }
                    self.record(decoder, record, parts.map(Some))?
                }
                (AttributeKind::Record(record), None) => {
                    let parts = || record.members.iter().map(|member| value_of(member.name));
                    if parts().flatten().all(is_none) {
                        continue;
                    }
                    self.record(decoder, record, parts())?
                }
                (_, None) => return Err(self.malformed(field.name)),
            };
            attributes.push(NamedAttribute::new(field.name, value));
        }
        Ok(attributes)
    }

    fn convert(
        &self,
        decoder: &mut Decoder,
        name: &str,
        kind: AttributeKind,
        value: &Attribute,
    ) -> Result<Attribute> {
        Ok(match (kind, value) {
            (AttributeKind::Symbol, _) => decoder.symbol_in(value.clone())?,
            (AttributeKind::ArrayOf(AttributeKind::Symbol), Attribute::Array(names)) => {
                decoder.charge(names.len())?;
                let symbols = names.iter().map(|name| decoder.symbol_in(name.clone()));
                Attribute::Array(symbols.collect::<Result<_>>()?)
            }
            (AttributeKind::Unit, Attribute::Bool(true)) => Attribute::Unit,
            (AttributeKind::IntegerArray(scalar), _) => self.array(decoder, name, scalar, value)?,
            (AttributeKind::Record(record), Attribute::Dictionary(_))
                if record.vhlo == InVhlo::Dictionary =>
            {
                let missing = record
                    .members
                    .iter()
                    .find(|it| record.requires(it) && value.field(it.name).is_none());
                if let Some(member) = missing {
                    return Err(self.malformed(member.name));
                }
                self.record(decoder, record, record.members.iter().map(|it| value.field(it.name)))?
            }
            (
                AttributeKind::Unit
                | AttributeKind::Record(Record { vhlo: InVhlo::Dictionary, .. }),
                _,
            ) => {
                return Err(self.malformed(name));
            }
            _ => value.clone(),
        })
    }

    fn record<'a>(
        &self,
        decoder: &mut Decoder,
        record: &Record,
        parts: impl IntoIterator<Item = Option<&'a Attribute>>,
    ) -> Result<Attribute> {
        let values = record.members.iter().zip(parts).map(|(member, part)| {
            part.map(|part| Ok((self.member(decoder, member, part)?, Span::UNKNOWN))).transpose()
        });
        Ok(record.with(values.collect::<Result<Vec<_>>>()?))
    }

    fn member(
        &self,
        decoder: &mut Decoder,
        member: &Member,
        value: &Attribute,
    ) -> Result<Attribute> {
        let name = member.name;
        match (member.holds, value) {
            (Holds::Integers, _) => self.array(decoder, name, Scalar::I64, value),
            (Holds::Integer, _) => {
                value.as_integer().map(Attribute::i64).ok_or_else(|| self.malformed(name))
            }
            (Holds::Nested(record), _) => {
                self.convert(decoder, name, AttributeKind::Record(record), value)
            }
            (Holds::Type, Attribute::Type(_)) | (Holds::Boolean, Attribute::Bool(_)) => {
                Ok(value.clone())
            }
            _ => Err(self.malformed(name)),
        }
    }

    /// From a tensor, or inside a dictionary from a list.
    fn array(
        &self,
        decoder: &mut Decoder,
        name: &str,
        scalar: Scalar,
        value: &Attribute,
    ) -> Result<Attribute> {
        let integers = match value {
            Attribute::Elements(elements) if elements.ty.element == scalar.into() => {
                elements.integers()
            }
            Attribute::Array(items) => items.iter().map(Attribute::as_integer).collect(),
            _ => None,
        };
        let integers = integers.ok_or_else(|| self.malformed(name))?;
        decoder.charge(integers.len())?;
        Ok(Attribute::IntegerArray(scalar, integers.into()))
    }

    pub fn malformed(&self, attribute: &str) -> Fault {
        Fault::Damaged(format!(
            "`{attribute}` of a `{}` is missing or of the wrong kind",
            self.name
        ))
    }
}

fn is_unset<'a>(
    unset: Unset,
    value: &Attribute,
    value_of: impl Fn(&str) -> Option<&'a Attribute>,
) -> bool {
    match unset {
        Unset::FalseOrEmpty => value.as_bool() == Some(false) || is_empty(value) || is_none(value),
        Unset::Integer(integer) => {
            value.as_integer() == Some(integer) || is_filled_with(integer, value)
        }
        Unset::Case(case) => has_only(case, value),
        Unset::EmptyLike(other) => is_empty(value) && value_of(other).is_none_or(is_empty),
    }
}

fn has_only(case: &str, value: &Attribute) -> bool {
    let is_zero =
        |value: &Attribute| value.as_float() == Some(0.0) || value.as_integer() == Some(0);
    match value {
        Attribute::Array(items) => items.iter().all(|item| item.as_enum() == Some(case)),
        Attribute::Record { fields, .. } => {
            fields.iter().all(|it| is_zero(&it.value) || it.value.as_enum() == Some(case))
        }
        _ => value.as_enum() == Some(case),
    }
}

fn is_none(value: &Attribute) -> bool {
    value.as_type().is_some_and(|ty| matches!(ty, Type::Opaque(text) if &**text == "none"))
}

fn is_empty(value: &Attribute) -> bool {
    match value {
        Attribute::String(bytes) => bytes.is_empty(),
        Attribute::Array(items) => items.is_empty(),
        Attribute::Dictionary(fields) => fields.is_empty(),
        Attribute::Elements(elements) => elements.ty.shape.element_count() == Some(0),
        _ => false,
    }
}

fn is_filled_with(integer: i64, value: &Attribute) -> bool {
    let stored = value
        .as_elements()
        .and_then(|elements| elements.bytes().zip(elements.ty.element.storage()));
    !is_empty(value)
        && stored.is_some_and(|(bytes, scalar)| {
            bytes
                .chunks_exact(scalar.size())
                .all(|element| scalar.read(element) == Number::Integer(integer.into()))
        })
}
