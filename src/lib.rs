//! A verifier, interpreter and conformance oracle for StableHLO.
