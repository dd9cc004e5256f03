//! Where a program asks for a value to lie, for whoever hands it to real devices.

use std::sync::Arc;

use super::manual::parts;
use super::site::{Placement, Site, attribute};
use super::{ANNOTATION, Mesh, Spread, syntax};
use crate::verify::{Attr, Report, VerifiedModule};
use ir::{OpId, ValueId};

/// How a value is spread along all axes of a mesh.
#[derive(Clone, Debug)]
pub struct Distribution {
    pub mesh: Arc<Mesh>,
    pub spread: Spread,
    /// For each dimension, whether a compiler may cut it further.
    pub is_open: Vec<bool>,
}

impl Distribution {
    /// What the program states for a value outside any manual computation.
    pub fn of_value(module: &VerifiedModule, value: ValueId) -> Option<Distribution> {
        Distribution::of(site(module, module.root()).sharding_of(value).ok()??)
    }

    /// What a function states for one of its results.
    pub fn of_result(
        module: &VerifiedModule,
        function: OpId,
        index: usize,
    ) -> Option<Distribution> {
        let all = attribute(&module[function], "res_attrs");
        let own = Attr { value: all.value?.as_array()?.get(index), ..all };
        let sharding = syntax::SHARDING.peek(own.field(ANNOTATION))?;
        Distribution::of(site(module, function).place(sharding, &mut Report::default()).ok()?)
    }

    fn of(placed: Placement) -> Option<Distribution> {
        let Placement { sharding, mesh } = placed;
        let cuts = sharding.dimensions.iter().map(|dimension| parts(&dimension.axes, &mesh));
        let spread = Spread {
            cuts: cuts.collect::<Option<_>>()?,
            unreduced: parts(&sharding.unreduced, &mesh)?,
            reduction: sharding.reduction,
        };
        let is_open = sharding.dimensions.iter().map(|dimension| dimension.is_open).collect();
        Some(Distribution { mesh, spread, is_open })
    }
}

fn site(module: &VerifiedModule, id: OpId) -> Site<'_> {
    Site { module, facts: module.facts(), id }
}
