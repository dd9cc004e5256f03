//! What each part of an op's form adds to the op.

use grammar::Rule;
use scalar::Scalar;
use spec::rule;

use super::convolution::integer_literal;
use super::operation::PartialOp;
use super::records;
use super::tree::Node;
use super::values::Use;
use super::{Parsed, Reader};
use crate::definition::AttributeKind;
use crate::ops::sharding::Reduction;
use ir::{Attribute, Element, Span};

/// How the value of an attribute is read when a pretty form gives it bare.
#[derive(Clone, Copy)]
enum Bare {
    /// As the kind of the attribute in the op's definition says.
    ByKind,
    Number(Scalar),
    /// A word that stands for its position in the list.
    Numbered(Scalar, &'static [&'static str]),
    /// A word or a string.
    Text,
    /// A symbol that stands for its name.
    SymbolName,
    /// The body of another dialect's attribute, and what goes before and after it.
    Opaque(&'static str, &'static str),
}

const PREDICATES: &[&str] = &["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const DIRECTIONS: &[&str] = &["NONE", "FORWARD", "BACKWARD", "BOTH"];
const AXIS_LIST: Bare = Bare::Opaque("#sdy<axis_ref_list", ">");
const AXIS_LISTS: Bare = Bare::Opaque("#sdy<list_of_axis_ref_lists", ">");

/// The attribute that a rule of the grammar sets.
fn attribute_of(rule: Rule) -> Option<(&'static str, Bare)> {
    macro_rules! named_as_their_rules {
        ($($($name:ident)+ => $bare:expr,)*) => {
            match rule {
                $($(Rule::$name => (stringify!($name), $bare),)+)*
                Rule::composite_name => ("name", Bare::Text),
                Rule::sharded_axes => ("axes", AXIS_LISTS),
                Rule::replicated_axes => ("axes", AXIS_LIST),
                Rule::expected_value => ("value", Bare::ByKind),
                _ => return None,
            }
        };
    }
    Some(named_as_their_rules! {
        algorithm callee compare_type comparison_direction dimension dimensions group_id index is_stable k => Bare::ByKind,
        lower passing precision_config probe_id tolerance => Bare::ByKind,
        iteration => Bare::Number(Scalar::U32),
        max_ulp_difference min_ulp_difference => Bare::Number(Scalar::U64),
        predicate => Bare::Numbered(Scalar::I64, PREDICATES),
        allowed_direction => Bare::Numbered(Scalar::I32, DIRECTIONS),
        sym_visibility => Bare::Text,
        call_target_name sym_name => Bare::SymbolName,
        mesh => Bare::Opaque("#sdy.mesh", ""),
        sharding out_sharding => Bare::Opaque("#sdy.sharding", ""),
        in_shardings out_shardings => Bare::Opaque("#sdy.sharding_per_value<", ">"),
        manual_axes => Bare::Opaque("#sdy<manual_axes", ">"),
        gathering_axes reduce_scatter_axes slicing_axes => AXIS_LISTS,
        reduction_axes => AXIS_LIST,
        params => Bare::Opaque("#sdy<all_to_all_param_list", ">"),
        reduction_op => Bare::Numbered(Scalar::I32, &Reduction::NAMES),
    })
}

impl<'s> Reader<'s, '_> {
    pub(super) fn part(&mut self, partial: &mut PartialOp<'s>, part: Node<'_, 's>) -> Parsed<()> {
        let span = part.span();
        match part.rule() {
            Rule::value => partial.uses.push(used(part)),
            Rule::location_alias | Rule::location_attribute => {
                partial.op.location = self.trailing_location(part)
            }
            Rule::dictionary => self.attribute_dictionary(partial, part)?,
            Rule::properties => self.properties(partial, part)?,
            Rule::property_list => partial.merge(self.dictionary(part)),
            Rule::overflow_flags | Rule::exact_flag | Rule::nneg_flag => {
                self.flag(partial, part)?
            }
            Rule::constant_value => self.constant_value(partial, part.child(0))?,
            Rule::successors => {
                partial.op.successors =
                    part.children().map(|name| self.labelled_block(name, false)).collect()
            }
            Rule::argument => partial.arguments.push(self.argument(part)),
            Rule::slice_ranges => self.slice_ranges(partial, part)?,
            Rule::dot_dimensions => {
                partial.set("dot_dimension_numbers", self.dot_dimensions(part)?, span)
            }
            Rule::keywords => self.keywords(partial, part)?,
            Rule::conv_layouts => partial.set("dimension_numbers", self.conv_layouts(part)?, span),
            Rule::window_field => self.window_field(partial, part)?,
            Rule::float_format => {
                for (name, bits) in
                    ["exponent_bits", "mantissa_bits"].into_iter().zip(part.children())
                {
                    partial.set(
                        name,
                        Attribute::Integer(self.bounded::<i32>(bits)?.into(), Scalar::I32.into()),
                        bits.span(),
                    );
                }
            }
            Rule::extents => {
                let extents = self.integers(part.child(0))?;
                partial.set(
                    "shape",
                    integer_literal(&[extents.len()], Element::Index, &extents),
                    span,
                );
            }
            Rule::scan_inits => {
                let sizes = [partial.uses.len() as i64, part.children().count() as i64];
                partial.set(
                    "operandSegmentSizes",
                    Attribute::IntegerArray(Scalar::I32, sizes.into()),
                    Span::UNKNOWN,
                );
                partial.uses.extend(part.children().map(used));
            }
            rule => match attribute_of(rule) {
                Some((name, bare)) => {
                    let field = partial.definition.and_then(|definition| definition.field(name));
                    let kind = field.map_or(AttributeKind::Any, |field| field.kind);
                    partial.set(name, self.bare(bare, kind, part.child(0))?, part.child(0).span())
                }
                None => self.types(partial, part)?,
            },
        }
        Ok(())
    }

    fn bare(&mut self, bare: Bare, kind: AttributeKind, node: Node<'_, 's>) -> Parsed<Attribute> {
        Ok(match bare {
            _ if matches!(node.rule(), Rule::own_attribute | Rule::dialect_attribute) => {
                self.attribute(node)?
            }
            Bare::ByKind => self.bare_value(kind, node)?,
            Bare::Number(scalar) => self.number(node, scalar.into())?,
            Bare::Numbered(scalar, words) => Attribute::Integer(
                self.choice(node, words, rule::syntax::enum_case)? as i128,
                scalar.into(),
            ),
            Bare::Text if node.rule() == Rule::word => Attribute::string(node.text()),
            Bare::Text => Attribute::String(self.string(node)?.into()),
            Bare::SymbolName => self.bare(Bare::Text, kind, node.child(0))?,
            Bare::Opaque(before, after) => {
                let text = [before, &self.expanded(node)?, after].concat();
                self.opaque(text.into(), node.span())?
            }
        })
    }

    fn slice_ranges(&mut self, partial: &mut PartialOp<'s>, node: Node<'_, 's>) -> Parsed<()> {
        for (position, name) in
            ["start_indices", "limit_indices", "strides"].into_iter().enumerate()
        {
            let values = node.children().map(|range| {
                range.children().nth(position).map_or(Ok(1), |value| self.bounded(value))
            });
            partial.set(
                name,
                Attribute::i64_array(values.collect::<Parsed<Vec<_>>>()?),
                node.span(),
            );
        }
        Ok(())
    }

    fn dot_dimensions(&mut self, node: Node<'_, 's>) -> Parsed<Attribute> {
        let no_batching = std::iter::repeat_n(
            (Attribute::i64_array([]), Span::UNKNOWN),
            4 - node.children().count(),
        );
        let given = node
            .children()
            .map(|list| Ok((Attribute::i64_array(self.integers(list)?), list.span())));
        let values = no_batching.chain(given.collect::<Parsed<Vec<_>>>()?);
        Ok(records::named("stablehlo.dot")?.with(values.map(Some)))
    }
}

pub(super) fn used<'s>(value: Node<'_, 's>) -> Use<'s> {
    let text = value.text();
    match text.bytes().position(|byte| byte == b'#') {
        Some(at) => Use {
            name: text[..at].trim_end(),
            number: text[at + 1..].parse().unwrap_or(usize::MAX),
            span: value.span(),
        },
        None => Use { name: text, number: 0, span: value.span() },
    }
}
