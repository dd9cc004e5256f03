//! `if` and `case`. A branch takes the outer values that it uses as arguments, so one that dies there is updated in
//! place.

use dialect::verify::VerifiedModule;
use ir::{RegionId, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::builder::{Builder, Operands};
use super::lower::Typed;
use super::operand::{Operand, Var};
use super::plan::Work;

impl Builder<'_> {
    /// `None` unless every branch returns the very types of the results, so that a run needs no check.
    pub(super) fn branch(&mut self, op: &Typed, selector: &Operand) -> Option<Operands> {
        let module = self.module;
        for &region in &module[op.id].regions {
            let returned = module[*module.entry_block(region)?.ops.last()?].operand_values();
            if !returned.map(|value| module.type_of(value)).eq(op.result_types.iter().copied()) {
                return None;
            }
        }
        let (mut operands, mut positions) = (vec![selector.clone()], FxHashMap::default());
        let (mut routines, mut passed) = (SmallVec::new(), Vec::new());
        for &region in &module[op.id].regions {
            let (routine, outer_vars) = self.closed_routine(region);
            let position = |var| {
                *positions.entry(var).or_insert_with(|| {
                    operands.push(Operand::dense(var, None));
                    operands.len() - 1
                })
            };
            passed.push(outer_vars.into_iter().map(position).collect());
            routines.push(routine);
        }
        let results: Operands = op.result_types.iter().map(|ty| self.fresh(ty)).collect();
        self.push(op.id, Work::Branch(passed), operands, &results, routines);
        Some(results)
    }

    /// A routine that reads no outer variable, and the variables that its arguments stand for.
    fn closed_routine(&mut self, region: RegionId) -> (usize, Vec<Var>) {
        let first = Var(self.vars.len());
        let (mut inner_vars, mut hidden) = (FxHashMap::default(), Vec::new());
        let (mut outer_vars, mut arguments) = (Vec::new(), Vec::new());
        for value in free_values(self.module, region) {
            let outer = self.values[&value].clone();
            if self.vars[outer.var.0].is_constant {
                continue;
            }
            let var = *inner_vars.entry(outer.var).or_insert_with(|| {
                let var = self.var();
                self.vars[var.0].is_iota = self.vars[outer.var.0].is_iota;
                outer_vars.push(outer.var);
                arguments.push(Operand::dense(var, None));
                var
            });
            self.values.insert(value, Operand { var, ..outer.clone() });
            hidden.push((value, outer));
        }
        let routine = self.routine(region, first, &arguments, true);
        self.values.extend(hidden);
        (routine, outer_vars)
    }
}

/// The values that a region uses and does not define, each once.
pub(super) fn free_values(module: &VerifiedModule, region: RegionId) -> Vec<ValueId> {
    let ops = || {
        let block = module.entry_block(region).into_iter();
        block.flat_map(|block| &block.ops).flat_map(|&op| module.walk(op))
    };
    let mut seen = FxHashSet::<ValueId>::default();
    seen.extend(module.entry_block(region).into_iter().flat_map(|block| &block.arguments));
    for op in ops() {
        let blocks = module[op].regions.iter().flat_map(|&inner| &module[inner].blocks);
        seen.extend(blocks.flat_map(|&block| &module[block].arguments).chain(&module[op].results));
    }
    ops().flat_map(|op| module[op].operand_values()).filter(|&value| seen.insert(value)).collect()
}
