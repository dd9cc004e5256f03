//! Arrays on their way in and out: files, exact conversion, arguments and feeds.

mod arguments;
mod array;
mod atomic_file;
mod cleanup;
mod conform;
mod container;
mod file_plan;
mod location;
mod npy;
mod outfeed_file;
mod queue;
mod safetensors_file;
mod weights;

pub use arguments::{Argument, Arguments, result_tensors, tensor_type};
pub use array::Array;
pub use atomic_file::AtomicFile;
pub use cleanup::{Cleanup, Resource, clean_up_all};
pub use conform::{conform, from_raw};
pub use container::{Container, ContainerKind};
pub use file_plan::{FilePlan, Names};
pub use npy::{save_npy, write_npy};
pub use outfeed_file::OutfeedFile;
pub use queue::{Entries, Queue};
