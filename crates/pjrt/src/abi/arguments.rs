//! What follows the header in the arguments of each function, up to the last field that we use.

use super::chunk::Chunk;
use super::element::ElementType;
use super::named::NamedValue;
use super::{Handle, Header, List};
use crate::Code;

/// Asks an object for one value.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Get<T> {
    pub(crate) object: Handle,
    pub(crate) value: T,
}

/// Gives an object one value, and gets a handle back.
#[repr(C)]
pub(crate) struct Exchange<T> {
    pub(crate) object: Handle,
    pub(crate) input: T,
    pub(crate) output: Handle,
}

/// A list whose length comes first.
#[repr(C)]
pub(crate) struct Counted<T> {
    length: usize,
    start: *const T,
}

impl<T> Counted<T> {
    pub(crate) fn of(elements: &[T]) -> Counted<T> {
        Counted { length: elements.len(), start: elements.as_ptr() }
    }
}

/// Lists of different lengths: their elements end to end, or a pointer to each.
#[repr(C)]
pub(crate) struct Ragged<T> {
    pub(crate) count: usize,
    pub(crate) items: *const T,
    pub(crate) lengths: *const usize,
}

/// A list that lives until the receiver calls `release` on `owner`.
#[repr(C)]
pub(crate) struct Lent<T> {
    pub(crate) list: List<T>,
    pub(crate) owner: Handle,
    pub(crate) release: Option<unsafe extern "C" fn(Handle)>,
}

#[repr(C)]
pub(crate) struct OnReady {
    pub(crate) event: Handle,
    /// It takes an error or null, and `data`.
    pub(crate) callback: Option<unsafe extern "C" fn(Handle, Handle)>,
    pub(crate) data: Handle,
}

#[derive(Default)]
#[repr(C)]
pub(crate) struct CreateClient {
    pub(crate) options: List<NamedValue>,
    /// The callbacks through which several hosts find each other.
    pub(crate) key_value_store: [Handle; 4],
    pub(crate) client: Handle,
}

#[derive(Default)]
#[repr(C)]
pub(crate) struct ProgramCode {
    pub(crate) header: Header,
    pub(crate) code: List<u8>,
    pub(crate) format: List<u8>,
}

impl ProgramCode {
    /// The format of both text and bytecode.
    pub(crate) const MLIR: &str = "mlir";
}

#[derive(Default)]
#[repr(C)]
pub(crate) struct Compile {
    pub(crate) client: Handle,
    /// A `ProgramCode`.
    pub(crate) program: Handle,
    pub(crate) options: List<u8>,
    pub(crate) executable: Handle,
}

#[repr(C)]
pub(crate) struct Deserialize {
    pub(crate) client: Handle,
    pub(crate) serialized: List<u8>,
    pub(crate) executable: Handle,
    /// They replace the serialized ones, unless they are empty.
    pub(crate) options: List<u8>,
}

#[repr(C)]
pub(crate) struct DefaultAssignment {
    pub(crate) client: Handle,
    pub(crate) replicas: i32,
    pub(crate) partitions: i32,
    pub(crate) capacity: usize,
    pub(crate) device_ids: *mut i32,
}

#[derive(Default)]
#[repr(C)]
pub(crate) struct FromHost {
    pub(crate) client: Handle,
    pub(crate) data: Handle,
    pub(crate) element: ElementType,
    pub(crate) sizes: List<i64>,
    /// Empty for row-major data.
    pub(crate) byte_strides: List<i64>,
    /// With zero, `data` is read only during the call.
    pub(crate) semantics: i32,
    pub(crate) device: Handle,
    /// If it is null, the device's default memory.
    pub(crate) memory: Handle,
    pub(crate) device_layout: Handle,
    pub(crate) done: Handle,
    pub(crate) buffer: Handle,
}

#[repr(C)]
pub(crate) struct Uninitialized {
    pub(crate) client: Handle,
    pub(crate) sizes: List<i64>,
    pub(crate) element: ElementType,
    pub(crate) layout: Handle,
    pub(crate) device: Handle,
    pub(crate) memory: Handle,
    pub(crate) buffer: Handle,
}

#[derive(Default)]
#[repr(C)]
pub(crate) struct ToHost {
    pub(crate) buffer: Handle,
    /// A `MemoryLayout`, or null for the buffer's own.
    pub(crate) layout: Handle,
    /// If it is null, the call only sets `size`.
    pub(crate) target: Handle,
    pub(crate) size: usize,
    pub(crate) done: Handle,
}

#[derive(Default)]
#[repr(C)]
pub(crate) struct MemoryLayout {
    header: Header,
    tiling_header: Header,
    /// The dimensions from the fastest to the slowest, unless `is_strided`.
    pub(crate) order: List<i64>,
    tiles: [Handle; 2],
    pub(crate) tile_count: usize,
    pub(crate) is_strided: i32,
}

impl MemoryLayout {
    pub(crate) fn ordered(order: &[i64]) -> MemoryLayout {
        let tiling = std::mem::offset_of!(MemoryLayout, is_strided) - size_of::<Header>();
        MemoryLayout {
            header: Header::of::<MemoryLayout>(),
            tiling_header: Header { size: tiling, ..Header::default() },
            order: List::of(order),
            ..MemoryLayout::default()
        }
    }
}

#[repr(C)]
pub(crate) struct DefaultLayout {
    pub(crate) owner: Handle,
    pub(crate) element: ElementType,
    pub(crate) sizes: List<i64>,
    pub(crate) layout: Handle,
}

#[derive(Default)]
#[repr(C)]
pub(crate) struct Execute {
    pub(crate) executable: Handle,
    /// An `ExecuteOptions`.
    pub(crate) options: Handle,
    /// For each device, a pointer to its `argument_count` buffers.
    pub(crate) arguments: List<*const Handle>,
    pub(crate) argument_count: usize,
    /// For each device, a pointer to room for its results.
    pub(crate) results: *const *mut Handle,
    /// Room for an event for each device, or null.
    pub(crate) done: *mut Handle,
    /// The only device to run on, or null.
    pub(crate) device: Handle,
}

#[derive(Default)]
#[repr(C)]
pub(crate) struct ExecuteOptions {
    pub(crate) header: Header,
    /// For each device, a pointer to `send_count` callbacks.
    pub(crate) sends: *const *const Callback<OnSend>,
    pub(crate) receives: *const *const Callback<OnReceive>,
    pub(crate) send_count: usize,
    pub(crate) receive_count: usize,
    pub(crate) launch: i32,
    /// The arguments that are not donated, whatever the program says.
    pub(crate) kept: List<i64>,
}

/// The host's end of a channel.
#[repr(C)]
pub(crate) struct Callback<F> {
    pub(crate) channel: i64,
    pub(crate) data: Handle,
    pub(crate) function: F,
}

/// It takes a chunk, the way to fail, the size of the whole message, whether that ends here, and its own data.
pub(crate) type OnSend =
    unsafe extern "C" fn(*mut Chunk, *const MakeError, usize, bool, Handle) -> Handle;
/// It takes a stream, which it fills and destroys, and its own data.
pub(crate) type OnReceive = unsafe extern "C" fn(Handle, Handle);
pub(crate) type MakeError = unsafe extern "C" fn(Code, *const u8, usize) -> Handle;
