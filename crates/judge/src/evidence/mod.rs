//! What the runs so far say about one tensor of a back end.

mod assessment;
mod elements;
mod figures;
mod survey;

pub(crate) use assessment::{Assessment, GAIN, Outcome, Source};
pub(crate) use elements::{Elements, Precision};
pub use figures::Figures;
