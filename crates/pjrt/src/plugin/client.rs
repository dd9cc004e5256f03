//! A client, with its devices and their memories. All of them are the host's.

use std::sync::{Arc, OnceLock};

use super::exports::MemoryHead;
use super::options::Options;
use crate::abi::Handle;
use crate::{Result, Status};

pub(super) const PLATFORM: &str = "oracle";
/// Each device has a memory of each kind, and the first is its default.
pub(super) const MEMORY_KINDS: [&str; 3] = ["device", "pinned_host", "unpinned_host"];

pub(super) struct Client {
    pub(super) options: Options,
    /// In the order of their ids, as are `memories`.
    pub(super) devices: Box<[Device]>,
    pub(super) memories: Box<[Memory]>,
    pub(super) device_handles: Vec<Handle>,
    pub(super) memory_handles: Vec<Handle>,
}

/// It is its own description.
pub(super) struct Device {
    pub(super) id: usize,
    pub(super) name: String,
    pub(super) short_name: String,
    memories: OnceLock<[Handle; MEMORY_KINDS.len()]>,
}

#[repr(C)]
pub(super) struct Memory {
    head: MemoryHead,
    pub(super) place: Place,
    pub(super) name: String,
    pub(super) device: Handle,
}

/// Which memory of a client holds a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) device: usize,
    /// An index into `MEMORY_KINDS`.
    pub(super) kind: usize,
}

impl Place {
    pub(super) fn id(self) -> usize {
        self.device * MEMORY_KINDS.len() + self.kind
    }
}

impl Device {
    pub(super) fn memories(&self) -> &[Handle] {
        self.memories.get().expect("a client gives each device its memories")
    }

    pub(super) fn default_place(&self) -> Place {
        Place { device: self.id, kind: 0 }
    }
}

impl Client {
    pub(super) fn new(options: Options) -> Arc<Client> {
        let device = |id| Device {
            id,
            name: format!("OracleDevice(id={id})"),
            short_name: format!("{PLATFORM}:{id}"),
            memories: OnceLock::new(),
        };
        let devices: Box<[Device]> = (0..options.devices).map(device).collect();
        let memories_of = |device: &Device| {
            std::array::from_fn::<_, { MEMORY_KINDS.len() }, _>(|kind| Memory {
                head: MemoryHead::default(),
                place: Place { device: device.id, kind },
                name: format!("OracleMemory(device={}, kind={})", device.id, MEMORY_KINDS[kind]),
                device: Handle::to(device),
            })
        };
        let memories: Box<[Memory]> = devices.iter().flat_map(memories_of).collect();
        let memory_handles: Vec<Handle> = memories.iter().map(Handle::to).collect();
        for (device, handles) in devices.iter().zip(memory_handles.as_chunks().0) {
            device.memories.get_or_init(|| *handles);
        }
        let device_handles = devices.iter().map(Handle::to).collect();
        Arc::new(Client { options, devices, memories, device_handles, memory_handles })
    }

    pub(super) fn device(&self, id: i64) -> Result<&Device> {
        usize::try_from(id).ok().and_then(|id| self.devices.get(id)).ok_or_else(|| {
            Status::invalid(format!(
                "there is no device {id}: the client's option `devices` is {}",
                self.devices.len()
            ))
        })
    }

    pub(super) fn memory(&self, place: Place) -> &Memory {
        &self.memories[place.id()]
    }
}
