//! The reference and fast engines for StableHLO.
