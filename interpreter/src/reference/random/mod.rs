//! Ops that make random numbers.

mod bits;
mod distribution;

use dialect::ops::random::RandomOp;
use smallvec::smallvec;

pub(crate) use bits::{Pairs, State, rng_bit_generator};

use super::elementwise::convert;
use crate::runtime::context::OpContext;
use crate::runtime::value::one;
use crate::{Result, Values};

pub(super) fn evaluate(op: &RandomOp, context: &mut OpContext) -> Result<Values> {
    match *op {
        RandomOp::Rng(distribution) => distribution::rng(distribution, context).map(one),
        RandomOp::RngBitGenerator(algorithm) => {
            let [state, output] =
                rng_bit_generator(algorithm, context.tensor(0), &context.result(1)?);
            let declared = context.result(0)?.scalar;
            let state = if state.scalar() == declared { state } else { convert(&state, declared) };
            Ok(smallvec![state.into(), output.into()])
        }
    }
}
