//! What surrounds an op: the meshes in scope, the axes that are manual there, and the shardings of values.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use spec::rule;

use super::axis::{self, Axis};
use super::syntax::{self, MeshSource, Sharding};
use super::{
    ANNOTATION, IN_SHARDINGS, MANUAL_AXES, MANUAL_COMPUTATION, MESH, Mesh, NAMED_COMPUTATION,
    OUT_SHARDING, OUT_SHARDINGS, SHARDING,
};
use crate::suggest;
use crate::verify::{Attr, Facts, Report, Reported};
use ir::{Attribute, Module, OpId, Operation, Span, ValueId};

/// What Shardy's rules ask about a whole module. It stays empty for one without Shardy's ops.
#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    meshes: FxHashMap<OpId, Arc<Mesh>>,
    /// The op and position of each argument of a block.
    owners: FxHashMap<ValueId, (OpId, usize)>,
    /// The uses of each operand of a data flow edge.
    uses: FxHashMap<ValueId, Vec<Span>>,
}

impl Index {
    pub(crate) fn new(module: &Module, root: OpId) -> Index {
        let mut index = Index::default();
        let mut is_used = false;
        for id in module.walk(root).filter(|&id| module[id].name.starts_with("sdy.")) {
            let op = &module[id];
            is_used = true;
            if op.name == "sdy.mesh" {
                index.meshes.extend(declared_mesh(op).map(|mesh| (id, mesh)));
            } else if op.name.ends_with("data_flow_edge") {
                index.uses.extend(op.operand_values().map(|value| (value, Vec::new())));
            }
        }
        for id in module.walk(root).take_while(|_| is_used) {
            for block in module[id].regions.iter().filter_map(|&region| module.entry_block(region))
            {
                index.owners.extend(
                    block
                        .arguments
                        .iter()
                        .zip(0..)
                        .map(|(&value, position)| (value, (id, position))),
                );
            }
            for operand in &module[id].operands {
                index.uses.entry(operand.value).and_modify(|uses| uses.push(operand.span));
            }
        }
        index
    }
}

pub(super) fn attribute<'a>(op: &'a Operation, name: &str) -> Attr<'a> {
    let named = op.named_attribute(name);
    Attr {
        value: named.map(|named| &named.value),
        span: named.map_or(op.span, |named| named.span.or(op.span)),
    }
}

/// A sharding with its mesh. It dereferences to the sharding.
#[derive(Clone)]
pub(super) struct Placement {
    pub(super) sharding: Sharding,
    pub(super) mesh: Arc<Mesh>,
}

impl Placement {
    /// Cuts its axes into sub-axes, so that each lies within one of `manual` or outside all.
    pub(super) fn split_at(&mut self, manual: &[Axis]) {
        self.sharding.lists_mut().for_each(|axes| *axes = axis::split(axes, manual, &self.mesh));
    }
}

impl std::ops::Deref for Placement {
    type Target = Sharding;

    fn deref(&self) -> &Sharding {
        &self.sharding
    }
}

/// The place of an op, which need not have a definition.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub(crate) module: &'a Module,
    pub(crate) facts: &'a Facts,
    pub(crate) id: OpId,
}

impl<'a> Site<'a> {
    pub(super) fn op(self) -> &'a Operation {
        &self.module[self.id]
    }

    pub(super) fn place(
        self,
        sharding: Sharding,
        report: &mut Report,
    ) -> Result<Placement, Reported> {
        let name = match &sharding.mesh {
            MeshSource::Inline(mesh) => return Ok(Placement { mesh: mesh.clone(), sharding }),
            MeshSource::Symbol(name) => name,
        };
        let (meshes, symbols) = (&self.facts.sharding.meshes, self.facts.symbols_seen_by(self.id));
        match symbols.and_then(|symbols| symbols.get(name)) {
            Some(id) if self.module[*id].name == "sdy.mesh" => {
                let mesh = meshes.get(id).cloned().or_else(|| declared_mesh(&self.module[*id]));
                Ok(Placement { mesh: mesh.ok_or(Report::already_reported())?, sharding })
            }
            _ => {
                let known = meshes.keys().filter_map(|&id| self.module[id].symbol_name());
                let message = format!("there is no `sdy.mesh @{name}` in this module");
                let draft = report.error(rule::sdy::mesh_name, sharding.span, message);
                Err(draft.maybe_help(suggest::did_you_mean("@", name, known)).emit())
            }
        }
    }

    /// The axes of the manual computations around the op.
    pub(super) fn bound_axes(self) -> Vec<Axis> {
        let parent = |op: &OpId| self.facts.parents[*op].expand();
        let ancestors = std::iter::successors(parent(&self.id), parent).map(|id| &self.module[id]);
        ancestors.flat_map(manual_axes).collect()
    }

    /// The op that has `value` as a result.
    pub(super) fn definer(self, value: ValueId) -> Option<&'a Operation> {
        self.facts.definers[value].expand().map(|id| &self.module[id])
    }

    /// The op whose region has `value` as an argument.
    pub(super) fn owner(self, value: ValueId) -> Option<&'a Operation> {
        self.facts.sharding.owners.get(&value).map(|&(id, _)| &self.module[id])
    }

    /// Only for the operand of a data flow edge.
    pub(super) fn uses(self, value: ValueId) -> &'a [Span] {
        self.facts.sharding.uses.get(&value).map_or(&[], Vec::as_slice)
    }

    /// The sharding that the program gives a value, if any. Its faults are reported where it stands.
    pub(super) fn sharding_of(self, value: ValueId) -> Result<Option<Placement>, Reported> {
        let (id, argument) =
            match (self.facts.definers[value].expand(), self.facts.sharding.owners.get(&value)) {
                (Some(id), _) => (id, None),
                (None, Some(&(id, position))) => (id, Some(position)),
                (None, None) => return Ok(None),
            };
        let (op, quiet) = (&self.module[id], &mut Report::default());
        if op.damaged {
            return Err(Report::already_reported());
        }
        let position = argument.or_else(|| op.results.iter().position(|&result| result == value));
        let entry = |name| (attribute(op, name), position);
        let (found, position) = match (op.name.as_str(), argument) {
            ("func.func", Some(position)) => {
                let all = attribute(op, "arg_attrs");
                let own = all.value.and_then(Attribute::as_array).and_then(|all| all.get(position));
                (Attr { value: own, ..all }.field(ANNOTATION), None)
            }
            (MANUAL_COMPUTATION | NAMED_COMPUTATION, Some(_)) => entry(IN_SHARDINGS.name),
            (MANUAL_COMPUTATION | NAMED_COMPUTATION, None) => entry(OUT_SHARDINGS.name),
            ("sdy.sharding_constraint" | "sdy.reshard" | "sdy.data_flow_edge", _) => {
                (attribute(op, SHARDING.name), None)
            }
            (name, _) if super::collective::is_collective(name) => {
                (attribute(op, OUT_SHARDING.name), None)
            }
            ("stablehlo.while", _) | (_, None) => entry(ANNOTATION),
            (_, Some(_)) => return Ok(None),
        };
        if found.value.is_none() {
            return Ok(None);
        }
        let sharding = match position {
            Some(position) => {
                syntax::SHARDINGS.peek(found).and_then(|all| all.into_iter().nth(position))
            }
            None => syntax::SHARDING.peek(found),
        };
        let mut placed =
            Site { id, ..self }.place(sharding.ok_or(Report::already_reported())?, quiet)?;
        if argument.is_some() {
            let manual = manual_axes(op);
            placed.split_at(&manual);
            let is_free = |axis: &Axis| !manual.iter().any(|manual| manual.contains(axis));
            placed.sharding.lists_mut().for_each(|axes| axes.retain(is_free));
        }
        Ok(Some(placed))
    }
}

fn declared_mesh(op: &Operation) -> Option<Arc<Mesh>> {
    syntax::MESH.peek(attribute(op, MESH.name)).map(Arc::new)
}

fn manual_axes(op: &Operation) -> Vec<Axis> {
    let axes = (op.name == MANUAL_COMPUTATION)
        .then(|| syntax::MANUAL_AXES.peek(attribute(op, MANUAL_AXES.name)));
    axes.flatten().unwrap_or_default()
}
