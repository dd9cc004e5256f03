//! The conformance oracle: suites of cases, and what makes and uses them.

pub mod backend;
pub mod generate;
pub mod leftovers;
pub mod oracle;
pub mod reduce;
pub mod report;
pub mod run;
pub mod suite;
pub mod verdict;

pub use interpreter::Result;
