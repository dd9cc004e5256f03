//! The walk over a module: scopes, dominance and terminators, and each op's own verifier in turn.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spec::rule;

use super::raw_op::{typed_definition, typed_operands};
use super::symbols::{SymbolTable, symbol_table};
use super::{Options, RawOp, Report, Typed, signature, unregistered_op};
use crate::definition::Definition;
use crate::ops::{self, Op, sharding};
use ir::diagnostic::Finding;
use ir::limits::with_stack;
use ir::{BlockId, Module, OpId, Operation, PackedOption, RegionId, SecondaryMap, Type, ValueId};

/// What the arenas do not record, and verifiers ask for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    pub(crate) parents: SecondaryMap<OpId, PackedOption<OpId>>,
    pub(crate) definers: SecondaryMap<ValueId, PackedOption<OpId>>,
    pub(crate) symbols: FxHashMap<OpId, SymbolTable>,
    pub(crate) sharding: sharding::Index,
}

impl Facts {
    pub(crate) fn symbols_seen_by(&self, op: OpId) -> Option<&SymbolTable> {
        let parent = |op: &OpId| self.parents[*op].expand();
        std::iter::successors(parent(&op), parent).find_map(|ancestor| self.symbols.get(&ancestor))
    }

    pub(crate) fn callee(&self, module: &ir::Module, op: OpId) -> Option<OpId> {
        let attribute = match module[op].name.as_str() {
            "func.call" => "callee",
            "stablehlo.composite" => "decomposition",
            _ => return None,
        };
        self.symbols_seen_by(op)?.get(module[op].attribute(attribute)?.as_symbol()?).copied()
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Visibility {
    #[default]
    Hidden,
    /// Defined inside this many isolated ops.
    Visible(u16),
    /// Defined in an earlier block that is not the entry: only the graph of branches could tell.
    Undecided,
}

struct Walk<'a> {
    module: &'a Module,
    facts: &'a Facts,
    options: Options,
    diagnostics: &'a mut Vec<Finding>,
    visibility: SecondaryMap<ValueId, Visibility>,
    isolation: u16,
    ops: SecondaryMap<OpId, Op>,
}

pub(super) fn verify(
    module: &Module,
    root: OpId,
    options: Options,
    diagnostics: &mut Vec<Finding>,
) -> (SecondaryMap<OpId, Op>, Facts) {
    let facts = gather_facts(module, root, diagnostics);
    let mut ops = SecondaryMap::with_default(Op::Unverified);
    ops.resize(module.op_count());
    let mut visibility = SecondaryMap::new();
    visibility.resize(module.value_count());
    let mut walk =
        Walk { module, facts: &facts, options, diagnostics, visibility, isolation: 0, ops };
    walk.op(root, true, true);
    (walk.ops, facts)
}

fn gather_facts(module: &Module, root: OpId, diagnostics: &mut Vec<Finding>) -> Facts {
    let mut facts = Facts { sharding: sharding::Index::new(module, root), ..Facts::default() };
    facts.parents.resize(module.op_count());
    facts.definers.resize(module.value_count());
    for op in module.walk(root) {
        module.children(op).for_each(|child| facts.parents[child] = op.into());
        module[op].results.iter().for_each(|&result| facts.definers[result] = op.into());
        if module[op].name == "builtin.module" {
            facts.symbols.insert(op, symbol_table(module, op, diagnostics));
        }
    }
    facts
}

impl Walk<'_> {
    fn op(&mut self, id: OpId, is_last: bool, is_reachable: bool) {
        let op = &self.module[id];
        let definition = ops::definition(&op.name);
        if !op.damaged {
            self.uses(id, is_reachable);
            self.shardings(id);
            match definition {
                Some(definition) => self.rules(id, definition, is_last),
                None => {
                    let found = unregistered_op(&op.name, self.options.allow_unregistered);
                    self.diagnostics
                        .extend(found.map(|diagnostic| diagnostic.in_op(self.module, id)));
                }
            }
        }
        let isolated = u16::from(definition.is_some_and(|definition| definition.isolated));
        // A module is a graph, in which order means nothing; an op that we do not know may be one too.
        let is_graph = definition.is_none() || op.name == "builtin.module";
        self.isolation += isolated;
        op.regions.iter().for_each(|&region| with_stack(|| self.region(region, is_graph)));
        self.isolation -= isolated;
    }

    fn region(&mut self, id: RegionId, is_graph: bool) {
        let (module, visible) = (self.module, Visibility::Visible(self.isolation));
        let blocks = &module[id].blocks;
        let (reachable, unreachable) = split_by_reach(module, blocks, is_graph);
        reachable.iter().skip(1).for_each(|&block| self.set_block(block, Visibility::Undecided));
        for (position, &block) in reachable.iter().enumerate() {
            self.block(block, is_graph, true);
            if position > 0 {
                self.set_block(block, Visibility::Undecided);
            }
        }
        if !unreachable.is_empty() {
            // Every block dominates one that is never reached.
            blocks.iter().for_each(|&block| self.set_block(block, visible));
            unreachable.iter().for_each(|&block| self.block(block, is_graph, false));
        }
        blocks.iter().for_each(|&block| self.set_block(block, Visibility::Hidden));
    }

    fn block(&mut self, block: BlockId, is_graph: bool, is_reachable: bool) {
        let (module, visible) = (self.module, Visibility::Visible(self.isolation));
        self.set_block(block, if is_graph { visible } else { Visibility::Hidden });
        self.set(&module[block].arguments, visible);
        let ops = &module[block].ops;
        for (index, &op) in ops.iter().enumerate() {
            self.op(
                op,
                ops[index + 1..].first().is_none_or(|&next| module[next].damaged),
                is_reachable,
            );
            self.set(&module[op].results, visible);
        }
    }

    fn set_block(&mut self, block: BlockId, visibility: Visibility) {
        let module = self.module;
        self.set(&module[block].arguments, visibility);
        module[block].ops.iter().for_each(|&op| self.set(&module[op].results, visibility));
    }

    fn set(&mut self, values: &[ValueId], visibility: Visibility) {
        values.iter().for_each(|&value| self.visibility[value] = visibility);
    }

    fn uses(&mut self, id: OpId, is_reachable: bool) {
        let module = self.module;
        for operand in &module[id].operands {
            let diagnostic = match self.visibility[operand.value] {
                Visibility::Visible(isolation) if isolation == self.isolation => continue,
                _ if matches!(module.type_of(operand.value), Type::Invalid) => continue,
                Visibility::Visible(_) => Finding::invalid(
                    rule::structure::isolation,
                    "this value is defined outside an isolated region",
                )
                .help("pass it in as an argument"),
                _ if !is_reachable => continue,
                Visibility::Hidden => Finding::invalid(
                    rule::structure::dominance,
                    "this value is used where it is not yet, or no longer, defined",
                )
                .help(
                    "define a value before its first use, in the same region or an enclosing one",
                ),
                Visibility::Undecided => Finding::cannot_judge(
                    rule::structure::branches,
                    "cannot judge a value that passes between blocks",
                ),
            };
            let diagnostic =
                diagnostic.at(operand.span).label(module[operand.value].span, "defined here");
            self.diagnostics.push(diagnostic.in_op(module, id));
        }
    }

    fn shardings(&mut self, id: OpId) {
        let (module, mut report) = (self.module, Report::default());
        sharding::verify_annotations(sharding::Site { module, facts: self.facts, id }, &mut report);
        self.diagnostics
            .extend(report.diagnostics.into_iter().map(|found| found.in_op(module, id)));
    }

    fn rules(&mut self, id: OpId, definition: &'static Definition, is_last: bool) {
        let (module, operation) = (self.module, &self.module[id]);
        let operands: SmallVec<[Typed; 4]> = typed_operands(module, operation).collect();
        let results: SmallVec<[Typed; 2]> = operation
            .results
            .iter()
            .map(|&result| typed_definition(module, result, operation.span))
            .collect();
        if operands.iter().chain(&results).any(|value| matches!(value.ty, Type::Invalid))
            || (!definition.free_regions && has_damaged_region(module, operation))
        {
            return;
        }
        let mut report = Report::default();
        if definition.is_terminator && !is_last {
            let message = format!("`{}` must be the last op of its block", definition.name);
            report.error(rule::structure::terminator, operation.span, message).emit();
        }
        let blocks = operation.regions.iter().flat_map(|&region| &module[region].blocks);
        let arguments = blocks.flat_map(|&block| &module[block].arguments);
        let arguments =
            arguments.map(|&argument| typed_definition(module, argument, operation.span));
        results
            .iter()
            .copied()
            .chain(arguments)
            .for_each(|value| signature::verify_bounds(value, &mut report));

        let op = RawOp {
            module,
            facts: self.facts,
            id,
            definition,
            operands: &operands,
            results: &results,
            run_time: None,
        };
        if let Ok(typed) =
            signature::verify(&op, &mut report).and_then(|()| (definition.verify)(&op, &mut report))
        {
            self.ops[id] = typed;
        }
        self.diagnostics
            .extend(report.diagnostics.into_iter().map(|diagnostic| diagnostic.in_op(module, id)));
    }
}

/// The arguments or results of one of the op's regions could not be read.
fn has_damaged_region(module: &Module, op: &Operation) -> bool {
    op.regions.iter().filter_map(|&region| module.entry_block(region)).any(|block| {
        let last = block.ops.last().map(|&last| &module[last]);
        let mut values = block
            .arguments
            .iter()
            .copied()
            .chain(last.into_iter().flat_map(Operation::operand_values));
        last.is_some_and(|last| last.damaged)
            || values.any(|value| matches!(module.type_of(value), Type::Invalid))
    })
}

type Blocks = SmallVec<[BlockId; 1]>;

/// The blocks to which branches lead from the entry, which comes first, and the others.
fn split_by_reach(module: &Module, blocks: &[BlockId], is_graph: bool) -> (Blocks, Blocks) {
    if blocks.len() <= 1 || is_graph {
        return (blocks.into(), Blocks::new());
    }
    let (mut reached, mut pending) = (FxHashSet::default(), vec![blocks[0]]);
    while let Some(block) = pending.pop() {
        if reached.insert(block) {
            pending.extend(module[block].ops.iter().flat_map(|&op| &module[op].successors));
        }
    }
    blocks.iter().copied().partition(|block| reached.contains(block))
}
