//! StableHLO's IR, readers, printer and verifier.
