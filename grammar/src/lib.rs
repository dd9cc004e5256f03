//! The pest grammar of StableHLO text. `tokens.pest` states the conventions that all its files follow.

pub mod sharding;

/// The parser that pest derives from the grammar.
#[derive(pest_derive::Parser)]
#[grammar = "tokens.pest"]
#[grammar = "expectations.pest"]
#[grammar = "types.pest"]
#[grammar = "attributes.pest"]
#[grammar = "program.pest"]
#[grammar = "stablehlo.pest"]
#[grammar = "interop.pest"]
pub struct Grammar;
