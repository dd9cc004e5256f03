//! The writer of portable artifacts, for back ends that do not read our text.
//!
//! It needs no table of releases: it uses the first container format, and the oldest version of each op that can say
//! what the op says. A reader that is older than one of those refuses the file.

mod downgrade;
mod entries;
mod output;

use ir::limits::with_stack;
use ir::{Module, OpId, RegionId, ValueId};
use rustc_hash::FxHashMap;

use super::MAGIC;
use super::ops::{MODULE, OPS_SECTION, has};
use entries::Entries;
use output::{Output, Table};

/// A verified module as a portable artifact whose header names `release`. The module's own attributes are left out.
///
/// `None` if it holds something from outside StableHLO and `func`, or a quantized type.
pub fn write(module: &Module, root: OpId, release: [u64; 3]) -> Option<Vec<u8>> {
    let entries = Entries::new(module);
    let mut writer =
        Writer { module, entries, op_names: Table::default(), numbers: FxHashMap::default() };
    let mut ops = Output::default();
    ops.flagged(1, false);
    writer.op(root, 0, &mut ops)?;
    Some(writer.finish(release, &ops))
}

/// Those whose ops, attributes and types we write, in the order in which the file lists them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Dialect {
    Builtin,
    Vhlo,
}

struct Writer<'m> {
    module: &'m Module,
    entries: Entries<'m>,
    /// Each name is an index of a string.
    op_names: Table<(Dialect, usize)>,
    numbers: FxHashMap<ValueId, usize>,
}

impl Writer<'_> {
    /// `open_values` counts the values of the regions around the op, after which those of its own are numbered.
    fn op(&mut self, id: OpId, open_values: usize, out: &mut Output) -> Option<()> {
        let (module, op) = (self.module, &self.module[id]);
        let (dialect, name, attributes) = match op.name.as_str() {
            MODULE => (Dialect::Builtin, "module".to_owned(), Vec::new()),
            _ => downgrade::op(op).map(|(name, attributes)| (Dialect::Vhlo, name, attributes))?,
        };
        let name = self.entries.strings.index(name.into_bytes());
        out.size(self.op_names.index((dialect, name)));
        let parts = [
            (has::ATTRIBUTES, attributes.len()),
            (has::RESULTS, op.results.len()),
            (has::OPERANDS, op.operands.len()),
            (has::REGIONS, op.regions.len()),
        ];
        out.byte(parts.iter().filter(|(_, count)| *count > 0).map(|(bit, _)| bit).sum());
        out.size(self.entries.location(op.location));
        if !attributes.is_empty() {
            out.size(self.entries.op_attributes(op, &attributes)?);
        }
        let types = op.results.iter().map(|&result| self.entries.ty(module.type_of(result)));
        let types: Vec<usize> = types.collect::<Option<_>>()?;
        let operands: Vec<usize> = op.operand_values().map(|value| self.numbers[&value]).collect();
        [types, operands].iter().filter(|list| !list.is_empty()).for_each(|list| out.sizes(list));
        if !op.regions.is_empty() {
            out.flagged(op.regions.len(), false);
        }
        op.regions
            .iter()
            .try_for_each(|&region| with_stack(|| self.region(region, open_values, out)))
    }

    fn region(&mut self, id: RegionId, open_values: usize, out: &mut Output) -> Option<()> {
        let module = self.module;
        out.size(module[id].blocks.len());
        let block = match module[id].blocks[..] {
            [] => return Some(()),
            [block] => &module[block],
            _ => return None,
        };
        let results = block.ops.iter().flat_map(|&op| &module[op].results);
        let values: Vec<ValueId> = block.arguments.iter().chain(results).copied().collect();
        self.numbers.extend(values.iter().copied().zip(open_values..));
        out.size(values.len());
        out.flagged(block.ops.len(), !block.arguments.is_empty());
        if !block.arguments.is_empty() {
            out.size(block.arguments.len());
        }
        for &argument in &block.arguments {
            out.size(self.entries.ty(module.type_of(argument))?);
            out.size(self.entries.location(module[argument].location));
        }
        block.ops.iter().try_for_each(|&op| self.op(op, open_values + values.len(), out))
    }

    fn finish(self, [major, minor, patch]: [u64; 3], ops: &Output) -> Vec<u8> {
        let Entries { mut strings, attributes, types, .. } = self.entries;
        // Op names and entries come in groups of one dialect. Each of ours is a group of its own.
        let mut dialects = Output::default();
        dialects.sizes(&["builtin", "vhlo"].map(|name| strings.index(name.into())));
        for &(dialect, name) in self.op_names.items() {
            dialects.size(dialect as usize);
            dialects.sizes(&[name]);
        }
        let (mut entries, mut sizes) = (Output::default(), Output::default());
        [&attributes, &types].iter().for_each(|table| sizes.size(table.items().len()));
        for (dialect, entry) in attributes.items().iter().chain(types.items()) {
            entries.raw(&entry.0);
            sizes.size(*dialect as usize);
            sizes.size(1);
            sizes.flagged(entry.0.len(), true);
        }
        let mut texts = Output::default();
        texts.sizes(&Vec::from_iter(strings.items().iter().rev().map(|string| string.len() + 1)));
        for string in strings.items() {
            texts.raw(string);
            texts.byte(0);
        }

        let mut file = Output(MAGIC.to_vec());
        file.size(0);
        file.raw(format!("StableHLO_v{major}.{minor}.{patch}\0").as_bytes());
        for (id, section) in
            [(1, &dialects), (3, &sizes), (2, &entries), (OPS_SECTION, ops), (0, &texts)]
        {
            file.byte(id);
            file.blob(&section.0);
        }
        file.0
    }
}
