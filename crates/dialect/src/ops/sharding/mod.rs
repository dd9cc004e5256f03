//! The ops of Shardy, the `sdy` dialect.

mod manual;
mod mesh;
mod placement;
mod syntax;

pub use manual::{Cuts, Manual};
pub use mesh::{AxisPart, Mesh};

use spec::rule;

use crate::ops::control::{Agreement, Models};
use crate::verify::{AttributeKind, Definition, Field, RawOp, Report, Slot, TypeClass, Verdict};

#[derive(Clone, Debug)]
pub enum ShardingOp {
    /// A mesh or a sharding group, which has no results.
    Declaration,
    /// Returns its operand.
    Identity,
    Manual(Box<Manual>),
    Return,
}

const fn required(name: &'static str, kind: AttributeKind) -> Field {
    Field::required(name, kind).rule(rule::sdy::attributes)
}

const MESH: Field = required("mesh", AttributeKind::Any);
const SHARDING: Field = required("sharding", AttributeKind::Any);
const INPUT: &[Slot] = &[Slot::one("input", TypeClass::ANY)];
const RESULT: &[Slot] = &[Slot::one("result", TypeClass::ANY)];
const RETURN: &str = "sdy.return";

pub(crate) static DEFINITIONS: &[Definition] = &[
    Definition::new("sdy.mesh", verify_mesh)
        .attributes(&[required("sym_name", AttributeKind::String), MESH]),
    Definition::new("sdy.sharding_constraint", verify_constraint)
        .operands(INPUT)
        .results(RESULT)
        .attributes(&[SHARDING]),
    Definition::new("sdy.reshard", verify_constraint)
        .operands(INPUT)
        .results(RESULT)
        .attributes(&[SHARDING]),
    Definition::new("sdy.propagation_barrier", verify_identity)
        .operands(INPUT)
        .results(RESULT)
        .attributes(&[required("allowed_direction", AttributeKind::Any)]),
    Definition::new("sdy.sharding_group", |_, report| report.finish(ShardingOp::Declaration))
        .operands(INPUT)
        .attributes(&[required("group_id", AttributeKind::I64)]),
    manual::DEFINITION,
    Definition::new(RETURN, |_, report| report.finish(ShardingOp::Return))
        .operands(&[Slot::many("results", TypeClass::ANY)])
        .terminator(),
];

fn verify_mesh(op: &RawOp, report: &mut Report) -> Verdict {
    let text = syntax::read(op, MESH, syntax::MESH, report)?;
    if let Err(flaw) = text.build() {
        report.error(rule::sdy::mesh, op.attribute(MESH.name).span, flaw).emit();
    }
    report.finish(ShardingOp::Declaration)
}

fn verify_constraint(op: &RawOp, report: &mut Report) -> Verdict {
    let text = syntax::read(op, SHARDING, syntax::SHARDING, report)?;
    let placed =
        placement::resolve(&text, op.operands()[0], op.attribute(SHARDING.name).span, op, report);
    verify_identity(op, report).and_then(|typed| placed.map(|_| typed))
}

fn verify_identity(op: &RawOp, report: &mut Report) -> Verdict {
    Models::operands(op, Agreement::Exact).require_one(
        rule::sdy::same_type,
        0,
        op.results()[0],
        report,
    );
    report.finish(ShardingOp::Identity)
}
