//! The one definition of each op. The verifier's shared checks, the readers of text and bytecode, the printer and the
//! judge all take what they know of an op from here.

mod attribute_kind;
mod form;
mod numeric_class;
mod record;
mod type_class;
mod vhlo;

use spec::Rule;

pub use attribute_kind::AttributeKind;
pub(crate) use attribute_kind::describe;
pub(crate) use form::{Form, Syntax, Types};
pub use numeric_class::NumericClass;
pub use record::{Enumeration, Record};
pub(crate) use record::{
    Flag, Holds, InVhlo, Member, Order, Presence, TYPE_EXTENSIONS, enumerations, records,
};
pub use type_class::{TypeClass, elements};
pub(crate) use type_class::{axis_flaw, hidden_flaw};
pub(crate) use vhlo::{Unset, Vhlo};

use crate::verify::{RawOp, Report, Verdict};

/// An operand or result, or a run of them.
///
/// A wrong type is reported under the I-label that the op's spec page gives to `name`, if it gives one.
#[derive(Clone, Copy)]
pub struct Slot {
    pub name: &'static str,
    pub class: TypeClass,
    /// Several variadic slots share the values equally.
    pub variadic: bool,
    pub rule: Option<&'static Rule>,
}

impl Slot {
    pub const fn one(name: &'static str, class: TypeClass) -> Slot {
        Slot { name, class, variadic: false, rule: None }
    }

    pub const fn many(name: &'static str, class: TypeClass) -> Slot {
        Slot { name, class, variadic: true, rule: None }
    }

    /// Reports a wrong type under this rule instead.
    pub const fn rule(self, rule: &'static Rule) -> Slot {
        Slot { rule: Some(rule), ..self }
    }
}

/// An attribute that an op knows. It finds its I-label as a `Slot` does.
#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub kind: AttributeKind,
    pub required: bool,
    pub rule: Option<&'static Rule>,
    /// The first version of the op that stores it in VHLO, if any does.
    pub(crate) since: Option<u8>,
    pub(crate) unset: Unset,
    /// Plain bytecode from older writers lacks it. An op lists such attributes in the order in which it gained them.
    pub(crate) late: bool,
}

impl Field {
    pub const fn required(name: &'static str, kind: AttributeKind) -> Field {
        Field { required: true, ..Field::optional(name, kind) }
    }

    pub const fn optional(name: &'static str, kind: AttributeKind) -> Field {
        Field {
            name,
            kind,
            required: false,
            rule: None,
            since: Some(1),
            unset: Unset::FalseOrEmpty,
            late: false,
        }
    }

    pub(crate) const fn since(self, version: u8) -> Field {
        Field { since: Some(version), late: version > 1, ..self }
    }

    pub(crate) const fn outside_vhlo(self) -> Field {
        Field { since: None, ..self }
    }

    pub(crate) const fn unset(self, unset: Unset) -> Field {
        Field { unset, ..self }
    }

    pub(crate) const fn late(self) -> Field {
        Field { late: true, ..self }
    }

    pub const fn rule(self, rule: &'static Rule) -> Field {
        Field { rule: Some(rule), ..self }
    }
}

#[derive(Clone, Copy)]
pub struct Definition {
    /// The full name, such as `stablehlo.add`.
    pub name: &'static str,
    pub(crate) form: Form,
    pub(crate) vhlo: Vhlo,
    pub class: NumericClass,
    pub operands: &'static [Slot],
    pub results: &'static [Slot],
    pub attributes: &'static [Field],
    /// Each has exactly one block that ends in a terminator, unless `free_regions` is set.
    pub regions: &'static [&'static str],
    /// The last region may come any number of times, or not at all.
    pub variadic_regions: bool,
    /// The op's verifier judges the blocks of its regions itself.
    pub free_regions: bool,
    pub terminated_by: Option<&'static str>,
    pub is_terminator: bool,
    /// `reduce` may name it after `applies`.
    pub(crate) commutative: bool,
    /// Its regions cannot see outer values.
    pub isolated: bool,
    /// Its rules depend on the values of operands, so a run verifies it again even when all types are static.
    pub reads_operand_values: bool,
    pub verify: fn(&RawOp, &mut Report) -> Verdict,
}

impl Definition {
    /// An op with no operands, results, attributes or regions.
    pub(crate) const fn new(
        name: &'static str,
        form: Form,
        vhlo: Vhlo,
        class: NumericClass,
        verify: fn(&RawOp, &mut Report) -> Verdict,
    ) -> Definition {
        Definition {
            name,
            form,
            vhlo,
            class,
            commutative: false,
            operands: &[],
            results: &[],
            attributes: &[],
            regions: &[],
            variadic_regions: false,
            free_regions: false,
            terminated_by: None,
            is_terminator: false,
            isolated: false,
            reads_operand_values: false,
            verify,
        }
    }

    pub const fn operands(self, operands: &'static [Slot]) -> Definition {
        Definition { operands, ..self }
    }

    pub const fn results(self, results: &'static [Slot]) -> Definition {
        Definition { results, ..self }
    }

    pub const fn attributes(self, attributes: &'static [Field]) -> Definition {
        Definition { attributes, ..self }
    }

    pub const fn regions(self, regions: &'static [&'static str]) -> Definition {
        Definition { regions, ..self }
    }

    pub const fn variadic_regions(self, regions: &'static [&'static str]) -> Definition {
        Definition { regions, variadic_regions: true, ..self }
    }

    pub const fn free_regions(self, regions: &'static [&'static str]) -> Definition {
        Definition { regions, free_regions: true, ..self }
    }

    pub const fn terminated_by(self, terminator: &'static str) -> Definition {
        Definition { terminated_by: Some(terminator), ..self }
    }

    pub const fn terminator(self) -> Definition {
        Definition { is_terminator: true, ..self }
    }

    pub(crate) const fn commutative(self) -> Definition {
        Definition { commutative: true, ..self }
    }

    pub const fn isolated(self) -> Definition {
        Definition { isolated: true, ..self }
    }

    pub const fn reads_operand_values(self) -> Definition {
        Definition { reads_operand_values: true, ..self }
    }

    /// The attribute of this name, if the op knows it.
    pub fn field(&self, name: &str) -> Option<&'static Field> {
        self.attributes.iter().find(|field| field.name == name)
    }

    /// Since LLVM 24, the pretty form of this op may not have an attribute that it knows in its dictionary.
    pub(crate) fn keeps_properties_apart(&self) -> bool {
        matches!(self.name, "builtin.module" | "func.call") || self.name.starts_with("arith.")
    }

    /// The rule with `label` on this op's spec page, for a verifier that serves several ops.
    pub fn rule(&self, label: &str) -> Option<&'static Rule> {
        self.rules().find(|rule| rule.label() == label)
    }

    /// The I-label that this op's spec page gives to the input `name`.
    pub(crate) fn input_rule(&self, name: &str) -> Option<&'static Rule> {
        self.rules().find(|rule| {
            rule.label().starts_with('I') && rule.text().split('`').nth(1) == Some(name)
        })
    }

    fn rules(&self) -> impl Iterator<Item = &'static Rule> {
        self.name.strip_prefix("stablehlo.").into_iter().flat_map(Rule::in_scope)
    }
}
