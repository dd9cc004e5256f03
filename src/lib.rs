//! A verifier, interpreter and conformance oracle for StableHLO.
//!
//! ```
//! # #[cfg(feature = "interpreter")] {
//! use stablehlo_oracle::ndarray::array;
//! use stablehlo_oracle::{Candidate, Inputs, Module, RunOptions};
//!
//! let module = Module::parse(
//!     "func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
//!        %y = stablehlo.sqrt %x : tensor<2xf32>
//!        return %y : tensor<2xf32>
//!      }",
//! )?;
//! let inputs = || Inputs::new().argument(array![4.0_f32, 2.0]);
//! let outputs = module.run(inputs())?;
//! assert_eq!(outputs.results[0].to_array::<f32>()?[0], 2.0);
//!
//! let back_end = Candidate::new([array![2.0_f32, 1.4142137]]);
//! module.compare(inputs(), &back_end, &RunOptions::default())?;
//! # }
//! # Ok::<(), stablehlo_oracle::Error>(())
//! ```
//!
//! [`verify()`] lists what is wrong with a program. A [`Module`] is a program that has passed: it can be added to, run,
//! and compared with another back end. An [`Error`] keeps "invalid", "bad data" and "cannot judge" apart, and holds
//! [`Diagnostic`]s that [`miette`] renders with their source. Outside `commands`, the library never prints or
//! exits.
//!
//! | Feature | On by default | Adds |
//! |---|---|---|
//! | `interpreter` | yes | running, comparing and conformance suites; without it the library only verifies |
//! | `commands` | yes | the command-line tools, which a library user does not need |
#![warn(missing_docs)]

#[cfg(feature = "commands")]
mod cli;
#[cfg(feature = "commands")]
pub mod commands;
mod function;
mod module;
#[cfg(feature = "interpreter")]
mod run;
#[cfg(feature = "interpreter")]
pub mod suite;
mod types;

pub use miette;
#[cfg(feature = "interpreter")]
pub use {ndarray, num_complex};

pub use function::Function;
pub use module::{Module, verify, verify_with};
#[cfg(feature = "interpreter")]
pub use program::Mismatch;
pub use program::{Diagnostic, Error, ErrorKind, Label, Position, Severity, Source, VerifyOptions};
#[cfg(feature = "interpreter")]
pub use run::{
    Attribute, Call, Candidate, Comparison, Counterexample, Element, Engine, Equivalence,
    HandlerError, Inputs, Interrupt, Located, Outputs, Profile, RunOptions, Search, Tensor,
    TensorComparison, Tolerance, Verdict,
};
pub use types::{ElementType, Type};

/// The Rust in the manual is tested.
#[cfg(all(doctest, feature = "interpreter"))]
#[doc = concat!(include_str!("../docs/rust.md"), include_str!("../docs/custom-calls.md"))]
struct Manual;
