//! The pretty forms of modules, functions and the common ops. An op that its form cannot express is left to the generic one.

use std::fmt::{self, Write};

use grammar::Rule;
use scalar::Scalar;

use super::Printer;
use crate::ops;
use crate::ops::function::function_type;
use crate::text::forms;
use crate::verify::AttributeKind;
use ir::display::{bare, list, word};
use ir::{Attribute, FunctionType, Operation, RegionId, Type};

/// How a form ends.
enum Types {
    Functional,
    /// One type if all are the same.
    Shared,
    Operands,
    Result,
    /// `types -> type`
    Arrow,
}

/// The text of a form between the op's name and its dictionary, and the attributes that it shows.
struct Middle<'a> {
    op: &'a Operation,
    text: String,
    shown: Vec<&'static str>,
}

impl<'a> Middle<'a> {
    fn take(&mut self, name: &'static str, kind: AttributeKind) -> Option<&'a Attribute> {
        let attribute = self.op.attribute(name).filter(|attribute| kind.accepts(attribute))?;
        self.shown.push(name);
        Some(attribute)
    }

    /// Adds `, keyword = value` for each attribute.
    fn keywords(&mut self, kind: AttributeKind, pairs: &[(&str, &'static str)]) -> Option<()> {
        for &(keyword, name) in pairs {
            let (value, comma) =
                (self.take(name, kind)?, if self.op.operands.is_empty() { "" } else { "," });
            self.text += &format!("{comma} {keyword} = {}", bare(value));
        }
        Some(())
    }

    fn compare(&mut self) -> Option<()> {
        let direction = self
            .take("comparison_direction", AttributeKind::Enum("stablehlo.comparison_direction"))?;
        self.text = format!(" {},{}", direction.as_enum()?, self.text);
        if let Some(kind) =
            self.take("compare_type", AttributeKind::Enum("stablehlo.comparison_type"))
        {
            self.text += &format!(", {}", kind.as_enum()?);
        }
        Some(())
    }

    fn slice(&mut self) -> Option<()> {
        let [starts, limits, strides] = ["start_indices", "limit_indices", "strides"]
            .map(|name| self.take(name, AttributeKind::I64_ARRAY)?.as_integer_array());
        let (starts, limits, strides) = (starts?, limits?, strides?);
        let range = |((start, limit), &stride)| match stride {
            1 => format!("{start}:{limit}"),
            _ => format!("{start}:{limit}:{stride}"),
        };
        self.text += &format!(" [{}]", list(starts.iter().zip(limits).zip(strides).map(range)));
        (starts.len() == limits.len() && limits.len() == strides.len()).then_some(())
    }

    fn dot_general(&mut self) -> Option<()> {
        let numbers = self.take("dot_dimension_numbers", AttributeKind::Record("stablehlo.dot"))?;
        if let Some((comma, _)) = self.text.match_indices(", ").nth(1) {
            self.text = format!("{}, [{}]", &self.text[..comma], &self.text[comma + 2..]);
        }
        let axes = |side, role| {
            let axes = numbers.field(&format!("{side}_{role}_dimensions"));
            axes.and_then(Attribute::as_integer_array).unwrap_or_default()
        };
        for role in ["batching", "contracting"] {
            let (lhs, rhs) = (axes("lhs", role), axes("rhs", role));
            if role == "contracting" || !lhs.is_empty() || !rhs.is_empty() {
                self.text += &format!(", {role}_dims = [{}] x [{}]", list(lhs), list(rhs));
            }
        }
        if let Some(precisions) = self.take(
            "precision_config",
            AttributeKind::ArrayOf(&AttributeKind::Enum("stablehlo.precision")),
        ) {
            self.text += &format!(
                ", precision = [{}]",
                list(precisions.as_array()?.iter().filter_map(Attribute::as_enum))
            );
        }
        Some(())
    }

    /// `@target(%operands)`
    fn call(&mut self, target: &str) {
        self.text = format!(" @{}({})", word(target), self.text.trim_start());
    }

    fn fill(&mut self, form: Rule) -> Option<Types> {
        let (axes, count) = (AttributeKind::I64_ARRAY, AttributeKind::I64);
        match (form, self.op.operands.len(), self.op.results.len()) {
            (Rule::unary_form, 1, 1) | (Rule::binary_form, 2, 1) | (Rule::ternary_form, 3, 1)
                if self.op.name.starts_with("stablehlo.") =>
            {
                return Some(Types::Shared);
            }
            (Rule::after_all_form, _, 1) => return Some(Types::Shared),
            (Rule::yield_form, _, 0) => return Some(Types::Operands),
            (Rule::return_form, _, 0) if self.op.attributes.is_empty() => {
                return Some(Types::Operands);
            }
            (Rule::arrow_form, 1.., 1) => return Some(Types::Arrow),
            (Rule::nullary_form, 0, 1) => return Some(Types::Result),
            (Rule::iota_form, 0, 1) => {
                return self.keywords(count, &[("dim", "iota_dimension")]).map(|()| Types::Result);
            }
            (Rule::reverse_form, 1, 1) => {
                return self.keywords(axes, &[("dims", "dimensions")]).map(|()| Types::Shared);
            }
            (Rule::functional_form, ..)
            | (Rule::select_form, 3, 1)
            | (Rule::complex_form, 2, 1) => {}
            (Rule::broadcast_in_dim_form, 1, _) | (Rule::dynamic_broadcast_in_dim_form, 2, _) => {
                self.keywords(axes, &[("dims", "broadcast_dimensions")])?;
            }
            (Rule::transpose_form, 1, _) => self.keywords(axes, &[("dims", "permutation")])?,
            (Rule::dynamic_slice_form, 1.., _) => {
                self.keywords(axes, &[("sizes", "slice_sizes")])?
            }
            (Rule::concatenate_form, ..)
            | (Rule::get_dimension_size_form, 1, _)
            | (Rule::set_dimension_size_form, 2, _) => {
                self.keywords(count, &[("dim", "dimension")])?;
            }
            (Rule::pad_form, 2, _) => {
                self.keywords(
                    axes,
                    &[
                        ("low", "edge_padding_low"),
                        ("high", "edge_padding_high"),
                        ("interior", "interior_padding"),
                    ],
                )?;
            }
            (Rule::get_tuple_element_form, 1, _) => {
                let index = self.take("index", AttributeKind::Integer(Scalar::I32))?;
                self.text += &format!("[{}]", bare(index));
            }
            (Rule::compare_form, 2, _) => self.compare()?,
            (Rule::slice_form, 1, _) => self.slice()?,
            (Rule::dot_general_form, 2.., _) => self.dot_general()?,
            (Rule::call_form, ..) => {
                let callee = self.take("callee", AttributeKind::Symbol)?;
                self.call(callee.as_symbol()?);
            }
            (Rule::custom_call_form, ..) => {
                let target = self.take("call_target_name", AttributeKind::String)?;
                self.call(target.as_str()?);
            }
            _ => return None,
        }
        Some(Types::Functional)
    }
}

impl Printer<'_> {
    /// Writes `op` in its pretty form. `None` if it wrote nothing.
    pub(super) fn pretty(&mut self, op: &Operation) -> Option<fmt::Result> {
        let form = forms::lookup(&op.name).filter(|_| op.successors.is_empty())?.1.rule;
        let strict =
            ops::definition(&op.name).filter(|definition| definition.keeps_properties_apart());
        let is_spelled = |name: &str| ["callee", "sym_name", "value"].contains(&name);
        if strict.is_some_and(|strict| {
            strict
                .attributes
                .iter()
                .any(|field| !is_spelled(field.name) && op.attribute(field.name).is_some())
        }) {
            return None;
        }
        let is_bare = op.operands.is_empty() && op.results.is_empty();
        match (form, &op.regions[..]) {
            (Rule::module_form, &[body]) if is_bare => self.module_form(op, body),
            (Rule::function_form, &[body]) if is_bare => self.function_form(op, body),
            (Rule::constant_form, []) => self.constant_form(op),
            (_, []) => {
                let text = if op.operands.is_empty() {
                    String::new()
                } else {
                    format!(" {}", self.names.operands(op))
                };
                let mut middle = Middle { op, text, shown: Vec::new() };
                let types = middle.fill(form)?;
                Some(self.plain_form(&middle, &types))
            }
            _ => None,
        }
    }

    fn op_name(&mut self, op: &Operation) {
        let short =
            op.name.strip_prefix(self.default_dialect).and_then(|rest| rest.strip_prefix('.'));
        self.out.push_str(short.unwrap_or(&op.name));
    }

    fn plain_form(&mut self, middle: &Middle, types: &Types) -> fmt::Result {
        self.op_name(middle.op);
        self.out.push_str(&middle.text);
        self.dictionary(" ", &middle.op.attributes, &middle.shown)?;
        let signature = self.signature(middle.op);
        let FunctionType { inputs, results } = &signature;
        match types {
            Types::Operands if inputs.is_empty() => Ok(()),
            Types::Operands => write!(self.out, " : {}", list(inputs)),
            Types::Arrow => write!(self.out, " : {} -> {}", list(inputs), list(results)),
            Types::Shared | Types::Result if inputs.iter().all(|input| *input == results[0]) => {
                write!(self.out, " : {}", results[0])
            }
            _ => write!(self.out, " : {signature}"),
        }
    }

    fn constant_form(&mut self, op: &Operation) -> Option<fmt::Result> {
        let value = op.attribute("value")?.as_elements()?;
        let is_own_type = matches!(op.results[..], [result] if self.module.type_of(result).as_tensor() == Some(&value.ty));
        (is_own_type && op.operands.is_empty()).then(|| {
            self.op_name(op);
            self.dictionary(" ", &op.attributes, &["value"])?;
            write!(self.out, " {value}")
        })
    }

    fn module_form(&mut self, op: &Operation, body: RegionId) -> Option<fmt::Result> {
        let is_plain = matches!(self.module[body].blocks[..], [block] if self.module[block].arguments.is_empty());
        is_plain.then(|| {
            self.op_name(op);
            op.symbol_name().map_or(Ok(()), |name| write!(self.out, " @{}", word(name)))?;
            self.dictionary(
                " attributes ",
                &op.attributes,
                op.symbol_name().map_or(&[], |_| &["sym_name"]),
            )?;
            self.body("builtin", body, |_| Ok(()))
        })
    }

    fn function_form(&mut self, op: &Operation, body: RegionId) -> Option<fmt::Result> {
        let (ty, entry) = (function_type(op)?, self.module.entry_block(body)?);
        let visibility = match op.attribute("sym_visibility") {
            Some(visibility) => format!(
                " {}",
                visibility.as_str().filter(|word| ["public", "private", "nested"].contains(word))?
            ),
            None => String::new(),
        };
        let name = op.symbol_name()?;
        if entry.ops.is_empty()
            || !entry.arguments.iter().map(|&argument| self.module.type_of(argument)).eq(&ty.inputs)
        {
            return None;
        }
        let mut shown = vec!["sym_name", "sym_visibility", "function_type"];
        // The header cannot tell a list of empty dictionaries from none, so such a list stays among the attributes.
        let [inputs, results] =
            [("arg_attrs", &ty.inputs), ("res_attrs", &ty.results)].map(|(name, types)| {
                let lists = op.attribute(name).filter(|lists| {
                    AttributeKind::ArrayOf(&AttributeKind::Dictionary).accepts(lists)
                });
                let lists =
                    lists.and_then(Attribute::as_array).filter(|lists| lists.len() == types.len());
                let lists =
                    lists.filter(|lists| lists.iter().any(|list| !list.fields().is_empty()));
                shown.extend(lists.map(|_| name));
                move |position: usize| lists.map_or(&[][..], |lists| lists[position].fields())
            });
        Some(self.body("func", body, |printer| {
            write!(printer.out, "func.func{visibility} @{}(", word(name))?;
            for (position, &argument) in entry.arguments.iter().enumerate() {
                printer.argument(position, argument, inputs(position))?;
            }
            printer.out.push(')');
            let is_lone = matches!(&ty.results[..], [only] if !matches!(only, Type::Function(_)) && results(0).is_empty());
            for (position, result) in ty.results.iter().enumerate() {
                let before = if position > 0 { ", " } else if is_lone { " -> " } else { " -> (" };
                write!(printer.out, "{before}{result}")?;
                printer.dictionary(" ", results(position), &[])?;
            }
            printer.out.push_str(if is_lone || ty.results.is_empty() { "" } else { ")" });
            printer.dictionary(" attributes ", &op.attributes, &shown)
        }))
    }

    /// The region of a module or a function, after its header.
    fn body(
        &mut self,
        dialect: &'static str,
        body: RegionId,
        header: impl FnOnce(&mut Self) -> fmt::Result,
    ) -> fmt::Result {
        let outer = std::mem::replace(&mut self.default_dialect, dialect);
        self.region(body, |printer| {
            header(printer).and_then(|()| printer.out.write_char(' ')).map(|()| true)
        })?;
        self.default_dialect = outer;
        Ok(())
    }
}
