//! How a program rounds, and variants of it that round as a back end might.

mod editor;
mod factorization;
mod factors;
mod flow;
mod graph;
mod in_order;
mod noisy;
pub(crate) mod role;
mod round_terms;
mod variant;
mod widen;

use std::sync::Arc;

use dialect::build::NewOp;
use dialect::ops::Op;
use dialect::ops::reduction::ReductionOp;
use dialect::rewrite::Rewriter;
use dialect::verify::VerifiedModule;
use interpreter::{Executable, Result};
use ir::{Attribute, OpId};

use crate::Profile;
pub(crate) use flow::{Flow, Provenance};
pub(crate) use noisy::{is_affected, product_bits};
pub(crate) use role::is_function;
pub(crate) use variant::Variant;

/// The custom call that `with_picks_shown` puts in. It takes the picks, the scores and their indices.
pub(crate) const PICK_TARGET: &str = "oracle.pick";

/// A program's entry as the back ends of one profile may compute it.
pub(crate) struct Model<'a> {
    module: &'a VerifiedModule,
    entry: OpId,
    profile: &'a Profile,
    pub(crate) flow: Flow,
}

impl<'a> Model<'a> {
    pub(crate) fn new(module: &'a VerifiedModule, entry: OpId, profile: &'a Profile) -> Model<'a> {
        Model { module, entry, profile, flow: Flow::of(module, entry, profile) }
    }

    /// The program with a call on each index that a reduction picks by inexact values, if there is any.
    pub(crate) fn with_picks_shown(&self) -> Result<Option<Executable>> {
        if self.flow.picks.is_empty() {
            return Ok(None);
        }
        let mut rewriter = Rewriter::new(self.module);
        for &op in &self.flow.picks {
            let Op::Reduction(ReductionOp::Reduce(reduce)) = self.module.op(op) else { continue };
            rewriter.filter_result(op, 1, |builder, pick| {
                let call = NewOp::new("custom_call", [pick])
                    .operands(self.module[op].operand_values().take(2));
                let call = call
                    .with("call_target_name", Attribute::string(PICK_TARGET))
                    .with("axis", Attribute::i64(reduce.dimensions[0] as i64));
                builder.one(call.result(builder.type_of(pick).clone()))
            })?;
        }
        Ok(Some(Executable::new(Arc::new(rewriter.finish()?))))
    }
}
