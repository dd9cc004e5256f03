//! The protocol buffers that cross the C API, with only the fields that we read or write.

use prost::Message;

#[derive(Clone, PartialEq, Message)]
pub(crate) struct CompileOptions {
    #[prost(message, optional, tag = "3")]
    pub(crate) build: Option<BuildOptions>,
    /// Each execution names its device.
    #[prost(bool, tag = "4")]
    pub(crate) is_portable: bool,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct BuildOptions {
    /// Negative for the default device.
    #[prost(int64, tag = "1")]
    pub(crate) device: i64,
    #[prost(int64, tag = "4")]
    pub(crate) replicas: i64,
    #[prost(int64, tag = "5")]
    pub(crate) partitions: i64,
    /// The program is written for whole tensors, and the compiler is to spread it over the partitions.
    #[prost(bool, tag = "6")]
    pub(crate) is_spmd: bool,
    #[prost(message, optional, tag = "9")]
    pub(crate) assignment: Option<DeviceAssignment>,
    /// For each result or for all, whether the compiler may choose its sharding. Otherwise one without is whole.
    #[prost(bool, repeated, tag = "12")]
    pub(crate) free_results: Vec<bool>,
    #[prost(bool, tag = "19")]
    pub(crate) uses_shardy: bool,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct DeviceAssignment {
    #[prost(int32, tag = "1")]
    pub(crate) replica_count: i32,
    #[prost(int32, tag = "2")]
    pub(crate) partition_count: i32,
    #[prost(message, repeated, tag = "3")]
    pub(crate) partitions: Vec<PartitionDevices>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct PartitionDevices {
    /// One for each replica.
    #[prost(int64, repeated, tag = "1")]
    pub(crate) ids: Vec<i64>,
}

/// The default is a tensor of which every device has the whole.
#[derive(Clone, PartialEq, Message)]
pub(crate) struct OpSharding {
    #[prost(int32, tag = "1")]
    pub(crate) kind: i32,
    /// The number of tiles along each dimension, and then the size of each of `group_kinds`.
    #[prost(int64, repeated, tag = "3")]
    pub(crate) tile_counts: Vec<i64>,
    #[prost(int64, repeated, tag = "4")]
    pub(crate) devices: Vec<i64>,
    #[prost(int32, repeated, tag = "8")]
    pub(crate) group_kinds: Vec<i32>,
}

impl OpSharding {
    pub(crate) const REPLICATED: i32 = 0;
    pub(crate) const TILED: i32 = 3;
    pub(crate) const UNREDUCED: i32 = 6;
}

/// Our own form of a serialized executable: what was asked for, since compiling costs nothing.
#[derive(Clone, PartialEq, Message)]
pub(crate) struct Request {
    #[prost(bytes = "vec", tag = "1")]
    pub(crate) code: Vec<u8>,
    /// A serialized `CompileOptions`, with the fields that we do not know.
    #[prost(bytes = "vec", tag = "2")]
    pub(crate) options: Vec<u8>,
}
