//! What to say when the inputs do not fill the arguments.

use dialect::suggest::did_you_mean;
use ir::diagnostic::{Finding, counted};
use spec::rule;

use super::{Arguments, Slot};
use crate::Array;
use crate::container::hint_at_keys;

const DROPPED_BY_JAX: &str = "JAX drops the arguments that a function does not use: give only those in \
                              `Exported.module_kept_var_idx`, or export with `jax.jit(f, keep_unused=True)`";
const NEEDS_NAMES: &str = "weights are matched to the names in the arguments' locations, which JAX writes \
                           with `debug_info=True`; `FILE:KEY` gives one array in order";

impl Arguments<'_> {
    /// Names the open arguments that the weights should have filled.
    pub fn missing_weights(&self) -> Option<Finding> {
        let mut missing = self.slots.iter().filter(|slot| slot.is_missing_weight());
        let first = missing.next()?;
        let (key, name) = first.missing_key.as_deref().zip(first.name)?;
        let others = match missing.count() {
            0 => String::new(),
            count => format!(", and {count} more"),
        };
        let message = format!("the weight `{key}` is missing, for `{name}`{others}");
        let spare_keys = self.spare_keys.iter().flatten().map(String::as_str);
        let help = did_you_mean("", key, spare_keys).unwrap_or_else(|| {
            "give every shard of the weights, or their `model.safetensors.index.json`".to_owned()
        });
        let fault = Finding::bad_data(rule::data::arguments, message).at(first.span);
        Some(fault.help(help).in_op(self.module, self.function))
    }

    pub(super) fn missing_input(&self) -> Option<Finding> {
        let first_open = self.slots.iter().find(|slot| slot.tensor.is_none())?;
        let label = first_open
            .name
            .map_or("no input for this".to_owned(), |name| format!("no input for `{name}`"));
        let mut fault =
            self.wrong_count(self.slots.iter().filter(|slot| slot.tensor.is_some()).count());
        if let Some(keys) = &self.spare_keys {
            let others = self.slots.iter().filter(|slot| !slot.is_weight);
            let names: Vec<String> =
                others.filter_map(|slot| Some(format!("`{}`", slot.name?))).collect();
            if !names.is_empty() {
                fault.message += &format!("; missing from the weights: {}", names.join(", "));
            }
            fault.help = match first_open.name {
                None => Some(NEEDS_NAMES.to_owned()),
                Some(_) if keys.is_empty() => None,
                Some(name) => Some(hint_at_keys(keys.iter().map(String::as_str), name)),
            };
        }
        Some(fault.label(first_open.span, label))
    }

    pub(super) fn too_many(&self, given: usize) -> Finding {
        let name = self.module[self.module.root()].symbol_name();
        let is_from_jax = name.is_some_and(|name| name.starts_with("jit_"));
        self.wrong_count(given).maybe_help(is_from_jax.then(|| DROPPED_BY_JAX.to_owned()))
    }

    fn wrong_count(&self, given: usize) -> Finding {
        let name = self.module[self.function].symbol_name().unwrap_or_default();
        let message =
            format!("`@{name}` takes {}, but got {given}", counted(self.slots.len(), "input"));
        Finding::bad_data(rule::data::arguments, message).in_op(self.module, self.function)
    }
}

impl Slot<'_> {
    pub(super) fn ambiguous(&self, one: &Array, other: &Array) -> Finding {
        let (one, other, name) = (one.name(), other.name(), self.name.unwrap_or_default());
        let message = format!("`{one}` and `{other}` both fit `{name}`, and their values differ");
        Finding::bad_data(rule::data::arguments, message)
            .at(self.span)
            .help("leave one of the files out, or start each key with the name of its parameter")
    }

    /// An input that does not fit may have been meant for a later argument.
    pub(super) fn not_among_weights(
        &self,
        mut fault: Finding,
        spare_keys: Option<&[String]>,
    ) -> Finding {
        let (Some(name), Some(keys)) = (self.name, spare_keys) else { return fault };
        let note = format!("`{name}` is missing from the weights, so it takes the next input");
        let hint = (!keys.is_empty()).then(|| hint_at_keys(keys.iter().map(String::as_str), name));
        let parts: Vec<String> =
            [fault.help.take(), Some(note), hint].into_iter().flatten().collect();
        fault.help(parts.join("; "))
    }
}
