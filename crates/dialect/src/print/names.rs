//! Names for values: `%arg0` for an argument, `%0` for a result, `%0#1` for one of several.

use std::fmt::{self, Display};

use rustc_hash::FxHashMap;

use ir::display::list;
use ir::{Module, OpId, Operation, RegionId, ValueId};

#[derive(Clone, Copy)]
struct ValueName {
    prefix: &'static str,
    number: usize,
    /// The position among its op's results, if there are several.
    member: Option<usize>,
}

/// The next free numbers.
#[derive(Clone, Copy, Default)]
pub(super) struct Counters {
    arguments: usize,
    results: usize,
}

#[derive(Default)]
pub(super) struct Names {
    names: FxHashMap<ValueId, ValueName>,
    next: Counters,
}

impl Names {
    /// Names the results of `root`, and every value that it uses; those that it defines are renamed on the way in.
    pub(super) fn around(module: &Module, root: OpId) -> Names {
        let mut names = Names::default();
        for value in module.walk(root).flat_map(|op| module[op].operand_values()) {
            let number = names.names.len();
            names.names.entry(value).or_insert(ValueName { prefix: "in", number, member: None });
        }
        names.name_results(&module[root]);
        names
    }

    /// Names all that a region defines before anything nested in it, so that no inner name hides an outer one.
    pub(super) fn enter(&mut self, module: &Module, region: RegionId) -> Counters {
        let outer = self.next;
        for block in module[region].blocks.iter().map(|&block| &module[block]) {
            for &argument in &block.arguments {
                self.names.insert(
                    argument,
                    ValueName { prefix: "arg", number: self.next.arguments, member: None },
                );
                self.next.arguments += 1;
            }
            block.ops.iter().for_each(|&op| self.name_results(&module[op]));
        }
        outer
    }

    pub(super) fn leave(&mut self, outer: Counters) {
        self.next = outer;
    }

    fn name_results(&mut self, op: &Operation) {
        for (position, &result) in op.results.iter().enumerate() {
            let member = (op.results.len() > 1).then_some(position);
            self.names.insert(result, ValueName { prefix: "", number: self.next.results, member });
        }
        self.next.results += usize::from(!op.results.is_empty());
    }

    pub(super) fn value(&self, value: ValueId) -> impl Display + use<> {
        self.names[&value]
    }

    /// The name of all the results among which `value` is.
    pub(super) fn group(&self, value: ValueId) -> impl Display + use<> {
        ValueName { member: None, ..self.names[&value] }
    }

    pub(super) fn operands(&self, op: &Operation) -> impl Display {
        list(op.operand_values().map(|value| self.value(value)))
    }
}

impl Display for ValueName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}{}", self.prefix, self.number)?;
        self.member.map_or(Ok(()), |member| write!(f, "#{member}"))
    }
}
