//! How a process reaches the host while it runs.

use ir::TensorType;
use kernels::budget::{Charge, LEAST_COUNTED};

use crate::{Result, Tensor};

pub trait Infeed: Send {
    /// One entry for each of the tensors that one `infeed` op returns, each stored as its type says.
    fn take(&mut self, wanted: &[&TensorType]) -> Result<Vec<Tensor>>;

    /// The same for a `recv` from the host.
    fn take_from(&mut self, _channel: i64, wanted: &[&TensorType]) -> Result<Vec<Tensor>> {
        self.take(wanted)
    }
}

pub trait Outfeed: Send {
    /// Called once for each tensor sent.
    fn send(&mut self, tensor: &Tensor, ty: &TensorType) -> Result<()>;

    /// The same for a `send` to the host.
    fn send_on(&mut self, _channel: i64, tensor: &Tensor, ty: &TensorType) -> Result<()> {
        self.send(tensor, ty)
    }
}

/// The feeds of one process.
pub struct Feeds<'a> {
    pub infeed: &'a mut dyn Infeed,
    pub outfeed: &'a mut dyn Outfeed,
}

impl Outfeed for Vec<Tensor> {
    fn send(&mut self, tensor: &Tensor, _: &TensorType) -> Result<()> {
        self.push(tensor.clone());
        Ok(())
    }
}

/// An outfeed that keeps what it is sent. Small tensors count against the run's memory here, since a loop can send
/// any number of them.
#[derive(Default)]
pub struct Collected {
    pub tensors: Vec<Tensor>,
    charges: Vec<Charge>,
    uncharged: usize,
}

impl Outfeed for Collected {
    fn send(&mut self, tensor: &Tensor, _: &TensorType) -> Result<()> {
        if self.tensors.len() == self.tensors.capacity() {
            let more = self.tensors.len().max(4);
            self.charges.push(Charge::for_vectors(more * size_of::<Tensor>()));
            self.tensors.reserve_exact(more);
        }
        let bytes = tensor.bytes();
        if bytes.len() >= LEAST_COUNTED {
            self.tensors.push(tensor.clone());
            return Ok(());
        }
        self.uncharged += bytes.len();
        if self.uncharged >= LEAST_COUNTED {
            self.charges.push(Charge::for_held(std::mem::take(&mut self.uncharged)));
        }
        // The copy takes no more than its size, which a pooled buffer may.
        self.tensors.push(Tensor::from_bytes(tensor.scalar(), tensor.shape(), bytes));
        Ok(())
    }
}
