//! StableHLO's element types and their number formats.
