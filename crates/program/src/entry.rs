//! The function that a run starts in.

use std::collections::VecDeque;

use dialect::ops::function::function_type;
use dialect::suggest::did_you_mean;
use ir::OpId;
use ir::diagnostic::Finding;
use spec::rule;

use crate::{Error, Program};

impl Program {
    pub fn function_ops(&self) -> Vec<(&str, OpId)> {
        let module = self.verified();
        let (mut modules, mut functions) = (VecDeque::from([module.root()]), Vec::new());
        while let Some(parent) = modules.pop_front() {
            for op in module.children(parent) {
                match module[op].name.as_str() {
                    "builtin.module" => modules.push_back(op),
                    "func.func" => {
                        functions.push((module[op].symbol_name().unwrap_or_default(), op))
                    }
                    _ => {}
                }
            }
        }
        functions
    }

    pub fn entry(&self, name: Option<&str>) -> Result<OpId, Error> {
        let functions = self.function_ops();
        let wanted = name.map_or("main", |name| name.strip_prefix('@').unwrap_or(name));
        let only = if let (None, [only]) = (name, &functions[..]) { Some(only) } else { None };
        functions.iter().find(|(found, _)| *found == wanted).or(only).map(|&(_, op)| op).ok_or_else(
            || {
                let names = functions.iter().map(|&(name, _)| name);
                let some: Vec<String> =
                    names.clone().take(8).map(|name| format!("`@{name}`")).collect();
                let help = (!some.is_empty())
                    .then(|| format!("name the entry, such as {}", some.join(", ")));
                let finding = Finding::bad_data(
                    rule::run::entry,
                    format!("there is no function `@{wanted}` to run"),
                );
                self.error(finding.maybe_help(did_you_mean("@", wanted, names).or(help)))
            },
        )
    }

    /// The functions of a module that has no `@main` and holds nothing but self-checking tests; else none.
    pub fn self_tests(&self) -> Vec<OpId> {
        let (module, functions) = (self.verified(), self.function_ops());
        let is_test = |&(name, op): &(&str, OpId)| {
            name != "main"
                && function_type(&module[op])
                    .is_some_and(|ty| ty.inputs.is_empty() && ty.results.is_empty())
                && module.walk(op).any(|op| module[op].name.starts_with("check."))
        };
        if functions.iter().all(is_test) {
            functions.iter().map(|&(_, op)| op).collect()
        } else {
            Vec::new()
        }
    }
}
