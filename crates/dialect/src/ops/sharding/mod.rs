//! The ops and attributes of Shardy, the `sdy` dialect.

mod annotation;
mod axis;
mod change;
mod collective;
mod custom_calls;
mod distribution;
mod edges;
mod factors;
mod manual;
mod mesh;
mod placement;
mod site;
pub(crate) mod syntax;
mod unreduced;

pub(crate) use annotation::verify_annotations;
pub use custom_calls::with_manual_computations;
pub use distribution::Distribution;
pub use manual::{Manual, Spread};
pub use mesh::{AxisPart, Mesh};
pub(crate) use site::{Index, Site};
pub use unreduced::Reduction;

use spec::rule;

use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, Syntax, TypeClass, Vhlo,
};
use crate::ops::control::{Agreement, Models};
use crate::ops::elementwise::constant;
use crate::verify::{RawOp, Report, Reported, Verdict};
use ir::Type;

#[derive(Clone, Debug)]
pub enum ShardingOp {
    /// A mesh or a sharding group, which has no results.
    Declaration,
    /// Returns its operand.
    Identity,
    /// Runs its body on the whole operands.
    Computation,
    Manual(Box<Manual>),
    Return,
    /// Valid, but we cannot run it. The text completes "cannot run ...".
    Unsupported(&'static str),
}

const fn required(name: &'static str, kind: AttributeKind) -> Field {
    Field::required(name, kind).rule(rule::sdy::attributes)
}

const fn optional(field: Field) -> Field {
    Field::optional(field.name, field.kind).rule(rule::sdy::attributes)
}

const MANUAL_COMPUTATION: &str = "sdy.manual_computation";
const NAMED_COMPUTATION: &str = "sdy.named_computation";
const RETURN: &str = "sdy.return";
/// The attribute that gives any value a sharding.
const ANNOTATION: &str = "sdy.sharding";

const MESH: Field = required("mesh", AttributeKind::Any);
const SHARDING: Field = required("sharding", AttributeKind::Any);
const OUT_SHARDING: Field = required("out_sharding", AttributeKind::Any);
const IN_SHARDINGS: Field = required("in_shardings", AttributeKind::Any);
const OUT_SHARDINGS: Field = required("out_shardings", AttributeKind::Any);
const MANUAL_AXES: Field = required("manual_axes", AttributeKind::Any);
const DIRECTION: Field = required("allowed_direction", AttributeKind::I32);

const RANKED: TypeClass = TypeClass::custom("a ranked tensor", Type::is_tensor);
const STATIC: TypeClass = TypeClass::custom("a tensor of static shape", |ty| {
    ty.as_tensor().is_some_and(|ty| ty.shape.is_static())
});
const SHAPED: TypeClass = TypeClass::custom("a tensor or a buffer", |ty| {
    matches!(ty, Type::Tensor(_) | Type::Unranked(_) | Type::Buffer(_))
        || placement::has_unread_shape(ty)
});
const INPUT: &[Slot] = &[Slot::one("input", TypeClass::ANY)];
const RANKED_INPUT: &[Slot] = &[Slot::one("input", RANKED)];
const RESULT: &[Slot] = &[Slot::one("result", TypeClass::ANY)];
const RESULTS: &[Slot] = &[Slot::many("results", TypeClass::ANY)];

pub(crate) static DEFINITIONS: &[Definition] = &[
    Definition::new(
        "sdy.mesh",
        Form::Own(Syntax::mesh_form, " @name = <[\"x\"=2]>"),
        Vhlo::Absent,
        NumericClass::Exact,
        verify_mesh,
    )
    .attributes(&[required("sym_name", AttributeKind::String), MESH]),
    Definition::new(
        "sdy.constant",
        Form::CONSTANT,
        Vhlo::Absent,
        NumericClass::Exact,
        verify_constant,
    )
    .results(&[Slot::one("output", STATIC)])
    .attributes(&[constant::VALUE]),
    Definition::new(
        "sdy.sharding_constraint",
        Form::Own(Syntax::sharding_form, " %x <@mesh, [...]> : type"),
        Vhlo::Absent,
        NumericClass::Exact,
        verify_constraint,
    )
    .operands(INPUT)
    .results(RESULT)
    .attributes(&[SHARDING]),
    Definition::new(
        "sdy.reshard",
        Form::Own(Syntax::sharding_form, " %x <@mesh, [...]> : type"),
        Vhlo::Absent,
        NumericClass::Exact,
        verify_constraint,
    )
    .operands(INPUT)
    .results(RESULT)
    .attributes(&[SHARDING]),
    Definition::new(
        "sdy.propagation_barrier",
        Form::Own(Syntax::propagation_barrier_form, " %x allowed_direction=NONE : type"),
        Vhlo::Absent,
        NumericClass::Exact,
        verify_barrier,
    )
    .operands(RANKED_INPUT)
    .results(RESULT)
    .attributes(&[DIRECTION]),
    Definition::new(
        "sdy.sharding_group",
        Form::Own(Syntax::sharding_group_form, " %x group_id=0 : type"),
        Vhlo::Absent,
        NumericClass::Exact,
        |_, report| report.finish(ShardingOp::Declaration),
    )
    .operands(RANKED_INPUT)
    .attributes(&[required("group_id", AttributeKind::I64)]),
    Definition::new(
        NAMED_COMPUTATION,
        Form::Own(
            Syntax::named_computation_form,
            "<\"name\">(%operands) (%x: type) {...} : (types) -> types",
        ),
        Vhlo::Absent,
        NumericClass::Exact,
        verify_named_computation,
    )
    .operands(&[Slot::many("operands", TypeClass::ANY)])
    .results(RESULTS)
    .attributes(&[
        required("name", AttributeKind::String),
        optional(IN_SHARDINGS),
        optional(OUT_SHARDINGS),
    ])
    .regions(&["body"])
    .terminated_by(RETURN)
    .isolated(),
    manual::DEFINITION,
    Definition::new(RETURN, Form::RETURN, Vhlo::Absent, NumericClass::Exact, |_, report| {
        report.finish(ShardingOp::Return)
    })
    .operands(RESULTS)
    .terminator(),
    edges::DATA_FLOW_EDGE,
    edges::FUNC_DATA_FLOW_EDGE,
    collective::ALL_GATHER,
    collective::ALL_REDUCE,
    collective::ALL_SLICE,
    collective::ALL_TO_ALL,
    collective::PERMUTE,
    collective::REDUCE_SCATTER,
    collective::REPLICATED_TO_UNREDUCED,
    collective::SHARDED_TO_UNREDUCED,
];

fn verify_mesh(op: &RawOp, report: &mut Report) -> Verdict {
    syntax::MESH.read(op.attribute(MESH.name), MESH.name, report)?;
    if let Some(parent) = op.parent().filter(|parent| parent.name != "builtin.module") {
        let message = format!("a mesh stands in a module, not in `{}`", parent.name);
        report.error(rule::sdy::mesh, op.span(), message).emit();
    }
    report.finish(ShardingOp::Declaration)
}

fn verify_constant(op: &RawOp, report: &mut Report) -> Verdict {
    constant::verify_stored(rule::sdy::constant, op, report)
}

fn verify_constraint(op: &RawOp, report: &mut Report) -> Verdict {
    let same_type = require_same_type(op, report);
    let result = placement::verify_one(
        op.site(),
        op.attribute(SHARDING.name),
        SHARDING.name,
        op.results()[0],
        report,
    )?;
    if !result.unreduced.is_empty()
        && let Some(operand) = op.site().sharding_of(op.operation().operands[0].value)?
    {
        unreduced::verify_kept(&operand, &result, report)?;
    }
    same_type.and_then(|()| report.finish(ShardingOp::Identity))
}

fn verify_barrier(op: &RawOp, report: &mut Report) -> Verdict {
    let direction = op.attribute(DIRECTION.name);
    if !matches!(direction.integer(), Some(0..=2)) {
        let message =
            "expected `NONE`, `FORWARD` or `BACKWARD`: a barrier must block some direction";
        report.error(rule::sdy::barrier, direction.span, message).emit();
    }
    require_same_type(op, report)?;
    report.finish(ShardingOp::Identity)
}

fn verify_named_computation(op: &RawOp, report: &mut Report) -> Verdict {
    let body = op.region(0);
    Models::operands(op, Agreement::Exact).require(
        rule::sdy::named_computation,
        "argument",
        &body.arguments,
        body.span,
        report,
    );
    let results = Models {
        values: op.results(),
        span: op.span(),
        noun: "result",
        agreement: Agreement::Exact,
    };
    results.require(
        rule::sdy::named_computation,
        "returned value",
        &body.results,
        body.terminator_span,
        report,
    );
    let placed =
        [(IN_SHARDINGS, ("operand", op.operands())), (OUT_SHARDINGS, ("result", op.results()))]
            .map(|(field, values)| {
                let found = op.attribute(field.name);
                found
                    .value
                    .map(|_| placement::verify_each(op.site(), found, field.name, values, report))
            });
    placed.into_iter().flatten().try_for_each(|placed| placed.map(drop))?;
    report.finish(ShardingOp::Computation)
}

fn require_same_type(op: &RawOp, report: &mut Report) -> Result<(), Reported> {
    Models::operands(op, Agreement::Exact).require_one(
        rule::sdy::same_type,
        0,
        op.results()[0],
        report,
    );
    report.checkpoint()
}
