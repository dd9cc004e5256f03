//! What the runs so far say about one tensor of a back end.

mod assessment;
mod elements;
mod figures;
mod outcome;
mod survey;
mod suspect;

pub(crate) use assessment::{Assessment, GAIN, Source};
pub(crate) use elements::{Elements, Precision};
pub use figures::Figures;
pub(crate) use outcome::Outcome;
