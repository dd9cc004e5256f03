//! The attributes of StableHLO and CHLO: enums, and records of named fields.

use std::sync::Arc;

use grammar::Rule;
use scalar::Scalar;
use spec::rule;

use super::tree::Node;
use super::{Parsed, Reader, Reported};
use crate::definition::{
    AttributeKind, Enumeration, Holds, Order, Record, TYPE_EXTENSIONS, enumerations, records,
};
use crate::suggest;
use ir::diagnostic::{Finding, alternatives};
use ir::{Attribute, Dim, Span};

const SUB_AXIS: &str = "stablehlo.sub_axis_info";

/// How a list of integers in a record holds `?`.
const DYNAMIC: i64 = i64::MIN;

/// The bounds in a `#stablehlo.bounds<...>`.
pub(super) fn bounds(attribute: &Attribute) -> Option<impl Iterator<Item = Dim>> {
    let is_bounds =
        matches!(attribute, Attribute::Record { name, .. } if name == TYPE_EXTENSIONS.name);
    let bounds = attribute.field("bounds").filter(|_| is_bounds)?.as_integer_array()?;
    Some(bounds.iter().map(|&bound| (bound != DYNAMIC).then_some(bound)))
}

fn describe(holds: Holds) -> String {
    match holds {
        Holds::Integers => "a list of integers".to_owned(),
        Holds::Integer => "an integer".to_owned(),
        Holds::Float => "a float".to_owned(),
        Holds::Boolean => "`true` or `false`".to_owned(),
        Holds::Text => "a string".to_owned(),
        Holds::Type => "a type".to_owned(),
        Holds::Literal => "a `dense<...>` literal".to_owned(),
        Holds::Case(enumeration) => format!("`#{}<...>`", enumeration.name),
        Holds::Nested(_) => "`<field = ...>`".to_owned(),
        Holds::SubAxis(_) => "`(pre_size)size`".to_owned(),
        Holds::Several(record) => format!("a list of one or more `#{}<...>`", record.name),
        Holds::List(_) => "a list".to_owned(),
        Holds::SymbolOr(_) => "an attribute".to_owned(),
    }
}

fn accepts(holds: Holds, value: &Attribute) -> bool {
    match (holds, value) {
        (Holds::Case(enumeration), _) => AttributeKind::Enum(enumeration).accepts(value),
        (Holds::Nested(record) | Holds::SubAxis(record), _) => {
            AttributeKind::Record(record).accepts(value)
        }
        (Holds::Several(record), Attribute::Array(items)) => {
            !items.is_empty()
                && items.iter().all(|item| AttributeKind::Record(record).accepts(item))
        }
        (Holds::SymbolOr(_), _)
        | (Holds::Boolean, Attribute::Bool(_))
        | (Holds::Text, Attribute::String(_))
        | (Holds::Type, Attribute::Type(_))
        | (Holds::Literal, Attribute::Elements(_))
        | (Holds::List(_), Attribute::Array(_)) => true,
        _ => false,
    }
}

/// The record that a rule of the grammar spells in a way of its own.
pub(super) fn named(name: &str) -> Parsed<&'static Record> {
    records().find(|record| record.name == name).ok_or(Reported)
}

impl<'s> Reader<'s, '_> {
    /// `#stablehlo...` or `#chlo...`.
    pub(super) fn own_attribute(&mut self, node: Node<'_, 's>) -> Parsed<Attribute> {
        let mnemonic = node.child(1);
        let name = [node.child(0).text(), mnemonic.text()].join(".");
        let (enumeration, record) = (enumerations().find(|it| it.name == name), named(&name).ok());
        let body = node.children().nth(2).map(|body| (body.rule(), body));
        let form = match (body, enumeration, record) {
            (Some((Rule::word | Rule::quoted, case)), Some(cases), _)
                if node.text().ends_with('>') =>
            {
                return self.enum_case(cases, case);
            }
            (Some((Rule::fields, fields)), _, Some(record)) if name != SUB_AXIS => {
                return self.record(record, fields);
            }
            (Some((Rule::conv_layouts, layouts)), _, Some(_)) => return self.conv_layouts(layouts),
            (Some((Rule::sub_axis, sub_axis)), _, Some(_)) => return self.sub_axis(sub_axis),
            (Some((Rule::bounds, bounds)), ..) if name == "stablehlo.bounds" => {
                return Ok(TYPE_EXTENSIONS.with([Some((self.sizes(bounds)?, Span::UNKNOWN))]));
            }
            (_, Some(_), _) => format!("{} CASE>", name.replacen('.', "<", 1)),
            (_, _, Some(_)) if name == SUB_AXIS => {
                "stablehlo<sub_axis_info(pre_size)size>".to_owned()
            }
            (_, _, Some(_)) => format!("{name}<field = ...>"),
            _ => {
                let known = enumerations().map(|it| it.name).chain(records().map(|it| it.name));
                let help = suggest::did_you_mean("#", &name, known.chain(["stablehlo.bounds"]));
                let message = format!("there is no attribute `#{name}`");
                let finding = Finding::invalid(rule::syntax::unknown_attribute, message);
                return Err(self.report(finding.at(mnemonic.span()).maybe_help(help)));
            }
        };
        let message = format!("this attribute is written `#{form}`");
        Err(self.error(rule::syntax::unknown_attribute, node.span(), message))
    }

    pub(super) fn enum_case(
        &mut self,
        enumeration: &Enumeration,
        case: Node<'_, 's>,
    ) -> Parsed<Attribute> {
        let position = self.choice(case, enumeration.cases, rule::syntax::enum_case)?;
        enumeration.case(position).ok_or(Reported)
    }

    /// Which of `words` this is.
    pub(super) fn choice(
        &mut self,
        word: Node<'_, 's>,
        words: &[&str],
        rule: &'static spec::Rule,
    ) -> Parsed<usize> {
        let found = word.text().trim_matches('"');
        words.iter().position(|&word| word == found).ok_or_else(|| {
            let help =
                suggest::did_you_mean("", found, words.iter().copied()).filter(|_| found.len() > 1);
            let quoted: Vec<String> = words.iter().map(|word| format!("`{word}`")).collect();
            let diagnostic = Finding::invalid(
                rule,
                format!("expected {}, found `{found}`", alternatives(&quoted)),
            );
            self.report(diagnostic.at(word.span()).maybe_help(help))
        })
    }

    /// From a `fields` node.
    pub(super) fn record(&mut self, record: &Record, node: Node<'_, 's>) -> Parsed<Attribute> {
        let names: Vec<&str> = record.members.iter().map(|member| member.name).collect();
        let mut values: Vec<Option<(Attribute, Span)>> = vec![None; names.len()];
        for field in node.children() {
            if field.rule() == Rule::trailing_comma {
                if record.order == Order::Free {
                    break;
                }
                return Err(self.error(
                    rule::syntax::field,
                    field.span(),
                    "no comma may follow the last field",
                ));
            }
            let (key, value) = (field.child(0), field.child(1));
            let place = self.choice(key, &names, rule::syntax::field)?;
            let flaw = match values[place..].iter().position(Option::is_some) {
                Some(0) => Some("is given twice".to_owned()),
                Some(ahead) if record.order == Order::Fixed => {
                    Some(format!("must come before `{}`", names[place + ahead]))
                }
                _ => None,
            };
            if let Some(flaw) = flaw {
                return Err(self.error(
                    rule::syntax::field,
                    key.span(),
                    format!("`{}` {flaw}", key.text()),
                ));
            }
            values[place] = Some((self.member(record.members[place].holds, value)?, value.span()));
        }
        let mut given = record.members.iter().zip(&values);
        if let Some((missing, _)) =
            given.find(|(member, value)| value.is_none() && record.requires(member))
        {
            let message = format!("`#{}` needs the field `{}`", record.name, missing.name);
            return Err(self.error(rule::syntax::field, node.span(), message));
        }
        Ok(record.with(values))
    }

    fn member(&mut self, holds: Holds, node: Node<'_, 's>) -> Parsed<Attribute> {
        let is_bare_number = node.rule() == Rule::number_attribute && node.children().count() == 1;
        let value = match (holds, node.rule()) {
            (Holds::Integers, Rule::sizes) => return self.sizes(node),
            (Holds::Integer, _) if is_bare_number || node.rule() == Rule::boolean => {
                return self.bounded(node).map(Attribute::i64);
            }
            (Holds::Float, _) if is_bare_number => return self.number(node, Scalar::F64.into()),
            (Holds::Boolean, _) if is_bare_number => {
                Some(Attribute::Bool(self.bounded::<i64>(node)? != 0))
            }
            (Holds::Nested(record), Rule::fields) => return self.record(record, node),
            (Holds::Several(record) | Holds::List(record), Rule::axes) => {
                let items = node.children().map(|item| match item.rule() {
                    Rule::fields => self.record(record, item),
                    _ => self.attribute(item),
                });
                Some(Attribute::Array(items.collect::<Parsed<_>>()?))
            }
            (_, Rule::sizes | Rule::fields | Rule::axes) => None,
            (_, Rule::sub_axis) => Some(self.sub_axis(node)?),
            _ => Some(self.attribute(node)?),
        };
        value.filter(|value| accepts(holds, value)).ok_or_else(|| {
            self.error(
                rule::syntax::field,
                node.span(),
                format!("expected {} for this field", describe(holds)),
            )
        })
    }

    fn sizes(&mut self, list: Node<'_, 's>) -> Parsed<Attribute> {
        let sizes = list.children().map(|size| Ok(self.size(size)?.unwrap_or(DYNAMIC)));
        sizes.collect::<Parsed<Arc<[i64]>>>().map(Attribute::i64_array)
    }

    fn sub_axis(&mut self, node: Node<'_, 's>) -> Parsed<Attribute> {
        let values = self.integers(node)?.into_iter().map(Attribute::i64);
        Ok(named(SUB_AXIS)?.with(values.map(|value| Some((value, Span::UNKNOWN)))))
    }
}
