//! Writes the generic IR as MLIR text that reads back as the same IR.

mod names;
mod pretty;
mod trailer;

use std::fmt::{self, Write};

use self::names::Names;
use ir::display::{Quoted, list, location_alias};
use ir::limits::with_stack;
use ir::{
    BlockId, FunctionType, LocationId, Module, NamedAttribute, OpId, Operation, RegionId, ValueId,
};

/// The op `root` and all that is in it, with its locations and resources.
pub fn module(module: &Module, root: OpId) -> String {
    let body = Printer::print(module, root, true);
    trailer::around(body, module, root)
}

/// One op with its regions, for a message or a report. It has no locations, and calls outer values `%in0`, `%in1`, ...
pub fn op(module: &Module, id: OpId) -> String {
    Printer::print(module, id, false).trim_end().to_owned()
}

struct Printer<'m> {
    module: &'m Module,
    out: String,
    names: Names,
    indent: usize,
    with_locations: bool,
    /// The dialect that an op's name may leave out here.
    default_dialect: &'static str,
}

impl<'m> Printer<'m> {
    fn print(module: &'m Module, id: OpId, with_locations: bool) -> String {
        let names = Names::around(module, id);
        let mut printer = Printer {
            module,
            out: String::new(),
            names,
            indent: 0,
            with_locations,
            default_dialect: "builtin",
        };
        printer.statement(id).expect("writing to a string cannot fail");
        printer.out
    }

    fn statement(&mut self, id: OpId) -> fmt::Result {
        let op = &self.module[id];
        self.start_line();
        if let Some(&first) = op.results.first() {
            write!(self.out, "{}", self.names.group(first))?;
            if op.results.len() > 1 {
                write!(self.out, ":{}", op.results.len())?;
            }
            self.out.push_str(" = ");
        }
        match self.pretty(op) {
            Some(written) => written?,
            None => self.generic(op)?,
        }
        self.location(op.location)?;
        writeln!(self.out)
    }

    fn generic(&mut self, op: &Operation) -> fmt::Result {
        write!(self.out, "{}({})", Quoted(op.name.as_bytes()), self.names.operands(op))?;
        if !op.successors.is_empty() {
            write!(self.out, "[{}]", list(op.successors.iter().map(|&block| label(block))))?;
        }
        for (position, &region) in op.regions.iter().enumerate() {
            self.out.push_str(if position == 0 { " (" } else { ", " });
            self.region(region, |_| Ok(false))?;
        }
        self.out.push_str(if op.regions.is_empty() { "" } else { ")" });
        self.dictionary(" ", &op.attributes, &[])?;
        write!(self.out, " : {}", self.signature(op))
    }

    /// Writes a region in braces. `header` may write what goes before it, and says whether that named the arguments.
    fn region(
        &mut self,
        id: RegionId,
        header: impl FnOnce(&mut Self) -> Result<bool, fmt::Error>,
    ) -> fmt::Result {
        let module = self.module;
        let outer = self.names.enter(module, id);
        let arguments_named = header(self)?;
        self.out.push_str("{\n");
        for (position, &id) in module[id].blocks.iter().enumerate() {
            let block = &module[id];
            if position > 0
                || !arguments_named && (!block.arguments.is_empty() || block.ops.is_empty())
            {
                self.start_line();
                write!(
                    self.out,
                    "{}(",
                    if position == 0 { "^entry".to_owned() } else { label(id) }
                )?;
                for (position, &argument) in block.arguments.iter().enumerate() {
                    self.argument(position, argument, &[])?;
                }
                self.out.push_str("):\n");
            }
            self.indent += 1;
            block.ops.iter().try_for_each(|&op| with_stack(|| self.statement(op)))?;
            self.indent -= 1;
        }
        self.names.leave(outer);
        self.start_line();
        self.out.write_char('}')
    }

    fn argument(
        &mut self,
        position: usize,
        value: ValueId,
        attributes: &[NamedAttribute],
    ) -> fmt::Result {
        let comma = if position == 0 { "" } else { ", " };
        write!(self.out, "{comma}{}: {}", self.names.value(value), self.module.type_of(value))?;
        self.dictionary(" ", attributes, &[])?;
        self.location(self.module[value].location)
    }

    /// Writes `prefix` and the attributes that are not in `shown`, if there are any.
    fn dictionary(
        &mut self,
        prefix: &str,
        attributes: &[NamedAttribute],
        shown: &[&str],
    ) -> fmt::Result {
        let rest = attributes.iter().filter(|named| !shown.contains(&named.name.as_str()));
        if rest.clone().next().is_none() {
            Ok(())
        } else {
            write!(self.out, "{prefix}{{{}}}", list(rest))
        }
    }

    fn signature(&self, op: &Operation) -> FunctionType {
        let ty = |value| self.module.type_of(value).clone();
        FunctionType {
            inputs: op.operand_values().map(ty).collect(),
            results: op.results.iter().copied().map(ty).collect(),
        }
    }

    fn location(&mut self, location: Option<LocationId>) -> fmt::Result {
        location
            .filter(|_| self.with_locations)
            .map_or(Ok(()), |id| write!(self.out, " loc({})", location_alias(id)))
    }

    fn start_line(&mut self) {
        self.out.extend(std::iter::repeat_n("  ", self.indent));
    }
}

fn label(block: BlockId) -> String {
    format!("^bb{}", block.index())
}
