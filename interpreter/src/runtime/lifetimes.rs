//! Where each value dies, for a run that goes op by op.

use dialect::verify::VerifiedModule;
use ir::{OpId, ValueId};
use rustc_hash::FxHashMap;

/// For each op, the values of its own block that nothing uses after it. A real model would not fit otherwise.
pub(crate) struct Lifetimes(Vec<Vec<ValueId>>);

impl Lifetimes {
    pub(super) fn of(module: &VerifiedModule) -> Lifetimes {
        let mut last_users: FxHashMap<ValueId, OpId> = FxHashMap::default();
        for user in module.walk(module.root()) {
            last_users.extend(module[user].results.iter().map(|&result| (result, user)));
            for value in module[user].operand_values() {
                // A use inside a region counts for the op that holds the region.
                let Some(home) = module.definer(value).map(|definer| module.parent(definer)) else {
                    continue;
                };
                let mut holders = std::iter::successors(Some(user), |&op| module.parent(op));
                last_users.extend(
                    holders.find(|&op| module.parent(op) == home).map(|holder| (value, holder)),
                );
            }
        }
        let mut ending = vec![Vec::new(); module.op_count()];
        last_users.into_iter().for_each(|(value, op)| ending[op.index()].push(value));
        Lifetimes(ending)
    }

    pub(crate) fn ending_at(&self, op: OpId) -> &[ValueId] {
        &self.0[op.index()]
    }
}
