//! The conformance oracle: suites of cases, and what makes and uses them.

pub(crate) mod backend;
pub(crate) mod generate;
#[doc(hidden)]
pub(crate) mod hosted;
pub(crate) mod leftovers;
mod oracle;
pub(crate) mod reduce;
pub(crate) mod report;
pub(crate) mod run;
pub(crate) mod suite;
pub(crate) mod verdict;

pub(crate) use interpreter::Result;
