//! The plugin itself, its clients and their devices.

use std::sync::LazyLock;

use dialect::ops::NEWEST_RELEASE;

use super::{Table, destroy, lend, nothing};
use crate::abi::arguments::{Counted, CreateClient, DefaultAssignment, Exchange};
use crate::abi::named::{NamedValue, Setting};
use crate::abi::{Handle, List};
use crate::plugin::client::{Client, Device, PLATFORM};
use crate::plugin::options::Options;
use crate::{Result, Status};

const PLATFORM_VERSION: &str = concat!("stablehlo-oracle ", env!("CARGO_PKG_VERSION"));

pub(super) fn export(table: &mut Table) {
    handlers! { table;
        PLUGIN_INITIALIZE => nothing,
        PLUGIN_ATTRIBUTES => attributes,
        CLIENT_CREATE => create,
        CLIENT_DESTROY => destroy::<Client>,
        CLIENT_LOOKUP_DEVICE => look_up_device,
        CLIENT_LOOKUP_ADDRESSABLE_DEVICE => look_up_device,
        CLIENT_DEFAULT_ASSIGNMENT => default_assignment,
        CLIENT_UPDATE_PROCESSES => nothing,
        DEVICE_TRACKING_EVENT => no_tracking_event,
    }
    getters! { table, client: Client;
        CLIENT_PLATFORM_NAME => List::text(PLATFORM),
        CLIENT_PLATFORM_VERSION => List::text(PLATFORM_VERSION),
        CLIENT_PROCESS_INDEX => 0,
        CLIENT_DEVICES => List::of(&client.device_handles),
        CLIENT_ADDRESSABLE_DEVICES => List::of(&client.device_handles),
        CLIENT_MEMORIES => List::of(&client.memory_handles),
    }
    getters! { table, device: Device;
        DEVICE_DESCRIPTION => Handle::to(device),
        DEVICE_IS_ADDRESSABLE => true,
        DEVICE_HARDWARE_ID => device.id as i32,
        DEVICE_MEMORIES => List::of(device.memories()),
        DEVICE_DEFAULT_MEMORY => device.memories()[0],
        DEVICE_ATTRIBUTES => lend(Vec::new()),
        DESCRIPTION_ID => device.id as i32,
        DESCRIPTION_PROCESS_INDEX => 0,
        DESCRIPTION_ATTRIBUTES => Counted::of(&[]),
        DESCRIPTION_KIND => List::text(PLATFORM),
        DESCRIPTION_DEBUG_STRING => List::text(&device.short_name),
        DESCRIPTION_TO_STRING => List::text(&device.name),
    }
}

fn attributes(list: &mut List<NamedValue>) -> Result<()> {
    static VERSIONS: LazyLock<[(&str, Setting); 2]> = LazyLock::new(|| {
        let [major, minor] = NEWEST_RELEASE.map(|number| number as i64);
        [
            ("stablehlo_current_version", Setting::Integers(vec![major, minor, 0])),
            ("stablehlo_minimum_version", Setting::Integers(vec![0, 9, 0])),
        ]
    });
    static NAMED: LazyLock<[NamedValue; 2]> =
        LazyLock::new(|| VERSIONS.each_ref().map(|(name, value)| NamedValue::new(name, value)));
    *list = List::of(&*NAMED);
    Ok(())
}

unsafe fn create(call: &mut CreateClient) -> Result<()> {
    // SAFETY: the options are alive during the call.
    let given: Option<Vec<_>> = unsafe { call.options.get().iter().map(|it| it.read()).collect() };
    let given = given.ok_or_else(|| Status::invalid("an option has a value of an unknown kind"))?;
    call.client = Handle::owning(Client::new(Options::new(given)?));
    Ok(())
}

unsafe fn look_up_device(call: &mut Exchange<i32>) -> Result<()> {
    // SAFETY: the object is a client.
    let client = unsafe { call.object.get::<Client>() }?;
    call.output = Handle::to(client.device(call.input.into())?);
    Ok(())
}

unsafe fn default_assignment(call: &mut DefaultAssignment) -> Result<()> {
    let count = i64::from(call.replicas) * i64::from(call.partitions);
    // SAFETY: the handle is a client.
    let last = unsafe { call.client.get::<Client>() }?.device(count - 1)?.id;
    if last >= call.capacity {
        return Err(Status::invalid(format!("there is no room for {count} device ids")));
    }
    // SAFETY: there is room for `capacity` ids.
    (0..=last).for_each(|id| unsafe { call.device_ids.add(id).write(id as i32) });
    Ok(())
}

fn no_tracking_event(call: &mut Exchange<List<u8>>) -> Result<()> {
    call.output = Handle::NULL;
    Ok(())
}
