//! The devices that an executable runs on.

use interpreter::GridSize;

use super::client::Client;
use crate::proto::{BuildOptions, DeviceAssignment, PartitionDevices};
use crate::{Result, Status};

pub(super) struct Grid {
    pub(super) size: GridSize,
    /// The id of the device at `replica * partitions + partition`.
    pub(super) devices: Vec<usize>,
    /// The program is written for whole tensors, of which each partition holds shards.
    pub(super) is_sharded: bool,
    free_results: Vec<bool>,
}

impl Grid {
    pub(super) fn new(client: &Client, options: &BuildOptions) -> Result<Grid> {
        let [replicas, partitions] = [options.replicas, options.partitions]
            .map(|count| usize::try_from(count).unwrap_or(0).max(1));
        let size = GridSize { replicas, partitions };
        let count = size.processes()?;
        let device = |place: usize| {
            let id = match &options.assignment {
                Some(assignment) => {
                    let ids = assignment.partitions.get(place % partitions);
                    *ids.and_then(|it| it.ids.get(place / partitions)).ok_or_else(|| {
                        Status::invalid("the device assignment is smaller than the grid")
                    })?
                }
                None if count == 1 => options.device.max(0),
                None => place as i64,
            };
            Ok(client.device(id)?.id)
        };
        let is_sharded = options.is_spmd && partitions > 1;
        if is_sharded && replicas > 1 {
            return Err(Status::unimplemented("cannot run several replicas of a sharded program"));
        }
        let devices = (0..count).map(device).collect::<Result<_>>()?;
        Ok(Grid { size, devices, is_sharded, free_results: options.free_results.clone() })
    }

    /// Whether we may choose how a result is cut.
    pub(super) fn is_free(&self, result: usize) -> bool {
        matches!(self.free_results[..], [true]) || self.free_results.get(result) == Some(&true)
    }

    /// The replica and the partition of each of `devices`.
    pub(super) fn places(&self) -> Vec<[i32; 2]> {
        let partitions = self.size.partitions as i32;
        (0..self.devices.len() as i32).map(|id| [id / partitions, id % partitions]).collect()
    }

    pub(super) fn assignment(&self) -> DeviceAssignment {
        let GridSize { replicas, partitions } = self.size;
        let of_partition = |partition| {
            let ids = self.devices.iter().skip(partition).step_by(partitions);
            PartitionDevices { ids: ids.map(|&id| id as i64).collect() }
        };
        DeviceAssignment {
            replica_count: replicas as i32,
            partition_count: partitions as i32,
            partitions: (0..partitions).map(of_partition).collect(),
        }
    }
}
