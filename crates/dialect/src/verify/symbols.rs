//! The names that modules define, and the functions that ops refer to.

use rustc_hash::FxHashMap;
use spec::{Rule, rule};

use super::{Attr, RawOp, Report, Reported};
use crate::suggest;
use ir::diagnostic::Finding;
use ir::{FunctionType, Module, Name, OpId, Span, Type};

pub(super) type SymbolTable = FxHashMap<Name, OpId>;

pub(super) fn symbol_table(
    module: &Module,
    owner: OpId,
    diagnostics: &mut Vec<Finding>,
) -> SymbolTable {
    let mut table = SymbolTable::default();
    for child in module.children(owner) {
        let Some(name) = module[child].symbol_name() else { continue };
        let first = *table.entry(name.into()).or_insert(child);
        if first != child {
            let diagnostic = Finding::invalid(
                rule::structure::duplicate_symbol,
                format!("`@{name}` is defined twice"),
            );
            diagnostics.push(
                diagnostic.label(module[first].span, "first defined here").in_op(module, child),
            );
        }
    }
    table
}

/// A `func.func` that an op names.
#[derive(Clone, Copy, Debug)]
pub struct Callee<'a> {
    pub id: OpId,
    pub name: &'a str,
    pub ty: &'a FunctionType,
    pub span: Span,
}

impl<'a> RawOp<'a> {
    /// The op of this name in the nearest enclosing module.
    pub fn symbol(&self, name: &str) -> Option<OpId> {
        self.facts.symbols_seen_by(self.id)?.get(name).copied()
    }

    /// The function that `reference` names; anything else is reported under `rule`.
    pub fn callee(
        &self,
        rule: &'static Rule,
        reference: Attr<'a>,
        report: &mut Report,
    ) -> Result<Callee<'a>, Reported> {
        let name = reference.text().unwrap_or_default();
        let Some(id) = self.symbol(name) else {
            let known = self
                .facts
                .symbols_seen_by(self.id)
                .into_iter()
                .flat_map(|table| table.keys().map(Name::as_str));
            let draft = report.error(
                rule,
                reference.span,
                format!("there is no function `@{name}` in this module"),
            );
            return Err(draft.maybe_help(suggest::did_you_mean("@", name, known)).emit());
        };
        let target = &self.module[id];
        match target.attribute("function_type").and_then(|attribute| attribute.as_type()) {
            Some(Type::Function(ty)) if target.name == "func.func" && !ty.is_damaged() => {
                Ok(Callee { id, name, ty, span: target.span })
            }
            _ if target.name == "func.func" => Err(Report::already_reported()),
            _ => {
                let draft = report.error(
                    rule,
                    reference.span,
                    format!("`@{name}` is a `{}`, not a function", target.name),
                );
                Err(draft.label(target.span, "defined here").emit())
            }
        }
    }
}
