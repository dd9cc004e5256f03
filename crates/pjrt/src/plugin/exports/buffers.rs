//! Making buffers, asking about them, and reading them back.

use std::sync::Arc;

use interpreter::{Layout, Tensor, Value, within_limits};

use super::errors::READY;
use super::{Table, destroy};
use crate::abi::arguments::{Exchange, FromHost, MemoryLayout, ToHost, Uninitialized};
use crate::abi::element::ElementType;
use crate::abi::{Handle, List};
use crate::host::{self, Strided};
use crate::plugin::buffer::Buffer;
use crate::plugin::client::{Client, Device, Memory, Place};
use crate::{Result, Status};

pub(super) fn export(table: &mut Table) {
    handlers! { table;
        CLIENT_BUFFER_FROM_HOST => from_host,
        CLIENT_UNINITIALIZED_BUFFER => uninitialized,
        BUFFER_DESTROY => destroy::<Buffer>,
        BUFFER_DELETE => |buffer| buffer.get().map(Buffer::delete),
        BUFFER_PIN => |buffer| buffer.get().and_then(Buffer::pin),
        BUFFER_UNPIN => |buffer| buffer.get().and_then(Buffer::unpin),
        BUFFER_COPY_TO_DEVICE => |call| copy(call, place(call.input, Handle::NULL)?),
        BUFFER_COPY_TO_MEMORY => |call| copy(call, place(Handle::NULL, call.input)?),
        BUFFER_TO_HOST => to_host,
    }
    getters! { table, buffer: Buffer;
        BUFFER_ELEMENT_TYPE => buffer.element,
        BUFFER_SIZES => List::of(&buffer.sizes),
        BUFFER_UNPADDED_SIZES => List::of(&buffer.sizes),
        BUFFER_DYNAMIC_DIMENSIONS => List::default(),
        BUFFER_LAYOUT => MemoryLayout::ordered(host::row_major_order(buffer.sizes.len())),
        BUFFER_BYTE_COUNT => buffer.byte_count,
        BUFFER_DEVICE => buffer.client.memory(buffer.place).device,
        BUFFER_MEMORY => Handle::to(buffer.client.memory(buffer.place)),
        BUFFER_IS_DELETED => buffer.is_deleted(),
        BUFFER_IS_ON_CPU => true,
        BUFFER_READY_EVENT => READY,
        BUFFER_UNSAFE_POINTER => buffer.own_address()?,
        BUFFER_PINNED_POINTER => buffer.address()?,
    }
}

unsafe fn place(device: Handle, memory: Handle) -> Result<Place> {
    // SAFETY: each handle is null or of its kind.
    unsafe {
        match memory.is_null() {
            true => device.get().map(Device::default_place),
            false => memory.get::<Memory>().map(|memory| memory.place),
        }
    }
}

fn make(
    client: &Arc<Client>,
    place: Place,
    (element, sizes): (ElementType, &[i64]),
    fill: impl FnOnce(Layout) -> Result<Tensor>,
) -> Result<Handle> {
    let value = match element {
        ElementType::TOKEN => Value::Token,
        _ => {
            let layout = host::layout(element, sizes)?;
            within_limits(&client.options.settings, || fill(layout))??.into()
        }
    };
    Buffer::new(client, place, value).map(Handle::owning)
}

/// It always copies, so that a later write to the host's array cannot show.
unsafe fn from_host(call: &mut FromHost) -> Result<()> {
    // SAFETY: the handles are of their kinds, and the lists are alive during the call.
    let (client, place, sizes, strides) = unsafe {
        let place = place(call.device, call.memory)?;
        (call.client.share::<Client>()?, place, call.sizes.get(), call.byte_strides.get())
    };
    call.buffer = make(&client, place, (call.element, sizes), |layout| {
        let array = Strided::new(layout, strides)?;
        let start = call.data.0.cast::<u8>().wrapping_offset(array.extent.start);
        // SAFETY: the array's lowest and highest element lie in one allocation.
        Ok(array.read(unsafe { List::new(start, array.extent.len()).get() }))
    })?;
    call.done = READY;
    Ok(())
}

unsafe fn uninitialized(call: &mut Uninitialized) -> Result<()> {
    // SAFETY: the handles are of their kinds, and the list is alive during the call.
    let (client, place, sizes) = unsafe {
        (call.client.share::<Client>()?, place(call.device, call.memory)?, call.sizes.get())
    };
    let zeros = |layout: Layout| Ok(Tensor::zeros(layout.scalar, &layout.shape));
    call.buffer = make(&client, place, (call.element, sizes), zeros)?;
    Ok(())
}

unsafe fn copy(call: &mut Exchange<Handle>, place: Place) -> Result<()> {
    // SAFETY: the object is a buffer.
    let buffer = unsafe { call.object.get::<Buffer>() }?;
    call.output = Handle::owning(Buffer::new(&buffer.client, place, buffer.value()?)?);
    Ok(())
}

unsafe fn to_host(call: &mut ToHost) -> Result<()> {
    // SAFETY: the handles are of their kinds, and the layout is alive during the call.
    let (buffer, layout) =
        unsafe { (call.buffer.get::<Buffer>()?, call.layout.get::<MemoryLayout>().ok()) };
    let needed = buffer.byte_count;
    if call.target.is_null() {
        (call.size, call.done) = (needed, Handle::NULL);
        return Ok(());
    } else if call.size < needed {
        return Err(Status::invalid(format!(
            "expected room for {needed} bytes, found {}",
            call.size
        )));
    }
    if let Value::Tensor(mut tensor) = buffer.value()? {
        if let Some(layout) = layout {
            if layout.is_strided != 0 || layout.tile_count > 0 {
                return Err(Status::unimplemented("a host's layout can only order the dimensions"));
            }
            // SAFETY: the layout's list is alive during the call.
            tensor = host::to_order(tensor, unsafe { layout.order.get() })?;
        }
        // SAFETY: the target has room for `size` bytes, which are ours during the call.
        host::write(&tensor, unsafe {
            std::slice::from_raw_parts_mut(call.target.0.cast(), needed)
        });
    }
    call.done = READY;
    Ok(())
}
