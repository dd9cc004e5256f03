//! The reference and fast engines for StableHLO.

mod custom_call;
mod executable;
mod fast;
mod grid;
#[cfg(test)]
mod layers;
mod linalg;
mod observed;
mod reference;
mod runtime;
pub mod sanitizer;
#[cfg(test)]
mod testing;
mod unsupported;

pub use custom_call::{TargetClass, noise_attributes, target_class};
pub use executable::Executable;
pub use grid::GridSize;
pub use reference::sharding::{shard_of, whole_of};
pub use runtime::feed::{Collected, Feeds, Infeed, Outfeed};
pub use runtime::handler::{Call, CustomCalls};
pub use runtime::limits::{as_caller, within_limits};
pub use runtime::machine::default_max_memory;
pub use runtime::observer::{Freedom, ObservedOp, OpObserver, OpenElements};
pub use runtime::random::Random;
pub use runtime::settings::{Engine, Interrupt, ProbeSink, Settings};
pub use runtime::statistics::Statistics;
pub use runtime::tensor::{Layout, Sizes, Tensor};
pub use runtime::value::{Value, Values};

/// A run ends at its first fault. The diagnostic's kind keeps "invalid", "bad data" and "cannot judge" apart.
pub type Result<T> = std::result::Result<T, ir::diagnostic::Finding>;
