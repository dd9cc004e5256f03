//! One op: its name, the pieces of its form with the regions between them, and its results.

use grammar::Rule;
use smallvec::SmallVec;
use spec::rule;

use super::expected::shortened;
use super::lexical::{skip_space, unescape};
use super::recovery::token_end;
use super::region::{Argument, Opening};
use super::tree::{Gap, Node};
use super::values::Use;
use super::{Parsed, Reader, Reported, Spelt};
use crate::definition::{Definition, Form};
use crate::verify::{may_be_newer, newer_op};
use crate::{ops, suggest};
use ir::diagnostic::{Finding, counted};
use ir::{Attribute, Name, NamedAttribute, OpId, Operation, Span, Value};

/// A statement as far as the op's name.
pub(super) struct Head<'s> {
    results: SmallVec<[ResultGroup<'s>; 1]>,
    name: &'s str,
    span: Span,
}

/// `%name` or `%name:count`.
struct ResultGroup<'s> {
    name: &'s str,
    span: Span,
    count: usize,
}

/// What has been read of an op.
#[derive(Default)]
pub(super) struct PartialOp<'s> {
    pub(super) op: Operation,
    pub(super) definition: Option<&'static Definition>,
    pub(super) is_pretty: bool,
    pub(super) uses: SmallVec<[Use<'s>; 4]>,
    pub(super) operand_types: SmallVec<[Spelt; 4]>,
    pub(super) result_types: SmallVec<[Spelt; 2]>,
    /// Where the types stand.
    pub(super) signature: Span,
    /// The arguments that the form gives the op's regions.
    pub(super) arguments: Vec<Argument<'s>>,
}

impl PartialOp<'_> {
    /// Adds an attribute that the form spells in its own way.
    pub(super) fn set(&mut self, name: &'static str, value: Attribute, span: Span) {
        self.op.attributes.push(NamedAttribute { name: Name::new_static(name), value, span });
    }
}

/// The rule that reads what follows a region, if `opener` is the `{` of one.
fn after_region(opener: Rule) -> Option<Rule> {
    match opener {
        Rule::generic_region => Some(Rule::after_generic_region),
        Rule::composite_region => Some(Rule::after_composite_region),
        Rule::cond_region => Some(Rule::after_cond_region),
        Rule::typed_region => Some(Rule::after_typed_region),
        Rule::assuming_region => Some(Rule::after_assuming_region),
        Rule::last_region => Some(Rule::after_last_region),
        _ => None,
    }
}

impl<'s> Reader<'s, '_> {
    pub(super) fn head(&mut self, statement: Node<'_, 's>) -> Head<'s> {
        let mut head = Head { results: SmallVec::new(), name: "", span: Span::UNKNOWN };
        for part in statement.children() {
            match (part.rule(), head.results.last_mut()) {
                (Rule::value_name, _) => head.results.push(ResultGroup {
                    name: part.text(),
                    span: part.span(),
                    count: 1,
                }),
                (Rule::natural, Some(group)) => {
                    group.count = part.text().parse().unwrap_or(usize::MAX)
                }
                _ => (head.name, head.span) = (part.text(), part.span()),
            }
        }
        head
    }

    pub(super) fn operation(&mut self, head: &Head<'s>) -> OpId {
        let owner_damaged = std::mem::take(&mut self.damaged);
        let mut partial = PartialOp::default();
        partial.op.span = head.span;
        let is_whole = match self.identify(head, &mut partial) {
            Ok(form) => {
                self.op = Some((partial.op.name.clone(), head.span));
                self.form(form, &mut partial).is_ok()
            }
            Err(_) => {
                self.skip_statement(self.at);
                false
            }
        };
        if !is_whole {
            self.salvage_symbol(&mut partial);
        } else if !self.ends_cleanly() {
            self.report_stray_punctuation();
        }
        let id = self.finish(head, partial, is_whole);
        self.module[id].damaged |= self.damaged || !is_whole;
        (self.op, self.damaged) = (None, owner_damaged);
        id
    }

    /// Finds the op's full name, and the rule that reads the rest of it.
    fn identify(&mut self, head: &Head<'s>, partial: &mut PartialOp<'s>) -> Parsed<Rule> {
        if head.name.starts_with('"') {
            let bytes =
                unescape(head.name).ok().filter(|bytes| !bytes.is_empty() && !bytes.contains(&0));
            let bytes = bytes.ok_or_else(|| {
                self.error(rule::syntax::op_name, head.span, "this cannot be the name of an op")
            })?;
            let text = String::from_utf8_lossy(&bytes);
            partial.definition = ops::definition(&text);
            partial.op.name =
                partial.definition.map_or_else(|| text.into(), |op| Name::new_static(op.name));
            return Ok(Rule::generic_form);
        }
        let in_default_dialect = || {
            let dialect = self.regions.last().filter(|_| !head.name.contains('.'))?.default_dialect;
            ops::definition(&[dialect, head.name].join("."))
        };
        let diagnostic = match ops::definition(head.name).or_else(in_default_dialect) {
            // Skipped text may have held the brace that would put this in a function.
            None if self.derailed && matches!(head.name, "return" | "call") => {
                return Err(Reported);
            }
            Some(&Definition { name, form: Form::Generic, .. }) => Finding::invalid(
                rule::syntax::op_name,
                format!("`{name}` has only the generic form"),
            )
            .help(format!("write it like `\"{name}\"{}`", Form::GENERIC_USAGE)),
            Some(definition) => {
                (partial.definition, partial.op.name) =
                    (Some(definition), Name::new_static(definition.name));
                return Ok(definition.syntax());
            }
            None => unknown_op(head.name),
        };
        Err(self.report(diagnostic.at(head.span).in_unread_op(head.name, head.span)))
    }

    /// Reads from the op's name to its end.
    fn form(&mut self, form: Rule, partial: &mut PartialOp<'s>) -> Parsed<()> {
        let mut rule = form;
        partial.is_pretty = form != Rule::generic_form;
        loop {
            let opened = self.piece(rule, |reader, node| {
                let mut last = node;
                for part in node.children() {
                    // A part that fails has marked the op as damaged; the others are still worth reading.
                    reader.part(partial, part).unwrap_or(());
                    last = part;
                }
                reader.header(partial, node).unwrap_or(());
                after_region(last.rule()).map(|next| (next, last.span()))
            })?;
            let Some((next, brace)) = opened.or_else(|| self.missing_brace(rule, partial)) else {
                break;
            };
            let default_dialect = match form {
                Rule::generic_form => {
                    self.regions.last().map_or("", |region| region.default_dialect)
                }
                Rule::module_form => "builtin",
                Rule::function_form => "func",
                _ => "",
            };
            let is_isolated = partial.op.name == "func.func";
            let region = self.region(&Opening {
                brace,
                arguments: &partial.arguments,
                default_dialect,
                is_isolated,
            });
            partial.op.regions.push(region);
            if self.past_limit || self.damaged && self.at == self.text.len() {
                return Err(Reported);
            }
            rule = next;
        }
        self.complete(form, partial)
    }

    /// A public function needs a body, so ops that follow its header are taken for one that lacks its `{`.
    fn missing_brace(&mut self, rule: Rule, partial: &PartialOp<'s>) -> Option<(Rule, Span)> {
        let visibility = || partial.op.attribute("sym_visibility").and_then(Attribute::as_str);
        if rule != Rule::function_form || visibility().is_some_and(|word| word != "public") {
            return None;
        }
        let at = skip_space(self.text, self.at);
        ["%", "return", "func.return"].iter().find(|start| self.text[at..].starts_with(**start))?;
        self.report_gap(Gap { rule: Rule::no_lbrace, at }, self.at);
        self.derailed = true;
        Some((Rule::after_last_region, partial.op.span))
    }

    /// Whether what follows an op could start a statement, or end the region.
    fn ends_cleanly(&self) -> bool {
        !self.text[skip_space(self.text, self.at)..]
            .starts_with([',', ':', '(', ')', '[', ']', '<', '>', '=', '-'])
    }

    /// Punctuation after an op means that its form was not followed, so the op cannot be trusted.
    fn report_stray_punctuation(&mut self) {
        let gap = Gap { rule: Rule::no_end, at: skip_space(self.text, self.at) };
        if !self.damaged {
            self.report_gap(gap, self.at);
        }
        self.skip_statement(gap.at);
    }

    /// Keeps the name of a function whose header is broken, so that calls of it are not reported too.
    fn salvage_symbol(&mut self, partial: &mut PartialOp<'s>) {
        let text = &self.text[..self.at];
        let next = |&at: &usize| Some(skip_space(text, token_end(text, at)));
        let symbol = std::iter::successors(Some(partial.op.span.start as usize), next)
            .take(3)
            .find(|&at| text[at..].starts_with('@'));
        let defines_symbol =
            partial.op.name == "sdy.mesh" || text[partial.op.span.range()].starts_with("fun");
        if let Some(at) = symbol.filter(|_| {
            defines_symbol && partial.op.name != "func.call" && partial.op.symbol_name().is_none()
        }) {
            if partial.op.name.is_empty() {
                partial.op.name = "func.func".into();
            }
            partial.set(
                "sym_name",
                Attribute::string(&text[at + 1..token_end(text, at)]),
                Span::UNKNOWN,
            );
        }
    }

    /// Adds the op to the module, resolves its operands and names its results.
    fn finish(&mut self, head: &Head<'s>, partial: PartialOp<'s>, is_whole: bool) -> OpId {
        let PartialOp { op, uses, operand_types, result_types, signature, .. } = partial;
        let id = self.module.add_op(op);
        if uses.len() == operand_types.len() {
            for (position, (&used, &ty)) in uses.iter().zip(&operand_types).enumerate() {
                let operand = self.operand(id, position, used, ty);
                self.module[id].operands.push(operand);
            }
        } else if !self.damaged {
            let message = format!(
                "the op has {}, but types for {}",
                counted(uses.len(), "operand"),
                operand_types.len()
            );
            self.error(rule::syntax::type_count, signature.or(head.span), message);
        }

        let named =
            head.results.iter().fold(0_usize, |total, group| total.saturating_add(group.count));
        let fits = head.results.is_empty()
            || named == result_types.len() && head.results.iter().all(|group| group.count > 0);
        if !fits || !is_whole {
            if is_whole && !self.damaged {
                let message = format!(
                    "the op has {}, but names for {named}",
                    counted(result_types.len(), "result")
                );
                let diagnostic =
                    Finding::invalid(rule::syntax::result_count, message).at(head.results[0].span);
                let help = (result_types.len() > 1)
                    .then(|| format!("write `{}:{} =`", head.results[0].name, result_types.len()));
                self.report(
                    diagnostic.label(signature, "the results are typed here").maybe_help(help),
                );
            }
            head.results.iter().for_each(|group| self.values.mark_damaged(group.name));
            return id;
        }
        let mut spans =
            head.results.iter().flat_map(|group| std::iter::repeat_n(group.span, group.count));
        let value = |ty: &Spelt| Value {
            ty: ty.ty,
            span: spans.next().unwrap_or(head.span),
            type_span: ty.span,
            location: None,
        };
        let results: SmallVec<_> =
            result_types.iter().map(value).map(|value| self.module.add_value(value)).collect();
        let mut rest = &results[..];
        for group in &head.results {
            let (values, later) = rest.split_at(group.count);
            self.define(group.name, group.span, values);
            rest = later;
        }
        self.module[id].results = results;
        id
    }
}

fn unknown_op(name: &str) -> Finding {
    if may_be_newer(name) {
        return newer_op(name);
    }
    if may_exist(name) {
        let message = format!("cannot judge `{name}`: its pretty form is not known here");
        return Finding::cannot_judge(rule::syntax::foreign_form, message).help(
            "the generic form of any op can be read; `mlir-opt --mlir-print-op-generic` prints it",
        );
    }
    let own_part = name.rsplit('.').next().unwrap_or(name);
    let in_dialect =
        |dialect| ops::definition(&[dialect, own_part].join(".")).map(|known| known.name);
    let bare = || suggest::closest(name, ["return", "call", "module"]);
    let meant = ["stablehlo", "chlo", "func", "builtin"]
        .into_iter()
        .find_map(in_dialect)
        .or_else(|| suggest::closest(name, ops::definitions().map(|known| known.name)));
    Finding::invalid(rule::syntax::op_name, format!("there is no op `{}`", shortened(name)))
        .maybe_help(meant.or_else(bare).map(|meant| format!("did you mean `{meant}`?")))
}

/// Whether an op of this name could exist although it has no definition here.
fn may_exist(name: &str) -> bool {
    match name.split_once('.') {
        Some(("func", op)) => matches!(op, "call_indirect" | "constant"),
        Some(("stablehlo" | "chlo" | "sdy" | "builtin" | "check" | "interpreter", _)) | None => {
            false
        }
        Some((dialect, _)) => strsim::damerau_levenshtein(dialect, "stablehlo") > 2,
    }
}
