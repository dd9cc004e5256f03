//! The attributes of StableHLO and CHLO: enums, and records of named fields.

use std::sync::Arc;

use grammar::Rule;
use scalar::Scalar;
use spec::rule;

use super::tree::Node;
use super::{Parsed, Reader, Reported};
use crate::suggest;
use ir::diagnostic::{Diagnostic, alternatives};
use ir::{Attribute, Dim, Name, NamedAttribute, Span};

const DIRECTIONS: &[&str] = &["EQ", "NE", "GE", "GT", "LE", "LT"];
const COMPARISON_TYPES: &[&str] = &["NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED"];
const PRECISIONS: &[&str] = &["DEFAULT", "HIGH", "HIGHEST"];

const ENUMS: &[(&str, &[&str])] = &[
    ("chlo.comparison_direction", DIRECTIONS),
    ("chlo.comparison_type", COMPARISON_TYPES),
    ("chlo.precision", PRECISIONS),
    ("stablehlo.comparison_direction", DIRECTIONS),
    ("stablehlo.comparison_type", COMPARISON_TYPES),
    ("stablehlo.fft_type", &["FFT", "IFFT", "RFFT", "IRFFT"]),
    ("stablehlo.precision", PRECISIONS),
    ("stablehlo.result_accuracy_mode", &["DEFAULT", "HIGHEST", "TOLERANCE"]),
    ("stablehlo.rng_algorithm", &["DEFAULT", "THREE_FRY", "PHILOX"]),
    ("stablehlo.rng_distribution", &["UNIFORM", "NORMAL"]),
    ("stablehlo.transpose", &["TRANSPOSE_INVALID", "NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"]),
];

/// What a field holds.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Integers,
    Integer,
    Float,
    Boolean,
    Text,
    Type,
    Mode,
    SubAxis,
    MeshAxes,
    Literal,
    List,
    /// Another record, by its name.
    Nested(&'static str),
    Any,
}

/// Which fields the text must give, and how.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Any of them, in any order, and a comma may follow the last.
    Free,
    /// All but those named, in any order.
    AllBut(&'static [&'static str]),
    /// All but those named, in the order of the table.
    OrderedBut(&'static [&'static str]),
}

struct Record {
    name: &'static str,
    style: Style,
    fields: &'static [(&'static str, Kind)],
}

const TYPE_EXTENSIONS: &str = "stablehlo.type_extensions";
const BLOCK_SCALING: &str = "stablehlo.tensor_block_scaling_config";
const SPARSITY: &str = "stablehlo.tensor_sparsity_config";

/// How a list of integers in a record holds `?`.
const DYNAMIC: i64 = i64::MIN;

#[rustfmt::skip]
const RECORDS: &[Record] = {
    use Kind::*;
    &[
        Record { name: "stablehlo.dot", style: Style::Free, fields: &[
            ("lhs_batching_dimensions", Integers), ("rhs_batching_dimensions", Integers),
            ("lhs_contracting_dimensions", Integers), ("rhs_contracting_dimensions", Integers),
        ] },
        Record { name: "chlo.ragged_dot", style: Style::Free, fields: &[
            ("lhs_batching_dimensions", Integers), ("rhs_batching_dimensions", Integers),
            ("lhs_contracting_dimensions", Integers), ("rhs_contracting_dimensions", Integers),
            ("lhs_ragged_dimensions", Integers), ("rhs_group_dimensions", Integers),
        ] },
        Record { name: "stablehlo.gather", style: Style::Free, fields: &[
            ("offset_dims", Integers), ("collapsed_slice_dims", Integers), ("operand_batching_dims", Integers),
            ("start_indices_batching_dims", Integers), ("start_index_map", Integers), ("index_vector_dim", Integer),
        ] },
        Record { name: "stablehlo.scatter", style: Style::Free, fields: &[
            ("update_window_dims", Integers), ("inserted_window_dims", Integers), ("input_batching_dims", Integers),
            ("scatter_indices_batching_dims", Integers), ("scatter_dims_to_operand_dims", Integers),
            ("index_vector_dim", Integer),
        ] },
        Record { name: "stablehlo.conv", style: Style::Free, fields: &[
            ("input_batch_dimension", Integer), ("input_feature_dimension", Integer),
            ("input_spatial_dimensions", Integers),
            ("kernel_input_feature_dimension", Integer), ("kernel_output_feature_dimension", Integer),
            ("kernel_spatial_dimensions", Integers),
            ("output_batch_dimension", Integer), ("output_feature_dimension", Integer),
            ("output_spatial_dimensions", Integers),
        ] },
        Record { name: "stablehlo.dot_algorithm", style: Style::OrderedBut(&[]), fields: &[
            ("lhs_precision_type", Type), ("rhs_precision_type", Type), ("accumulation_type", Type),
            ("lhs_component_count", Integer), ("rhs_component_count", Integer), ("num_primitive_operations", Integer),
            ("allow_imprecise_accumulation", Boolean),
        ] },
        Record { name: "stablehlo.block_scaling_config", style: Style::AllBut(&["lhs", "rhs"]), fields: &[
            ("lhs", Nested(BLOCK_SCALING)), ("rhs", Nested(BLOCK_SCALING)),
        ] },
        Record { name: BLOCK_SCALING, style: Style::AllBut(&["zero_idx", "strides", "steps", "block_sizes"]), fields: &[
            ("scale_idx", Integer), ("zero_idx", Integer),
            ("strides", Integers), ("steps", Integers), ("block_sizes", Integers),
        ] },
        Record { name: "stablehlo.sparsity_config", style: Style::AllBut(&["lhs", "rhs"]), fields: &[
            ("lhs", Nested(SPARSITY)), ("rhs", Nested(SPARSITY)),
        ] },
        Record { name: SPARSITY, style: Style::AllBut(&[]), fields: &[
            ("num_non_zero", Integer), ("block_size", Integer), ("dimension", Integer), ("stride", Integer),
            ("idx", Integer),
        ] },
        Record { name: "stablehlo.output_operand_alias", style: Style::OrderedBut(&[]), fields: &[
            ("output_tuple_indices", Integers), ("operand_index", Integer), ("operand_tuple_indices", Integers),
        ] },
        Record { name: "stablehlo.result_accuracy", style: Style::OrderedBut(&["atol", "rtol", "ulps"]), fields: &[
            ("atol", Float), ("rtol", Float), ("ulps", Integer), ("mode", Mode),
        ] },
        Record { name: "stablehlo.channel_handle", style: Style::AllBut(&[]), fields: &[
            ("handle", Integer), ("type", Integer),
        ] },
        Record { name: TYPE_EXTENSIONS, style: Style::AllBut(&[]), fields: &[("bounds", Integers)] },
        Record { name: "stablehlo.axis_ref", style: Style::AllBut(&["sub_axis_info"]), fields: &[
            ("name", Text), ("sub_axis_info", SubAxis),
        ] },
        Record { name: "stablehlo.mesh_axis", style: Style::AllBut(&[]), fields: &[("name", Text), ("size", Integer)] },
        Record { name: "stablehlo.mesh", style: Style::OrderedBut(&["device_ids"]), fields: &[
            ("axes", MeshAxes), ("device_ids", Literal),
        ] },
        Record { name: "stablehlo.replica_group_mesh_axes", style: Style::AllBut(&[]), fields: &[
            ("mesh", Any), ("axes", List),
        ] },
    ]
};

/// The names of a record's fields, in the order in which text gives them.
pub(crate) fn field_names(record: &str) -> impl Iterator<Item = &'static str> {
    let known = RECORDS.iter().find(|known| known.name == record);
    known.into_iter().flat_map(|known| known.fields).map(|&(name, _)| name)
}

/// The record `name`, with `values` for its fields in order. An empty list is left out, as MLIR prints it.
pub(super) fn record_of(
    name: &'static str,
    values: impl IntoIterator<Item = (Attribute, Span)>,
) -> Attribute {
    let fields = field_names(name).zip(values);
    let fields = fields.map(|(name, (value, span))| NamedAttribute {
        name: Name::new_static(name),
        value,
        span,
    });
    Attribute::Record {
        name: Name::new_static(name),
        fields: fields.filter(|field| !is_empty_list(field)).collect(),
    }
}

fn is_empty_list(field: &NamedAttribute) -> bool {
    field.value.as_integer_array().is_some_and(<[i64]>::is_empty)
}

/// The bounds in a `#stablehlo.bounds<...>`.
pub(super) fn bounds(attribute: &Attribute) -> Option<impl Iterator<Item = Dim>> {
    let is_bounds = matches!(attribute, Attribute::Record { name, .. } if name == TYPE_EXTENSIONS);
    let bounds = attribute.field("bounds").filter(|_| is_bounds)?.as_integer_array()?;
    Some(bounds.iter().map(|&bound| (bound != DYNAMIC).then_some(bound)))
}

impl Kind {
    fn describe(self) -> &'static str {
        match self {
            Kind::Integers => "a list of integers",
            Kind::Integer => "an integer",
            Kind::Float => "a float",
            Kind::Boolean => "`true` or `false`",
            Kind::Text => "a string",
            Kind::Type => "a type",
            Kind::Mode => "`#stablehlo.result_accuracy_mode<...>`",
            Kind::SubAxis => "`(pre_size)size`",
            Kind::MeshAxes => "a list of one or more `#stablehlo.mesh_axis<...>`",
            Kind::Literal => "a `dense<...>` literal",
            Kind::List => "a list",
            Kind::Nested(_) => "`<field = ...>`",
            Kind::Any => "an attribute",
        }
    }

    fn accepts(self, value: &Attribute) -> bool {
        match (self, value) {
            (Kind::Mode, Attribute::Enum { name, .. }) => name == "stablehlo.result_accuracy_mode",
            (Kind::SubAxis, Attribute::Record { name, .. }) => name == "stablehlo.sub_axis_info",
            (Kind::Nested(wanted), Attribute::Record { name, .. }) => name == wanted,
            (Kind::MeshAxes, Attribute::Array(axes)) => {
                let is_axis = |axis: &Attribute| matches!(axis, Attribute::Record { name, .. } if name == "stablehlo.mesh_axis");
                !axes.is_empty() && axes.iter().all(is_axis)
            }
            (Kind::Any, _)
            | (Kind::Boolean, Attribute::Bool(_))
            | (Kind::Text, Attribute::String(_))
            | (Kind::Type, Attribute::Type(_))
            | (Kind::Literal, Attribute::Elements(_))
            | (Kind::List, Attribute::Array(_)) => true,
            _ => false,
        }
    }
}

impl<'s> Reader<'s, '_> {
    /// `#stablehlo...` or `#chlo...`.
    pub(super) fn own_attribute(&mut self, node: Node<'_, 's>) -> Parsed<Attribute> {
        let mnemonic = node.child(1);
        let name = [node.child(0).text(), mnemonic.text()].join(".");
        let is_enum = ENUMS.iter().any(|&(known, _)| known == name);
        let is_record = RECORDS.iter().any(|record| record.name == name);
        let is_bracketed = node.text().ends_with('>');
        match node.children().nth(2).map(|body| (body.rule(), body)) {
            Some((Rule::word | Rule::quoted, case)) if is_enum && is_bracketed => {
                self.enum_case(&name, case)
            }
            Some((Rule::fields, fields)) if is_record => self.record(&name, fields),
            Some((Rule::conv_layouts, layouts)) if is_record => self.conv_layouts(layouts),
            Some((Rule::bounds, bounds)) if name == "stablehlo.bounds" => {
                let fields = [NamedAttribute::new("bounds", self.sizes(bounds)?)];
                Ok(Attribute::Record { name: TYPE_EXTENSIONS.into(), fields: fields.into() })
            }
            Some((Rule::sub_axis, sub_axis)) if name == "stablehlo.sub_axis_info" => {
                self.sub_axis(sub_axis)
            }
            _ if is_enum || is_record => {
                let form = if is_enum {
                    format!("{} CASE>", name.replacen('.', "<", 1))
                } else {
                    format!("{name}<field = ...>")
                };
                Err(self.error(
                    rule::syntax::unknown_attribute,
                    node.span(),
                    format!("this attribute is written `#{form}`"),
                ))
            }
            _ => {
                let known = ENUMS
                    .iter()
                    .map(|&(name, _)| name)
                    .chain(RECORDS.iter().map(|record| record.name));
                let help = suggest::did_you_mean("#", &name, known.chain(["stablehlo.bounds"]));
                let diagnostic = Diagnostic::invalid(
                    rule::syntax::unknown_attribute,
                    format!("there is no attribute `#{name}`"),
                );
                Err(self.report(diagnostic.at(mnemonic.span()).maybe_help(help)))
            }
        }
    }

    pub(super) fn enum_case(&mut self, name: &str, case: Node<'_, 's>) -> Parsed<Attribute> {
        let &(name, cases) = ENUMS.iter().find(|&&(known, _)| known == name).ok_or(Reported)?;
        let value = cases[self.choice(case, cases, rule::syntax::enum_case)?];
        Ok(Attribute::Enum { name: Name::new_static(name), value: Name::new_static(value) })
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
            let diagnostic = Diagnostic::invalid(
                rule,
                format!("expected {}, found `{found}`", alternatives(&quoted)),
            );
            self.report(diagnostic.at(word.span()).maybe_help(help))
        })
    }

    /// The record `name` from a `fields` node, with its fields in the order of the table.
    pub(super) fn record(&mut self, name: &str, node: Node<'_, 's>) -> Parsed<Attribute> {
        let record = RECORDS.iter().find(|record| record.name == name).ok_or(Reported)?;
        let names: Vec<&str> = field_names(name).collect();
        let mut fields: Vec<Option<NamedAttribute>> = vec![None; names.len()];
        for field in node.children() {
            if field.rule() == Rule::trailing_comma {
                if record.style == Style::Free {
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
            let later = fields[place..].iter().flatten().next();
            let flaw = match later {
                Some(earlier) if earlier.name == key.text() => Some("is given twice".to_owned()),
                Some(later) if matches!(record.style, Style::OrderedBut(_)) => {
                    Some(format!("must come before `{}`", later.name))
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
            let (name, kind) = record.fields[place];
            fields[place] = Some(NamedAttribute {
                name: Name::new_static(name),
                value: self.field(kind, value)?,
                span: value.span(),
            });
        }
        if let Style::AllBut(optional) | Style::OrderedBut(optional) = record.style
            && let Some((missing, _)) = names
                .iter()
                .zip(&fields)
                .find(|(name, field)| field.is_none() && !optional.contains(name))
        {
            return Err(self.error(
                rule::syntax::field,
                node.span(),
                format!("`#{name}` needs the field `{missing}`"),
            ));
        }
        let fields = fields
            .into_iter()
            .flatten()
            .filter(|field| record.style != Style::Free || !is_empty_list(field));
        Ok(Attribute::Record { name: Name::new_static(record.name), fields: fields.collect() })
    }

    fn field(&mut self, kind: Kind, node: Node<'_, 's>) -> Parsed<Attribute> {
        let is_bare_number = node.rule() == Rule::number_attribute && node.children().count() == 1;
        let value = match (kind, node.rule()) {
            (Kind::Integers, Rule::sizes) => return self.sizes(node),
            (Kind::Integer, _) if is_bare_number || node.rule() == Rule::boolean => {
                return self.bounded(node).map(Attribute::i64);
            }
            (Kind::Float, _) if is_bare_number => return self.number(node, Scalar::F64.into()),
            (Kind::Boolean, _) if is_bare_number => {
                Some(Attribute::Bool(self.bounded::<i64>(node)? != 0))
            }
            (Kind::Nested(name), Rule::fields) => return self.record(name, node),
            (_, Rule::sizes | Rule::fields) => None,
            (_, Rule::sub_axis) => Some(self.sub_axis(node)?),
            (_, Rule::axes) => {
                let axes = node.children().map(|axis| match axis.rule() {
                    Rule::fields => self.record("stablehlo.mesh_axis", axis),
                    _ => self.attribute(axis),
                });
                Some(Attribute::Array(axes.collect::<Parsed<_>>()?))
            }
            _ => Some(self.attribute(node)?),
        };
        let value = value.filter(|value| kind.accepts(value));
        value.ok_or_else(|| {
            self.error(
                rule::syntax::field,
                node.span(),
                format!("expected {} for this field", kind.describe()),
            )
        })
    }

    fn sizes(&mut self, list: Node<'_, 's>) -> Parsed<Attribute> {
        let sizes = list.children().map(|size| Ok(self.size(size)?.unwrap_or(DYNAMIC)));
        sizes.collect::<Parsed<Arc<[i64]>>>().map(Attribute::i64_array)
    }

    fn sub_axis(&mut self, node: Node<'_, 's>) -> Parsed<Attribute> {
        let fields = ["pre_size", "size"].into_iter().zip(self.integers(node)?);
        let fields =
            fields.map(|(name, value)| NamedAttribute::new(name, Attribute::i64(value))).collect();
        Ok(Attribute::Record { name: "stablehlo.sub_axis_info".into(), fields })
    }
}
