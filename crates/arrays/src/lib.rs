//! Arrays on their way in and out: files, exact conversion, arguments and feeds.

mod arguments;
mod array;
mod atomic_file;
mod conform;
mod container;
mod npy;
mod outfeed_file;
mod queue;
mod safetensors_file;
mod weights;

pub use arguments::{Argument, Arguments, result_tensors};
pub use array::Array;
pub use atomic_file::{AtomicFile, discard_unfinished_files};
pub use conform::{conform, from_raw};
pub use container::{Container, ContainerKind};
pub use npy::{save_npy, write_npy};
pub use outfeed_file::OutfeedFile;
pub use queue::{Entries, Queue};
