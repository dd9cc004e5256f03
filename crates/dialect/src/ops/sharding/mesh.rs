//! Devices arranged along named axes. Shardy and StableHLO's replica groups both use them.

use rustc_hash::FxHashSet;

use super::{site, syntax};
use ir::{Attribute, Name, Operation};

/// A device's *position* is its place in the row-major order of the axes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mesh {
    axes: Vec<(Name, usize)>,
    /// The id of the device at each position; empty when they are the same.
    device_ids: Vec<usize>,
    /// It saturates.
    size: usize,
}

/// An axis of a mesh, or a factor of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AxisPart {
    pub(super) axis: usize,
    /// How far apart the positions of two neighbours along it are.
    stride: usize,
    pub size: usize,
}

impl AxisPart {
    /// The index of a position among those that differ only along `parts`, the first part varying slowest.
    pub fn index_along(parts: &[AxisPart], position: usize) -> usize {
        parts.iter().fold(0, |index, part| index * part.size + position / part.stride % part.size)
    }

    /// The positions that differ from `position` only along `parts`, in the order of `index_along`.
    pub fn positions_along(parts: &[AxisPart], position: usize) -> Vec<usize> {
        parts.iter().fold(vec![position], |positions, &AxisPart { stride, size, .. }| {
            let line = |position: usize| {
                let start = position - position / stride % size * stride;
                (0..size).map(move |step| start + step * stride)
            };
            positions.into_iter().flat_map(line).collect()
        })
    }

    fn is_faster_than(self, other: AxisPart) -> bool {
        other.stride.is_multiple_of(self.stride * self.size)
    }
}

impl Mesh {
    /// Fails with a whole message.
    pub(super) fn new(axes: &[(Name, i64)], device_ids: &[i64]) -> Result<Mesh, String> {
        let mut mesh = Mesh { axes: Vec::new(), device_ids: Vec::new(), size: 1 };
        let mut names = FxHashSet::default();
        for (name, size) in axes {
            if !names.insert(name) {
                return Err(format!("the mesh has two axes called {name:?}"));
            }
            let positive = usize::try_from(*size).ok().filter(|&size| size > 0);
            let size = positive.ok_or_else(|| {
                format!("expected a positive size for axis {name:?}, found {size}")
            })?;
            mesh.size = mesh.size.saturating_mul(size);
            mesh.axes.push((name.clone(), size));
        }
        if !device_ids.is_empty() && device_ids.len() != mesh.size {
            return Err(format!(
                "expected {} device ids, one for each position, found {}",
                mesh.size,
                device_ids.len()
            ));
        }
        let mut seen = FxHashSet::default();
        for &id in device_ids {
            match usize::try_from(id) {
                Ok(index) if (index < mesh.size || axes.is_empty()) && seen.insert(id) => {
                    mesh.device_ids.push(index)
                }
                Err(_) => return Err(format!("expected a device id of 0 or more, found {id}")),
                _ => {
                    return Err(format!(
                        "expected each device id from 0 to {} once, found {id}",
                        mesh.size - 1
                    ));
                }
            }
        }
        Ok(mesh)
    }

    /// From `#stablehlo.mesh<...>`, or a dictionary with the same fields.
    pub(crate) fn of_record(record: &Attribute) -> Result<Mesh, String> {
        let axis = |axis: &Attribute| {
            Some((axis.field("name")?.as_str()?.into(), axis.field("size")?.as_integer()?))
        };
        let axes = record.field("axes").and_then(Attribute::as_array);
        let axes: Option<Vec<_>> = axes.and_then(|axes| axes.iter().map(axis).collect());
        let ids = record
            .field("device_ids")
            .map_or(Some(Vec::new()), |ids| ids.as_elements()?.integers());
        let (axes, ids) =
            axes.zip(ids).ok_or("the mesh does not list axes with names and sizes")?;
        Mesh::new(&axes, &ids)
    }

    /// The mesh that an op declares, in either dialect's spelling.
    pub(crate) fn of_symbol(op: &Operation) -> Result<Mesh, String> {
        if let Some(mesh) = syntax::MESH.peek(site::attribute(op, super::MESH.name)) {
            return Ok(mesh);
        }
        let declared = op.attribute(super::MESH.name).or(op.attribute("stablehlo.mesh"));
        let declared = declared
            .ok_or_else(|| format!("the symbol names a `{}`, which holds no mesh", op.name))?;
        Mesh::of_record(declared)
    }

    /// The number of devices.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn device_at(&self, position: usize) -> usize {
        self.device_ids.get(position).copied().filter(|_| self.size > 1).unwrap_or(position)
    }

    pub fn position_of(&self, device: usize) -> usize {
        self.device_ids.iter().position(|&id| id == device).unwrap_or(device)
    }

    /// It has neither axes nor a device, and stands for a mesh that is yet to be chosen.
    pub(super) fn is_empty(&self) -> bool {
        self.axes.is_empty() && self.device_ids.is_empty()
    }

    pub(super) fn is_single_device(&self) -> bool {
        self.axes.is_empty() && !self.device_ids.is_empty()
    }

    pub(super) fn has_axes_of(&self, other: &Mesh) -> bool {
        self.axes == other.axes
    }

    /// The position and size of an axis.
    pub(super) fn axis(&self, name: &str) -> Option<(usize, usize)> {
        let position = self.axes.iter().position(|(known, _)| known == name)?;
        Some((position, self.axes[position].1))
    }

    /// The message for an axis that is not there.
    pub(super) fn lacks(&self, name: &str) -> String {
        let known: Vec<&str> = self.axes.iter().map(|(name, _)| name.as_str()).collect();
        match known[..] {
            [] => format!("the mesh has no axis {name:?}, nor any other"),
            _ => format!("the mesh has no axis {name:?}, only {known:?}"),
        }
    }

    /// The axis `name`, or with `(before, size)` its factor of that size which follows a factor of size `before`.
    pub(crate) fn part(&self, name: &str, factor: Option<(i64, i64)>) -> Result<AxisPart, String> {
        let (axis, whole) = self.axis(name).ok_or_else(|| self.lacks(name))?;
        if self.size == usize::MAX {
            return Err("the mesh has more devices than can be counted".to_owned());
        }
        let stride: usize = self.axes[axis + 1..].iter().map(|(_, size)| size).product();
        let Some((before, size)) = factor else {
            return Ok(AxisPart { axis, stride, size: whole });
        };
        let part = || {
            let (before, size) = (usize::try_from(before).ok()?, usize::try_from(size).ok()?);
            let through =
                before.checked_mul(size).filter(|&through| whole.is_multiple_of(through))?;
            Some(AxisPart { axis, stride: stride * (whole / through), size })
        };
        part().ok_or_else(|| {
            format!("`({before}){size}` is not a factor of axis {name:?}, whose size is {whole}")
        })
    }

    pub fn require_disjoint(&self, parts: &[AxisPart]) -> Result<(), String> {
        let mut sorted = parts.to_vec();
        sorted.sort_unstable_by_key(|part| (part.axis, part.stride, part.size));
        let overlap = |pair: &&[AxisPart]| {
            pair[0].axis == pair[1].axis && (pair[0] == pair[1] || !pair[0].is_faster_than(pair[1]))
        };
        match sorted.windows(2).find(overlap) {
            Some(pair) => {
                Err(format!("axis {:?}, or a part of it, is used twice", self.axes[pair[0].axis].0))
            }
            None => Ok(()),
        }
    }
}
