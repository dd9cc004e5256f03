//! `replica_groups`, and the attributes that say what its ids mean.

use rustc_hash::FxHashSet;
use scalar::Scalar;
use spec::{Rule, rule};

use super::records::{AXIS_REF, CHANNEL_HANDLE, MESH, MESH_AXES};
use crate::definition::{AttributeKind, Field};
use crate::ops::sharding::{AxisPart, Mesh};
use crate::verify::{Attr, RawOp, Report, Reported};
use ir::diagnostic::{Kind, counted};
use ir::{Attribute, Span};

/// What an id names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdSpace {
    Replicas,
    Partitions,
    /// Replicas, each with all its partitions.
    WholeReplicas,
    /// Processes, by their flattened ids.
    Processes,
}

#[derive(Clone, Debug)]
pub enum Rows {
    /// One row of every id.
    All,
    Listed(Vec<Vec<usize>>),
    /// A row is the devices that differ only along these axes.
    Mesh(Mesh, Vec<AxisPart>),
}

#[derive(Clone, Debug)]
pub struct Groups {
    pub ids: IdSpace,
    pub rows: Rows,
    pub channel: i64,
    /// The rule that ties the ids to the size of the grid.
    pub grid_rule: &'static Rule,
}

impl Rows {
    /// The size that all rows share, if they do and it does not depend on the grid.
    fn common_size(&self) -> Option<usize> {
        match self {
            Rows::All => None,
            Rows::Listed(rows) => {
                let size = rows.first()?.len();
                rows.iter().all(|row| row.len() == size).then_some(size)
            }
            Rows::Mesh(_, axes) => Some(axes.iter().map(|axis| axis.size).product()),
        }
    }
}

impl Groups {
    /// Says how large a group is, for a message about a size that depends on it.
    pub(super) fn explain_size(&self) -> Option<String> {
        Some(match self.size()? {
            (members, true) => format!("`replica_groups` makes groups of {members}"),
            (replicas, false) => format!(
                "`replica_groups` makes groups of {replicas} times the number of partitions"
            ),
        })
    }

    /// The size of a row, and whether a group is exactly that large and not a multiple of it.
    pub(super) fn size(&self) -> Option<(i64, bool)> {
        Some((i64::try_from(self.rows.common_size()?).ok()?, self.ids != IdSpace::WholeReplicas))
    }
}

pub(super) const ID_TABLE: AttributeKind = AttributeKind::ElementsOf(Scalar::I64);
pub(super) const REPLICA_GROUPS: Field = Field::required(
    "replica_groups",
    AttributeKind::Either(&ID_TABLE, &AttributeKind::Record(&MESH_AXES)),
);
pub(super) const CHANNEL: Field =
    Field::optional("channel_handle", AttributeKind::Record(&CHANNEL_HANDLE));
pub(super) const GLOBAL_IDS: Field = Field::optional("use_global_device_ids", AttributeKind::Unit);

pub(super) fn channel_id(op: &RawOp) -> i64 {
    op.attribute(CHANNEL.name).field("handle").integer().unwrap_or(0)
}

/// Which ids the official verifier allows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Numbering {
    /// The numbers from 0 up.
    Complete,
    /// The same, and -1 to fill short rows.
    Padded,
    /// Any that are not negative.
    Sparse,
}

/// The labels that an op's page gives to the rules that all collectives share.
pub(super) struct GroupRules {
    pub(super) rank: &'static Rule,
    pub(super) unique: &'static Rule,
    pub(super) range: &'static Rule,
    pub(super) grid: &'static Rule,
    pub(super) numbering: Numbering,
    /// For an op that has `use_global_device_ids`.
    pub(super) global_ids: Option<&'static Rule>,
    /// How a fault of a listed table is reported.
    pub(super) kind: Kind,
}

impl GroupRules {
    pub(super) fn verify(&self, op: &RawOp, report: &mut Report) -> Result<Groups, Reported> {
        let (attribute, channel) = (op.attribute(REPLICA_GROUPS.name), channel_id(op));
        let global = self.global_ids.filter(|_| op.attribute(GLOBAL_IDS.name).is_set());
        let ids = match (self.global_ids, global) {
            (_, Some(_)) => IdSpace::Processes,
            _ if channel <= 0 => IdSpace::Replicas,
            (Some(_), None) => IdSpace::WholeReplicas,
            (None, None) => IdSpace::Partitions,
        };
        let rows = match attribute.value {
            Some(Attribute::Record { .. }) => mesh_rows(op, attribute, report)?,
            _ => self.listed_rows(attribute, global, report)?,
        };
        Ok(Groups { ids, rows, channel, grid_rule: self.grid })
    }

    fn listed_rows(
        &self,
        attribute: Attr,
        global: Option<&'static Rule>,
        report: &mut Report,
    ) -> Result<Rows, Reported> {
        let table = IdTable::read(self.kind, self.rank, attribute, report)?;
        let mut fail =
            |rule, message| Err(report.draft(self.kind, rule, attribute.span, message).emit());
        if let Some(rule) = global.filter(|_| table.ids.is_empty()) {
            return fail(
                rule,
                "with `use_global_device_ids`, `replica_groups` cannot be empty".to_owned(),
            );
        }
        let is_id = |id: &i64| *id != -1 || self.numbering != Numbering::Padded;
        let mut seen = FxHashSet::default();
        for id in table.ids.iter().copied().filter(is_id) {
            if id < 0 {
                return fail(self.range, format!("expected ids of 0 or more, found {id}"));
            } else if !seen.insert(id) {
                return fail(self.unique, format!("id {id} occurs twice in `replica_groups`"));
            }
        }
        let missing = (0..seen.len() as i64).find(|id| !seen.contains(id));
        if let Some(id) = missing.filter(|_| self.numbering != Numbering::Sparse) {
            let count = counted(seen.len(), "id");
            let last = seen.len() - 1;
            return fail(
                self.range,
                format!(
                    "id {id} is missing: the groups hold {count}, so the ids must run from 0 to {last} without a gap"
                ),
            );
        }
        if table.ids.is_empty() {
            return Ok(Rows::All);
        }
        let row = |ids: &[i64]| ids.iter().filter_map(|&id| usize::try_from(id).ok()).collect();
        Ok(Rows::Listed(table.ids.chunks(table.width as usize).map(row).collect()))
    }
}

/// With `use_global_device_ids`, the channel must be positive. `zero` says how to report a channel of 0.
pub(super) fn verify_global_channel(
    rule: &'static Rule,
    zero: Kind,
    op: &RawOp,
    report: &mut Report,
) {
    let (flag, channel) = (op.attribute(GLOBAL_IDS.name), channel_id(op));
    if flag.is_set() && channel <= 0 {
        let handle = op.attribute(CHANNEL.name);
        let found = handle.value.map_or("none".to_owned(), |_| channel.to_string());
        let message = format!("`use_global_device_ids` needs a positive channel id, found {found}");
        report
            .draft(if channel == 0 { zero } else { Kind::Invalid }, rule, handle.span, message)
            .help("set `channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>`")
            .emit();
    }
}

/// A matrix of ids, row after row.
pub(super) struct IdTable {
    pub(super) ids: Vec<i64>,
    pub(super) width: i64,
    pub(super) span: Span,
}

impl IdTable {
    pub(super) fn read(
        kind: Kind,
        rank_rule: &'static Rule,
        attribute: Attr,
        report: &mut Report,
    ) -> Result<IdTable, Reported> {
        let elements =
            attribute.value.and_then(Attribute::as_elements).ok_or(Report::already_reported())?;
        let [_, Some(width)] = elements.ty.shape[..] else {
            let message = format!("expected a table of ids with rank 2, found `{}`", elements.ty);
            return Err(report
                .draft(kind, rank_rule, attribute.span, message)
                .help("write one row for each group or pair, as in `dense<[[0, 1]]> : tensor<1x2xi64>`")
                .emit());
        };
        // Two rows of a splat that is too large to spell out show all that is wrong with it.
        let ids = elements.integers().unwrap_or_else(|| {
            let start = elements.numbers().into_iter().flatten().take(4);
            start.filter_map(|number| i64::try_from(number.as_integer()?).ok()).collect()
        });
        Ok(IdTable { ids, width, span: attribute.span })
    }
}

fn mesh_rows(op: &RawOp, attribute: Attr, report: &mut Report) -> Result<Rows, Reported> {
    let (source, axes) = (attribute.field("mesh"), attribute.field("axes"));
    let references = axes.value.and_then(Attribute::as_array).unwrap_or(&[]);
    let mut invalid =
        |span, message| Err(report.error(rule::grid::mesh_axes, span, message).emit());
    let mesh = match (source.value, source.value.and_then(Attribute::as_symbol)) {
        (_, Some(name)) => match op.symbol(name) {
            Some(symbol) => Mesh::of_symbol(&op.module()[symbol]),
            None => {
                return invalid(source.span, format!("there is no mesh `@{name}` in this module"));
            }
        },
        (Some(inline), _) if AttributeKind::Record(&MESH).accepts(inline) => {
            let declared = inline.field("axes").and_then(Attribute::as_array).unwrap_or(&[]);
            let names: FxHashSet<_> = declared.iter().filter_map(axis_name).collect();
            for reference in references {
                match axis_name(reference)
                    .filter(|_| AttributeKind::Record(&AXIS_REF).accepts(reference))
                {
                    Some(name) if names.contains(name) => {}
                    Some(name) => {
                        return invalid(axes.span, format!("the mesh has no axis {name:?}"));
                    }
                    None => {
                        return invalid(
                            axes.span,
                            "expected each axis to be a `#stablehlo.axis_ref<...>`".to_owned(),
                        );
                    }
                }
            }
            Mesh::of_record(inline)
        }
        _ => {
            return invalid(
                source.span,
                "expected a `#stablehlo.mesh<...>` or a symbol as the mesh".to_owned(),
            );
        }
    };
    let rows = mesh.and_then(|mesh| {
        let part = |reference: &Attribute| {
            let name = axis_name(reference).ok_or("an axis is not a `#stablehlo.axis_ref<...>`")?;
            let number = |info: &Attribute, name| info.field(name)?.as_integer();
            let info = reference.field("sub_axis_info");
            mesh.part(
                name,
                info.and_then(|info| number(info, "pre_size").zip(number(info, "size"))),
            )
        };
        let parts = references.iter().map(part).collect::<Result<Vec<_>, String>>()?;
        mesh.require_disjoint(&parts)?;
        Ok(Rows::Mesh(mesh, parts))
    });
    rows.map_err(|flaw| report.unrunnable(rule::grid::mesh, attribute.span, flaw).emit())
}

fn axis_name(axis: &Attribute) -> Option<&str> {
    axis.field("name")?.as_str()
}
