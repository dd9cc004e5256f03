//! The same program with the other sign for each eigenvector and singular vector, which is as right as ours.

use std::ops::Range;

use dialect::ops::Op;
use dialect::ops::control::ControlOp;
use dialect::verify::VerifiedModule;
use ir::{OpId, Operation};

use super::rewrite::Rewriter;
use interpreter::Executable;
use interpreter::lapack;

/// `None` if the program computes no such vectors.
pub(super) fn flipped(original: &VerifiedModule) -> Option<Executable> {
    let vectors = |op: OpId| -> Range<usize> {
        match original.op(op) {
            Op::Control(ControlOp::CustomCall(call)) => {
                lapack::results_of_any_sign(&call.target, original[op].results.len())
            }
            _ => 0..0,
        }
    };
    original.walk(original.root()).find(|&op| !vectors(op).is_empty())?;
    Rewriter::apply(original, (**original).clone(), |rewriter, op| {
        for index in vectors(op) {
            let negate = Operation { name: "stablehlo.negate".into(), ..Operation::default() };
            rewriter.filter_result(op, index, negate, original[original[op].results[index]].ty);
        }
    })
}
