//! From the ids that an op lists to the processes that they mean.

use dialect::ops::collective::{Groups, IdSpace, Rows};
use dialect::ops::sharding::AxisPart;
use ir::diagnostic::{Finding, Kind};
use spec::Rule;

use super::{GridSize, Member, Origin};
use crate::Result;

impl<T> Member<T> {
    /// How many ids there are, and which is this process's.
    fn own_id(&self, ids: IdSpace) -> (usize, usize) {
        let GridSize { replicas, partitions } = self.size();
        match ids {
            IdSpace::Replicas | IdSpace::WholeReplicas => (replicas, self.replica()),
            IdSpace::Partitions => (partitions, self.partition()),
            IdSpace::Processes => (replicas * partitions, self.id),
        }
    }

    /// The processes that a row of ids means to this one.
    pub(crate) fn processes(&self, ids: IdSpace, row: &[usize]) -> Vec<usize> {
        let partitions = self.size().partitions;
        let replicas_in =
            |partition| row.iter().map(move |replica| replica * partitions + partition);
        match ids {
            IdSpace::Replicas => replicas_in(self.partition()).collect(),
            IdSpace::Partitions => {
                row.iter().map(|partition| self.replica() * partitions + partition).collect()
            }
            IdSpace::WholeReplicas => (0..partitions).flat_map(replicas_in).collect(),
            IdSpace::Processes => row.to_vec(),
        }
    }

    /// This process's group, if it has one. Unless `partial`, the groups must cover the grid, so it has.
    pub(crate) fn group(&self, groups: &Groups, partial: bool) -> Result<Option<Vec<usize>>> {
        let (count, own) = self.own_id(groups.ids);
        let needed = match &groups.rows {
            Rows::All if partial => return Ok(None),
            Rows::All => count,
            Rows::Listed(rows) => rows.iter().flatten().max().map_or(0, |last| last + 1),
            Rows::Mesh(mesh, _) => mesh.size(),
        };
        if needed > count || needed < count && !partial {
            return Err(self.wrong_grid(groups.grid_rule, groups.ids, needed));
        }
        let row = match &groups.rows {
            Rows::All => Some((0..count).collect()),
            Rows::Listed(rows) => rows.iter().find(|row| row.contains(&own)).cloned(),
            Rows::Mesh(mesh, axes) => (own < needed).then(|| {
                let positions = AxisPart::positions_along(axes, mesh.position_of(own));
                positions.into_iter().map(|position| mesh.device_at(position)).collect()
            }),
        };
        Ok(row.map(|row: Vec<usize>| self.processes(groups.ids, &row)))
    }

    /// The process that this one gets data from, and the one that it gives data to.
    pub(crate) fn partners(
        &self,
        rule: &'static Rule,
        ids: IdSpace,
        pairs: &[(usize, usize)],
    ) -> Result<(Option<usize>, Option<usize>)> {
        let (count, own) = self.own_id(ids);
        let needed =
            pairs.iter().map(|&(source, target)| source.max(target) + 1).max().unwrap_or(0);
        if needed > count {
            return Err(self.wrong_grid(rule, ids, needed));
        }
        let process = |id| self.processes(ids, &[id])[0];
        let source = pairs.iter().find(|pair| pair.1 == own).map(|pair| process(pair.0));
        let target = pairs.iter().find(|pair| pair.0 == own).map(|pair| process(pair.1));
        Ok((source, target))
    }

    /// If the caller chose the size of the grid, the call is wrong and not the program.
    fn wrong_grid(&self, rule: &'static Rule, ids: IdSpace, needed: usize) -> Finding {
        let (noun, flags) = match ids {
            IdSpace::Replicas | IdSpace::WholeReplicas => {
                ("replicas", format!("`--replicas {needed}`"))
            }
            IdSpace::Partitions => ("partitions", format!("`--partitions {needed}`")),
            IdSpace::Processes => {
                ("processes", format!("`--replicas` and `--partitions` whose product is {needed}"))
            }
        };
        let message = format!(
            "this op is written for {needed} {noun}, but the grid has {}",
            self.own_id(ids).0
        );
        let by_caller = self.origin() == Origin::Caller;
        Finding::new(if by_caller { Kind::BadData } else { Kind::Invalid }, rule, message)
            .maybe_help(by_caller.then(|| format!("run it with {flags}")))
    }
}
