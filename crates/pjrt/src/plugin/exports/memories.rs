//! Memories, and the data that a framework may attach to one.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::Table;
use crate::abi::{Handle, Header, List};
use crate::lock;
use crate::plugin::client::{MEMORY_KINDS, Memory};

pub(super) fn export(table: &mut Table) {
    getters! { table, memory: Memory;
        MEMORY_ID => memory.place.id() as i32,
        MEMORY_KIND => List::text(MEMORY_KINDS[memory.place.kind]),
        MEMORY_KIND_ID => memory.place.kind as i32,
        MEMORY_DEBUG_STRING => List::text(&memory.name),
        MEMORY_TO_STRING => List::text(&memory.name),
        MEMORY_DEVICES => List::of(std::slice::from_ref(&memory.device)),
    }
}

/// What a memory starts with, since frameworks look for its methods there.
#[repr(C)]
pub(in crate::plugin) struct MemoryHead {
    methods: &'static Methods,
    attached: Mutex<FxHashMap<Handle, Attachment>>,
}

type Destructor = Option<unsafe extern "C" fn(Handle)>;

#[repr(C)]
struct Methods {
    header: Header,
    instance_size: usize,
    attached: extern "C" fn(&MemoryHead, Handle) -> Handle,
    attach: unsafe extern "C" fn(&MemoryHead, Handle, Handle, Destructor),
}

static METHODS: Methods = Methods {
    header: Header::of::<Methods>(),
    instance_size: size_of::<&Methods>(),
    attached,
    attach,
};

impl Default for MemoryHead {
    fn default() -> MemoryHead {
        MemoryHead { methods: &METHODS, attached: Mutex::default() }
    }
}

struct Attachment {
    data: Handle,
    destructor: Destructor,
}

impl Drop for Attachment {
    fn drop(&mut self) {
        if let Some(destructor) = self.destructor {
            // SAFETY: `attach` got the two together, and this is the one call.
            unsafe { destructor(self.data) };
        }
    }
}

extern "C" fn attached(memory: &MemoryHead, key: Handle) -> Handle {
    lock(&memory.attached).get(&key).map_or(Handle::NULL, |attachment| attachment.data)
}

unsafe extern "C" fn attach(
    memory: &MemoryHead,
    key: Handle,
    data: Handle,
    destructor: Destructor,
) {
    let replaced = lock(&memory.attached).insert(key, Attachment { data, destructor });
    // Its destructor runs without the lock.
    drop(replaced);
}
