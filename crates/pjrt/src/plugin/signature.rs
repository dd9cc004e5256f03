//! The parameters and results of a program as a framework sees them: one buffer on each device for each.

use dialect::ops::function::function_type;
use dialect::ops::sharding::{AxisPart, Distribution};
use dialect::verify::VerifiedModule;
use ir::{Attribute, OpId, TensorType, Type};

use super::client::MEMORY_KINDS;
use super::grid::Grid;
use super::propagation;
use crate::abi::element::ElementType;
use crate::proto::OpSharding;
use crate::{Result, Status};

/// A tensor or a token that goes in or out. Tuples are flattened.
pub(super) struct Port {
    /// The type of what one device holds.
    pub(super) ty: Type,
    pub(super) element: ElementType,
    /// An index into `MEMORY_KINDS`.
    pub(super) memory_kind: usize,
    /// Without one, each device has the whole.
    pub(super) distribution: Option<Distribution>,
    pub(super) is_donated: bool,
}

pub(super) struct Signature {
    pub(super) parameters: Vec<Port>,
    pub(super) results: Vec<Port>,
}

impl Signature {
    pub(super) fn of(module: &VerifiedModule, function: OpId, grid: &Grid) -> Result<Signature> {
        let ty = function_type(&module[function]).expect("a verified function has a type");
        let (inputs, outputs) = match grid.is_sharded {
            true => propagation::distributions(module, function, grid),
            false => Default::default(),
        };
        let ports = |types: &[Type], name, distributions: Vec<Option<Distribution>>| {
            let all = module[function].attribute(name).and_then(Attribute::as_array);
            let mut ports = Vec::with_capacity(types.len());
            for (index, ty) in types.iter().enumerate() {
                let attributes = all.and_then(|all| all.get(index)).unwrap_or(&Attribute::Unit);
                let distribution = distributions.get(index).cloned().flatten();
                if grid.is_sharded && distribution.is_none() {
                    require_whole(attributes)?;
                }
                for leaf in ty.leaves() {
                    ports.push(Port::new(leaf, attributes, distribution.clone())?);
                }
            }
            Ok::<_, Status>(ports)
        };
        Ok(Signature {
            parameters: ports(&ty.inputs, "arg_attrs", inputs)?,
            results: ports(&ty.results, "res_attrs", outputs)?,
        })
    }
}

/// A sharding that we do not read must not be taken for none.
fn require_whole(attributes: &Attribute) -> Result<()> {
    match attributes.field("mhlo.sharding").and_then(Attribute::as_str) {
        None | Some("" | "{replicated}") => Ok(()),
        Some(_) => Err(Status::unimplemented(
            "cannot run a program with `mhlo.sharding`: lower it with Shardy (`jax_use_shardy_partitioner`)",
        )),
    }
}

fn tile_count(axes: &[AxisPart]) -> usize {
    axes.iter().map(|axis| axis.size).product()
}

impl Port {
    fn new(ty: &Type, attributes: &Attribute, distribution: Option<Distribution>) -> Result<Port> {
        let element = match (ty, ty.as_tensor().and_then(|ty| ty.element.storage())) {
            (Type::Token, _) => ElementType::TOKEN,
            (_, Some(scalar)) => ElementType::of(scalar)?,
            _ => return Err(Status::unimplemented(format!("PJRT has no buffers of `{ty}`"))),
        };
        let kind = attributes.field("mhlo.memory_kind").and_then(Attribute::as_str);
        let memory_kind = kind.map_or(Ok(0), |kind| {
            let known = MEMORY_KINDS.iter().position(|&known| known == kind);
            known.ok_or_else(|| Status::invalid(format!("there is no memory of kind {kind:?}")))
        })?;
        let is_donated = attributes.field("tf.aliasing_output").is_some()
            || attributes.field("jax.buffer_donor").and_then(Attribute::as_bool) == Some(true);
        let ty = match (ty.as_tensor(), &distribution) {
            (Some(whole), Some(distribution)) => shard_type(whole, distribution)?,
            _ => ty.clone(),
        };
        Ok(Port { ty, element, memory_kind, distribution, is_donated })
    }

    /// A dynamic size is its bound, or -1.
    pub(super) fn sizes(&self) -> Vec<i64> {
        let sizes = |ty: &TensorType| {
            (0..ty.rank()).map(|axis| ty.shape[axis].or(ty.bound(axis)).unwrap_or(-1)).collect()
        };
        self.ty.as_tensor().map(sizes).unwrap_or_default()
    }

    pub(super) fn sharding(&self) -> OpSharding {
        let Some(Distribution { mesh, spread, .. }) = &self.distribution else {
            return OpSharding::default();
        };
        let axes = [&spread.cuts.concat()[..], &spread.unreduced].concat();
        let mut positions: Vec<usize> = (0..mesh.size()).collect();
        positions.sort_by_key(|&position| AxisPart::index_along(&axes, position));
        let groups = [
            (OpSharding::UNREDUCED, tile_count(&spread.unreduced)),
            (OpSharding::REPLICATED, mesh.size() / tile_count(&axes)),
        ];
        let groups = || groups.into_iter().filter(|&(_, size)| size > 1);
        let counts = spread.cuts.iter().map(|axes| tile_count(axes));
        OpSharding {
            kind: OpSharding::TILED,
            tile_counts: counts.chain(groups().map(|(_, size)| size)).map(|n| n as i64).collect(),
            devices: positions.iter().map(|&position| mesh.device_at(position) as i64).collect(),
            group_kinds: groups().map(|(kind, _)| kind).collect(),
        }
    }
}

fn shard_type(whole: &TensorType, distribution: &Distribution) -> Result<Type> {
    let cut = |(size, axes): (&usize, &Vec<AxisPart>)| {
        size.is_multiple_of(tile_count(axes)).then(|| size / tile_count(axes))
    };
    let sizes: Option<Vec<usize>> = whole
        .shape
        .sizes()
        .and_then(|sizes| sizes.iter().zip(&distribution.spread.cuts).map(cut).collect());
    let refusal = || Status::unimplemented(format!("cannot cut a `{whole}` into equal shards"));
    Ok(Type::tensor(&sizes.ok_or_else(refusal)?, whole.element.clone()))
}
