//! From an op of today's StableHLO to one of VHLO, which is the reverse of `upgrade`.

use ir::{Attribute, NamedAttribute, Operation, Shape, TensorType, Type};
use scalar::Scalar;

use crate::bytecode::upgrade::CHANNEL;
use crate::definition::{
    AttributeKind, Definition, Field, Holds, InVhlo, Member, Record, Unset, Vhlo,
};
use crate::ops;

/// The versioned name, such as `gather_v2`, and all that the op stores.
pub(super) fn op(op: &Operation) -> Option<(String, Vec<NamedAttribute>)> {
    let definition = ops::definition(&op.name).filter(|it| it.vhlo.versions() > 0)?;
    let version = oldest_version(definition, op);
    let is_own = |name: &str| definition.attributes.iter().any(|field| field.name == name);
    let mut stored: Vec<_> = op.attributes.iter().filter(|it| !is_own(&it.name)).cloned().collect();
    for field in definition.attributes.iter().filter(|it| it.since.is_some_and(|it| it <= version))
    {
        store(field, op.attribute(field.name), version, &mut stored);
    }
    Some((format!("{}_v{version}", op.name.split_once('.')?.1), stored))
}

fn oldest_version(definition: &Definition, op: &Operation) -> u8 {
    // Each attribute and each member, with the version that brought it and whether the op has it.
    let mut parts = Vec::new();
    for field in definition.attributes {
        let value = op.attribute(field.name);
        parts.extend(field.since.map(|since| (since, value.is_some())));
        if let AttributeKind::Record(record) = field.kind {
            let has = |member: &Member| value.is_some_and(|it| it.field(member.name).is_some());
            parts.extend(record.members.iter().map(|member| (member.since, has(member))));
        }
    }
    let newest = definition.vhlo.versions();
    // A version that brought no attribute let the op have several results or a region, or dropped an attribute.
    let needs_newest = parts.iter().all(|&(since, _)| since < newest)
        && (op.results.len() > 1
            || !op.regions.is_empty()
            || matches!(definition.vhlo, Vhlo::Dropping { .. }));
    let used = parts.iter().filter(|(_, is_set)| *is_set).map(|&(since, _)| since);
    if needs_newest { newest } else { used.max().unwrap_or(1) }
}

fn store(field: &Field, value: Option<&Attribute>, version: u8, stored: &mut Vec<NamedAttribute>) {
    let part = |record: &Record, index: usize| value?.field(record.members[index].name).cloned();
    match field.kind {
        AttributeKind::Record(record @ Record { vhlo: InVhlo::Channel, .. }) => {
            let names = CHANNEL.into_iter().take(if field.required { 2 } else { 1 }).enumerate();
            let number = |index| part(record, index).unwrap_or(Attribute::i64(0));
            stored.extend(names.map(|(index, name)| NamedAttribute::new(name, number(index))));
        }
        AttributeKind::Record(record @ Record { vhlo: InVhlo::Spread, .. }) => {
            let members = record.members.iter().enumerate().filter(|(_, it)| it.since <= version);
            stored.extend(members.map(|(index, member)| {
                let absent = || if value.is_some() { zero(member) } else { none() };
                NamedAttribute::new(member.name, part(record, index).unwrap_or_else(absent))
            }));
        }
        kind => {
            let value = value.map_or_else(|| unset(field), |value| as_stored(kind, value));
            stored.push(NamedAttribute::new(field.name, value));
        }
    }
}

/// Inside a record that is stored as a dictionary, integers are a list and not a tensor.
fn as_stored(kind: AttributeKind, value: &Attribute) -> Attribute {
    let AttributeKind::Record(record @ Record { vhlo: InVhlo::Dictionary, .. }) = kind else {
        return value.clone();
    };
    let entry = |member: &Member| {
        let value = match (member.holds, value.field(member.name)?) {
            (Holds::Nested(record), value) => as_stored(AttributeKind::Record(record), value),
            (_, Attribute::IntegerArray(_, list)) => {
                Attribute::Array(list.iter().copied().map(Attribute::i64).collect())
            }
            (_, value) => value.clone(),
        };
        Some(NamedAttribute::new(member.name, value))
    };
    Attribute::Dictionary(record.members.iter().filter_map(entry).collect())
}

/// What a member is that its record leaves out.
pub(super) fn zero(member: &Member) -> Attribute {
    match member.holds {
        Holds::Integers => Attribute::i64_array([]),
        Holds::Float => Attribute::Float(ir::Float(0.0), Scalar::F64.into()),
        Holds::Boolean => Attribute::Bool(false),
        _ => Attribute::i64(0),
    }
}

fn none() -> Attribute {
    Attribute::Type(Type::Opaque("none".into()).into())
}

fn pairs(rows: usize, bytes: &[u8]) -> Attribute {
    Attribute::dense(TensorType::new(Shape::of_sizes(&[rows, 2]), Scalar::I64), bytes)
}

/// Readers take a tensor of any size that is full of the default for one that is not set.
fn unset(field: &Field) -> Attribute {
    match (field.unset, field.kind) {
        (Unset::Integer(it), AttributeKind::IntegerArray(scalar)) => {
            Attribute::IntegerArray(scalar, [it].into())
        }
        (Unset::Integer(it), AttributeKind::ElementsOf(_)) => pairs(1, &it.to_le_bytes()),
        (Unset::Integer(it), AttributeKind::Integer(scalar)) => {
            Attribute::Integer(it.into(), scalar.into())
        }
        (Unset::Integer(it), _) => Attribute::Integer(it.into(), Scalar::I32.into()),
        (Unset::Case(case), AttributeKind::Enum(cases)) => Attribute::case(cases.name, case),
        (Unset::Case(case), AttributeKind::Record(record)) => {
            let cases = record.members.iter().filter_map(|member| match member.holds {
                Holds::Case(cases) => Some((member.name, Attribute::case(cases.name, case))),
                _ => None,
            });
            Attribute::record(record.name, cases)
        }
        (_, AttributeKind::Unit) => Attribute::Bool(false),
        (_, kind) => {
            let empty = [
                Attribute::Bool(false),
                Attribute::string(""),
                Attribute::Array([].into()),
                Attribute::Dictionary([].into()),
                Attribute::i64_array([]),
                pairs(0, &[]),
            ];
            empty.into_iter().find(|value| kind.accepts(value)).unwrap_or_else(none)
        }
    }
}
