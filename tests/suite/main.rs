//! The integration tests, in one binary so that they link once.
#![cfg(all(feature = "commands", feature = "interpreter"))]

mod artifacts;
#[cfg(unix)]
mod backends;
#[cfg(unix)]
mod conform_causes;
mod conform_equiv;
mod conform_generate;
#[cfg(unix)]
mod conform_locate;
#[cfg(unix)]
mod conform_plugin;
#[cfg(unix)]
mod conform_reduce;
#[cfg(unix)]
mod conform_rewrite;
#[cfg(unix)]
mod conform_run;
mod data_files;
mod dump;
mod elementwise;
mod expect;
mod expect_derived;
mod file_safety;
mod findings;
mod interp_command;
mod layout;
mod library;
mod linalg;
mod mlir_files;
mod readme;
mod spec_drift;
mod spec_examples;
mod support;
mod surroundings;
mod verify_command;
mod weights;
