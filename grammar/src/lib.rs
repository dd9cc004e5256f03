//! The pest grammar of StableHLO text.
