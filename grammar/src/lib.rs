//! The pest grammar of StableHLO text.

pub mod sharding;
