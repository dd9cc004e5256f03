//! A value on a device. Buffers share their elements until a program writes to them.

use std::sync::{Arc, Mutex};

use interpreter::Value;

use super::client::{Client, Place};
use crate::abi::Handle;
use crate::abi::element::ElementType;
use crate::{Result, Status, lock};

pub(super) struct Buffer {
    pub(super) client: Arc<Client>,
    pub(super) place: Place,
    pub(super) element: ElementType,
    pub(super) sizes: Vec<i64>,
    pub(super) byte_count: usize,
    state: Mutex<State>,
}

struct State {
    /// A tensor or a token. A deleted buffer keeps it only while it is pinned.
    value: Option<Value>,
    is_deleted: bool,
    /// How many outsiders read the elements where they lie.
    pins: usize,
    /// The address of the elements has been told, so they must not move.
    is_fixed: bool,
}

impl Buffer {
    pub(super) fn new(client: &Arc<Client>, place: Place, value: Value) -> Result<Arc<Buffer>> {
        let (element, sizes, byte_count) = match value.as_tensor() {
            Some(tensor) => {
                let sizes = tensor.shape().iter().map(|&size| size as i64).collect();
                (ElementType::of(tensor.scalar())?, sizes, tensor.bytes().len())
            }
            None => (ElementType::TOKEN, Vec::new(), 0),
        };
        let state = State { value: Some(value), is_deleted: false, pins: 0, is_fixed: false };
        let (client, state) = (client.clone(), Mutex::new(state));
        Ok(Arc::new(Buffer { client, place, element, sizes, byte_count, state }))
    }

    pub(super) fn value(&self) -> Result<Value> {
        lock(&self.state).live().cloned()
    }

    pub(super) fn is_deleted(&self) -> bool {
        lock(&self.state).is_deleted
    }

    pub(super) fn delete(&self) {
        let mut state = lock(&self.state);
        state.is_deleted = true;
        state.free_if_unused();
    }

    pub(super) fn pin(&self) -> Result<()> {
        let mut state = lock(&self.state);
        state.live()?;
        state.pins += 1;
        Ok(())
    }

    pub(super) fn unpin(&self) -> Result<()> {
        let mut state = lock(&self.state);
        let pins = state.pins.checked_sub(1);
        state.pins = pins.ok_or_else(|| Status::invalid("the buffer has no external reference"))?;
        state.free_if_unused();
        Ok(())
    }

    /// Where the elements lie, for a reader. Another buffer may have the same address.
    pub(super) fn address(&self) -> Result<Handle> {
        let mut state = lock(&self.state);
        state.is_fixed = true;
        let tensor = state.live()?.as_tensor();
        Ok(tensor.map_or(Handle::NULL, |tensor| Handle::to(tensor.bytes())))
    }

    /// As `address`, after the buffer has got elements of its own if they can still move.
    pub(super) fn own_address(&self) -> Result<Handle> {
        if let State { value: Some(Value::Tensor(tensor)), is_fixed: false, .. } =
            &mut *lock(&self.state)
        {
            tensor.bytes_mut();
        }
        self.address()
    }
}

impl State {
    fn live(&self) -> Result<&Value> {
        let value = self.value.as_ref().filter(|_| !self.is_deleted);
        value.ok_or_else(|| Status::invalid("Buffer has been deleted or donated."))
    }

    fn free_if_unused(&mut self) {
        if self.is_deleted && self.pins == 0 {
            self.value = None;
        }
    }
}
