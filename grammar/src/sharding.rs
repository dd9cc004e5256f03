//! The grammar of Shardy's attributes.

/// The parser that pest derives from it.
#[derive(pest_derive::Parser)]
#[grammar = "sharding.pest"]
pub struct Grammar;
