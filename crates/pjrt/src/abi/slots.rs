//! Where each function that we offer or call stands in its table.

use std::marker::PhantomData;

use super::arguments::*;
use super::element::ElementType;
use super::named::NamedValue;
use super::{Handle, List, Slot};
use crate::Code;

/// The number of functions in the main table.
pub(crate) const COUNT: usize = 138;

macro_rules! slots {
    ($($index:literal $name:ident: $arguments:ty,)*) => {
        $(pub(crate) const $name: Slot<$arguments> =
            Slot { index: $index, name: stringify!($name), arguments: PhantomData };)*
    };
}

type Text = List<u8>;

slots! {
    0 ERROR_DESTROY: Handle,
    1 ERROR_MESSAGE: Get<Text>,
    2 ERROR_CODE: Get<Code>,
    132 ERROR_PAYLOADS: Handle,

    3 PLUGIN_INITIALIZE: (),
    4 PLUGIN_ATTRIBUTES: List<NamedValue>,

    5 EVENT_DESTROY: Handle,
    6 EVENT_IS_READY: Get<bool>,
    7 EVENT_ERROR: Handle,
    8 EVENT_AWAIT: Handle,
    9 EVENT_ON_READY: OnReady,

    10 CLIENT_CREATE: CreateClient,
    11 CLIENT_DESTROY: Handle,
    12 CLIENT_PLATFORM_NAME: Get<Text>,
    13 CLIENT_PROCESS_INDEX: Get<i32>,
    14 CLIENT_PLATFORM_VERSION: Get<Text>,
    15 CLIENT_DEVICES: Get<List<Handle>>,
    16 CLIENT_ADDRESSABLE_DEVICES: Get<List<Handle>>,
    17 CLIENT_LOOKUP_DEVICE: Exchange<i32>,
    18 CLIENT_LOOKUP_ADDRESSABLE_DEVICE: Exchange<i32>,
    19 CLIENT_MEMORIES: Get<List<Handle>>,
    20 CLIENT_COMPILE: Compile,
    21 CLIENT_DEFAULT_ASSIGNMENT: DefaultAssignment,
    22 CLIENT_BUFFER_FROM_HOST: FromHost,
    56 CLIENT_DESERIALIZE: Deserialize,
    112 CLIENT_UNINITIALIZED_BUFFER: Uninitialized,
    113 CLIENT_UPDATE_PROCESSES: Handle,

    23 DESCRIPTION_ID: Get<i32>,
    24 DESCRIPTION_PROCESS_INDEX: Get<i32>,
    25 DESCRIPTION_ATTRIBUTES: Get<Counted<NamedValue>>,
    26 DESCRIPTION_KIND: Get<Text>,
    27 DESCRIPTION_DEBUG_STRING: Get<Text>,
    28 DESCRIPTION_TO_STRING: Get<Text>,

    29 DEVICE_DESCRIPTION: Get<Handle>,
    30 DEVICE_IS_ADDRESSABLE: Get<bool>,
    31 DEVICE_HARDWARE_ID: Get<i32>,
    32 DEVICE_MEMORIES: Get<List<Handle>>,
    33 DEVICE_DEFAULT_MEMORY: Get<Handle>,
    122 DEVICE_TRACKING_EVENT: Exchange<Text>,
    128 DEVICE_ATTRIBUTES: Get<Lent<NamedValue>>,

    35 MEMORY_ID: Get<i32>,
    36 MEMORY_KIND: Get<Text>,
    37 MEMORY_DEBUG_STRING: Get<Text>,
    38 MEMORY_TO_STRING: Get<Text>,
    39 MEMORY_DEVICES: Get<List<Handle>>,
    97 MEMORY_KIND_ID: Get<i32>,

    40 EXECUTABLE_DESTROY: Handle,
    41 EXECUTABLE_NAME: Get<Text>,
    42 EXECUTABLE_REPLICAS: Get<usize>,
    43 EXECUTABLE_PARTITIONS: Get<usize>,
    44 EXECUTABLE_RESULT_COUNT: Get<usize>,
    45 EXECUTABLE_CODE_SIZE: Get<i64>,
    47 EXECUTABLE_RESULT_MEMORY_KINDS: Get<Ragged<Handle>>,
    48 EXECUTABLE_PROGRAM: Get<*mut ProgramCode>,
    49 EXECUTABLE_SERIALIZE: Get<Lent<u8>>,
    90 EXECUTABLE_RESULT_TYPES: Get<List<ElementType>>,
    91 EXECUTABLE_RESULT_SIZES: Get<Ragged<i64>>,
    124 EXECUTABLE_OPTIONS: Get<Lent<u8>>,
    134 EXECUTABLE_PARAMETER_MEMORY_KINDS: Get<Ragged<Handle>>,

    50 LOADED_DESTROY: Handle,
    51 LOADED_EXECUTABLE: Get<Handle>,
    52 LOADED_DEVICES: Get<List<Handle>>,
    53 LOADED_DELETE: Handle,
    54 LOADED_IS_DELETED: Get<bool>,
    55 LOADED_EXECUTE: Execute,
    117 LOADED_ASSIGNMENT: Get<Lent<u8>>,
    130 LOADED_GRID_PLACES: Get<List<[i32; 2]>>,

    58 BUFFER_DESTROY: Handle,
    59 BUFFER_ELEMENT_TYPE: Get<ElementType>,
    60 BUFFER_SIZES: Get<List<i64>>,
    61 BUFFER_UNPADDED_SIZES: Get<List<i64>>,
    62 BUFFER_DYNAMIC_DIMENSIONS: Get<List<usize>>,
    63 BUFFER_LAYOUT: Get<MemoryLayout>,
    64 BUFFER_BYTE_COUNT: Get<usize>,
    65 BUFFER_DEVICE: Get<Handle>,
    66 BUFFER_MEMORY: Get<Handle>,
    67 BUFFER_DELETE: Handle,
    68 BUFFER_IS_DELETED: Get<bool>,
    69 BUFFER_COPY_TO_DEVICE: Exchange<Handle>,
    70 BUFFER_TO_HOST: ToHost,
    71 BUFFER_IS_ON_CPU: Get<bool>,
    72 BUFFER_READY_EVENT: Get<Handle>,
    73 BUFFER_UNSAFE_POINTER: Get<Handle>,
    74 BUFFER_PIN: Handle,
    75 BUFFER_UNPIN: Handle,
    76 BUFFER_PINNED_POINTER: Get<Handle>,
    92 BUFFER_COPY_TO_MEMORY: Exchange<Handle>,

    77 STREAM_DESTROY: Handle,
    78 STREAM_ADD_CHUNK: Exchange<Handle>,
    79 STREAM_TOTAL_BYTES: Get<i64>,
    80 STREAM_GRANULE: Get<i64>,
    81 STREAM_CURRENT_BYTES: Get<i64>,
}

/// The kind of the extension that tells layouts, and its number of functions.
pub(crate) const LAYOUTS: (i32, usize) = (4, 7);

slots! {
    0 LAYOUT_DESTROY: Handle,
    1 LAYOUT_SERIALIZE: Get<Lent<u8>>,
    2 LAYOUT_DEFAULT_OF_CLIENT: DefaultLayout,
    3 LAYOUT_OF_BUFFER: Get<Handle>,
    5 LAYOUTS_OF_RESULTS: Get<Counted<Handle>>,
    6 LAYOUTS_OF_PARAMETERS: Get<Counted<Handle>>,
}

/// The same for the extension that tells shardings.
pub(crate) const SHARDINGS: (i32, usize) = (19, 2);

slots! {
    0 SHARDINGS_OF_PARAMETERS: Get<Ragged<Handle>>,
    1 SHARDINGS_OF_RESULTS: Get<Ragged<Handle>>,
}
