//! The enums and records of StableHLO and CHLO. Each is declared beside its op, and found through the op's attributes.

use std::sync::LazyLock;

use super::AttributeKind;
use crate::ops;
use ir::{Attribute, Name, NamedAttribute, Span};

/// `#stablehlo<precision HIGH>`
pub struct Enumeration {
    pub(crate) name: &'static str,
    /// What marks it in the bytecode of its own dialect, and in VHLO.
    pub(crate) code: Option<u64>,
    pub(crate) vhlo_code: Option<u64>,
    /// The number that stands for the first case in bytecode.
    pub(crate) first: usize,
    pub(crate) cases: &'static [&'static str],
}

impl Enumeration {
    pub(crate) fn case(&self, position: usize) -> Option<Attribute> {
        let value = Name::new_static(self.cases.get(position)?);
        Some(Attribute::Enum { name: Name::new_static(self.name), value })
    }
}

/// `#stablehlo.gather<offset_dims = [1], ...>`
pub struct Record {
    pub(crate) name: &'static str,
    pub(crate) order: Order,
    /// What marks it in the bytecode of its own dialect.
    pub(crate) code: Option<u64>,
    pub(crate) vhlo: InVhlo,
    /// In the order of their encoding.
    pub(crate) members: &'static [Member],
}

/// How text may list the members of a record.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    /// In any order. Each may be left out, and a comma may follow the last.
    Free,
    Any,
    Fixed,
}

/// How VHLO stores a record.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum InVhlo {
    Absent,
    /// As an attribute that this code marks.
    Code(u64),
    /// Each member as an attribute of the op.
    Spread,
    /// As the op's `channel_id`, and where it is required its `channel_type` too.
    Channel,
    Dictionary,
}

#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub(crate) name: &'static str,
    pub(crate) holds: Holds,
    pub(crate) presence: Presence,
    /// For a record that is spread, the first version of the op that stores this.
    pub(crate) since: u8,
}

#[derive(Clone, Copy)]
pub(crate) enum Holds {
    Integer,
    Integers,
    Float,
    Boolean,
    Text,
    Type,
    Literal,
    Case(&'static Enumeration),
    Nested(&'static Record),
    /// A record of two integers, written `(pre_size)size`.
    SubAxis(&'static Record),
    /// One or more of these.
    Several(&'static Record),
    /// A list, and any attribute. The op's verifier sees to it that they hold such records.
    List(&'static Record),
    SymbolOr(&'static Record),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Presence {
    Required,
    /// Text may leave it out when it is zero or empty. Bytecode never does.
    Defaulted,
    /// With the flags of its own dialect's bytecode and of VHLO.
    Optional(Flag, Flag),
}

/// How bytecode says whether a member is there.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Flag {
    Byte,
    Number,
    /// By the lowest bit of the attribute's index.
    InIndex,
}

impl Member {
    pub(crate) const fn new(name: &'static str, holds: Holds) -> Member {
        Member { name, holds, presence: Presence::Required, since: 1 }
    }

    pub(crate) const fn defaulted(self) -> Member {
        Member { presence: Presence::Defaulted, ..self }
    }

    pub(crate) const fn optional(self, own: Flag, vhlo: Flag) -> Member {
        Member { presence: Presence::Optional(own, vhlo), ..self }
    }

    pub(crate) const fn since(self, since: u8) -> Member {
        Member { since, ..self }
    }
}

/// The bounds of a tensor type, which is the one record that belongs to no op.
pub(crate) const TYPE_EXTENSIONS: Record = Record {
    name: "stablehlo.type_extensions",
    order: Order::Any,
    code: Some(13),
    vhlo: InVhlo::Code(18),
    members: &[Member::new("bounds", Holds::Integers)],
};

impl Record {
    pub(crate) fn requires(&self, member: &Member) -> bool {
        self.order != Order::Free && member.presence == Presence::Required
    }

    /// The record with these values for its members in turn. Like MLIR, it leaves out the empty lists that it may.
    pub(crate) fn with(
        &self,
        values: impl IntoIterator<Item = Option<(Attribute, Span)>>,
    ) -> Attribute {
        let fields = self.members.iter().zip(values).filter_map(|(member, value)| {
            let (value, span) = value?;
            let is_spelled = self.requires(member) || value.as_integer_array() != Some(&[]);
            is_spelled.then(|| NamedAttribute { name: Name::new_static(member.name), value, span })
        });
        Attribute::Record { name: Name::new_static(self.name), fields: fields.collect() }
    }
}

#[derive(Default)]
struct Known {
    enumerations: Vec<&'static Enumeration>,
    records: Vec<&'static Record>,
}

static KNOWN: LazyLock<Known> = LazyLock::new(|| {
    let mut known = Known::default();
    known.add(AttributeKind::Record(&TYPE_EXTENSIONS));
    ops::definitions().flat_map(|op| op.attributes).for_each(|field| known.add(field.kind));
    known
});

impl Known {
    fn add(&mut self, kind: AttributeKind) {
        match kind {
            AttributeKind::ArrayOf(&item) => self.add(item),
            AttributeKind::Either(&first, &second) => {
                [first, second].into_iter().for_each(|kind| self.add(kind))
            }
            AttributeKind::Enum(new)
                if self.enumerations.iter().all(|old| old.name != new.name) =>
            {
                self.enumerations.push(new)
            }
            AttributeKind::Record(new) if self.records.iter().all(|old| old.name != new.name) => {
                self.records.push(new);
                new.members
                    .iter()
                    .filter_map(|member| member.holds.kind())
                    .for_each(|kind| self.add(kind));
            }
            _ => {}
        }
    }
}

impl Holds {
    /// The enum or record that it refers to.
    fn kind(self) -> Option<AttributeKind> {
        use Holds::{Case, List, Nested, Several, SubAxis, SymbolOr};
        match self {
            Case(enumeration) => Some(AttributeKind::Enum(enumeration)),
            Nested(record) | SubAxis(record) | Several(record) | List(record)
            | SymbolOr(record) => Some(AttributeKind::Record(record)),
            _ => None,
        }
    }
}

pub(crate) fn enumerations() -> impl Iterator<Item = &'static Enumeration> {
    KNOWN.enumerations.iter().copied()
}

pub(crate) fn records() -> impl Iterator<Item = &'static Record> {
    KNOWN.records.iter().copied()
}
