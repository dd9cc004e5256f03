//! The integration tests, in one binary so that they link once.
#![cfg(all(feature = "commands", feature = "interpreter"))]

mod elementwise;
mod layout;
mod linalg;
mod mlir_files;
mod spec_drift;
mod spec_examples;
mod support;
