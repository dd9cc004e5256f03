//! The pretty forms of modules, functions and the common ops. An op that its form cannot express is left to the generic one.

use std::fmt::{self, Write};

use grammar::Rule;

use super::Printer;
use crate::definition::{AttributeKind, Definition, Field, Form, Types};
use crate::ops;
use crate::ops::function::function_type;
use ir::display::{bare, list, word};
use ir::{Attribute, FunctionType, Operation, RegionId, Type};

/// How a form ends.
enum Ending {
    Types(Types),
    Operands,
    /// `types -> type`
    Arrow,
}

/// The text of a form between the op's name and its dictionary, and the attributes that it shows.
struct Arguments<'a> {
    op: &'a Operation,
    definition: &'static Definition,
    text: String,
    shown: Vec<&'static str>,
}

impl<'a> Arguments<'a> {
    /// The attribute, if the op has it in the right kind.
    fn take(&mut self, name: &'static str) -> Option<&'a Attribute> {
        let kind = self.definition.field(name)?.kind;
        let attribute = self.op.attribute(name).filter(|attribute| kind.accepts(attribute))?;
        self.shown.push(name);
        Some(attribute)
    }

    /// Adds `, keyword = value` for each attribute.
    fn keywords(&mut self, keywords: &[(&str, Field)]) -> Option<()> {
        for (keyword, field) in keywords {
            let (value, comma) =
                (self.take(field.name)?, if self.text.is_empty() { "" } else { "," });
            let value = value.as_enum().map_or_else(|| bare(value).to_string(), str::to_owned);
            self.text += &format!("{comma} {keyword} = {value}");
        }
        Some(())
    }

    fn compare(&mut self) -> Option<()> {
        let direction = self.take("comparison_direction")?;
        self.text = format!(" {},{}", direction.as_enum()?, self.text);
        if let Some(kind) = self.take("compare_type") {
            self.text += &format!(", {}", kind.as_enum()?);
        }
        Some(())
    }

    fn slice(&mut self) -> Option<()> {
        let [starts, limits, strides] = ["start_indices", "limit_indices", "strides"]
            .map(|name| self.take(name)?.as_integer_array());
        let (starts, limits, strides) = (starts?, limits?, strides?);
        let range = |((start, limit), &stride)| match stride {
            1 => format!("{start}:{limit}"),
            _ => format!("{start}:{limit}:{stride}"),
        };
        self.text += &format!(" [{}]", list(starts.iter().zip(limits).zip(strides).map(range)));
        (starts.len() == limits.len() && limits.len() == strides.len()).then_some(())
    }

    fn dot_general(&mut self) -> Option<()> {
        let numbers = self.take("dot_dimension_numbers")?;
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
        if let Some(precisions) = self.take("precision_config") {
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

    fn fill(&mut self) -> Option<Ending> {
        let (operands, results) = (self.op.operands.len(), self.op.results.len());
        self.definition.operand_count().is_none_or(|count| count == operands).then_some(())?;
        let (keywords, types) = match self.definition.form {
            Form::Generic => return None,
            Form::Arrow => return (operands > 0 && results == 1).then_some(Ending::Arrow),
            Form::Own(rule, _) => return self.fill_own(rule),
            Form::Plain(types) => (&[][..], types),
            Form::Keywords(keywords, types) => (keywords, types),
        };
        self.keywords(keywords)?;
        (types == Types::Functional || results == 1).then_some(Ending::Types(types))
    }

    /// The most used of the forms that have a rule of their own. The generic form serves for the others.
    fn fill_own(&mut self, rule: Rule) -> Option<Ending> {
        match (rule, self.op.operands.len(), self.op.results.len()) {
            (Rule::yield_form, _, 0) => return Some(Ending::Operands),
            (Rule::return_form, _, 0) if self.op.attributes.is_empty() => {
                return Some(Ending::Operands);
            }
            (Rule::select_form | Rule::complex_form, _, 1) => {}
            (Rule::get_tuple_element_form, 1, _) => {
                let index = self.take("index")?;
                self.text += &format!("[{}]", bare(index));
            }
            (Rule::compare_form, 2, _) => self.compare()?,
            (Rule::slice_form, 1, _) => self.slice()?,
            (Rule::dot_general_form, 2.., _) => self.dot_general()?,
            (Rule::call_form, ..) => {
                let callee = self.take("callee")?;
                self.call(callee.as_symbol()?);
            }
            (Rule::custom_call_form, ..) => {
                let target = self.take("call_target_name")?;
                self.call(target.as_str()?);
            }
            _ => return None,
        }
        Some(Ending::Types(Types::Functional))
    }
}

impl Printer<'_> {
    /// Writes `op` in its pretty form. `None` if it wrote nothing.
    pub(super) fn pretty(&mut self, op: &Operation) -> Option<fmt::Result> {
        let definition = ops::definition(&op.name).filter(|_| op.successors.is_empty())?;
        let is_unspelled = |field: &Field| {
            !["callee", "sym_name", "value"].contains(&field.name)
                && op.attribute(field.name).is_some()
        };
        if definition.keeps_properties_apart() && definition.attributes.iter().any(is_unspelled) {
            return None;
        }
        let is_bare = op.operands.is_empty() && op.results.is_empty();
        match (definition.syntax(), &op.regions[..]) {
            (Rule::module_form, &[body]) if is_bare => self.module_form(op, body),
            (Rule::function_form, &[body]) if is_bare => self.function_form(op, body),
            (Rule::constant_form, []) => self.constant_form(op),
            (_, []) => {
                let text = if op.operands.is_empty() {
                    String::new()
                } else {
                    format!(" {}", self.names.operands(op))
                };
                let mut arguments = Arguments { op, definition, text, shown: Vec::new() };
                let ending = arguments.fill()?;
                Some(self.plain_form(&arguments, &ending))
            }
            _ => None,
        }
    }

    fn op_name(&mut self, op: &Operation) {
        let short =
            op.name.strip_prefix(self.default_dialect).and_then(|rest| rest.strip_prefix('.'));
        self.out.push_str(short.unwrap_or(&op.name));
    }

    fn plain_form(&mut self, arguments: &Arguments, ending: &Ending) -> fmt::Result {
        self.op_name(arguments.op);
        self.out.push_str(&arguments.text);
        self.dictionary(" ", &arguments.op.attributes, &arguments.shown)?;
        let signature = self.signature(arguments.op);
        let FunctionType { inputs, results } = &signature;
        match ending {
            Ending::Operands if inputs.is_empty() => Ok(()),
            Ending::Operands => write!(self.out, " : {}", list(inputs)),
            Ending::Arrow => write!(self.out, " : {} -> {}", list(inputs), list(results)),
            Ending::Types(Types::Shared | Types::Result)
                if inputs.iter().all(|input| *input == results[0]) =>
            {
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
        // A name that is not UTF-8 has no place in this form: the dictionary may not hold it.
        let name = match op.attribute("sym_name") {
            Some(name) => Some(name.as_str()?),
            None => None,
        };
        is_plain.then(|| {
            self.op_name(op);
            name.map_or(Ok(()), |name| write!(self.out, " @{}", word(name)))?;
            self.dictionary(" attributes ", &op.attributes, &["sym_name"])?;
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
