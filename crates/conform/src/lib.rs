//! The conformance oracle: suites of cases, and what makes and uses them.

pub mod backend;
pub mod equiv;
pub mod generate;
pub mod locate;
pub mod oracle;
pub mod reduce;
pub mod report;
pub mod run;
mod scratch;
pub mod suite;
pub mod verdict;

pub use interpreter::Result;
