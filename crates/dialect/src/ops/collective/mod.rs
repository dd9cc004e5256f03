//! Ops that need the process grid: collectives, transfers, and a process's own place.

mod channel;
mod exchange;
mod groups;
mod records;
mod reducing;
mod rooted;

pub use channel::Transfer;
pub use groups::{Groups, IdSpace, Rows};

use spec::{Rule, rule};

use crate::definition::{Definition, Form, NumericClass, Slot, TypeClass, Types, Vhlo};
use crate::verify::{RawOp, Report, Verdict};

#[derive(Clone, Debug)]
pub enum CollectiveOp {
    ReplicaId,
    PartitionId,
    Send(Box<Transfer>),
    Recv(Box<Transfer>),
    /// `collective_permute`. Its pairs are never absent.
    Permute(Box<Transfer>),
    Grouped(Box<Groups>, Pattern),
}

/// What the members of a group do with their operands. An op that reduces does so with its one region.
#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    AllGather {
        dimension: usize,
    },
    AllReduce,
    /// `cross-replica-sum`, which has no region.
    Sum,
    AllToAll {
        split_dimension: usize,
        concat_dimension: usize,
    },
    ReduceScatter {
        dimension: usize,
    },
    Broadcast {
        dynamic_root: bool,
    },
    Reduce {
        dynamic_root: bool,
    },
}

const OPERAND: &[Slot] = &[Slot::one("operand", TypeClass::TENSOR)];
const OPERANDS: &[Slot] = &[Slot::many("operands", TypeClass::TENSOR)];
const RESULT: &[Slot] = &[Slot::one("result", TypeClass::TENSOR)];
const RESULTS: &[Slot] = &[Slot::many("results", TypeClass::TENSOR)];
const ID: &[Slot] = &[Slot::one(
    "result",
    TypeClass::custom("a `tensor<ui32>`", |ty| {
        ty.as_tensor().is_some_and(|ty| ty.element == scalar::Scalar::U32.into())
    }),
)];

pub(crate) static DEFINITIONS: &[Definition] = &[
    Definition::new(
        "stablehlo.replica_id",
        Form::Plain(Types::Result),
        Vhlo::Versions(1),
        NumericClass::Exact,
        |op, report| {
            verify_id(rule::replica_id::scalar_result, CollectiveOp::ReplicaId, op, report)
        },
    )
    .results(ID),
    Definition::new(
        "stablehlo.partition_id",
        Form::Plain(Types::Result),
        Vhlo::Versions(1),
        NumericClass::Exact,
        |op, report| {
            verify_id(rule::partition_id::scalar_result, CollectiveOp::PartitionId, op, report)
        },
    )
    .results(ID),
    channel::SEND,
    channel::RECV,
    channel::PERMUTE,
    exchange::ALL_GATHER,
    exchange::ALL_TO_ALL,
    reducing::ALL_REDUCE,
    reducing::REDUCE_SCATTER,
    reducing::CROSS_REPLICA_SUM,
    rooted::BROADCAST,
    rooted::REDUCE,
];

fn verify_id(rule: &'static Rule, typed: CollectiveOp, op: &RawOp, report: &mut Report) -> Verdict {
    let result = op.tensor_result(0);
    if result.rank() != 0 {
        report
            .error(rule, result.span, format!("expected `tensor<ui32>`, found `{}`", result.ty))
            .emit();
    }
    report.finish(typed)
}
