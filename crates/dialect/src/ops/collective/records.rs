//! The records that name a channel, and those that give groups as the axes of a mesh.

use crate::definition::{Flag, Holds, InVhlo, Member, Order, Record};

pub(super) const CHANNEL_HANDLE: Record = Record {
    name: "stablehlo.channel_handle",
    order: Order::Any,
    code: Some(1),
    vhlo: InVhlo::Channel,
    members: &[Member::new("handle", Holds::Integer), Member::new("type", Holds::Integer)],
};

const SUB_AXIS: Record = Record {
    name: "stablehlo.sub_axis_info",
    order: Order::Any,
    code: Some(19),
    vhlo: InVhlo::Code(21),
    members: &[Member::new("pre_size", Holds::Integer), Member::new("size", Holds::Integer)],
};

pub(super) const AXIS_REF: Record = Record {
    name: "stablehlo.axis_ref",
    order: Order::Any,
    code: Some(20),
    vhlo: InVhlo::Code(22),
    members: &[
        Member::new("name", Holds::Text),
        Member::new("sub_axis_info", Holds::SubAxis(&SUB_AXIS)).optional(Flag::Byte, Flag::Number),
    ],
};

const MESH_AXIS: Record = Record {
    name: "stablehlo.mesh_axis",
    order: Order::Any,
    code: Some(21),
    vhlo: InVhlo::Code(24),
    members: &[Member::new("name", Holds::Text), Member::new("size", Holds::Integer)],
};

pub(super) const MESH: Record = Record {
    name: "stablehlo.mesh",
    order: Order::Fixed,
    code: Some(22),
    vhlo: InVhlo::Code(25),
    members: &[
        Member::new("axes", Holds::Several(&MESH_AXIS)),
        Member::new("device_ids", Holds::Literal).optional(Flag::Byte, Flag::InIndex),
    ],
};

pub(super) const MESH_AXES: Record = Record {
    name: "stablehlo.replica_group_mesh_axes",
    order: Order::Any,
    code: Some(18),
    vhlo: InVhlo::Code(23),
    members: &[
        Member::new("mesh", Holds::SymbolOr(&MESH)),
        Member::new("axes", Holds::List(&AXIS_REF)),
    ],
};
