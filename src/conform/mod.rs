//! The conformance oracle: suites of cases, and what makes and uses them.

pub(crate) mod generate;
pub(crate) mod suite;

pub(crate) use interpreter::Result;
