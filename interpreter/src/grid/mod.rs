//! The process grid: where each process is, whose turn it is, and how processes exchange values of some type `T`.

mod groups;
#[cfg(test)]
mod tests;
mod turns;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ir::limits::{Limit, MAX_PROCESSES};

use crate::Result;
pub(crate) use turns::{Channel, Offers, Turns};

/// The size of a process grid. Process `replica * partitions + partition` is at that place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridSize {
    pub replicas: usize,
    pub partitions: usize,
}

impl GridSize {
    pub const ONE: GridSize = GridSize { replicas: 1, partitions: 1 };

    /// The number of processes, if it is within the limit.
    pub fn processes(self) -> Result<usize> {
        let count =
            self.replicas.checked_mul(self.partitions).filter(|&count| count <= MAX_PROCESSES);
        count.ok_or_else(|| Limit::Processes.diagnostic())
    }

    pub(crate) fn describe(self, id: usize) -> String {
        let (replica, partition) = (id / self.partitions, id % self.partitions);
        match self {
            GridSize { partitions: 1, .. } => format!("replica {replica}"),
            GridSize { replicas: 1, .. } => format!("partition {partition}"),
            _ => format!("replica {replica} partition {partition}"),
        }
    }
}

/// Who chose the size of a grid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Caller,
    RunParallel,
    ManualComputation,
}

pub(crate) struct Grid<T> {
    size: GridSize,
    origin: Origin,
    pub(crate) turns: Turns<T>,
}

impl<T> Grid<T> {
    pub(crate) fn new(size: GridSize, origin: Origin) -> Result<Arc<Grid<T>>> {
        Ok(Arc::new(Grid { size, origin, turns: Turns::new(size.processes()?) }))
    }
}

/// A process's place in its grid.
#[derive(Clone)]
pub(crate) struct Member<T> {
    pub(crate) grid: Arc<Grid<T>>,
    pub(crate) id: usize,
}

impl<T> Member<T> {
    pub(crate) fn alone() -> Self {
        let (size, origin) = (GridSize::ONE, Origin::Caller);
        Member { grid: Arc::new(Grid { size, origin, turns: Turns::new(1) }), id: 0 }
    }

    pub(crate) fn size(&self) -> GridSize {
        self.grid.size
    }

    pub(crate) fn origin(&self) -> Origin {
        self.grid.origin
    }

    pub(crate) fn replica(&self) -> usize {
        self.id / self.size().partitions
    }

    pub(crate) fn partition(&self) -> usize {
        self.id % self.size().partitions
    }
}

pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
