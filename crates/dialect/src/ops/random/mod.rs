//! Ops that make random numbers.

mod bit_generator;
mod rng;

pub use bit_generator::RngAlgorithm;
pub use rng::RngDistribution;

use crate::definition::Definition;

#[derive(Clone, Debug)]
pub enum RandomOp {
    Rng(RngDistribution),
    RngBitGenerator(RngAlgorithm),
}

pub(crate) static DEFINITIONS: &[Definition] = &[rng::DEFINITION, bit_generator::DEFINITION];
