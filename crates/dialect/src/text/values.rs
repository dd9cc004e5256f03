//! The names of values: one scope for each open region, and the uses that wait for a definition.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use spec::rule;

use super::recovery::token_end;
use super::{Reader, Spelt};
use crate::suggest;
use ir::diagnostic::{Finding, counted};
use ir::{OpId, Operand, Span, Value, ValueId};

/// `%name` or `%name#number` as an operand.
#[derive(Clone, Copy)]
pub(super) struct Use<'s> {
    pub(super) name: &'s str,
    pub(super) number: usize,
    pub(super) span: Span,
}

/// The values that one name stands for, as a range of `Values::bound`.
#[derive(Clone, Copy)]
struct Binding {
    start: u32,
    count: u32,
    span: Span,
}

/// A use of a name that is not defined yet.
struct Waiting<'s> {
    used: Use<'s>,
    ty: Spelt,
    op: OpId,
    position: usize,
    /// Its place in `Values::awaited`.
    serial: usize,
}

#[derive(Default)]
pub(super) struct Values<'s> {
    bindings: FxHashMap<&'s str, Binding>,
    /// The names in scope and their values, innermost last.
    names: Vec<&'s str>,
    bound: Vec<ValueId>,
    waiting: FxHashMap<&'s str, Vec<Waiting<'s>>>,
    /// The name of each use that has had to wait, in order.
    awaited: Vec<&'s str>,
    /// Names whose definition may have stood in text that could not be read.
    excused: FxHashSet<&'s str>,
    /// What an operand holds until, and unless, its name is resolved.
    unresolved: Option<ValueId>,
}

/// The state of `Values` when a region was opened.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    names: usize,
    bound: usize,
    serial: usize,
}

impl<'s> Values<'s> {
    pub(super) fn open(&self) -> Scope {
        Scope { names: self.names.len(), bound: self.bound.len(), serial: self.awaited.len() }
    }

    pub(super) fn close(&mut self, scope: Scope) {
        if scope.names == 0 && self.names.len() > self.bindings.capacity() / 8 {
            self.bindings.clear();
            self.names.clear();
        }
        for name in self.names.drain(scope.names..) {
            self.bindings.remove(name);
        }
        self.bound.truncate(scope.bound);
    }

    pub(super) fn mark_damaged(&mut self, name: &'s str) {
        self.excused.insert(name);
    }

    pub(super) fn excuse_names_in(&mut self, text: &'s str) {
        self.excused.extend(text.match_indices('%').map(|(at, _)| &text[at..token_end(text, at)]));
    }
}

impl<'s> Reader<'s, '_> {
    /// Gives `values` a name in the innermost region.
    pub(super) fn define(&mut self, name: &'s str, span: Span, values: &[ValueId]) {
        let binding =
            Binding { start: self.values.bound.len() as u32, count: values.len() as u32, span };
        match self.values.bindings.entry(name) {
            Entry::Vacant(entry) => {
                entry.insert(binding);
                self.values.names.push(name);
            }
            Entry::Occupied(mut entry) => {
                // Later uses may mean either definition, so they are taken to mean neither.
                let first =
                    std::mem::replace(entry.get_mut(), Binding { count: 0, ..binding }).span;
                let diagnostic = Finding::invalid(
                    rule::syntax::redefinition,
                    format!("`{name}` is defined twice"),
                );
                self.report(
                    diagnostic
                        .at(span)
                        .label(first, "first defined here")
                        .help("give each value a name of its own"),
                );
                return;
            }
        }
        self.values.bound.extend(values);
        if self.values.waiting.is_empty() {
            return;
        }
        let Some(waiting) = self.values.waiting.get_mut(name) else { return };
        let opened = self.regions.last().map_or(0, |region| region.scope.serial);
        for use_inside in
            waiting.split_off(waiting.partition_point(|waiting| waiting.serial < opened))
        {
            let Waiting { used, ty, op, position, .. } = use_inside;
            match self.resolve(used, ty, binding) {
                Ok(value) => self.module[op].operands[position].value = value,
                Err(diagnostic) => self.report_in(op, diagnostic),
            }
        }
    }

    /// The operand at `position` of `op`. One whose name is not defined yet is filled in when it is.
    pub(super) fn operand(
        &mut self,
        op: OpId,
        position: usize,
        used: Use<'s>,
        ty: Spelt,
    ) -> Operand {
        let value = match self.values.bindings.get(used.name).copied() {
            Some(binding) if binding.count == 0 => None,
            Some(binding) => {
                self.resolve(used, ty, binding).map_err(|diagnostic| self.report(diagnostic)).ok()
            }
            None => {
                let waiting = Waiting { used, ty, op, position, serial: self.values.awaited.len() };
                self.values.waiting.entry(used.name).or_default().push(waiting);
                self.values.awaited.push(used.name);
                None
            }
        };
        let value = value.unwrap_or_else(|| {
            *self
                .values
                .unresolved
                .get_or_insert_with(|| self.module.add_value(Value::of_type(self.invalid_type)))
        });
        Operand { value, span: used.span, type_span: ty.span }
    }

    fn resolve(&self, used: Use<'s>, ty: Spelt, binding: Binding) -> Result<ValueId, Finding> {
        if used.number >= binding.count as usize {
            let message = format!(
                "`{}` stands for {}, numbered from 0",
                used.name,
                counted(binding.count as usize, "value")
            );
            let diagnostic = Finding::invalid(rule::syntax::undefined_value, message);
            return Err(diagnostic.at(used.span).label(binding.span, "defined here"));
        }
        let id = self.values.bound[binding.start as usize + used.number];
        let value = self.module[id];
        if value.ty == ty.ty || value.ty == self.invalid_type || ty.ty == self.invalid_type {
            return Ok(id);
        }
        let (name, defined, wanted) =
            (&self.text[used.span.range()], &self.module[value.ty], &self.module[ty.ty]);
        let message = format!("`{name}` has the type `{defined}`, but is used as `{wanted}`");
        let diagnostic = Finding::invalid(rule::syntax::value_type, message).at(used.span);
        Err(diagnostic
            .label(ty.span, "the use has this type")
            .label(value.type_span.or(value.span), "the definition has this type"))
    }

    /// Reports each name that was used in `scope` and never defined, once.
    pub(super) fn report_undefined(&mut self, scope: Scope) {
        let mut first_uses = Vec::new();
        for name in self.values.awaited.drain(scope.serial..) {
            let uses = self.values.waiting.entry(name).or_default();
            let inside =
                uses.drain(uses.partition_point(|waiting| waiting.serial < scope.serial)..);
            first_uses.extend(inside.min_by_key(|waiting| waiting.used.span));
        }
        let excused = std::mem::take(&mut self.values.excused);
        first_uses.retain(|waiting| !excused.contains(waiting.used.name));
        first_uses.sort_unstable_by_key(|waiting| waiting.used.span);
        for Waiting { used, op, .. } in first_uses {
            let is_numbered = used.name[1..].starts_with(|first: char| first.is_ascii_digit());
            let help = if is_numbered || !self.may_suggest() {
                None
            } else {
                suggest::did_you_mean("", used.name, self.values.names.iter().copied())
            };
            let diagnostic = Finding::invalid(
                rule::syntax::undefined_value,
                format!("`{}` is not defined", used.name),
            );
            let scope_help = "a value can be used in the region that defines it, and in the regions inside that one";
            self.report_in(op, diagnostic.at(used.span).help(scope_help).maybe_help(help));
        }
    }

    /// Reports a fault of an op that has been read already.
    fn report_in(&mut self, op: OpId, diagnostic: Finding) {
        self.module[op].damaged = true;
        if !self.past_limit {
            self.diagnostics.push(diagnostic.in_op(self.module, op));
        }
    }
}
