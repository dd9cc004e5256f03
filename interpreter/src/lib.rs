//! The reference and fast engines for StableHLO.

pub mod compare;
mod custom_call;
pub mod data;
mod executable;
mod fast;
mod feed;
mod grid;
mod machine;
mod obstacles;
mod process;
mod reference;
mod settings;
mod statistics;
mod tensor;
#[cfg(test)]
mod testing;
mod value;

pub use custom_call::{Call, CustomCalls};
pub use executable::Executable;
pub use feed::{Feeds, Infeed, Outfeed};
pub use grid::GridSize;
pub use machine::default_max_memory;
pub use settings::{Engine, Interrupt, Observer, Settings};
pub use statistics::Statistics;
pub use tensor::{Layout, Sizes, Tensor};
pub use value::{Value, Values};

/// A run ends at its first fault. The diagnostic's kind keeps "invalid", "bad data" and "cannot judge" apart.
pub type Result<T> = std::result::Result<T, dialect::diagnostic::Diagnostic>;
