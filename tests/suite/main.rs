//! The integration tests, in one binary so that they link once.
#![cfg(all(feature = "commands", feature = "interpreter"))]

mod data_files;
mod elementwise;
mod expect;
mod interp_command;
mod layout;
mod library;
mod linalg;
mod mlir_files;
mod spec_drift;
mod spec_examples;
mod support;
mod verify_command;
